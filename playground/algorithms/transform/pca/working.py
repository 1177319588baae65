"""PCA, as it is worked on paper."""

import numpy as np

from playground.algorithms.families.components.equation import centred
from playground.algorithms.families.components.working import (
    centred_table, covariance_table, deviations, explained, multiplied, products_table, tidy,
)  # fmt: skip
from playground.algorithms.transform.pca.fit import Axes
from playground.core import Array, Cell, Equation, Step, Table, View, Worked, Working, denoised, number, subscript
from playground.core.wording import signed_sum
from playground.numerics.gaussians import is_singular
from playground.plotting import run_so_far


def variances_of(axes: Axes) -> Array:
    """Across points on a line, what is left is rounding."""
    variances = axes.variances
    return np.where(is_singular(axes.Sigma) & (variances < 1e-12 * variances.sum()), 0, variances)


def equation(axes: Axes) -> Equation:
    spreads = np.sqrt(axes.Sigma.diagonal())
    weights = axes.u / axes.s / np.ravel(axes.divisor)[0]
    weights[denoised(axes.u * spreads) == 0] = 0
    names = [centred(*each) for each in zip("xy", axes.mu, spreads * axes.s, strict=True)]
    return Equation(f"z₁ = {signed_sum(zip(weights, names, strict=True)).replace('·(', '(')}")


def working(axes: Axes, view: View) -> Worked:
    kind, by_hand = view.step.kind, view.params.solver == "hand"
    if kind == "multiply":
        yield _multiplication(view.steps[view.index - 1].model, axes)
    elif kind == "whiten":
        yield _scores(axes, view)
        yield _directions(axes, found=not by_hand)
    else:
        yield _directions(axes, found=kind == "end")
        if kind == "end" or by_hand:
            yield _characteristic(axes)
        yield _covariance(axes, view)
        if kind == "end" or by_hand:
            yield _scores(axes, view)
        if kind == "start":
            yield from _centring(axes, view)
    if not by_hand:
        yield run_so_far(view, _row)


def _deviations(axes: Axes, view: View) -> Array:
    return deviations(view.data.points, axes.mu) / axes.s


def _centring(axes: Axes, view: View) -> Worked:
    D, rule = _deviations(axes, view), "d is a point less the mean"
    if view.params.standardise:
        rule += f", divided by the standard deviations, {number(axes.s[0], 4)} and {number(axes.s[1], 4)}"
    yield explained(centred_table(view.data, axes.mu, D), rule + ".")
    yield products_table(view.data, D)


def _covariance(axes: Axes, view: View) -> Working:
    n = len(view.data)
    other = (
        f"Dividing by n − 1 instead multiplies Σ and its eigenvalues by {n:,} / {n - 1:,}, and turns no eigenvector."
    )
    return explained(
        covariance_table(axes.Sigma),
        f"Each entry is a sum of the deviations' products, divided by n = {n:,}.",
        "The features are standardised, so this is their correlation matrix." if view.params.standardise else other,
    )


def _characteristic(axes: Axes) -> Working:
    (a, b), (_, c) = tidy(axes.Sigma)
    trace, determinant = a + c, float(denoised(a * c - b * b, a * c))
    root = float(np.hypot(denoised(a - c, trace), 2 * b))
    first = (trace + root) / 2
    # The product of the roots is D, which gives the smaller one without a cancellation.
    cells = [trace, determinant, root, first, determinant / first]
    table = Table(
        ("Trace T", "Det D", "√(T² − 4D)", "λ₁", "λ₂"),
        [cells],
        title="The characteristic equation",
        id="characteristic",
        given=0,
    )
    written = signed_sum([(1, "λ²"), (-trace, "λ"), (determinant, "")], 4)
    return explained(table, f"|Σ − λI| = λ² − Tλ + D, so {written} = 0, and λ = (T ± √(T² − 4D)) / 2.")


def _directions(axes: Axes, found: bool) -> Working:
    variances, (across, up) = variances_of(axes), denoised(axes.U).T
    columns = {"Axis": ["u₁", "u₂"], "x": across, "y": up, "λ" if found else "uᵀΣu": variances}
    columns["Proportion"] = variances / variances.sum()
    total = ("Sum", "", "", variances.sum(), 1)
    if found:
        table = Table.of("eigenvectors", "The eigenvectors", columns, total=total)
        return explained(table, "Each u solves (Σ − λI)u = 0 and has length 1. Its opposite, −u, would do as well.")
    table = Table.of("axes", "The variance along each axis", columns, total=total, given=3)
    return explained(table, "u₁ points from the mean to the grip and has length 1. u₂ is at right angles to it.")


def _multiplication(before: Axes, after: Axes) -> Working:
    product = multiplied(before.u, before.Sigma)
    columns = {"Entry": ["x", "y"], "u": denoised(before.u), "Σu": product, "New u": denoised(after.u)}
    total = ("Length", 1, float(np.hypot(*product)), 1)
    table = Table.of("multiply", "One step of power iteration", columns, given=2, total=total)
    return explained(table, "The new u is Σu divided by its length.")


def _scores(axes: Axes, view: View) -> Working:
    D = _deviations(axes, view)
    Z = multiplied(D, denoised(axes.U[: axes.k]).T) / axes.divisor
    columns = {"d₁": D[:, 0], "d₂": D[:, 1]} | {f"z{subscript(j + 1)}": z for j, z in enumerate(Z.T)}
    rule = f"A score is z = u · d, where d is the centred{' and standardised' * view.params.standardise} point"
    rule += ", divided by the root of the variance along u." if view.step.kind == "whiten" else "."
    total = ("Variance", *np.mean(np.c_[D, Z] ** 2, axis=0).tolist())
    return explained(Table.of_points("scores", "The scores", view.data, columns, total=total), rule)


def _row(step: Step[Axes]) -> dict[str, Cell] | None:
    x, y = denoised(step.model.u).tolist()
    return None if step.kind == "whiten" else {"u x": x, "u y": y, "uᵀΣu": float(variances_of(step.model)[0])}
