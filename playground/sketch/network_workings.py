"""A network's arithmetic with its real numbers, and the points as its output layer sees them."""

import numpy as np

from playground.core import (
    Array,
    Bounds,
    Chart,
    Lines,
    Mark,
    Points,
    Table,
    View,
    Working,
    number,
    percent,
    point_order,
)
from playground.maths.networks import Network, Scaling, Update
from playground.plotting.shapes import line_across

MAX_DOTS = 1000
MAX_CLASS_ROWS = 6


def _short(value: float) -> str:
    return number(round(value, 3))


def _factor(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def update_working(update: Update, rate: float, adam: bool) -> Working:
    """The last move of the weight with the steepest gradient, and how much gradient reaches each layer."""
    before, slopes = update.before, update.before.with_theta(update.gradient)
    names = [*(f"Hidden {layer}" for layer in range(1, len(before.weights))), "Output"]
    sizes = [(name, number(np.sqrt(np.mean(part**2)), 2)) for name, part in zip(names, slopes.weights, strict=True)]
    steepest = int(np.abs(slopes.all_weights).argmax())
    weight, slope, direction = (float(part[steepest]) for part in (before.theta, update.gradient, update.direction))
    lines: list[str | Table] = [f"The steepest weight had ∂J/∂w = {number(slope)}."]
    if adam:
        lines.append(f"Adam averages its recent gradients and divides by their size, giving {number(direction)}.")
    lines += [
        f"w ← {number(weight)} − {number(rate)} × {_factor(direction)} = {number(weight - rate * direction)}",
        Table(("Layer", "RMS gradient"), sizes),
    ]
    return Working("The last update", lines)


def probe_working(at: Array, view: View, network: Network, scaling: Scaling) -> Working:
    """The forward pass: the first unit in full, then the last hidden layer's say in the winning output."""
    inputs, classes = scaling.inputs(at[None]), view.data.classes
    seen, shares = network.forward(inputs), network.probabilities(inputs)[:, 0]
    winner = int(shares.argmax())
    output = winner if len(classes) > 2 else 0
    (x, y), (across, up), bias = inputs[:, 0], network.weights[0][0], network.biases[0][0, 0]
    signals, weights, offset = seen.outputs[-1][:, 0], network.weights[-1][output], network.biases[-1][output, 0]
    rows = [
        (str(unit + 1), _short(signal), _short(weight), _short(signal * weight))
        for unit, (signal, weight) in enumerate(zip(signals, weights, strict=True))
    ]
    lines: list[str | Table] = [
        f"The {'standardised ' if view.params.standardise else ''}inputs are {number(x)} and {number(y)}.",
        f"The first unit's sum is {number(across)} × {_factor(x)} + {_factor(up)} × {_factor(y)} + {_factor(bias)} = "
        f"{number(across * x + up * y + bias)}, and {network.activation} of that is {_short(seen.outputs[1][0, 0])}.",
        f"The last hidden layer adds up to the score of {classes[winner if len(classes) > 2 else 1]}:",
        Table(("Unit", "Signal", "Weight", "Product"), [*rows, ("Bias", "", "", _short(offset))]),
    ]
    score = seen.sums[output, 0]
    if len(classes) == 2:
        lines.append(f"The sum is {_short(score)}, so p({classes[1]}) = σ({_short(score)}) = {percent(shares[1])}.")
    else:
        best = np.argsort(-shares, kind="stable")[:MAX_CLASS_ROWS].tolist()
        table = [(classes[group], _short(seen.sums[group, 0]), percent(shares[group])) for group in best]
        lines.append(Table(("Class", "Score", "Softmax"), table, best))
    return Working("At the probe", [*lines, f"The prediction is {classes[winner]}."])


def hidden_space(view: View, network: Network, scaling: Scaling) -> Chart:
    """The points placed by the last hidden layer's signals. For two classes, the boundary there is a straight line."""
    rows = view.remember("hidden rows", lambda: np.sort(point_order(view.data.ids, view.rng())[:MAX_DOTS]))
    signals, weights = network.forward(scaling.inputs(view.data.points[rows])).outputs[-1], network.weights[-1]
    if len(signals) == 2:
        plane, names = np.eye(2), ("unit 1", "unit 2")
    else:
        plane = _telling_plane(signals, weights)
        names = ("along the output's weights" if len(weights) == 1 else "a mix of the units", "another mix")
    places = (plane @ signals).T
    box = Bounds.around(places)
    marks: list[Mark] = [Points(places, "data", view.data.labels[rows], size=0.75)]
    if len(weights) == 1:
        marks.append(Lines(line_across(box, plane @ weights[0], network.biases[-1][0, 0]), "main"))
    return Chart(
        "What the output layer sees",
        marks,
        x_label=names[0],
        y_label=names[1],
        x_range=box[:2],
        y_range=box[2:],
        place="beside",
        layer="Hidden space",
    )


def _telling_plane(signals: Array, weights: Array) -> Array:
    """Two orthogonal directions: those that the outputs weigh most, or for one output, it and the widest spread."""
    if len(signals) == 1:
        return np.array([[1.0], [0.0]])
    if len(weights) > 1:
        plane = np.linalg.svd(weights - weights.mean(axis=0))[2][:2]
    else:
        along, *others = np.linalg.svd(weights)[2]
        rest = others @ (signals - signals.mean(axis=1, keepdims=True))
        plane = np.array([along, np.linalg.eigh(rest @ rest.T)[1][:, -1] @ others])
    # A direction's sign is arbitrary, and would flip the chart during playback.
    return plane * np.where([plane[0] @ weights[-1] < 0, plane[1].sum() < 0], -1, 1)[:, None]
