"""Logistic and softmax regression, as they are worked on paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from playground.algorithms.families.feature_names import SYMBOLS
from playground.algorithms.families.log_loss.fit import Trained, Update
from playground.algorithms.families.polynomial_scores.working import (
    MOST_WEIGHTS, by_weight, in_axis_units, weight_cells, weight_names,
)  # fmt: skip
from playground.core import Array, Cell, Dataset, Step, Table, View, Worked, Working, denoised, number
from playground.numerics import Monomials, log_sum_exp, softmax
from playground.plotting import run_so_far, shortened

MOST_TERMS = 6


def working(model: Trained, view: View, groups: Sequence[int]) -> Worked:
    """`groups` are the classes that have weights of their own."""
    if model.update is None:
        theta = in_axis_units(model.phi, model.theta[groups], view.data.points)
        yield by_weight("weights", "The starting weights", model.phi, view, groups, {"θ": theta}, given=1)
    else:
        yield from Move(model, model.update, view, groups).workings()
    yield _losses(model, view)


def run_table(view: View, groups: Sequence[int]) -> Table:
    return run_so_far(view, partial(_row, view, groups))


def _row(view: View, groups: Sequence[int], step: Step[Trained]) -> dict[str, Cell]:
    return {"Updates": step.iteration, **weight_cells(step.model, view, groups), "J": step.model.J}


def _logits(theta: Array, phi: Monomials, points: Array) -> Array:
    """(classes, n)"""
    z = theta @ phi.at(points)
    return np.where(np.abs(z) < 1e-13, 0.0, z)


def _losses(model: Trained, view: View) -> Working:
    data = view.data
    z = _logits(model.theta, model.phi, data.points)
    losses = log_sum_exp(z - z[data.labels, np.arange(len(data))], axis=0)
    columns = {"p(y|x)": np.exp(-losses), "−log p": losses}
    title = "The loss at the new θ" if model.update else "The loss"
    table = Table.of_points("losses", title, data, columns, groups=data.labels, total=("Mean", "", losses.mean()))
    penalty = f", plus the penalty (λ/2n) Σθ² = {number(model.J - model.cross_entropy, 4)}, which spares θ₀"
    rule = "p(y|x) is the probability of the point's own class. J is the mean of −log p"
    rule += f"{penalty}." if view.params.penalty else "."
    return Working(title, [table, rule])


@dataclass(frozen=True, eq=False)
class Move:
    """One update, worked out again on the plain features."""

    model: Trained
    update: Update
    view: View
    groups: Sequence[int]

    @cached_property
    def data(self) -> Dataset:
        """The points that it used."""
        return self.view.data.select(self.update.rows) if self.model.descent.size else self.view.data

    @cached_property
    def features(self) -> Array:
        return Monomials.plain(self.model.phi.powers).at(self.data.points)

    @cached_property
    def z(self) -> Array:
        return _logits(self.update.before, self.model.phi, self.data.points)

    @cached_property
    def h(self) -> Array:
        return softmax(self.z, axis=0)

    @cached_property
    def errors(self) -> Array:
        """y − h. For a point's own class it is the others' sum, which does not round to 0."""
        own = self.data.labels == np.arange(len(self.h))[:, None]
        return np.where(own, (self.h * ~own).sum(axis=0), -self.h)[self.groups]

    @cached_property
    def sums(self) -> Array:
        """Σ(y − h)φ, as (groups, terms)."""
        sums = self.errors @ self.features.T
        return np.where(np.abs(sums) <= 1e-13 * (np.abs(self.errors) @ np.abs(self.features).T), 0.0, sums)

    @property
    def is_newton(self) -> bool:
        return bool(self.view.params.solver == "newton")

    @cached_property
    def ridge(self) -> Array:
        """λ/n for each term, and 0 for the intercept."""
        return self.view.params.penalty / len(self.view.data) * (np.arange(len(self.features)) > 0)

    def workings(self) -> Worked:
        yield from self._of_two() if len(self.groups) == 1 else self._of_each_class()
        if self.is_newton:
            yield self._hessian()
        yield self._new_weights()

    def _points(self, id: str, title: str, columns: dict[str, Any], rule: str, **more: Any) -> Working:
        table = Table.of_points(id, title, self.data, columns, groups=self.data.labels, **more)
        return Working(title, [table, rule])

    def _of_two(self) -> Worked:
        data, (error,), one = self.data, self.errors, shortened(self.view.data.classes[1])
        columns = {"x₁": data.x, "x₂": data.y, "y": data.labels, "z": self.z[1], "h": self.h[1], "y − h": error}
        rule = f"With the old θ, z = θᵀφ(x) and h = 1 / (1 + exp(−z)). Class {one} has y = 1."
        yield self._points("scores", "Each point's residual", columns, rule, given=4)

        terms = ["y − h", *(f"(y − h){name}" for name in self.model.phi.written(SYMBOLS)[1:MOST_TERMS])]
        columns = dict(zip(terms, error * self.features[:MOST_TERMS] + 0.0, strict=True))
        total: list[Cell] = ["Sum", *self.sums[0, :MOST_TERMS].tolist()]
        if self.is_newton:
            columns["h(1 − h)"] = self.h[0] * self.h[1]
            total.append(float(columns["h(1 − h)"].sum()))
        cut = f" Only the first {MOST_TERMS} terms are shown." * (len(self.features) > MOST_TERMS)
        yield self._points("gradient", "The gradient", columns, self._gradient_rule() + cut, total=total)

    def _of_each_class(self) -> Worked:
        data, classes = self.data, self.view.data.classes

        def each(symbol: str, rows: Array, groups: Sequence[int]) -> dict[str, Any]:
            return {f"{symbol}({classes[group]})": row for group, row in zip(groups, rows, strict=True)}

        every, has_baseline = range(len(classes)), len(self.groups) < len(classes)
        rule = "With each class's old θ, z = θᵀφ(x)." + f" {shortened(classes[0])} is the baseline." * has_baseline
        columns = {"x₁": data.x, "x₂": data.y} | each("z", self.z, every)
        yield self._points("scores", "Each class's logit", columns, rule, given=3)
        rule = "h is exp(z), divided by the sum of exp(z) over the classes."
        yield self._points("probabilities", "The probabilities", each("h", self.h, every), rule)
        rule = "y is 1 for the point's own class, and 0 for the others."
        yield self._points("errors", "Each point's residuals", each("y − h ", self.errors, self.groups), rule)
        table = by_weight("gradient", "The gradient", self.model.phi, self.view, self.groups, {"Σ(y − h)φ": self.sums})
        yield Working(table.title, [table, self._gradient_rule()])

    def _gradient_rule(self) -> str:
        mean = "−(y − h)φ, from this point alone" if self.model.descent.size else "−Σ(y − h)φ / n, the mean"
        return f"∇J is {mean}{', plus λθ/n for all but θ₀' * bool(self.view.params.penalty)}."

    def _hessian(self) -> Working:
        terms = len(self.features)
        names = weight_names(self.view, self.groups, terms)
        shown = len(names) if len(names) <= MOST_WEIGHTS else MOST_TERMS
        group, term = np.divmod(np.arange(shown), terms)
        owner = np.asarray(self.groups)[group]
        H = np.diag(self.ridge[term])
        for j in np.unique(owner):
            for k in np.unique(owner):
                bend = self.h[j] * (np.delete(self.h, j, axis=0).sum(axis=0) if j == k else -self.h[k])
                rows, columns = self.features[term[owner == j]], self.features[term[owner == k]]
                H[np.ix_(owner == j, owner == k)] += (bend * rows) @ columns.T / len(self.data)
        H[np.abs(H) <= 1e-13 * np.outer(*[np.sqrt(H.diagonal())] * 2)] = 0
        cells = {"H": names[:shown], **dict(zip(names[:shown], H.T, strict=True))}
        rule = "H is the mean of h(1 − h)φφᵀ" + ", and between two classes j and k of −hⱼhₖφφᵀ" * (len(self.groups) > 1)
        rule += "." + " λ/n is added on the diagonal, except at θ₀." * bool(self.view.params.penalty)
        cut = [f"Only the first {shown} of its {len(names)} rows and columns are shown."] * (shown < len(names))
        return Working("The Hessian", [Table.of("hessian", "The Hessian", cells), rule, *cut])

    def _new_weights(self) -> Working:
        phi, params, alpha, points = self.model.phi, self.view.params, self.update.alpha, self.view.data.points
        before, after = (
            in_axis_units(phi, theta[self.groups], points) for theta in (self.update.before, self.model.theta)
        )
        change = in_axis_units(phi, (self.model.theta - self.update.before)[self.groups], points)
        columns = {"θ": before, "∇J": self.ridge * before - self.sums / len(self.data)}
        if self.is_newton:
            columns["H⁻¹∇J"], rules = -change / alpha, self._newton_rules()
        elif params.standardise and params.init != "manual":
            rules = [f"The step, with α = {number(alpha, 4)}, is taken on standardised features, so it is not −α∇J."]
            if phi.degree == 1:
                spreads = np.r_[1, points.var(axis=0)] + 4 * self.ridge
                columns["m"] = np.tile(np.r_[0, denoised(points.mean(axis=0), np.abs(points).max())], len(before))
                columns["s²"] = np.tile(spreads, len(before))
                rules.append(
                    f"With each feature's mean m and variance s²{' (plus 4λ/n)' * bool(params.penalty)}, θⱼ changes "
                    "by −α(∇ⱼJ − m∇₀J) / s². θ₀ then also loses the sum of m × those changes."
                )
            columns["Change"] = change
        else:
            columns["−α∇J"], rules = change, [f"θ ← θ − α∇J, with α = {number(alpha, 4)}."]
        table = by_weight("update", "The new weights", phi, self.view, self.groups, columns | {"New θ": after}, given=1)
        return Working(table.title, [table, *rules])

    def _newton_rules(self) -> list[str]:
        rules = ["θ ← θ − H⁻¹∇J."]
        if self.update.alpha < 1:
            rules = [f"The whole step would raise J, so θ ← θ − H⁻¹∇J / {1 / self.update.alpha:,.0f}."]
        if len(self.groups) == len(self.h):
            rules.append(
                "Adding one vector to every class's θ changes no probability, so H has no inverse. "
                "H⁻¹∇J stands for the solution d of Hd = ∇J that makes the classes' θ − d sum to 0."
            )
        return rules


def probe_working(logits: Array, shares: Array, view: View) -> Working:
    best, names = int(logits.argmax()), [shortened(name, 8) for name in view.data.classes]
    shift = logits[best] if np.abs(logits).max() > 12 else 0.0
    powers = np.exp(logits - shift)
    columns = {"Class": names, "Logit z": logits, "exp": powers, "P": shares}
    total = ("Sum", "", float(powers.sum()), 1)
    lines: list[str | Table] = [
        Table.of("probe-classes", "At the probe", columns, groups=range(len(names)), total=total)
    ]
    if shift:
        lines.append("The top logit is subtracted before exp, which changes no ratio.")
    if np.ptp(logits):
        lines.append(f"P({names[best]}) = {number(powers[best])} / {number(powers.sum())} is the largest.")
    return Working("At the probe", lines)
