"""ICA, as it is worked on paper."""

import numpy as np

from playground.algorithms.families.components.equation import precise_sum
from playground.algorithms.families.components.fit import covariance
from playground.algorithms.families.components.working import (
    centred_table, covariance_table, deviations, explained, multiplied, products_table,
)  # fmt: skip
from playground.algorithms.transform.ica.fit import Unmixing
from playground.core import Array, Cell, Equation, Step, Table, View, Worked, Working, denoised, number
from playground.plotting import run_so_far


def coordinate_names(view: View) -> tuple[str, str]:
    letter = {"centre": "d", "whiten": "z"}.get(view.step.kind, "s")
    return f"{letter}₁", f"{letter}₂"


def equation(model: Unmixing, view: View) -> Equation:
    reaches, spreads = np.r_[np.abs(view.data.points).max(axis=0), 1], view.data.points.std(axis=0)
    sums = []
    for name, row in zip(coordinate_names(view), model.W, strict=True):
        scale = np.std((view.data.points - model.mu) @ row)
        weights = np.r_[row, -row @ model.mu]
        weights[np.abs(weights) * np.r_[spreads, 1] <= 1e-12 * scale] = 0
        sums.append(f"{name} = {precise_sum(weights, ('x', 'y', ''), reaches, 2 * scale)}")
    return Equation(",   ".join(sums))


def working(model: Unmixing, view: View) -> Worked:
    data, D = view.data, deviations(view.data.points, model.mu)
    if view.step.kind == "centre":
        yield explained(centred_table(data, model.mu, D), "d is a point less the mean.")
    elif view.step.kind == "whiten":
        yield _whitening(model.W)
        rule = f"Each entry is a sum of the deviations' products, divided by n = {len(data):,}."
        yield explained(covariance_table(covariance(D)), rule)
        yield products_table(data, D)
        columns = dict(zip(("d₁", "d₂", "z₁", "z₂"), (*D.T, *multiplied(D, model.W.T).T), strict=True))
        yield explained(Table.of_points("whitened", "The whitened points", data, columns, given=3), "z = u · d / √λ.")
    else:
        yield from _rotation(model, D, view)
    if any(map(_row, view.history)):
        yield run_so_far(view, _row)


def _whitening(V: Array) -> Working:
    lengths = np.hypot(*V.T)
    across, up = denoised(V / lengths[:, None]).T
    columns = {"Axis": ["u₁", "u₂"], "x": across, "y": up, "λ": lengths**-2, "√λ": 1 / lengths}
    return explained(Table.of("eigenvectors", "The eigenvectors", columns), "Each u solves Σu = λu and has length 1.")


def _rotation(model: Unmixing, D: Array, view: View) -> Worked:
    V = next((step.model.W for step in view.steps if step.kind == "whiten"), model.W)
    Z, S = denoised(D @ V.T), denoised(D @ model.W.T)
    fourths = (S**2) ** 2
    means = fourths.mean(axis=0)
    excess = denoised(means - 3, 3)
    columns = {"Source": ["s₁", "s₂"], "Mean s⁴": means, "Kurtosis": excess, "|Kurtosis|": np.abs(excess)}
    table = Table.of("kurtosis", "The distance from Gaussian", columns, total=("J", "", "", np.abs(excess).sum()))
    yield explained(table, "The excess kurtosis is the mean of s⁴, less the 3 of a Gaussian.")

    columns = dict(zip(("z₁", "z₂", "s₁", "s₂", "s₁⁴", "s₂⁴"), (*Z.T, *S.T, *fourths.T), strict=True))
    total = ("Mean", 0, 0, 0, 0, *means.tolist())
    yield explained(
        Table.of_points("sources", "The rotated points", view.data, columns, given=3, total=total),
        f"s₁ = z₁ cos θ + z₂ sin θ and s₂ = z₂ cos θ − z₁ sin θ, where θ = {number(model.theta, 6)}°.",
    )

    W, A = model.W, np.linalg.inv(model.W)
    spreads = D.std(axis=0)
    W, A = np.where(denoised(W * spreads) == 0, 0.0, W), np.where(denoised(A / spreads[:, None]) == 0, 0.0, A)
    columns = {"Row i": [1, 2], "Wᵢ₁": W[:, 0], "Wᵢ₂": W[:, 1], "Aᵢ₁": A[:, 0], "Aᵢ₂": A[:, 1]}
    table = Table.of("matrices", "Unmixing and mixing", columns)
    yield explained(table, "W whitens and then rotates, so s = W(x − μ). The mixing matrix A is its inverse.")


def _row(step: Step[Unmixing]) -> dict[str, Cell] | None:
    return {"θ in degrees": step.model.theta, "J": step.metrics["J"]} if "J" in step.metrics else None
