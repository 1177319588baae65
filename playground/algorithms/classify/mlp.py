"""A multilayer perceptron: layers of simple units, trained by backpropagation."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core import CLASSIFY
from playground.core import (
    Algorithm, Array, Dataset, Drawing, Fact, Formula, InUse, Layer, Offer, Step, Steps, View, choice, count, flag,
    integer, number, real, worth_showing,
)  # fmt: skip
from playground.maths import networks
from playground.numerics.distances import rounded
from playground.maths.networks import Adam, Examples, Network, Pass, Scaling, Update
from playground.plotting.progress import progress_chart
from playground.sketch.network_diagram import Diagram, first_layer_lines
from playground.sketch.network_workings import hidden_space, probe_working, update_working

SMALL_LOSS, SMALL_CHANGE, SMALL_GRADIENT, PATIENCE = 0.01, 1e-4, 1e-3, 20


def enough_epochs(data: Dataset, params: Any) -> int:
    """A large dataset needs fewer, since each epoch is then many updates."""
    return int(np.clip(1_200_000 // max(len(data), 1), 10, 300))


@dataclass(frozen=True)
class Params:
    layers: int = integer(1, low=1, high=networks.MAX_LAYERS, label="Hidden layers", help="How deep the network is.")
    units: int = integer(6, low=1, high=networks.MAX_UNITS, label="Units a layer", help="How wide each layer is.")
    activation: str = choice(
        {"tanh": "tanh", "relu": "ReLU", "sigmoid": "Sigmoid", "linear": "Linear"},
        label="Activation",
        help="The function g that each hidden unit applies to its weighted sum.",
    )
    solver: str = choice(
        {"adam": "Adam", "descent": "Plain descent"},
        label="Solver",
        help="Adam adds momentum and gives each weight its own step size. Plain descent follows the gradient.",
    )
    learning_rate: float | None = real(
        None, low=1e-9, high=1e6, none="Auto", log=True, slider=(1e-3, 30), label="Rate α", help="The size of a step."
    )
    epochs: int = integer(
        None,
        low=1,
        high=20_000,
        none="Auto",
        auto=enough_epochs,
        log=True,
        label="Epochs",
        help="The most passes over the points.",
    )
    batch_size: int = integer(
        2000, low=1, high=networks.BLOCK, log=True, label="Batch size", help="The most points behind one update."
    )
    penalty: float = real(
        0.0,
        low=0,
        high=1e6,
        log=True,
        slider=(1e-3, 100),
        label="Penalty λ",
        help="Shrinks the weights, not the biases.",
    )
    dropout: float = real(
        0.0, low=0, high=0.9, label="Dropout", help="The chance that training silences a hidden unit for a point."
    )
    standardise: bool = flag(True, label="Standardise inputs", help="Give each axis mean 0 and deviation 1.")


def fit(data: Dataset, params: Params, rng: np.random.Generator) -> Steps:
    scaling, rate = Scaling.of(data, params.standardise), params.learning_rate or automatic_rate(params, len(data))
    examples = Examples.of(data, scaling)
    network = Network.random([2, *[params.units] * params.layers, len(examples.truth)], params.activation, rng)
    adam = Adam(len(network.theta))
    loss, seen = yield from networks.measure(network, examples, params.penalty)
    losses, model = [loss], Model(network, scaling, rate, loss)
    yield model.step(0, f"Start from random weights, with a loss of J = {number(loss)}.")

    for epoch in range(1, params.epochs + 1):
        for batch in examples.batches(params.batch_size, rng):
            # Measuring J made the forward pass already, unless this batch or its dropout differs.
            if seen is None or batch is not examples or params.dropout:
                yield None
                seen = network.forward(batch.inputs, network.dropout_masks(batch.ids, params.dropout, rng))
            gradient = backpropagate(network, seen, batch.truth, params.penalty / len(examples))
            direction = adam.direction(gradient) if params.solver == "adam" else gradient
            update, network = Update(network, gradient, direction), network.with_theta(network.theta - rate * direction)
            if np.abs(network.theta).max() > networks.LARGEST_WEIGHT:
                yield model.step(
                    epoch, f"Not converged: the weights blew up in epoch {epoch:,}. Lower the rate.", False
                )
                return

        loss, seen = yield from networks.measure(network, examples, params.penalty)
        losses, model = [*losses[-PATIENCE:], loss], Model(network, scaling, rate, loss, update)
        if reason := settled(losses, gradient):
            yield model.step(epoch, f"Converged after {count(epoch, 'epoch')}: J = {number(loss)} {reason}.", True)
            return
        if epoch < params.epochs:
            yield model.progress(epoch) if worth_showing(epoch) else None
    yield model.step(epoch, f"Not converged after {count(epoch, 'epoch')}: J = {number(loss)} {trend(losses)}.", False)


def backpropagate(network: Network, seen: Pass, truth: Array, decay: float) -> Array:
    """The gradient of J by the chain rule, from the output back. δ is ∂J/∂(a unit's sum), for each point."""
    slope = networks.ACTIVATIONS[network.activation].slope
    delta = (seen.probabilities - truth) / truth.shape[1]
    by_weights, by_biases = [], []
    for layer, weights in reversed(list(enumerate(network.weights))):
        by_weights.append(delta @ seen.passed_on[layer].T + decay * weights)
        by_biases.append(delta.sum(axis=1))
        if layer:
            delta = np.dot(weights.T, delta) * slope(seen.outputs[layer])
            if seen.masks:
                delta *= seen.masks[layer - 1]
    return networks.joined(by_weights[::-1], by_biases[::-1])


def automatic_rate(params: Params, size: int) -> float:
    """Smaller for a deep network, whose layers' changes compound, and for small batches, which are noisy."""
    base = (0.15 if params.solver == "adam" else 1.0) * (2 if params.activation == "sigmoid" else 1)
    return rounded(base / params.layers**1.3 * min(1, params.batch_size / min(size, 500)) ** 0.5)


def settled(losses: list[float], gradient: Array) -> str:
    """Why training can stop, if it can. A flat loss alone may only mean a tiny rate, so the gradient counts too."""
    if losses[-1] < SMALL_LOSS:
        return f"is within {SMALL_LOSS} of its floor, 0"
    if len(losses) > PATIENCE and max(losses) - min(losses) < SMALL_CHANGE and gradient @ gradient < SMALL_GRADIENT**2:
        return "has stopped falling, at a minimum or on a plateau"
    return ""


def trend(losses: list[float]) -> str:
    changes = np.diff(losses)
    if (changes < 0).all():
        return f"fell by {number(-changes.sum(), 2)} in the last {len(changes)}"
    return f"wandered by {number(np.ptp(losses), 2)} in the last {len(changes)}"


@dataclass(frozen=True)
class Model:
    network: Network
    scaling: Scaling
    rate: float
    loss: float
    update: Update | None = None

    def step(self, epoch: int, caption: str, converged: bool | None = None) -> Step:
        return Step(self, caption, iteration=epoch, metrics={"loss": self.loss}, converged=converged)

    def progress(self, epoch: int) -> Step:
        action = "send the errors back through the layers and update the weights"
        return self.step(epoch, f"Epoch {epoch:,}: {action}; J = {number(self.loss)}.")

    def scores(self, points: Array) -> Array:
        return self.network.probabilities(self.scaling.inputs(points)).T

    def summary(self) -> dict[str, Any]:
        weights, biases = self.network.in_axis_units(self.scaling)
        return {"loss": self.loss, "weights": weights, "biases": biases}

    def draw(self, view: View) -> Drawing:
        network, params = self.network, view.params
        yield InUse({"learning_rate": self.rate})
        yield view.regions("smooth")
        yield from first_layer_lines(view, network, self.scaling)
        if view.shows("Network"):
            yield Diagram(view, network, self.scaling).chart()
        yield progress_chart(view, "Loss J", "loss", x_label="epoch", layer="Loss")
        if view.shows("Hidden space"):
            yield hidden_space(view, network, self.scaling)
        yield Fact("Loss J", number(self.loss))
        yield Fact("Weights and biases", str(len(network.theta)))
        if params.activation == "relu":
            yield Fact("Dead units", str(network.dead_units(self.scaling.inputs(view.data.points)).sum()))
        if self.update:
            yield update_working(self.update, self.rate, params.solver == "adam")
        if view.step.converged is False:
            if self.rate > automatic_rate(params, len(view.data)) and self.loss >= view.steps[0].model.loss:
                yield Offer("Use the automatic rate", params={"learning_rate": None})
            elif not params.standardise:
                yield Offer("Standardise the inputs", params={"standardise": True})
            elif view.step.iteration == params.epochs <= 5000:
                yield Offer(f"Train for {4 * params.epochs:,} epochs", params={"epochs": 4 * params.epochs})

    def probe(self, at: Array, view: View) -> Drawing:
        if view.shows("Network"):
            yield Diagram(view, self.network, self.scaling).chart(at)
        yield probe_working(at, view, self.network, self.scaling)


ALGORITHM = Algorithm(
    id="mlp",
    name="Neural network",
    task=CLASSIFY,
    order=200,
    params=Params,
    fit=fit,
    idea="Each unit of the first layer draws a line, and answers by how far a point is to one side of it. Later layers "
    "mix those answers into curved shapes, and the output is logistic or softmax regression on the last of them. "
    "Backpropagation finds how every weight affects the loss, so that all can move downhill together.",
    formulas=[
        Formula(r"z_l = W_l a_{l-1} + b_l, \quad a_l = g(z_l)"),
        Formula(r"nJ = \frac{\lambda}{2} \|W\|^2 - \sum_i \log p(y_i | x_i)"),
        Formula(r"\delta_l = g'(z_l) \odot W_{l+1}^T \delta_{l+1}"),
        Formula(r"\partial J / \partial W_l = \delta_l a_{l-1}^T"),
    ],
    things_to_try=[
        "On rings, go from two units to three: it takes three lines to fence in a patch.",
        "Choose the linear activation: however many layers there are, the boundaries are straight.",
        "Show the hidden space and play: the layers move the points until a straight line parts two classes.",
        "On spirals, add a second layer. Then change the seed: another start finds another answer.",
    ],
    layers=[*(Layer(name) for name in ("Regions", "Unit lines", "Network", "Loss")), Layer("Hidden space", on=False)],
    probabilities=True,
)
