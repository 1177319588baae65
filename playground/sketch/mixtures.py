"""The picture of a mixture of Gaussians, and its arithmetic."""

import numpy as np

from playground.algorithms.families.clustering.picture import PROBE_ROWS, tag
from playground.core import Areas, Array, Contours, Drawing, Lines, Points, Table, View, Working, count, number
from playground.maths.mixtures import EMPTY, Mixture, normalised
from playground.numerics.gaussians import is_singular
from playground.plotting.shapes import ellipse
from playground.sketch.generative import from_log

ENCLOSED = (0.25, 0.5, 0.75, 0.9, 0.99)
"""The shares of the points that the density's contours enclose."""
CONTOUR_SAMPLES = 260


def components(view: View, mixture: Mixture) -> Drawing:
    """Ellipses at one and two deviations, the means, and a word on any component in trouble."""
    for group, (mean, covariance) in enumerate(zip(mixture.means, mixture.covariances, strict=True)):
        for deviations, weight in ((2, 0.9), (1, 1.5)):
            outline, name = ellipse(mean, covariance, deviations), f"{group} {deviations}"
            yield Areas(outline, "fill", group, opacity=0.08, layer="Ellipses", glide=f"tint {name}")
            legend = "1σ and 2σ" if deviations == 1 else ""
            yield Lines(outline, "plain", group, weight=weight, layer="Ellipses", legend=legend, glide=f"rim {name}")
        if mixture.weights[group] * len(view.data) < EMPTY:
            yield tag(view, mean, "no points", group)
        elif mixture.collapsed[group]:
            yield tag(view, mean, "collapsed", group)
    yield Points(mixture.means, "centre", np.arange(len(mixture.means)), legend="Mean", glide="means")


def density_contours(view: View, mixture: Mixture) -> Drawing:
    if view.shows("Density"):
        stride = 1 + len(view.xs) // CONTOUR_SAMPLES
        xs, ys = (np.linspace(axis[0], axis[-1], len(axis) // stride) for axis in (view.xs, view.ys))
        _, on_grid = normalised(mixture.log_product_planes(xs, ys))
        _, at_points = normalised(mixture.log_products(view.data.points[:: 1 + len(view.data) // 5000]))
        levels = np.quantile(at_points, 1 - np.array(ENCLOSED))
        yield Contours(xs, ys, on_grid, levels, "thin", layer="Density", legend="Mixture density")


def collapse(mixture: Mixture, points: Array) -> str:
    """What has happened to the first component that is held at the floor."""
    group = int(mixture.collapsed.argmax())
    held = points[mixture.log_products(points).argmax(axis=0) == group]
    gaps = held - held[:1]
    if not len(held) or not is_singular((gaps.T @ gaps)[None])[0]:
        return f"component {group + 1} is too narrow to fit, beside the full range of the data"
    onto = f"a line of {count(len(held), 'point')}" if gaps.any() else "one point"
    return f"component {group + 1} collapsed onto {onto}, where the likelihood has no maximum"


def components_working(mixture: Mixture, size: int) -> Working:
    deviations = np.sqrt(mixture.covariances[:, (0, 1), (0, 1)])
    rows = [
        (f"{weight:.3f}", f"{number(x)}, {number(y)}", f"{number(across, 2)}, {number(up, 2)}")
        for weight, (x, y), (across, up) in zip(mixture.weights, mixture.means, deviations, strict=True)
    ]
    lines: list[str | Table] = [Table(("Weight", "Mean", "σ of x, y"), rows, range(len(rows)))]
    if mixture.collapsed.any():
        lines.append(
            "A Gaussian on one point, or on points in a line, can narrow for ever while its density grows without "
            "limit. Its width is held at a floor, so this likelihood means little. Lower k, restart, or tie the "
            "covariances."
        )
    if (mixture.weights * size < EMPTY).any():
        lines.append("A component far from every point is responsible for none, so it stays where it is.")
    return Working("The components", lines)


def responsibilities_at(at: Array, mixture: Mixture) -> Working:
    logs = mixture.log_products(at[None])[:, 0]
    shares, (total,) = normalised(logs[:, None].copy())
    shown = np.sort(np.argsort(-logs, kind="stable")[:PROBE_ROWS]).tolist()
    rows = [
        (f"{weight:.3f}", from_log(log - np.log(weight)), from_log(log), f"{share:.3f}")
        for weight, log, share in zip(mixture.weights[shown], logs[shown], shares[shown, 0], strict=True)
    ]
    table = Table(("Weight", "Density", "Product", "Share"), rows, shown)
    sentence = (
        f"Each share is weight × density / {from_log(total)}, the sum over all components: the mixture's density."
    )
    return Working("Responsibilities at the probe", [table, sentence])
