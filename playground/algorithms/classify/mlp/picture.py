"""A network in pictures and words: how its training goes, and the points as its output layer sees them."""

from typing import Any

import numpy as np

from playground.algorithms.classify.mlp.params import Params
from playground.algorithms.classify.mlp.diagram import Diagram, first_layer_lines
from playground.algorithms.classify.mlp.fit import BLOCK, Network
from playground.algorithms.classify.mlp.one_example import OneExample
from playground.algorithms.classify.mlp.plan import SMALL_LOSS, automatic_rate
from playground.algorithms.classify.mlp.working import probe_working
from playground.algorithms.classify.mlp.working import working as working
from playground.algorithms.families.probability_sheet import probability_sheet
from playground.core import (
    SURFACE, Array, Bounds, Chart, Dataset, Drawing, Fact, InUse, Lines, Mark, Offer, Points, Step, View, count, number,
    point_order,
)  # fmt: skip
from playground.plotting import line_across, progress_chart

MAX_DOTS = 1000
STARTS = {"random": "random", "large": "large random", "zeros": "all-zero", "manual": "the given"}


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
    epochs = count(epoch, "epoch")
    if step.converged and losses[-1] < SMALL_LOSS:
        return f"Converged after {epochs}: the network now fits its training points closely."
    if step.converged:
        return f"Converged after {epochs}: the loss has stopped falling, at a minimum or on a plateau."
    trend = "is still falling" if (np.diff(losses) < 0).all() else "has not settled"
    return f"Not converged after {epochs}: the loss {trend}, at {loss}."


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
    if view.shows("loss"):
        yield progress_chart(view, "Loss J", "loss", x_label="epoch", layer="loss")
    if view.shows("hidden-space"):
        yield hidden_space(view, network)
    if view.shows(SURFACE.id):
        yield probability_sheet(network, view)
    yield Fact.of("loss", "Loss J", network.J[-1])
    yield Fact.of("parameters", "Weights and biases", len(network.theta))
    if params.activation == "relu":
        yield Fact.of("dead-units", "Dead units", dead_units(network, view.data.points).sum())
    if view.step.converged and network.J[-1] < SMALL_LOSS:
        yield Fact("Stopped because", f"J is below {SMALL_LOSS}", id="stopped-because")
    elif view.step.converged is not None and len(network.J) > 1:
        yield Fact.of(
            "loss-range", f"Range of J in the last {count(len(network.J) - 1, 'epoch')}", np.ptp(network.J), 2
        )
    if view.step.converged is False:
        if network.alpha > automatic_rate(params, len(view.data)) and network.J[-1] >= view.steps[0].model.J[-1]:
            yield Offer("Use the automatic rate", params={"learning_rate": None}, id="automatic-rate")
        elif not params.standardise and params.start != "manual":
            yield Offer("Standardise the inputs", params={"standardise": True}, id="standardise-inputs")
        elif view.step.iteration == params.epochs <= 5000:
            yield Offer(
                f"Train for {4 * params.epochs:,} epochs", params={"epochs": 4 * params.epochs}, id="more-epochs"
            )


def probe(network: Network, at: Array, view: View) -> Drawing:
    if view.shows("network") and not network.example:
        yield Diagram(view, network).chart(at)
    yield probe_working(network, at, view)


def dead_units(network: Network, points: Array) -> Array:
    """(hidden layers, units), true for each that gives 0 at every point."""
    passes = (network.forward(points[start : start + BLOCK]) for start in range(0, len(points), BLOCK))
    return ~np.any([[signals.any(axis=1) for signals in a[1:]] for _, a in passes], axis=0)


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
