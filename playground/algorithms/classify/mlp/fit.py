"""A neural network: a forward pass, backpropagation, and an update.

X, Y, z, a and δ have a column for each point. Layer k turns a[k] into
z[k], and a[0] is the input.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.mlp import training
from playground.algorithms.classify.mlp.params import BLOCK, Params
from playground.algorithms.classify.mlp.architecture import (
    ACTIVATIONS, Architecture, pack, sigmoid, softplus,
)  # fmt: skip
from playground.algorithms.families.log_loss import Work
from playground.core import Array, Dataset, Steps, worth_showing
from playground.numerics.exponentials import log_sum_exp, softmax

Layers = Sequence[Array]


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Network"]:
    shape, n = Architecture.of(data, params), len(data)
    X, Y = shape.inputs(data.points), shape.targets(data.labels)
    alpha = params.learning_rate or training.automatic_rate(params, n)
    net = Network(shape, shape.first_theta(params.start, rng))
    adam, lam = training.Adam(len(net.theta)), params.penalty / n
    J, z, a = yield from evaluate(net, X, Y, lam)
    model = Network(shape, net.theta, alpha, [J])
    yield training.step(model, "start", 0)
    if params.one_example:
        yield from follow(model, X, Y, (params.example - 1) % n)

    for epoch in range(1, params.epochs + 1):
        for i in training.batches(data.ids, params.batch_size, rng):
            masks = training.dropout_masks(data.ids[i], params, rng)
            if masks or params.batch_size < n:  # else evaluate just did it
                yield None
                z, a = forward(net, X[:, i], masks)
            grad = backpropagate(net, z, a, Y[:, i], lam, masks)
            d = adam.direction(grad) if params.solver == "adam" else grad
            update = training.Update(net.theta, grad, d)
            net = Network(shape, net.theta - alpha * d)  # θ ← θ − αd
            if np.abs(net.theta).max() > training.LARGEST_WEIGHT:
                yield training.step(model, "diverged", epoch, False)
                return

        J, z, a = yield from evaluate(net, X, Y, lam)
        losses = [*model.J[-training.PATIENCE :], J]
        model = Network(shape, net.theta, alpha, losses, update)
        converged = training.settled(losses, grad)
        if converged or epoch == params.epochs:
            yield training.step(model, "epoch", epoch, converged)
            return
        if worth_showing(epoch):
            yield training.step(model, "epoch", epoch)


def forward(
    net: "Network", X: Array, masks: Layers = ()
) -> tuple[Layers, Layers]:
    """zₖ = Wₖaₖ + bₖ, and aₖ₊₁ = g(zₖ)."""
    (W, b), g = net.layers, ACTIVATIONS[net.shape.activation].g
    z, a = [W[0] @ X + b[0]], [X]
    for k in range(1, len(W)):
        a.append(g(z[k - 1]))
        if masks:  # dropout
            a[k] = a[k] * masks[k - 1]
        z.append(W[k] @ a[k] + b[k])
    return z, a


def output(z: Array) -> Array:
    """The probabilities: σ(z) for two classes, softmax(z) for more."""
    return sigmoid(z) if len(z) == 1 else softmax(z, axis=0)


def backpropagate(
    net: "Network", z: Layers, a: Layers, Y: Array, lam: float, masks: Layers
) -> Array:
    """∇J by the chain rule, from the output back, with δₖ = ∂J/∂zₖ:
    ∂J/∂Wₖ = δₖaₖᵀ + (λ/n)Wₖ, ∂J/∂bₖ = δₖ, δₖ₋₁ = g′(zₖ₋₁) ⊙ Wₖᵀδₖ."""
    (W, _), (g, slope) = net.layers, ACTIVATIONS[net.shape.activation]
    delta = (output(z[-1]) - Y) / Y.shape[1]
    dW, db = [], []
    for k in reversed(range(len(W))):
        dW.append(delta @ a[k].T + lam * W[k])
        db.append(delta.sum(axis=1))
        if k > 0:
            delta = np.dot(W[k].T, delta)
            delta *= slope(g(z[k - 1]) if masks else a[k])  # g′, from g(z)
            if masks:
                delta *= masks[k - 1]
    return pack(dW[::-1], db[::-1])


def follow(net: "Network", X: Array, Y: Array, i: int) -> Steps["Network"]:
    """Both passes for example i alone, shown a layer at a time."""
    z, a = forward(net, X[:, [i]])
    yield from training.by_layer(net, i, Y[:, [i]], z, a)
    grad = backpropagate(net, z, a, Y[:, [i]], 0, ())
    yield from training.by_layer(net, i, Y[:, [i]], z, a, grad)


def evaluate(
    net: "Network", X: Array, Y: Array, lam: float
) -> Work[tuple[float, Layers, Layers]]:
    """A forward pass, and J = −(1/n) Σᵢ log p(yᵢ|xᵢ) + (λ/2n) ‖W‖²."""
    n, (W, _) = X.shape[1], net.layers
    J = lam / 2 * float(sum(np.vdot(w, w) for w in W)) if lam else 0.0
    for i in range(0, n, BLOCK):
        z, a = forward(net, X[:, i : i + BLOCK])
        J += cross_entropy(z[-1], Y[:, i : i + BLOCK]) / n
        yield None
    return J, z, a


def cross_entropy(z: Array, Y: Array) -> float:
    """−Σᵢ log p(yᵢ|xᵢ), from z, so that a sure mistake is not log 0."""
    totals = softplus(z) if len(z) == 1 else log_sum_exp(z, axis=0)
    return max(float(totals.sum() - np.vdot(z, Y)), 0.0)


@dataclass(frozen=True, eq=False)
class Network:
    shape: Architecture
    theta: Array  # every weight and bias
    alpha: float = 0.0
    J: Sequence[float] = ()  # the loss in the latest epochs
    update: training.Update | None = None
    example: training.Pass | None = None

    @cached_property
    def layers(self) -> tuple[Layers, Layers]:
        return self.shape.unpack(self.theta)  # W and b

    def forward(self, X: Array) -> tuple[Layers, Layers]:
        return forward(self, self.shape.inputs(X))

    def logits(self, X: Array) -> Array:
        z = self.forward(X)[0][-1]
        return (np.vstack([0 * z, z]) if len(z) == 1 else z).T

    def scores(self, X: Array) -> Array:
        p = output(self.forward(X)[0][-1])
        return (np.vstack([1 - p, p]) if len(p) == 1 else p).T
