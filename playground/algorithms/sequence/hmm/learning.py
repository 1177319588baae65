"""A hidden Markov model's parameters, and the rounds of Baum-Welch that learn them, as on paper."""

from typing import Any

import numpy as np

from playground.algorithms.families.chains.logarithms import from_logs
from playground.algorithms.families.chains.working import by_state, matrix_table
from playground.algorithms.sequence.hmm import fast
from playground.algorithms.sequence.hmm.model import Hmm, Symbols
from playground.algorithms.sequence.hmm.sheet import Sheet
from playground.algorithms.sequence.hmm.starts import observations
from playground.algorithms.sequence.hmm.trellis import Round, Trellis
from playground.algorithms.sequence.hmm.unscaled import Unscaled
from playground.core import Array, Cell, Step, Table, Worked, Working, denoised
from playground.numerics import softmax
from playground.plotting import run_so_far

MOST_PAIRED_STATES, MOST_PAIRED_TIMES = 3, 1000
"""The table of ξ has a column for each pair of states."""


def of_round(model: Round, sheet: Sheet) -> Worked:
    yield from _expectations(model.hmm, sheet) if sheet.view.step.kind == "expect" else parameters(model.hmm, sheet)
    yield rounds(sheet)


def rounds(sheet: Sheet) -> Table:
    def row(step: Step[Any]) -> dict[str, Cell] | None:
        if step.kind != "maximise":
            return None
        stays = zip(sheet.names, step.model.hmm.P.diagonal().tolist(), strict=True)
        score = float(step.metrics["log-likelihood"])
        return {"Round": step.iteration, "Log-likelihood": score} | {f"{name} stays": stay for name, stay in stays}

    return run_so_far(sheet.view, row)


def parameters(hmm: Hmm, sheet: Sheet) -> Worked:
    view, emissions = sheet.view, hmm.emissions
    is_counted, is_learned = view.params.source == "labels", view.params.learns and view.step.iteration > 0

    def rule(counted: str, learned: str) -> list[str]:
        return [counted] if is_counted else [learned] if is_learned else []

    def given(columns: int) -> int:
        return 1 if is_counted or is_learned else 1 + columns

    table = matrix_table(
        "transitions", "The transition matrix P", sheet.names, hmm.P, groups=sheet.markers, given=given(len(hmm.P))
    )
    rules = rule(
        "The moves between labels are counted, and divided by their row's sum. A row with no moves copies the start.",
        "Each expected count of moves is divided by its row's sum.",
    )
    yield Working(table.title, [table, *rules])
    if isinstance(emissions, Symbols):
        columns = by_state("b({})", view.data.classes or ("symbol",), emissions.table)
        rules = rule("", "Each expected count of a symbol is divided by its row's sum.")
    else:
        means, spread = denoised(emissions.means), emissions.covariances
        columns = {"μ": means[:, 0], "σ²": spread[:, 0, 0]}
        if means.shape[1] == 2:
            columns = {"μ(x)": means[:, 0], "μ(y)": means[:, 1], "σ²(x)": spread[:, 0, 0], "σ²(y)": spread[:, 1, 1]}
            columns["Cov"] = denoised(spread[:, 0, 1], np.sqrt(spread[:, 0, 0] * spread[:, 1, 1]).min())
        rules = rule(
            "The mean and variance are those of the state's own points, dividing by n.",
            "The mean and variance are those of all the points, with weights γ.",
        )
        rules += ["A state with no width of its own is given one."] * bool(emissions.collapsed)
    yield sheet.states("emissions", "The emissions", columns, *rules, given=given(len(columns)))
    rules = rule("It is each label's proportion of the labelled points.", "It is γ at time 1.")
    yield sheet.states("start", "The start distribution", {"Start": hmm.start}, *rules, given=given(1))


def _expectations(hmm: Hmm, sheet: Sheet) -> Worked:
    """A round keeps too little for its tables, so its passes are made again."""
    view = sheet.view
    tab = Trellis(hmm, observations(view.data, view.params))
    list(fast.forward(tab))
    list(fast.backward(tab))
    gamma, logs, every = np.exp(tab.log_gamma), Unscaled(tab), range(tab.T)
    moves = sum(fast.expected_moves(tab), np.zeros_like(hmm.P))
    table = matrix_table("expected-moves", "Expected counts of moves", sheet.names, moves, groups=sheet.markers)
    rule = "Each is the sum over time of ξ(j, k) = α(j) × Pⱼₖ × the next time's b(k) × β(k), divided by the likelihood."
    yield Working(table.title, [table, rule])
    yield _expected_emissions(tab, gamma, sheet)
    rule = "γ is αβ divided by its sum over the states, which is the likelihood."
    yield sheet.times("smoothed", "The responsibilities γ", every, sheet.each("γ({})", gamma), rule)
    if len(hmm.P) <= MOST_PAIRED_STATES and tab.T > 1:
        yield _pairs(tab, sheet)
    columns, note = from_logs(sheet.each("α({})", logs.alpha) | sheet.each("β({})", logs.beta))
    yield sheet.times("passes", "Forward α and backward β", every, columns, *note)


def _expected_emissions(tab: Trellis, gamma: Array, sheet: Sheet) -> Working:
    if isinstance(tab.hmm.emissions, Symbols):
        symbols = sheet.view.data.classes
        counts = gamma.T @ (tab.x[:, None] == np.arange(len(symbols)))
        columns = by_state("n({})", symbols, counts) | {"Sum": counts.sum(axis=1)}
        rule = "Each is the sum of the state's γ over the times when that symbol was seen."
        return sheet.states("expected-emissions", "Expected counts of symbols", columns, rule)
    columns = {"Σγ": gamma.sum(axis=0)} | by_state("Σγ{}", "xy"[-tab.x.shape[1] :], denoised(gamma.T @ tab.x))
    rule = "Σγ is the expected number of visits. The next mean is the weighted sum divided by it."
    return sheet.states("expected-emissions", "Expected visits", columns, rule)


def _pairs(tab: Trellis, sheet: Sheet) -> Working:
    stop = min(tab.T - 1, MOST_PAIRED_TIMES)
    later = tab.log_b[1 : stop + 1] + tab.log_beta[1 : stop + 1]
    xi = softmax((tab.log_q[:stop, :, None] + tab.log_P + later[:, None]).reshape(stop, -1))
    moves = [f"{source}→{target}" for source in sheet.names for target in sheet.names]
    rule = "ξ is the probability of that move from time t to t + 1, given all the observations."
    rule += f" Only the first {stop:,} times are listed." * (stop < tab.T - 1)
    return sheet.times("pairs", "The moves' probabilities ξ", range(stop), by_state("{}", moves, xi), rule)
