"""Naive Bayes, as it is worked on paper."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from playground.algorithms.classify.naive_bayes.fit import Binned, NaiveBayes
from playground.algorithms.families.components.working import deviations, explained, summed
from playground.algorithms.families.feature_names import SYMBOLS, feature_names
from playground.algorithms.families.generative.fit import log
from playground.algorithms.families.generative.log_odds import gaussian_log_odds
from playground.algorithms.families.generative.working import (
    bin_names, class_table, edge_names, from_logs, priors_working,
)  # fmt: skip
from playground.core import Array, Dataset, Table, View, Worked, Working, count, number


def working(model: NaiveBayes, view: View) -> Worked:
    data, s = view.data, added(view)
    if view.params.model == "multinomial":
        counts, phi = (np.array([getattr(word, part) for word in model.p.values()]) for part in ("counts", "phi"))
        table = _estimates("words", "Words in each class", data, {"Word": feature_names(data)}, counts, s, {"φ": phi})
        yield explained(table, _rule("φ", "words", s, "2 kinds of word"))
    elif view.params.model == "gaussian":
        yield from _bells(model, data)
    else:
        for axis, factor in model.p.items():
            title, p = f"Counts of {feature_names(data)[axis]}", f"p({SYMBOLS[axis]} | c)"
            values = {"Value": values_of(factor, axis, view)}
            table = _estimates(f"counts-{axis + 1}", title, data, values, factor.counts, s, {p: factor.phi})
            yield explained(table, _rule(p, "points", s, count(len(factor.bins), "value")))
    yield priors_working(model.prior, data)


def added(view: View) -> float:
    """To every count, by this step."""
    return view.params.smoothing if view.step.kind == "smooth" else 0


def values_of(factor: Binned, axis: int, view: View) -> list[str]:
    if view.params.model == "bernoulli" and not isinstance(view.data.scales[axis], tuple):
        (threshold,) = edge_names(factor.bins)
        return [f"≤ {threshold}", f"> {threshold}"]
    return bin_names(factor.bins, view.data.scales[axis])


def _rule(symbol: str, things: str, s: float, outcomes: str) -> str:
    if not s:
        return f"{symbol} = count / total, where the total is the class's number of {things}."
    return (
        f"{symbol} = (count + s) / total, where the total is the class's number of {things} + {number(s)} × {outcomes}."
    )


def _estimates(
    id: str, title: str, data: Dataset, outcomes: dict[str, Any], counts: Array, s: float, estimate: dict[str, Array]
) -> Table:
    """A row for each outcome within each class. The counts and the estimate are (outcomes, classes)."""
    groups = np.repeat(np.arange(len(data.classes)), len(counts))
    columns = {
        "Class": [data.classes[group] for group in groups],
        **{heading: list(names) * len(data.classes) for heading, names in outcomes.items()},
        "Count": counts.T.ravel(),
        **({"Count + s": counts.T.ravel() + s} if s else {}),
        "Total": (counts + s).sum(axis=0)[groups],
        **{heading: cells.T.ravel() for heading, cells in estimate.items()},
    }
    return Table.of(id, title, columns, groups=groups, given=2)


def _bells(model: NaiveBayes, data: Dataset) -> Worked:
    points = data.points[:, list(model.p)]
    means = np.column_stack([factor.mu for factor in model.p.values()])
    squares = deviations(points, means[data.labels]) ** 2
    for x, square, (axis, factor) in zip(points.T, squares.T, model.p.items(), strict=True):
        sums = np.array([summed(np.c_[x, square][data.labels == group]) for group in range(len(means))])
        mu = np.where(np.abs(factor.mu) <= 1e-14 * np.abs(x).max(), 0.0, factor.mu)
        columns = {"n": data.class_counts, "Σx": sums[:, 0], "μ": mu, "Σ(x − μ)²": sums[:, 1], "σ²": factor.variance}
        title = f"The bells of {feature_names(data)[axis]}"
        table = class_table(f"bells-{axis + 1}", title, data, columns | {"σ": np.sqrt(factor.variance)})
        yield explained(table, "μ = Σx / n and σ² = Σ(x − μ)² / n. Some books divide by n − 1 instead.")
    columns = {"Class": np.array(data.classes, dtype=object)[data.labels]}
    columns |= {SYMBOLS[axis]: x for axis, x in zip(model.p, points.T, strict=True)}
    given = 1 + len(columns)
    columns |= {f"({SYMBOLS[axis]} − μ)²": each for axis, each in zip(model.p, squares.T, strict=True)}
    table = Table.of_points("deviations", "The squared deviations", data, columns, groups=data.labels, given=given)
    yield explained(table, "μ is that feature's mean in the point's own class.")


def factors_at(model: NaiveBayes, at: Array, view: View) -> Iterator[Working]:
    """Where each factor of the likelihood comes from."""
    data, s = view.data, added(view)
    for axis, factor in model.p.items():
        name, p = feature_names(data)[axis], f"p({SYMBOLS[axis]} | c)"
        if view.params.model == "gaussian":
            z = (at[axis] - factor.mu) / np.sqrt(factor.variance)
            densities = from_logs(factor.log_p(at[axis : axis + 1])[0])
            columns = {"μ": factor.mu, "σ": np.sqrt(factor.variance), "z": z, p: densities}
            title, rule = f"{name} = {number(at[axis], 6)}", f"With z = (x − μ) / σ, {p} = exp(−z²/2) / (σ√(2π))."
        else:
            here = int(factor.bins.index(at[axis]))
            columns = {"Count": factor.counts[here], **({"Count + s": factor.counts[here] + s} if s else {})}
            columns |= {"Total": (factor.counts + s).sum(axis=0), p: factor.phi[here]}
            title, rule = f"{name}: {values_of(factor, axis, view)[here]}", ""
        yield explained(class_table(f"factor-{axis + 1}", title, data, columns), rule)


def logs_working(terms: Array, data: Dataset) -> Working:
    """`terms` has the log prior and then each word's term, with a column for each class."""
    columns = dict(zip(("ln p(c)", "x₁ ln φ₁", "x₂ ln φ₂", "Sum"), (*terms, terms.sum(axis=0)), strict=True))
    table = class_table("logs", "The same in logarithms", data, columns)
    return explained(table, "Each sum is the natural logarithm of a product, so the largest sum wins.")


def bell_log_odds(model: NaiveBayes) -> Array:
    means, inverses = np.zeros((2, 2)), np.zeros((2, 2, 2))
    for axis, factor in model.p.items():
        means[:, axis], inverses[:, axis, axis] = factor.mu, 1 / factor.variance
    return gaussian_log_odds(model, means, inverses)


def word_log_odds(model: NaiveBayes) -> Array:
    logs = log(np.array([model.prior, *(word.phi for word in model.p.values())]))
    return np.r_[logs[:, 1] - logs[:, 0], 0, 0, 0] if np.isfinite(logs).all() else np.full(6, np.inf)
