"""The arithmetic of a hidden Markov model's steps, as tables. Each lists the few states that matter most."""

from collections.abc import Sequence

import numpy as np

from playground.algorithms.families.chains.picture import inflow
from playground.algorithms.families.chains.state_graph import probability, stated
from playground.algorithms.sequence.hmm.model import Gaussians, Hmm, Symbols
from playground.algorithms.sequence.hmm.trellis import Trellis
from playground.core import Array, Table, Working, number

MAX_ROWS = 6


def _shares(values: Array) -> list[str]:
    return [f"{value:.3f}" for value in values]


def _table(columns: dict[str, Sequence[str]], importance: Array) -> Table:
    states = np.sort(np.argsort(-importance, kind="stable")[:MAX_ROWS]).tolist()
    return Table(list(columns), [[cells[state] for cells in columns.values()] for state in states], states)


def _likelihoods(log_likelihoods: Array) -> tuple[list[str], list[str]]:
    """The cells, and a note if they are too small or too large to write as they are."""
    peak = log_likelihoods.max()
    if -4.6 < peak < 9:
        return [_likelihood(log) for log in log_likelihoods], []
    return [_likelihood(log - peak) for log in log_likelihoods], ["Likelihoods are shown relative to the largest."]


def _likelihood(log: float) -> str:
    """A small one keeps its digits, since a strong prediction can make up for it."""
    if log > -4.6:
        return f"{np.exp(log):.3f}"
    return "≈0" if -np.inf < log < -200 else number(np.exp(log), 2)


def bayes_table(title: str, predicted: Array, log_likelihoods: Array, updated: Array) -> Working:
    cells, note = _likelihoods(log_likelihoods)
    table = _table({"Predicted": _shares(predicted), "Likelihood": cells, "Updated": _shares(updated)}, updated)
    return Working(title, [table, "Multiply, then scale so that they sum to 1.", *note])


def update(tab: Trellis, time: int) -> Working:
    columns = np.exp(tab.log_p[time]), tab.log_emitted[time], np.exp(tab.log_q[time])
    return bayes_table(f"Update with observation {time + 1:,}", *columns)


def predict(tab: Trellis, time: int, names: Sequence[str]) -> Working:
    predicted = np.exp(tab.log_p[time])
    if not time:
        return Working("Before any observation", [_table({"Start": _shares(predicted)}, predicted)])
    before, top = np.exp(tab.log_q[time - 1]), int(predicted.argmax())
    table = _table({"Before": _shares(before), "Predicted": _shares(predicted)}, predicted)
    total = inflow(before, tab.hmm.P, top)
    return Working(f"Predict time {time + 1:,}", [table, f"{names[top]}: {total}"])


def smooth(tab: Trellis, time: int) -> Working:
    filtered, later, smoothed = np.exp([tab.log_q[time], tab.log_beta[time], tab.log_gamma[time]])
    columns = {"Filtered": _shares(filtered), "Later β": _shares(later), "Smoothed": _shares(smoothed)}
    note = "β is how well each state explains the later observations, relative to the best."
    return Working(f"Smooth time {time + 1:,}", [_table(dict(columns), smoothed), note])


def extend(tab: Trellis, time: int, names: Sequence[str]) -> Working:
    scores = tab.log_delta[time]
    sources = [
        "none" if np.isneginf(score) else names[source] if time else "start"
        for source, score in zip(tab.came_from[time], scores, strict=True)
    ]
    cells, note = _likelihoods(tab.log_emitted[time])
    table = _table({"Best from": sources, "Likelihood": cells, "Score δ": _shares(np.exp(scores))}, scores)
    return Working(f"Best paths at time {time + 1:,}", [table, "Scores are relative to the best.", *note])


def deviations_of(emissions: Gaussians) -> Array:
    """Each state's root-mean-square deviation along an axis."""
    return np.sqrt(np.diagonal(emissions.covariances, axis1=1, axis2=2).mean(axis=1))


def parameters(hmm: Hmm, names: Sequence[str]) -> Working:
    """The transitions in full where they fit, and what each state emits."""
    moves, every = hmm.P, np.zeros(len(names))
    columns: dict[str, Sequence[str]] = {"Stays": [probability(stay) for stay in moves.diagonal()]}
    if len(names) <= 3:
        columns = {f"to {name}": [probability(move) for move in moves[:, k]] for k, name in enumerate(names)}
    emitted: list[Table] = []
    if isinstance(hmm.emissions, Gaussians):
        means = [", ".join(number(value) for value in mean) for mean in hmm.emissions.means]
        emitted.append(_table({"Mean": means, "Deviation": list(map(number, deviations_of(hmm.emissions)))}, every))
    return Working("Parameters", [_table(columns, every), *emitted])


def next_symbol(emissions: Symbols, forecast: Array, symbols: Sequence[str]) -> Working:
    chances = forecast @ emissions.table
    rows = [(symbols[symbol], f"{chances[symbol]:.3f}") for symbol in np.argsort(-chances, kind="stable")]
    top = int(chances.argmax())
    total = f"“{symbols[top]}”: {inflow(forecast, emissions.table, top)}"
    answer = f"Next, {stated(symbols[top], chances[top])}"
    return Working("The next symbol", [Table(("Symbol", "Probability"), rows[:MAX_ROWS]), total], answer=answer)
