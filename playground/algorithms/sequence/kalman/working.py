"""A Kalman filter, as it is worked on paper."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from playground.algorithms.families.tracking.fit import scales, transition
from playground.algorithms.families.tracking.picture import steps_before, time_of
from playground.algorithms.families.tracking.working import axis_names, by_axis, time_column
from playground.algorithms.sequence.kalman.fast import stacked
from playground.algorithms.sequence.kalman.fit import Belief, Gaussian, Track, given_start, inverse
from playground.core import Array, Table, View, Worked, Working, denoised, number
from playground.core.table import RUN

ENTRIES = {"var(position)": (0, 0), "covariance": (0, 1), "var(velocity)": (1, 1)}


def working(model: Belief, view: View) -> Worked:
    track, t, now = model.track, model.t, (model.m, model.P)
    time = time_of(view.data, view.params, track.times, t)
    if model.kind == "predict":
        yield _predict(f"Predict {time}", track.filtered[t - 1], now, steps_before(track.times, t), view)
    elif model.kind == "update":
        if not t:
            yield _predict(f"Predict {time}", given_start(view.params), track.predicted[0], 1, view)
        yield updating(f"Update at {time}", track.predicted[t], track.z[t], now, view)
    elif model.kind == "smooth":
        yield _smooth(f"Smooth {time}", model, view)
    else:
        rule = "The first belief is the first observation, with its noise: m = z and P = σ²."
        rule = rule if model.kind == "start" else "At the last time, the smoothed belief is the filtered one."
        table = _states("belief", f"The belief at {time}", view, {"m": model.m, "P": _variances(model.P, view)})
        yield Working(table.title, [table, rule])
    yield _run(model, view)


def _states(id: str, title: str, view: View, columns: Mapping[str, Any], **more: Any) -> Table:
    """A row for each axis's position, and then for any velocity. A column that falls short is left blank."""
    axes = list(axis_names(view))
    names = axes + [f"v({axis})" for axis in axes] * (view.params.motion == "velocity")
    cells = {
        heading: [*np.ravel(column).tolist(), *[""] * len(names)][: len(names)] for heading, column in columns.items()
    }
    return Table.of(id, title, {"State": names, **cells}, **more)


def _variances(P: Array, view: View) -> Array:
    return np.outer(P.diagonal(), scales(view.params) ** 2)


def _covariances(id: str, view: View, columns: Mapping[str, Array]) -> list[str | Table]:
    """The entries of 2 × 2 matrices."""
    entries = {heading: [float(matrix[at]) for at in ENTRIES.values()] for heading, matrix in columns.items()}
    table = Table.of(id, "The covariance along y", {"Entry": list(ENTRIES), **entries})
    times = scales(view.params)[0] ** 2
    return [table, *[f"Along x, each entry is {number(times, 4)} times as large."] * bool(times != 1)]


def _predict(title: str, before: Gaussian, after: Gaussian, n: int, view: View) -> Working:
    (m, P), (ahead, wider), (F, Q) = before, after, transition(view.params, n)
    lines: list[str | Table]
    if len(P) == 1:
        spreads = {heading: _variances(each, view) for heading, each in {"P": P, "Q": Q, "P⁻": wider}.items()}
        rule = f"The mean stays, and P⁻ = P + Q, where Q = {f'{n:,} ' * (n != 1)}q²."
        lines = [_states("predict", title, view, {"m": m, "m⁻": ahead, **spreads}), rule]
    else:
        rule = f"m⁻ = F m adds {f'{n:,} times ' * (n != 1)}the velocity to the position, and P⁻ = F P Fᵀ + Q."
        spreads = {"P": P, "F P Fᵀ": F @ P @ F.T, "Q": Q, "P⁻": wider}
        table = _states("predict", title, view, {"m": m, "m⁻": ahead})
        lines = [table, rule, *_covariances("predicted-covariance", view, spreads)]
        lines.append("Every entry of Q is q²." if n == 1 else "Q holds q² × the sums of k², k and 1, for k = 1 to n.")
    if n != 1:
        lines.append(f"These are n = {n:,} predictions, with no update between them." if n else "No time has passed.")
    return Working(title, lines)


def updating(title: str, before: Gaussian, z: Array, after: Gaussian, view: View) -> Working:
    (m, P), (new_m, new_P), R, squares = before, after, view.params.sigma**2, scales(view.params) ** 2
    S = P[0, 0] + R
    K, innovation = np.broadcast_to(P[:, :1] / S, m.shape), denoised(z - m[0], np.abs(z).max())
    columns = {"m⁻": m, "z": z, "z − m⁻": np.broadcast_to(innovation, m.shape), "K": K, "m": new_m}
    rule = "z − m⁻ is the innovation of the position, and m = m⁻ + K (z − m⁻)."
    spreads = {"P⁻": P[0, 0] * squares, "R": R * squares, "S": S * squares, "K": K[0], "P": new_P[0, 0] * squares}
    lines: list[str | Table] = [
        _states("update", title, view, columns),
        rule,
        Table.of("gain", "The Kalman gain", {"Axis": list(axis_names(view)), **spreads}),
        "R = σ², and S = P⁻ + R is the innovation's variance. K = P⁻ / S, and P = (1 − K) P⁻.",
    ]
    if len(P) == 2:
        lines += _covariances("covariance", view, {"P⁻": P, "K H P⁻": K[:, :1] * P[0], "P": new_P})
        lines.append("The velocity's gain is the covariance in P⁻ divided by S, and P = P⁻ − K H P⁻.")
    return Working(title, lines)


def _smooth(title: str, model: Belief, view: View) -> Working:
    track, t = model.track, model.t
    (m, P), (ahead, wider), (later, narrower) = track.filtered[t], track.predicted[t + 1], track.smoothed[t + 1]
    J, axes = P @ track.F[t].T @ inverse(wider), m.shape[1]
    gains = {"J": J.repeat(axes)} if len(P) == 1 else {"J₁": J[:, 0].repeat(axes), "J₂": J[:, 1].repeat(axes)}
    change = denoised(later - ahead, np.abs(ahead).max())
    lines: list[str | Table] = [
        _states("smooth", title, view, {"m": m, "Δm": change, **gains, "mˢ": model.m}),
        "Δm is the next time's mˢ − m⁻, and mˢ = m + J Δm.",
    ]
    spreads = {"P": P, "Next P⁻": wider, "Next Pˢ": narrower, "Pˢ": model.P}
    if len(P) == 1:
        columns = {heading: _variances(each, view) for heading, each in spreads.items()}
        lines += [
            _states("covariance", "The variance", view, columns),
            "J = P / next P⁻, and Pˢ = P + J² (next Pˢ − next P⁻).",
        ]
    else:
        lines += _covariances("covariance", view, spreads)
        lines.append("J = P Fᵀ (next P⁻)⁻¹ has the columns J₁ and J₂, and Pˢ = P + J (next Pˢ − next P⁻) Jᵀ.")
    return Working(title, lines)


def _run(model: Belief, view: View) -> Table:
    """A row for each observation, of the position alone."""
    track, t = model.track, model.t
    rows = slice(t, None) if model.kind in ("turn", "smooth") else slice(t + (model.kind != "predict"))
    # The columns grow while a long fit goes on.
    kept, size = view.remember("columns", dict[str, Any]), len(track.filtered) + len(track.smoothed)
    if kept.get("size") != size:
        kept.update(size=size, columns=_columns(track, view))
    columns = {heading: column[rows] for heading, column in kept["columns"].items()}
    active = [] if model.kind == "predict" else [t - (rows.start or 0)]
    return Table.of(
        RUN, "The run so far", columns, points=view.data.ids[rows], active=active, given=1 + ("z" in columns)
    )


def _columns(track: Track, view: View) -> dict[str, Any]:
    def positions(beliefs: Mapping[int, Gaussian]) -> tuple[Array, Array]:
        means, variances = np.zeros_like(track.z), np.zeros(len(track.z))
        m, P = stacked(beliefs, times := np.array(list(beliefs), dtype=int))
        means[times], variances[times] = m[:, 0], P[:, 0, 0]
        return means, variances

    def where_predicted(column: Array) -> list[Any]:
        return [column[0] if 0 in track.predicted else "", *column[1:].tolist()]

    (m, P), along = positions(track.filtered), "(y)" * (track.z.shape[1] == 2)
    times, filtered = {"t": time_column(view, track.times)}, by_axis("m", m) | {f"P{along}": P}
    if view.params.question == "smooth":
        m, P = positions(track.smoothed)
        return times | filtered | by_axis("mˢ", m) | {f"Pˢ{along}": P}
    m, P = positions(track.predicted)
    seen = {} if along else {"z": track.z[:, 0], "m⁻": where_predicted(m[:, 0])}
    return times | seen | {f"P⁻{along}": where_predicted(P), "K": where_predicted(P / (P + track.R))} | filtered
