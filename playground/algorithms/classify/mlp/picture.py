"""A network in pictures and words: its arithmetic with real numbers, and the points as its output layer sees them."""

from typing import Any

import numpy as np

from playground.algorithms.classify.mlp.params import Params
from playground.algorithms.classify.mlp.diagram import Diagram, first_layer_lines
from playground.algorithms.classify.mlp.fit import BLOCK, Network
from playground.algorithms.classify.mlp.one_example import OneExample
from playground.algorithms.classify.mlp.plan import SMALL_LOSS, automatic_rate
from playground.core import (
    Array, Bounds, Chart, Dataset, Drawing, Fact, InUse, Lines, Mark, Offer, Points, Step, Table, View, Working, count,
    number, percent, point_order,
)  # fmt: skip
from playground.plotting import line_across, progress_chart

MAX_DOTS = 1000
MAX_CLASS_ROWS = 6
STARTS = {"random": "random", "large": "large random", "zeros": "all-zero"}


def caption(step: Step[Network], before: Step[Network] | None, data: Dataset, params: Params) -> str:
    losses, epoch = step.model.J, step.iteration
    loss = f"J = {number(losses[-1])}"
    if step.kind == "start":
        return f"Start from {STARTS[params.start]} weights, with a loss of {loss}."
    if step.model.example:
        return OneExample(step.model).caption(data)
    if step.converged is None:
        return f"Epoch {epoch:,}: send the errors back through the layers and update the weights; {loss}."
    if step.kind == "diverged":
        return f"Not converged: the weights blew up in epoch {epoch:,}. Lower the rate."
    if step.converged:
        reason = "has stopped falling, at a minimum or on a plateau"
        if losses[-1] < SMALL_LOSS:
            reason = f"is within {SMALL_LOSS} of its floor, 0"
        return f"Converged after {count(epoch, 'epoch')}: {loss} {reason}."
    changes = np.diff(losses)
    trend = f"{'fell' if (changes < 0).all() else 'wandered'} by {number(np.ptp(losses), 2)}"
    return f"Not converged after {count(epoch, 'epoch')}: {loss} {trend} in the last {len(changes)}."


def summary(network: Network, data: Dataset, params: Params) -> dict[str, Any]:
    """The scaling of the inputs is folded into the first layer."""
    W, b = network.layers
    first = W[0] / network.shape.scale
    biases = [b[0][:, 0] - first @ network.shape.centre, *(column[:, 0] for column in b[1:])]
    return {"loss": network.J[-1], "weights": [first, *W[1:]], "biases": biases}


def draw(network: Network, view: View) -> Drawing:
    params = view.params
    yield InUse({"learning_rate": network.alpha})
    yield view.regions("smooth")
    yield from first_layer_lines(view, network)
    example = OneExample(network) if network.example else None
    if example:
        yield from example.draw(view)
    if view.shows("network"):
        yield example.chart(view) if example else Diagram(view, network).chart()
    yield progress_chart(view, "Loss J", "loss", x_label="epoch", layer="loss")
    if view.shows("hidden-space"):
        yield hidden_space(view, network)
    yield Fact.of("loss", "Loss J", network.J[-1])
    yield Fact.of("parameters", "Weights and biases", len(network.theta))
    if params.activation == "relu":
        yield Fact.of("dead-units", "Dead units", dead_units(network, view.data.points).sum())
    if network.update:
        yield update_working(network, params.solver == "adam")
    if view.step.converged is False:
        if network.alpha > automatic_rate(params, len(view.data)) and network.J[-1] >= view.steps[0].model.J[-1]:
            yield Offer("Use the automatic rate", params={"learning_rate": None}, id="automatic-rate")
        elif not params.standardise:
            yield Offer("Standardise the inputs", params={"standardise": True}, id="standardise-inputs")
        elif view.step.iteration == params.epochs <= 5000:
            yield Offer(
                f"Train for {4 * params.epochs:,} epochs", params={"epochs": 4 * params.epochs}, id="more-epochs"
            )


def probe(network: Network, at: Array, view: View) -> Drawing:
    if view.shows("network") and not network.example:
        yield Diagram(view, network).chart(at)
    yield probe_working(at, view, network)


def dead_units(network: Network, points: Array) -> Array:
    """(hidden layers, units), true for each that gives 0 at every point."""
    passes = (network.forward(points[start : start + BLOCK]) for start in range(0, len(points), BLOCK))
    return ~np.any([[signals.any(axis=1) for signals in a[1:]] for _, a in passes], axis=0)


def _short(value: float) -> str:
    return number(round(value, 3))


def _factor(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def update_working(network: Network, adam: bool) -> Working:
    """The last move of the weight with the steepest gradient, and how much gradient reaches each layer."""
    rate, (_, gradient, _) = network.alpha, network.update
    slopes, _ = network.shape.unpack(gradient)
    names = [*(f"Hidden {layer}" for layer in range(1, len(slopes))), "Output"]
    sizes = [(name, number(np.sqrt(np.mean(part**2)), 2)) for name, part in zip(names, slopes, strict=True)]
    steepest = int(np.abs(np.concatenate(slopes, axis=None)).argmax())
    weight, slope, direction = (float(part[steepest]) for part in network.update)
    lines: list[str | Table] = [f"The steepest weight had ∂J/∂w = {number(slope)}."]
    if adam:
        lines.append(f"Adam averages its recent gradients and divides by their size, giving {number(direction)}.")
    lines += [
        f"w ← {number(weight)} − {number(rate)} × {_factor(direction)} = {number(weight - rate * direction)}",
        Table(("Layer", "RMS gradient"), sizes),
    ]
    return Working("The last update", lines)


def probe_working(at: Array, view: View, network: Network) -> Working:
    """The forward pass: the first unit in full, then the last hidden layer's part in the winning output."""
    (W, b), (z, a), classes = network.layers, network.forward(at[None]), view.data.classes
    shares = network.scores(at[None])[0]
    winner = int(shares.argmax())
    output = winner if len(classes) > 2 else 0
    (x, y), (across, up), bias = a[0][:, 0], W[0][0], b[0][0, 0]
    signals, weights, offset = a[-1][:, 0], W[-1][output], b[-1][output, 0]
    rows = [
        (str(unit + 1), _short(signal), _short(weight), _short(signal * weight))
        for unit, (signal, weight) in enumerate(zip(signals, weights, strict=True))
    ]
    lines: list[str | Table] = [
        f"The {'standardised ' if view.params.standardise else ''}inputs are {number(x)} and {number(y)}.",
        f"The first unit's sum is {number(across)} × {_factor(x)} + {_factor(up)} × {_factor(y)} + {_factor(bias)} = "
        f"{number(across * x + up * y + bias)}, and {network.shape.activation} of that is {_short(a[1][0, 0])}.",
        f"The last hidden layer adds up to the logit of {classes[winner if len(classes) > 2 else 1]}:",
        Table(("Unit", "Signal", "Weight", "Product"), [*rows, ("Bias", "", "", _short(offset))]),
    ]
    score = z[-1][output, 0]
    if len(classes) == 2:
        lines.append(f"The sum is {_short(score)}, so p({classes[1]}) = σ({_short(score)}) = {percent(shares[1])}.")
    else:
        best = np.argsort(-shares, kind="stable")[:MAX_CLASS_ROWS].tolist()
        table = [(classes[group], _short(z[-1][group, 0]), percent(shares[group])) for group in best]
        lines.append(Table(("Class", "Logit", "Softmax"), table, best))
    return Working("At the probe", [*lines, f"The prediction is {classes[winner]}."])


def hidden_space(view: View, network: Network) -> Chart:
    """The points placed by the last hidden layer's signals. For two classes, the boundary there is a straight line."""
    rows = view.remember("hidden rows", lambda: np.sort(point_order(view.data.ids, view.rng())[:MAX_DOTS]))
    (W, b), (_, a) = network.layers, network.forward(view.data.points[rows])
    signals, weights = a[-1], W[-1]
    if len(signals) == 2:
        plane, names = np.eye(2), ("unit 1", "unit 2")
    else:
        plane = _telling_plane(signals, weights)
        names = ("along the output's weights" if len(weights) == 1 else "a mix of the units", "another mix")
    places = (plane @ signals).T
    box = Bounds.around(places)
    marks: list[Mark] = [Points(places, "data", view.data.labels[rows], size=0.75)]
    if len(weights) == 1:
        marks.append(Lines(line_across(box, plane @ weights[0], b[-1][0, 0]), "main"))
    return Chart(
        "What the output layer sees",
        marks,
        x_label=names[0],
        y_label=names[1],
        x_range=box[:2],
        y_range=box[2:],
        place="beside",
        layer="hidden-space",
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
