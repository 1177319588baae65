"""One query's weighted line, as it is worked on paper."""

import numpy as np

from playground.algorithms.regress.lwr.fit import LocalLines, from_nearest, rescued
from playground.core import Array, Cell, Step, Table, View, Worked, Working, denoised, number
from playground.plotting import run_so_far
from playground.plotting.curves import bracketed, place_digits


def working(model: LocalLines, view: View) -> Worked:
    if model.query:
        yield query_working(model, model.query[0], view, "This query", "")
    if len(view.steps) > 1:
        yield run_so_far(view, _row)
    else:
        yield query_working(model, float(view.data.x[0]), view, "The only x", "")


def usable_weights(model: LocalLines, x: Array, query: float) -> Array:
    """The weights, scaled up if they would round to 0."""
    at = np.array([query])
    return rescued(model.weights(x, at), *from_nearest(x, at), model.tau)[0]


def query_working(model: LocalLines, query: float, view: View, title: str, prefix: str) -> Working:
    """`prefix` goes before the tables' ids, so that the probe's differ from the step's."""
    data, at, digits = view.data, np.array([query]), place_digits(query, model.tau)
    x, y, (raw,), w = data.x, data.y, model.weights(data.x, at), usable_weights(model, data.x, query)
    (height,), (slope,) = model.lines(at)
    # Measured from the heaviest point, the small differences keep their digits.
    heaviest = int(w.argmax())
    offsets = data.points - data.points[heaviest]
    shift = np.average(offsets, axis=0, weights=w)
    (mean_x, mean_y), (dx, dy) = data.points[heaviest] + shift, (offsets - shift).T
    where = f"x = {number(query, digits)}"

    def table(id: str, name: str, plain: dict[str, Array], summed: dict[str, Array], given: int) -> Table:
        sums = (float(denoised(each.sum(), np.abs(each).max())) for each in summed.values())
        total = ("Sum", *[""] * len(plain), *sums)
        return Table.of_points(prefix + id, name, data, plain | summed, given=given, total=total, active=[heaviest])

    weights = table("weights", f"The weights at {where}", {"x": x, "y": y}, {"w": w, "wx": w * x, "wy": w * y}, 3)
    gaps = {"dx": denoised(dx), "dy": denoised(dy)}
    slopes = table("slope", "The slope's sums", gaps, {"w·dx²": w * dx * dx, "w·dx·dy": w * dx * dy}, 1)
    cells = {"x": query, "x̄": mean_x, "ȳ": mean_y, "θ₁": slope, "θ₀": height - slope * query, "h": height}
    line = Table(list(cells), [list(map(float, cells.values()))], title="The local line", id=f"{prefix}line")
    gap = f"({number(query, digits)} − {bracketed(mean_x, digits)})"
    lines: list[str | Table] = [weights, f"w = exp(−(xᵢ − x)²/2τ²), with τ = {number(model.tau, 6)}."]
    if not np.array_equal(w, raw):
        lines.append("Here those weights all but vanish, so they are raised by factors that leave the line as it is.")
    elif raw.max() < 0.01:
        lines.append("No point is within 3τ, so the nearest decide the line, however little they weigh.")
    lines += [slopes, "dx = xᵢ − x̄ and dy = yᵢ − ȳ, where x̄ = Σwx / Σw and ȳ = Σwy / Σw.", line]
    lines += [
        "θ₁ = Σw·dx·dy / Σw·dx², and θ₀ = ȳ − θ₁x̄." if np.ptp(x) else "With only one x, the line is taken to be level.",
        f"h = {number(mean_y, 4)} + {bracketed(slope, 4)} × {gap} = {number(height, 4)}",
    ]
    return Working(title, lines, answer=f"h(x) = {number(height, 4)}")


def _row(step: Step[LocalLines]) -> dict[str, Cell] | None:
    if not step.model.query:
        return None
    x, height, slope = map(float, step.model.query)
    return {"x": x, "θ₀": height - slope * x, "θ₁": slope, "h": height}
