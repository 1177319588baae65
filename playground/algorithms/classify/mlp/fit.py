"""A neural network: a forward pass, backpropagation, and an update.

X, Y, z, a and δ have a column for each point. Layer k turns a[k] into z[k].
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.mlp.architecture import (
    ACTIVATIONS, Architecture, architecture, first_theta, sigmoid, softplus,
)  # fmt: skip
from playground.algorithms.classify.mlp.params import Params
from playground.algorithms.classify.mlp.plan import (
    PATIENCE, automatic_rate, dropout_masks, has_settled,
)  # fmt: skip
from playground.algorithms.families.descent.fit import Adam, one_pass
from playground.core import Array, Dataset, Step, Steps, worth_showing
from playground.numerics import log_sum_exp, softmax

BLOCK = 8192  # the most points that go through the network at once


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Network"]:
    shape, n, size = architecture(data, params), len(data), params.batch_size
    X, Y = shape.inputs(data.points), shape.targets(data.labels)
    alpha = params.learning_rate or automatic_rate(params, n)
    net = Network(shape, first_theta(shape, params, rng), alpha)
    adam, lam = Adam(len(net.theta)), params.penalty / n
    by_hand = params.start == "manual"  # Then it is plain descent, in order.
    in_order = np.split(np.arange(n), range(size, n, size)) if by_hand else []
    is_adam = params.solver == "adam" and not by_hand
    J, z, a = yield from evaluate(net, X, Y, lam)
    yield (model := replace(net, J=[J])).step("start", 0)
    if params.one_example:
        yield from follow(model, X, Y, (params.example - 1) % n)
    for epoch in range(1, params.epochs + 1):
        for i in in_order or one_pass(data.ids, size, rng, even=True):
            masks = dropout_masks(data.ids[i], params, rng)
            if masks or size < n:  # Otherwise evaluate has just done it.
                yield None
                z, a = forward(net, X[:, i], masks)
            grad = gradient(net, z, a, Y[:, i], lam, masks)
            d = adam.direction(grad) if is_adam else grad
            update = net.theta, grad, d, i, [mask > 0 for mask in masks]
            net = Network(shape, net.theta - alpha * d)  # θ ← θ − αd
            if np.abs(net.theta).max() > 1e12:
                yield model.step("diverged", epoch, False)
                return
        J, z, a = yield from evaluate(net, X, Y, lam)
        losses = [*model.J[-PATIENCE:], J]
        model = Network(shape, net.theta, alpha, losses, update)
        if (converged := has_settled(losses, grad)) or epoch == params.epochs:
            break
        yield model.step("epoch", epoch) if worth_showing(epoch) else None
    yield model.step("epoch", epoch, converged)


def forward(net: "Network", X: Array, masks: Any = ()) -> tuple[list, list]:
    """zₖ = Wₖaₖ + bₖ, and aₖ₊₁ = g(zₖ). Dropout multiplies a by a mask."""
    (W, b), (g, _) = net.layers, ACTIVATIONS[net.shape.activation]
    z, a = [W[0] @ X + b[0]], [X]  # a[0] is the input
    for k in range(1, len(W)):
        a.append(g(z[k - 1]) * masks[k - 1] if masks else g(z[k - 1]))
        z.append(W[k] @ a[k] + b[k])
    return z, a


def output(z: Array) -> Array:
    """The probabilities: σ(z) for two classes, softmax(z) for more."""
    return sigmoid(z) if len(z) == 1 else softmax(z, axis=0)


def gradient(
    net: "Network", z: list, a: list, Y: Array, lam: float, masks: Any = ()
) -> Array:
    """∇J by the chain rule, from the output back. δₖ is ∂J/∂zₖ."""
    (W, b), (g, slope) = net.layers, ACTIVATIONS[net.shape.activation]
    dW, db = W.copy(), b.copy()  # to be filled in
    delta = (output(z[-1]) - Y) / Y.shape[1]
    for k in reversed(range(len(W))):
        dW[k] = delta @ a[k].T + lam * W[k]  # ∂J/∂Wₖ = δₖaₖᵀ + (λ/n)Wₖ
        db[k] = delta.sum(axis=1)  # ∂J/∂bₖ = δₖ
        if k > 0:  # With dropout, the slope bears the mask too.
            rise = slope(g(z[k - 1])) * masks[k - 1] if masks else slope(a[k])
            delta = backpropagate(delta, W[k], rise)
    return np.concatenate([*dW, *db], axis=None)


def backpropagate(delta: Array, W: Array, slope: Array) -> Array:
    """δₖ₋₁ = g′(zₖ₋₁) ⊙ Wₖᵀδₖ: the error goes back one layer."""
    return slope * np.dot(W.T, delta)


def evaluate(net: "Network", X: Array, Y: Array, lam: float) -> Any:
    """J = −(1/n) Σᵢ log p(yᵢ|xᵢ) + (λ/2n) ‖W‖², and its forward pass."""
    J = lam / 2 * sum(float(np.vdot(W, W)) for W in net.layers[0] if lam)
    for i in range(0, n := X.shape[1], BLOCK):
        z, a = forward(net, X[:, i : i + BLOCK])
        J += cross_entropy(z[-1], Y[:, i : i + BLOCK]) / n
        yield None
    return J, z, a


def cross_entropy(z: Array, Y: Array) -> float:
    """−Σᵢ log p(yᵢ|xᵢ), from z, so that a sure mistake is not log 0."""
    totals = softplus(z) if len(z) == 1 else log_sum_exp(z, axis=0)
    return max(float(totals.sum() - np.vdot(z, Y)), 0.0)


def follow(net: "Network", X: Array, Y: Array, i: int) -> Steps["Network"]:
    """Both passes for point i alone, shown a layer at a time."""
    y, (z, a) = Y[:, [i]], forward(net, X[:, [i]])
    for k in range(len(z)):
        yield replace(net, example=(i, y, z, a, None, k)).step("forward")
    grad = gradient(net, z, a, y, 0)
    for k in reversed(range(len(z))):
        yield replace(net, example=(i, y, z, a, grad, k)).step("backward")


@dataclass(frozen=True, eq=False)
class Network:
    shape: Architecture
    theta: Array  # every weight and bias
    alpha: float = 0.0
    J: Any = ()  # the loss in the latest epochs
    update: Any = None  # the last one's old θ, ∇J, d, points and dropout
    example: Any = None  # how far one point has come through the passes

    @cached_property
    def layers(self) -> tuple[list[Array], list[Array]]:
        return self.shape.unpack(self.theta)  # W and b

    def forward(self, X: Array) -> tuple[list, list]:
        return forward(self, self.shape.inputs(X))

    def logits(self, X: Array) -> Array:
        z = self.forward(X)[0][-1]
        return (np.vstack([0 * z, z]) if len(z) == 1 else z).T

    def scores(self, X: Array) -> Array:
        p = output(self.forward(X)[0][-1])
        return (np.vstack([1 - p, p]) if len(p) == 1 else p).T

    def step(self, kind: str, epoch: int = 0, converged: Any = None) -> Step:
        ending = {"metrics": {"loss": self.J[-1]}, "converged": converged}
        return Step(self, kind=kind, iteration=epoch, **ending)
