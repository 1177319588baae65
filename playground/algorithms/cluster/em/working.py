"""EM, as it is worked on paper."""

from functools import partial

import numpy as np

from playground.algorithms.cluster.em.fit import EMPTY, Mixture
from playground.algorithms.families.clustering.working import (
    explained, markers, places_by_heading, run_table, symbols, tidied,
)  # fmt: skip
from playground.core import Array, Cell, Dataset, Step, Table, View, Worked, Working
from playground.core.wording import from_log
from playground.numerics import log_sum_exp

UNDERFLOW = -700
"""The logarithm of about the least density that a number can hold."""
COVARIANCES = {
    "full": "Divide each sum by Σw.",
    "diagonal": "Divide each sum of squares by Σw. The covariance is held at 0.",
    "spherical": "Both variances are (Σwa² + Σwb²) / 2Σw, and the covariance is held at 0.",
    "tied": "Add each sum over all the Gaussians, and divide by n.",
}
COLLAPSED = (
    "A Gaussian on one point, or on points in a line, can narrow for ever while its density grows without limit. Its "
    "width is held at a floor, so this likelihood means little. Lower k, restart, or tie the covariances."
)


def responsibilities(model: Mixture, view: View) -> tuple[Array | None, Array]:
    """Of each point, and whose is the largest. An M step keeps those that it was fitted to."""
    if view.step.kind == "start":
        return None, np.full(len(view.data), -1)
    w = (model.old if view.step.kind == "m-step" and model.old else model).scores(view.data.points)
    return w, w.argmax(axis=1)


def working(model: Mixture, view: View) -> Worked:
    (w, groups), kind = responsibilities(model, view), view.step.kind
    if w is not None and kind == "m-step":
        yield _means(model, w, groups, view)
        yield _covariances(model, w, groups, view)
        yield _responsibilities(w, view)
    elif w is not None and kind == "e-step":
        yield _responsibilities(w, view)
        yield _densities(model, view)
        yield _components(model, groups, view)
    else:
        yield _components(model, groups, view)
        yield _densities(model, view) if w is None else _responsibilities(w, view)
    yield run_table(view, partial(_row, view.data))


def _of_components(id: str, title: str, columns: dict[str, Array], groups: Array, given: int = 1) -> Table:
    k = len(next(iter(columns.values())))
    return Table.of(id, title, {"j": np.arange(1, k + 1), **columns}, groups=markers(range(k), groups), given=given)


def _place(model: Mixture, data: Dataset) -> dict[str, Array]:
    x, y = tidied(model.mu, data).T
    return {"φ": model.phi, "μ x": x, "μ y": y}


def _entries(matrices: Array, headings: tuple[str, str, str]) -> dict[str, Array]:
    """Of symmetric 2 × 2 matrices, with 0 for a cross term that is only rounding error."""
    xx, xy, yy = matrices[:, 0, 0], matrices[:, 0, 1], matrices[:, 1, 1]
    return dict(zip(headings, (xx, np.where(np.abs(xy) > 1e-12 * np.sqrt(xx) * np.sqrt(yy), xy, 0), yy), strict=True))


def _spread(model: Mixture) -> dict[str, Array]:
    return _entries(model.Sigma, ("Var x", "Cov", "Var y"))


def _idle(model: Mixture, view: View) -> str:
    is_idle = bool((model.phi * len(view.data) < EMPTY).any())
    return "A Gaussian that is responsible for no point stays where it is." * is_idle


def _components(model: Mixture, groups: Array, view: View) -> Working:
    columns, given = _place(model, view.data) | _spread(model), 1 if view.step.kind == "end" else 7
    table = _of_components("components", "The Gaussians", columns, groups, given)
    rule = "Gaussian j has the weight φ, which some books call π, the mean μ, and the covariance matrix Σ."
    return explained(table, view, rule, COLLAPSED * bool(model.collapsed.any()), _idle(model, view))


def _responsibilities(w: Array, view: View) -> Working:
    data, k, is_given = view.data, w.shape[1], view.step.kind == "m-step"
    table = Table.of_points(
        "responsibilities", "Responsibilities", data,
        {"x": data.x, "y": data.y, **dict(zip(symbols("w#", k), w.T, strict=True))},
        groups=w.argmax(axis=1), given=3 + k * is_given, total=("Σw", "", "", *w.sum(axis=0).tolist()),
    )  # fmt: skip
    rule = "wⱼ = φⱼNⱼ / p(x), so each row adds up to 1. Some books call it γ."
    return explained(table, view, "These are the weights from the last E step." if is_given else rule)


def _densities(model: Mixture, view: View) -> Working:
    logs, k = model.log_joint(view.data.points), len(model.phi)
    totals = log_sum_exp(logs, axis=1)
    rule = "Nⱼ is the density of Gaussian j at the point, p(x) = ΣφⱼNⱼ, and the log-likelihood ℓ = Σ log p(x)."
    if totals.min() > UNDERFLOW:
        columns = dict(zip(symbols("φ#N#", k), np.exp(logs.T), strict=True)) | {"p(x)": np.exp(totals)}
    else:
        columns = dict(zip(symbols("log φ#N#", k), logs.T, strict=True))
        rule += " Some are too small to write, so these are logarithms."
    total = ("ℓ", *[""] * len(columns), totals.sum())
    table = Table.of_points("densities", "Weight × density", view.data, columns | {"log p(x)": totals}, total=total)
    return explained(table, view, rule)


def _means(model: Mixture, w: Array, groups: Array, view: View) -> Working:
    x, y = tidied(w.T @ view.data.points, view.data).T
    columns = {"Σw": w.sum(axis=0), "Σwx": x, "Σwy": y} | _place(model, view.data)
    table = _of_components("means", "The new weights and means", columns, groups)
    return explained(table, view, "φ = Σw / n, and μ = (Σwx / Σw, Σwy / Σw).", _idle(model, view))


def _covariances(model: Mixture, w: Array, groups: Array, view: View) -> Working:
    offsets = (tidied(view.data.points - mean, view.data) for mean in model.mu)
    sums = np.array([(weights * d.T) @ d for weights, d in zip(w.T, offsets, strict=True)])
    columns = _entries(sums, ("Σwa²", "Σwab", "Σwb²")) | _spread(model)
    table = _of_components("covariances", "The new covariances", columns, groups)
    rule = f"(a, b) is a point minus the new mean. {COVARIANCES[view.params.covariance]}"
    return explained(table, view, rule, COLLAPSED * bool(model.collapsed.any()))


def _row(data: Dataset, step: Step[Mixture]) -> dict[str, Cell]:
    does = {"e-step": "E", "m-step": "M"}.get(step.kind, step.kind)
    return {"Does": does, "ℓ": step.metrics["likelihood"], **places_by_heading("μ", step.model.mu, data)}


def at_probe(model: Mixture, at: Array, view: View) -> Working:
    logs, w, k = model.log_joint(at[None])[0], model.scores(at[None])[0], len(model.phi)
    total, own = float(log_sum_exp(logs)), logs - np.log(model.phi)
    terms = {"N": np.exp(own), "φN": np.exp(logs)} if total > UNDERFLOW else {"log N": own, "log φN": logs}
    table = Table.of(
        "probe", "Responsibilities at the probe", {"j": np.arange(1, k + 1), "φ": model.phi, **terms, "w": w},
        groups=markers(range(k), responsibilities(model, view)[1]), given=2, active=[int(w.argmax())],
        total=("Sum", 1, "", float(np.exp(total)) if total > UNDERFLOW else "", 1),
    )  # fmt: skip
    rule = f"Each responsibility w is weight × density / {from_log(total)}, which is their sum: the mixture's density."
    return explained(table, view, rule)
