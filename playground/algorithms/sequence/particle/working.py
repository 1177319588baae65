"""A particle filter, as it is worked on paper."""

from typing import Any

import numpy as np

from playground.algorithms.families.chains.logarithms import from_logs
from playground.algorithms.families.tracking.fit import observations, scales
from playground.algorithms.families.tracking.picture import time_of, worded
from playground.algorithms.families.tracking.working import axis_names, by_axis, time_column
from playground.algorithms.sequence.particle.fit import Cloud
from playground.core import Array, Table, View, Worked, Working, number
from playground.core.table import RUN

FAR = 4
"""So many σ from an observation, a particle does not explain it."""


def working(model: Cloud, view: View) -> Worked:
    kind, t, z = view.step.kind, model.t, observations(view.data, view.params)
    time = time_of(view.data, view.params, model.past.times, t)
    if kind == "start":
        table = _particles("particles", "The first particles", _places(model.x, view) | {"w": model.w}, model.x)
        yield Working(table.title, [table, "Each is the first observation plus noise of s.d. σ, and weighs 1 / N."])
    elif kind == "move":
        yield _moving(f"Move to {time}", model, view)
    elif kind == "weigh":
        yield weighing(f"Weigh at {time}", model.x, model.earlier[-1][1], model.w, z[t], view)
    elif kind == "steer":
        yield steering(f"Steer at {time}", model.x, model.w, view)
    elif model.parents is not None:
        w = model.earlier[-1][1]
        columns = {"Particle": range(1, len(w) + 1), "w": w, "Running sum": w.cumsum(), "N w": len(w) * w}
        columns["Copies"] = np.bincount(model.parents, minlength=len(w))
        table = Table.of("resample", f"Resample at {time}", columns, given=2, total=("Sum", 1, "", len(w), len(w)))
        rule = (
            "N marks, 1 / N apart from a random start, are laid along the running sum. So a particle gets N w copies,"
        )
        yield Working(table.title, [table, f"{rule} rounded up or down. Every copy weighs 1 / N."])
    seen = t + (kind != "move")
    means, sizes = np.array(model.past.means[:seen]), model.past.effective[:seen]
    given = {"t": time_column(view, model.past.times)[:seen]} | by_axis("z", z[:seen])
    yield Table.of(
        RUN, "The run so far", given | by_axis("Mean", means) | {"1 / Σw²": sizes}, points=view.data.ids[:seen],
        given=len(given), active=[t] * (kind != "move"),
    )  # fmt: skip


def _places(x: Array, view: View, pattern: str = "{}") -> dict[str, Any]:
    return {pattern.format(axis): column for axis, column in zip(axis_names(view), x.T, strict=True)}


def _particles(id: str, title: str, columns: dict[str, Any], drawn: Array, **more: Any) -> Table:
    """What was `drawn` at random cannot be worked out, so it is given."""
    return Table.of(id, title, {"Particle": range(1, len(drawn) + 1), **columns}, given=1 + drawn.shape[1], **more)


def _moving(title: str, cloud: Cloud, view: View) -> Working:
    old = cloud.earlier[0][0]
    columns = _places(old, view, "Old {}") | _places(cloud.x - old, view, "Δ{}") | _places(cloud.x, view)
    rule = "In each step, a particle moves by random noise of s.d. q."
    if view.params.motion == "velocity":
        rule = (
            "In each step, a particle's velocity gains random noise of s.d. q, and the particle moves by that velocity."
        )
    return Working(title, [_particles("move", title, columns, np.c_[old, old]), rule])


def _estimate(x: Array, w: Array) -> str:
    return f"The weighted mean is {worded(w @ x)}, and the effective sample size 1 / Σw² is {number(1 / w.dot(w))}."


def steering(title: str, x: Array, w: Array, view: View) -> Working:
    table = _particles("weights", title, _places(x, view) | {"w": w}, x, total=("Sum", *[""] * x.shape[1], 1))
    why = "Few particles would land near the observation by chance, so each one's move is drawn given the observation."
    rule = "Multiply its weight by the likelihood of the observation, from where it was before the move."
    return Working(title, [table, why, rule, _estimate(x, w)])


def weighing(title: str, x: Array, old: Array, w: Array, z: Array, view: View) -> Working:
    params = view.params
    squares = np.sum(((x - z) / scales(params)) ** 2, axis=1)
    logs = -squares / (2 * params.sigma**2)
    # Beside a factor that can be held, one that cannot is as good as 0.
    factors, note = from_logs({"Factor": logs}, None if logs.max() < -600 else False)
    columns = _places(x, view) | ({"Old w": old} if np.ptp(old) else {}) | {"d²": squares} | factors
    total = ("Sum", *[""] * (len(columns) - 1), "" if note else factors["Factor"].sum(), 1)
    lines: list[str | Table] = [
        _particles("weights", title, columns | {"w": w}, np.c_[x, old] if np.ptp(old) else x, total=total),
        f"d is the distance to z = {worded(z)}. Multiply each weight by the factor exp(−d² / 2σ²), and scale them to "
        "sum to 1.",
        *note,
    ]
    if scales(params)[0] != 1:
        lines.append(f"In the distance d, x is divided by {number(params.x_noise)}.")
    lines.append(_estimate(x, w))
    if squares.min() > (FAR * params.sigma) ** 2:
        lines.append(f"No particle is within {FAR}σ, and weighing cannot take the mean beyond the cloud.")
    return Working(title, lines)
