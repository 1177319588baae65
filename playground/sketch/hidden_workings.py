"""The arithmetic of a hidden Markov model's steps, as tables. Each lists the few states that matter most."""

from collections.abc import Sequence

import numpy as np

from playground.core import Array, Table, Working, number
from playground.maths.chains import logs
from playground.maths.emissions import Gaussians, Symbols
from playground.maths.recursions import Answers, Hmm, normalised
from playground.sketch.state_graph import probability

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


def update(answers: Answers, time: int) -> Working:
    beliefs = answers.beliefs
    columns = (each[:, time] for each in (beliefs.predicted, beliefs.log_emitted, beliefs.filtered))
    return bayes_table(f"Update with observation {time + 1:,}", *columns)


def predict(answers: Answers, time: int, names: Sequence[str]) -> Working:
    predicted = answers.beliefs.predicted[:, time]
    if not time:
        return Working("Before any observation", [_table({"Start": _shares(predicted)}, predicted)])
    before, top = answers.beliefs.filtered[:, time - 1], int(predicted.argmax())
    table = _table({"Before": _shares(before), "Predicted": _shares(predicted)}, predicted)
    total = inflow(before, answers.hmm.transitions, top)
    return Working(f"Predict time {time + 1:,}", [table, f"{names[top]}: {total}"])


def inflow(before: Array, transitions: Array, state: int) -> str:
    """Σⱼ p(j) Pⱼₖ written out, its largest terms first."""
    flows = before * transitions[:, state]
    sources = [source for source in np.argsort(-flows, kind="stable") if flows[source] > 0]
    terms = [f"{before[source]:.3f} × {number(transitions[source, state])}" for source in sources[:4]]
    return f"{' + '.join(terms + ['…'] * (len(sources) > 4))} = {flows.sum():.3f}" if terms else "nothing flows in"


def smooth(answers: Answers, time: int) -> Working:
    filtered, later, smoothed = (
        each[:, time] for each in (answers.beliefs.filtered, answers.beliefs.log_later, answers.beliefs.smoothed)
    )
    columns = {"Filtered": _shares(filtered), "Later β": _shares(np.exp(later)), "Smoothed": _shares(smoothed)}
    note = "β is how well each state explains the later observations, relative to the best."
    return Working(f"Smooth time {time + 1:,}", [_table(dict(columns), smoothed), note])


def extend(answers: Answers, time: int, names: Sequence[str]) -> Working:
    scores = answers.best.log_scores[:, time]
    sources = [
        "none" if np.isneginf(score) else names[source] if time else "start"
        for source, score in zip(answers.best.came_from[:, time], scores, strict=True)
    ]
    cells, note = _likelihoods(answers.beliefs.log_emitted[:, time])
    table = _table({"Best from": sources, "Likelihood": cells, "Score δ": _shares(np.exp(scores))}, scores)
    return Working(f"Best paths at time {time + 1:,}", [table, "Scores are relative to the best.", *note])


def parameters(hmm: Hmm, names: Sequence[str]) -> Working:
    """The transitions in full where they fit, and what each state emits."""
    moves, every = hmm.transitions, np.zeros(len(names))
    columns: dict[str, Sequence[str]] = {"Stays": [probability(stay) for stay in moves.diagonal()]}
    if len(names) <= 3:
        columns = {f"to {name}": [probability(move) for move in moves[:, k]] for k, name in enumerate(names)}
    emitted: list[Table] = []
    if isinstance(hmm.emissions, Gaussians):
        means = [", ".join(number(value) for value in mean) for mean in hmm.emissions.means]
        emitted.append(_table({"Mean": means, "Deviation": list(map(number, hmm.emissions.deviations))}, every))
    return Working("Parameters", [_table(columns, every), *emitted])


def next_beliefs(forecast: Array, emissions: Gaussians, points: Array) -> tuple[Array, Array]:
    """(states, m) log-likelihoods and updated beliefs, if each of the points came next."""
    emitted = emissions.log_likelihoods(points[:, -emissions.means.shape[1] :])
    return emitted, np.exp(normalised(logs(forecast)[:, None] + emitted)[0])


def next_observation(hmm: Hmm, forecast: Array, at: Array, symbols: Sequence[str]) -> Working:
    if isinstance(hmm.emissions, Symbols):
        chances = forecast @ hmm.emissions.table
        rows = [(symbols[symbol], f"{chances[symbol]:.3f}") for symbol in np.argsort(-chances, kind="stable")]
        top = int(chances.argmax())
        total = f"“{symbols[top]}”: {inflow(forecast, hmm.emissions.table, top)}"
        return Working("The next symbol", [Table(("Symbol", "Probability"), rows[:MAX_ROWS]), total])
    emitted, updated = next_beliefs(forecast, hmm.emissions, at[None])
    return bayes_table("If the probe were observed next", forecast, emitted[:, 0], updated[:, 0])
