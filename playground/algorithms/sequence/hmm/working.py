"""A hidden Markov model's three questions, as they are worked on paper."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.algorithms.families.chains.logarithms import from_logs, needs_logs
from playground.algorithms.families.chains.state_graph import stated
from playground.algorithms.sequence.hmm import learning
from playground.algorithms.sequence.hmm.model import Symbols
from playground.algorithms.sequence.hmm.sheet import Sheet
from playground.algorithms.sequence.hmm.trellis import Round, Trellis, logsumexp
from playground.algorithms.sequence.hmm.unscaled import Unscaled
from playground.core import Array, Table, View, Worked, Working
from playground.core.table import RUN

LIKELIHOOD = "b is the likelihood of the observation in that state."


def working(model: Any, view: View) -> Worked:
    sheet, params, kind = Sheet(view), view.params, view.step.kind
    if isinstance(model, Round):
        yield from learning.of_round(model, sheet)
        return
    tab = view.remember("answers", model.answers)
    paper = Paper(view, tab, view.remember("unscaled", lambda: Unscaled(tab)))
    if params.learns:
        yield from learning.parameters(tab.hmm, sheet)
        yield paper.over_time("answers", "With these parameters", "done", 0)
        yield learning.rounds(sheet)
        return
    if tab.T:
        yield from paper.step(kind, model.t)
    if params.source == "labels" or not view.index:
        yield from learning.parameters(tab.hmm, sheet)
    if tab.T:
        yield paper.over_time(RUN, "The run so far", kind, model.t)


@dataclass(frozen=True, eq=False)
class Paper(Sheet):
    tab: Trellis
    logs: Unscaled

    def step(self, kind: str, t: int) -> Worked:
        tab = self.tab
        if kind == "predict":
            yield self._predict(t)
        elif kind == "update":
            yield self._forward(t)
            title = f"Update with observation {t + 1:,}"
            yield self.bayes(title, tab.log_p[t], tab.log_emitted[t], np.exp(tab.log_q[t]))
        elif kind == "smooth":
            yield self._backward(t) if t < tab.T - 1 else self._filtered("alphas", "The forward pass", tab.T, None)
            yield self._smooth(t)
        elif kind == "extend":
            yield self._extend(t)
        elif kind == "trace":
            yield self._trace(t)
        else:
            yield self._answer()

    def _predict(self, t: int) -> Working:
        title, predicted = f"Predict time {t + 1:,}", {"p": np.exp(self.tab.log_p[t])}
        if not t:
            return self.states("predict", title, predicted, "Before any observation, p is the start distribution.")
        terms = self.each("from {}", self.tab.hmm.P.T * np.exp(self.tab.log_q[t - 1]))
        rule = "From j, state k gets q(j) × Pⱼₖ, with the last filtered q. The predicted p is the sum."
        return self.states("predict", title, terms | predicted, rule)

    def _ways(self, earlier: Array, t: int, combine: np.ufunc, heading: str) -> dict[str, Array]:
        """Each way into each state and their sum or maximum, and the likelihood that multiplies it."""
        tab = self.tab
        if not t:
            return {"Start": tab.log_start, "b": tab.log_emitted[t]}
        ways = earlier[t - 1] + tab.log_P.T
        return self.each("from {}", ways) | {heading: combine.reduce(ways, axis=1), "b": tab.log_emitted[t]}

    def _forward(self, t: int) -> Working:
        alpha = self.logs.alpha
        columns, note = from_logs(self._ways(alpha, t, np.logaddexp, "Sum") | {"α": alpha[t]})
        rule = "From j, state k gets α(j) × Pⱼₖ, with the last α. The new α is the sum × b." if t else "α is start × b."
        total = _total(columns, alpha[t], bool(note))
        title = f"Forward α at time {t + 1:,}"
        return self.states("forward", title, columns, f"{rule} {LIKELIHOOD}", *note, total=total)

    def _backward(self, t: int) -> Working:
        tab, beta = self.tab, self.logs.beta
        terms = self.each("to {}", tab.log_P + tab.log_emitted[t + 1] + beta[t + 1])
        columns, note = from_logs(terms | {"β": beta[t]})
        rule = "For state j, going to k gives Pⱼₖ × b(k) × β(k), with the next time's likelihood b and β. β is the sum."
        return self.states("backward", f"Backward β at time {t + 1:,}", columns, rule, *note)

    def _smooth(self, t: int) -> Working:
        alpha, beta = self.logs.alpha[t], self.logs.beta[t]
        columns, note = from_logs({"α": alpha, "β": beta, "αβ": alpha + beta})
        total = (*_total(columns, alpha + beta, bool(note)), 1)
        rule = "The last β is 1. " * (t == self.tab.T - 1) + "The smoothed γ is αβ divided by its sum, the likelihood."
        columns["γ"] = np.exp(self.tab.log_gamma[t])
        return self.states("smooth", f"Smooth time {t + 1:,}", columns, rule, *note, total=total)

    def _extend(self, t: int) -> Working:
        delta = self.logs.delta
        columns, note = from_logs(self._ways(delta, t, np.maximum, "Max") | {"δ": delta[t]})
        rule = "δ is start × b."
        if t:
            columns["ψ"] = self._pointers[t]
            rule = "From j, state k gets δ(j) × Pⱼₖ, with the last δ. The new δ is the max × b, and ψ is that best j."
        return self.states("viterbi", f"Viterbi's δ at time {t + 1:,}", columns, f"{rule} {LIKELIHOOD}", *note)

    def _trace(self, t: int) -> Working:
        path, title = self.tab.path, f"Trace back to time {t + 1:,}"
        if t == self.tab.T - 1:
            columns, note = from_logs({"δ": self.logs.delta[t]})
            rule = "The path ends in the state with the largest δ."
            return self.states("trace", title, columns, rule, *note, active=[int(path[t])])
        state, source = self.names[path[t + 1]], self.names[path[t]]
        rule = f"At time {t + 2:,} the path is in {state}, whose back-pointer ψ leads to {source}."
        return self.states("trace", title, {"ψ": self._pointers[t + 1]}, rule, active=[int(path[t + 1])])

    def _answer(self) -> Working:
        tab, every = self.tab, range(self.tab.T)
        states = {"State": self._named(tab.states[self.view.params.question])}
        if self.view.params.question == "smooth":
            columns = self.each("γ({})", np.exp(tab.log_gamma)) | states
            return self.times("smoothed", "The likeliest states", every, columns, "Each has the largest γ at its time.")
        columns, note = from_logs({"δ": self.logs.delta[np.arange(tab.T), tab.path]})
        rule = "The last δ is the joint probability, or density, of this path and the observations."
        return self.times("path", "The likeliest path", every, states | columns, rule, *note)

    def _named(self, states: Array) -> Array:
        return np.array([*self.names, ""], object)[states]

    @property
    def _pointers(self) -> Array:
        """The first time has none, and nor has a state that cannot be reached."""

        def named() -> Array:
            leads = np.isfinite(self.tab.log_delta) & (np.arange(self.tab.T) > 0)[:, None]
            return self._named(np.where(leads, self.tab.came_from, -1))

        return self.view.remember("back-pointers", named)

    def over_time(self, id: str, title: str, kind: str, t: int) -> Working:
        T, question, now = self.tab.T, self.view.params.question, None if kind == "done" else t
        if question == "filter":
            seen = T if now is None else t + (kind == "update")
            return self._filtered(id, title, seen, t if kind == "update" else None)
        if question == "smooth":
            first = now or 0
            beta, note = self._columns("β", self.logs.beta, first, T)
            gamma, _ = self._columns("γ", self.tab.log_gamma, first, T, are_shares=True)
            return self.times(id, title, range(first, T), beta | gamma, *note, active=[0] * (now is not None))
        stop = t + 1 if kind == "extend" else T
        columns, note = self._columns("δ", self.logs.delta, 0, stop)
        traced = np.arange(stop) >= (stop if kind == "extend" else now or 0)
        columns |= self.each("ψ({})", self._pointers[:stop])
        columns["Path"] = self._named(np.where(traced, self.tab.path[:stop], -1))
        return self.times(id, title, range(stop), columns, *note, active=[] if now is None else [now])

    def _filtered(self, id: str, title: str, seen: int, now: int | None) -> Working:
        alpha, note = self._columns("α", self.logs.alpha, 0, seen)
        q, _ = self._columns("q", self.tab.log_q, 0, seen, are_shares=True)
        rule = "The filtered q is α divided by that time's sum of α."
        return self.times(id, title, range(seen), alpha | q, rule, *note, active=[] if now is None else [now])

    def _columns(
        self, letter: str, logs: Array, start: int, stop: int, are_shares: bool = False
    ) -> tuple[dict[str, Any], list[str]]:
        """Every step shows a stretch of the same columns, so they are worked out once."""
        as_logs = not are_shares and needs_logs(logs[start:stop])

        def whole() -> tuple[dict[str, Any], list[str]]:
            with np.errstate(over="ignore"):
                return from_logs(self.each(letter + "({})", logs), as_logs)

        columns, note = self.view.remember(("columns", letter, as_logs), whole)
        return {heading: column[start:stop] for heading, column in columns.items()}, note


def _total(columns: dict[str, Any], logs: Array, as_logs: bool) -> tuple[Any, ...]:
    """Under the last column."""
    total = float(logsumexp(logs))
    return ("ln Sum" if as_logs else "Sum", *[""] * (len(columns) - 1), total if as_logs else float(np.exp(total)))


def next_symbol(emissions: Symbols, forecast: Array, sheet: Sheet) -> Working:
    symbols, chances = sheet.view.data.classes, forecast @ emissions.table
    columns = {"Symbol": list(symbols), **sheet.each("from {}", emissions.table.T * forecast), "Probability": chances}
    top = int(chances.argmax())
    table = Table.of("next-symbol", "The next symbol", columns, active=[top])
    rule = "From each state, a symbol gets the state's predicted p × its probability of emitting that symbol."
    return Working(table.title, [table, rule], answer=f"Next, {stated(symbols[top], chances[top])}")
