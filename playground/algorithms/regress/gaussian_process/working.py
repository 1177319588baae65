"""A Gaussian process, as it is worked on paper."""

import numpy as np

from playground.algorithms.families.kernel_tables import kernel_matrix, without_underflow
from playground.algorithms.regress.gaussian_process.fit import Posterior, Prior
from playground.core import Array, Cell, Dataset, Step, Table, View, Worked, Working, denoised
from playground.plotting import run_so_far


def working(model: Posterior, view: View) -> Worked:
    prior, seen = model.prior, view.data.select(np.arange(len(model.y)))
    if not len(seen):
        cells = [[prior.m, prior.a**2, prior.length, prior.s**2]]
        table = Table(["m", "a²", "ℓ", "s²"], cells, title="The prior", id="prior", given=4)
        yield Working(
            table.title, [table, "Every height has mean m and variance a². A point adds noise of variance s²."]
        )
        yield kernel_matrix(view.data, lambda few: prior.k(few.x, few.x), f"Kᵢⱼ = {_kernel(prior)}.")
        return
    if view.step.kind == "point":
        yield _update(view.steps[view.index - 1].model, seen.select(np.array([len(seen) - 1])))
    yield _weights(model, seen, view.step.kind == "point")

    def covariance(few: Dataset) -> Array:
        return prior.k(few.x, few.x) + prior.s**2 * np.eye(len(few))

    yield kernel_matrix(seen, covariance, f"Kᵢⱼ = {_kernel(prior)}.", "The covariance C = K + s²I")
    yield run_so_far(view, _row)


def _kernel(prior: Prior) -> str:
    return "a² exp(−(xᵢ − xⱼ)² / 2ℓ²)" if prior.kernel == "rbf" else "a²(1 + r) exp(−r), where r = √3 |xᵢ − xⱼ| / ℓ"


def _update(before: Posterior, point: Dataset) -> Working:
    """How one more point moves the belief about the height at its own x."""
    mean, variance = without_underflow(before.predict(point.x)), before.deviation(point.x) ** 2
    noise = before.prior.s**2
    gain = variance / (variance + noise)
    columns = {"y": point.y, "μ": mean, "σ²": variance, "Gain": gain}
    columns |= {"New μ": mean + gain * (point.y - mean), "New σ²": gain * noise}
    table = Table.of_points("update", "The new point, at its own x", point, columns, given=2)
    rule = "Gain = σ² / (σ² + s²). The new μ is μ + gain × (y − μ), and the new σ² is gain × s²."
    return Working(table.title, [table, rule])


def _weights(model: Posterior, seen: Dataset, has_newest: bool) -> Working:
    prior, size = model.prior, np.abs(seen.y).max()
    # Cα = y − m, so Kα is y − m − s²α, and needs no kernel.
    means = denoised(seen.y - prior.s**2 * model.alpha, size)
    columns = {"x": seen.x, "y": seen.y, "y − m": denoised(seen.y - prior.m, size), "α": denoised(model.alpha)}
    active = [len(seen) - 1] * has_newest
    table = Table.of_points("weights", "The points seen", seen, columns | {"μ(x)": means}, given=3, active=active)
    return Working(table.title, [table, "α solves Cα = y − m. Then μ(x) = m + Σ αᵢ k(xᵢ, x)."])


def _row(step: Step[Posterior]) -> dict[str, Cell] | None:
    model = step.model
    if step.kind in ("prior", "end"):
        return None
    misfit = float((model.y - model.prior.m) @ model.alpha)
    return {"Points": len(model.y), "(y − m)ᵀα": misfit, "ln |C|": model.log_det(), "ln p(y)": model.log_likelihood}
