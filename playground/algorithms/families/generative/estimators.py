"""LDA and QDA, as they are worked on paper. A model whose `Sigma` is one matrix has pooled it."""

from typing import Any

import numpy as np

from playground.algorithms.families.components.working import (
    deviations, explained, multiplied, products, products_table, summed, tidy,
)  # fmt: skip
from playground.algorithms.families.generative.fit import log
from playground.algorithms.families.generative.log_odds import gaussian_log_odds, inverse
from playground.algorithms.families.generative.working import are_counted, class_table, from_logs
from playground.core import Array, Cell, Dataset, Table, View, Worked, Working, number, subscript
from playground.numerics.gaussians import log_peaks, squared_mahalanobis

ENTRIES = ("₁₁", "₁₂", "₂₂")


def covariances(model: Any) -> Array:
    return np.broadcast_to(model.Sigma, (len(model.mu), 2, 2))


def log_odds(model: Any) -> Array:
    return gaussian_log_odds(model, model.mu, _inverses(model))


def working(model: Any, view: View) -> Worked:
    if view.step.kind == "means":
        yield _means(model, view.data)
    elif view.step.kind == "covariance":
        yield from _covariance(model, view)
    else:
        yield _estimates(model, view.data)
        yield _discriminants(model, view.data)
        columns = {"|Σ|": _determinants(model), **_entries("Σ⁻¹", _inverses(model))}
        table = _matrix_table("inverse", "The inverse covariance", model, view.data, columns)
        yield explained(table, "|Σ| = Σ₁₁Σ₂₂ − Σ₁₂². To invert, swap Σ₁₁ and Σ₂₂, negate Σ₁₂, and divide by |Σ|.")


def _is_pooled(model: Any) -> bool:
    return np.ndim(model.Sigma) == 2


def _inverses(model: Any) -> Array:
    if _is_pooled(model):
        return np.array([inverse(model.Sigma)] * len(model.mu))
    return np.array([inverse(each) for each in model.Sigma])


def _determinants(model: Any) -> Array:
    return np.exp(-2 * (log_peaks(covariances(model)) + np.log(2 * np.pi)))


def _entries(symbol: str, matrices: Array) -> dict[str, Array]:
    cells = np.array([tidy(each).ravel()[[0, 1, 3]] for each in matrices])
    return {symbol + entry: column for entry, column in zip(ENTRIES, cells.T, strict=True)}


def _matrix_table(id: str, title: str, model: Any, data: Dataset, columns: dict[str, Array]) -> Table:
    """A row for each class, or one for all."""
    if _is_pooled(model):
        return Table.of(id, title, {"Class": ["All"]} | {heading: cells[:1] for heading, cells in columns.items()})
    return class_table(id, title, data, columns)


def _by_class(cells: Array, data: Dataset) -> Array:
    """The columns' sums within each class."""
    return np.array([summed(cells[data.labels == group]) for group in range(len(data.classes))])


def _mean_columns(model: Any, data: Dataset) -> dict[str, Array]:
    means = np.where(np.abs(model.mu) <= 1e-14 * np.abs(data.points).max(axis=0), 0.0, model.mu)
    return {"μ(x₁)": means[:, 0], "μ(x₂)": means[:, 1]}


def _means(model: Any, data: Dataset) -> Working:
    sizes, sums = data.class_counts, _by_class(data.points, data)
    columns = {"n": sizes, "φ": sizes / len(data), "Sum x₁": sums[:, 0], "Sum x₂": sums[:, 1]}
    table = class_table("means", "The means", data, columns | _mean_columns(model, data))
    return explained(table, f"A class of n points has the proportion φ = n / {len(data):,}, and the mean μ = sum / n.")


def _covariance(model: Any, view: View) -> Worked:
    data, pooled, unbiased = view.data, _is_pooled(model), view.params.estimate == "unbiased"
    D, sizes, gamma = deviations(data.points, model.mu[data.labels]), data.class_counts, view.params.shrinkage
    scatter = _by_class(products(D), data)
    if pooled:
        divisors = np.full(len(sizes), len(data) - unbiased * len(sizes))
        rule = f"Divide the sums over all the points by their number{', less the number of classes' * unbiased}."
    else:
        divisors = np.maximum(sizes - unbiased, 1)
        rule = f"Divide each class's sums by its {'n − 1' if unbiased else 'n'}."
    title = "The pooled covariance" if pooled else "Each class's covariance"
    final = _entries("Σ", covariances(model))
    if gamma:
        plain = (np.array([summed(scatter)]) if pooled else scatter) / divisors[:, None]
        before = {"S" + entry: column for entry, column in zip(ENTRIES, plain.T, strict=True)}
        blend = f"Σ = (1 − γ)S + γvI, where γ = {number(gamma)} and v is the mean of S₁₁ and S₂₂."
        borrowed = "" if plain.any(axis=1).all() else "A class on one spot takes v from all the points' deviations."
        yield explained(_matrix_table("covariance", title, model, data, final), blend, borrowed)
        table = _matrix_table("unshrunk", "Before shrinking", model, data, {"Divisor": divisors, **before})
    else:
        table = _matrix_table("covariance", title, model, data, {"Divisor": divisors, **final})
    yield explained(table, rule)

    columns = {"n": sizes} | dict(zip(("Sum d₁²", "Sum d₁d₂", "Sum d₂²"), scatter.T, strict=True))
    total = ("All", len(data), *summed(scatter)) if pooled else ()
    yield class_table("scatter", "The products' sums", data, columns, total=total)
    names = np.array(data.classes, dtype=object)[data.labels]
    columns = {"Class": names, "x₁": data.x, "x₂": data.y, "d₁": D[:, 0], "d₂": D[:, 1]}
    table = Table.of_points("deviations", "The deviations", data, columns, groups=data.labels, given=4)
    yield explained(table, "d = x − μ, for the mean μ of the point's own class.")
    yield products_table(data, D, data.labels)


def _estimates(model: Any, data: Dataset) -> Working:
    columns = {"φ": model.prior, **_mean_columns(model, data), **_entries("Σ", covariances(model))}
    source = "its proportion of the points" if are_counted(model.prior, data) else "here set by hand"
    table = class_table("estimates", "The estimates", data, columns)
    return explained(table, f"φ is a class's prior, {source}. The earlier steps work out μ and Σ.")


def _discriminants(model: Any, data: Dataset) -> Working:
    inverses, means = _inverses(model), np.column_stack(list(_mean_columns(model, data).values()))
    slopes = np.array([multiplied(mean, each) for mean, each in zip(means, inverses, strict=True)])
    theta = np.c_[log(model.prior) - np.sum(slopes * means, axis=1) / 2, slopes]
    rule = "A class scores θ₀ + θ₁x₁ + θ₂x₂, where (θ₁, θ₂) = Σ⁻¹μ and θ₀ = ln φ − ½μᵀΣ⁻¹μ."
    if not _is_pooled(model):
        theta[:, 0] += log_peaks(model.Sigma) + np.log(2 * np.pi)
        theta = np.c_[theta, inverses.reshape(-1, 4)[:, [0, 1, 3]] * [-0.5, -1, -0.5] + 0.0]
        rule = (
            "A class scores ln φ − ½ ln |Σ| − ½(x − μ)ᵀΣ⁻¹(x − μ), which multiplies out to "
            "θ₀ + θ₁x₁ + θ₂x₂ + θ₃x₁² + θ₄x₁x₂ + θ₅x₂²."
        )
    columns = {f"θ{subscript(j)}": column for j, column in enumerate(theta.T)}
    total: tuple[Cell, ...] = ()
    ending = "The largest score wins."
    if len(theta) == 2 and model.prior.all():
        total = (f"{data.classes[1]} − {data.classes[0]}", *log_odds(model)[: len(columns)].tolist())
        ending = f"The difference is the log odds of class {data.classes[1]}, and the boundary is where it is 0."
    return explained(class_table("discriminants", "The discriminants", data, columns, total=total), rule, ending)


def densities_at(model: Any, at: Array, data: Dataset) -> Working:
    squares, peaks = squared_mahalanobis(at[None], model.mu, model.Sigma)[0], log_peaks(covariances(model))
    d1, d2 = (at - model.mu).T
    columns = {
        "d₁": d1,
        "d₂": d2,
        "D²": squares,
        "|Σ|": _determinants(model),
        "p(x | c)": from_logs(peaks - squares / 2),
    }
    return explained(
        class_table("densities", "The densities at the probe", data, columns),
        "With d = x − μ, the squared Mahalanobis distance is D² = dᵀΣ⁻¹d, and p(x | c) = exp(−D²/2) / (2π√|Σ|).",
    )
