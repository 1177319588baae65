"""Backpropagation, as it is worked on paper: for one example, or for the batch of the last update."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from playground.algorithms.classify.mlp.architecture import ACTIVATIONS
from playground.algorithms.classify.mlp.fit import Network, forward, output
from playground.algorithms.classify.mlp.names import unit_names, weight_names
from playground.algorithms.classify.mlp.one_example import OneExample
from playground.algorithms.classify.mlp.params import is_standardised, uses_adam
from playground.core import Array, Cell, Dataset, Step, Table, View, Worked, Working, number, percent
from playground.plotting import run_so_far, shortened

ACTIVATION_RULES = {"tanh": "tanh(z)", "relu": "max(0, z)", "sigmoid": "1 / (1 + exp(−z))", "linear": "z"}
SLOPE_RULES = {"tanh": "1 − a²", "relu": "1 where z > 0, else 0", "sigmoid": "a(1 − a)", "linear": "1"}


def working(network: Network, view: View) -> Worked:
    if network.example:
        example = OneExample(network)
        yield from _backward(example, view) if example.is_backward else _forward(example, view)
    elif network.update and view.step.kind != "diverged":
        yield _update(network, view)
        # An older editable copy does not keep its batch.
        if len(network.update) > 3:
            yield from _batch(network, view)
        yield _gradient_sizes(network)
    else:
        columns = {"Weight": _all_names(network, view), "w": _by_unit(network, network.theta)}
        yield Table.of("weights", "The weights", columns, given=2)
    if is_standardised(view.params):
        shape = network.shape
        table = Table.of(
            "scaling", "Standardised inputs", {"Input": ["x₁", "x₂"], "Mean": shape.centre, "SD": shape.scale}
        )
        yield Working(table.title, [table, "The network gets (x − mean) / SD, and its first weights are for those."])
    yield run_so_far(view, _row)


def _row(step: Step[Network]) -> dict[str, Cell] | None:
    return None if step.model.example or step.kind == "diverged" else {"Epoch": step.iteration, "J": step.model.J[-1]}


def _names(network: Network, view: View) -> list[list[str]]:
    return unit_names(network.shape.sizes, view.data.classes)


def _all_names(network: Network, view: View) -> list[str]:
    return [name for pair in pairwise(_names(network, view)) for name in weight_names(*pair)]


def _by_unit(network: Network, vector: Array) -> Array:
    """A number for each weight, in the order of their names."""
    return np.concatenate([np.c_[b, W] for W, b in zip(*network.shape.unpack(vector), strict=True)], axis=None) + 0.0


def _as_on_paper(z: Array) -> Array:
    return np.where(np.abs(z) < 1e-14, 0.0, z)


def _output_rule(network: Network, view: View) -> str:
    if network.shape.sizes[-1] > 1:
        return "p is the softmax of the z, and y is 1 for the point's own class"
    return f"p = 1 / (1 + exp(−z)), and class {shortened(view.data.classes[1])} has y = 1"


def _layer_cells(example: OneExample, view: View) -> dict[str, Any]:
    """Of each weight of the layer that the pass has reached. A bias is the weight of an input that is always 1."""
    layer, (W, b) = example.at.layer, example.network.layers
    inputs, units = _names(example.network, view)[layer : layer + 2]
    return {
        "Weight": weight_names(inputs, units),
        "w": np.c_[b[layer], W[layer]].ravel(),
        "Input": np.tile(np.r_[1, example.values[layer]], len(units)),
    }


def _forward(example: OneExample, view: View) -> Worked:
    network, at = example.network, example.at
    bias, z, values = (
        network.layers[1][at.layer][:, 0],
        _as_on_paper(at.z[at.layer][:, 0]),
        example.values[at.layer + 1],
    )
    units, point = _names(network, view)[at.layer + 1], view.data.ids[at.point]
    columns = {"Unit": units, "b": bias, "Σ w × input": _as_on_paper(z - bias), "z": z}
    if example.is_output:
        columns |= {"p": values, "y": at.y[:, 0]}
        total: tuple[Cell, ...] = ("J", "", "", "", example.loss, "")
        rule = f"{_output_rule(network, view)}. J is −log of the probability of the point's own class."
    else:
        columns["a"], total = values, ()
        rule = f"z = b + Σ w × input, and a = {ACTIVATION_RULES[network.shape.activation]}."
    title = f"Forward: point {view.data.name(at.point)}"
    yield Working(title, [Table.of("forward", title, columns, given=2, total=total, points=[point] * len(units)), rule])

    cells = _layer_cells(example, view)
    table = Table.of(
        "products", "Each weight's part", cells | {"w × input": cells["w"] * cells["Input"] + 0.0}, given=2
    )
    yield Working(
        table.title, [table, "A unit's parts add up to its z. A bias is the weight of an input that is always 1."]
    )
    if at.layer == 0 and is_standardised(view.params):
        inputs = {"Input": ["x₁", "x₂"], "x": view.data.points[at.point], "Standardised": example.values[0]}
        yield Table.of("inputs", "The inputs", inputs, given=2, points=[point] * 2)


def _backward(example: OneExample, view: View) -> Worked:
    network, at, (slopes, deltas) = example.network, example.at, example.gradients
    units, values, delta = _names(network, view)[at.layer + 1], example.values[at.layer + 1], deltas[at.layer] + 0.0
    if example.is_output:
        columns, rule = {"p": values, "y": at.y[:, 0]}, "With the cross-entropy loss, δ = ∂J/∂z = p − y."
    else:
        kind, onward = network.shape.activation, network.layers[0][at.layer + 1].T @ deltas[at.layer + 1]
        columns = {"a": values, "g′(z)": ACTIVATIONS[kind][1](values) * np.ones(len(units)), "Σ wδ": onward}
        rule = f"δ = g′(z) Σ wδ, summed over the next layer with the old weights. Here g′(z) = {SLOPE_RULES[kind]}."
    title, points = f"Backward: point {view.data.name(at.point)}", [view.data.ids[at.point]] * len(units)
    yield Working(title, [Table.of("backward", title, {"Unit": units, **columns, "δ": delta}, points=points), rule])

    cells, gradient = _layer_cells(example, view), np.c_[delta, slopes[at.layer]].ravel() + 0.0
    cells |= {"δ": np.repeat(delta, len(gradient) // len(units)), "∂J/∂w": gradient}
    table = Table.of(
        "update", "Gradients and new weights", cells | {"New w": cells["w"] - network.alpha * gradient}, given=2
    )
    rule = f"∂J/∂w = δ × input, and the new w is w − α ∂J/∂w, with α = {number(network.alpha, 4)}."
    caveat = "That is plain descent on this point alone. The training that follows starts from the old weights."
    yield Working(table.title, [table, rule, caveat])


def _update(network: Network, view: View) -> Working:
    before, gradient, direction = (_by_unit(network, part) for part in network.update[:3])
    columns = {"Weight": _all_names(network, view), "w": before, "∂J/∂w": gradient}
    penalty = ", plus λw/n unless it is a bias" * bool(view.params.penalty)
    rule = f"∂J/∂w is the mean of δ × input over the points below{penalty}. The new w is w − α"
    if uses_adam(view.params):
        columns["d"] = direction
        rule += f"d, with α = {number(network.alpha, 4)}. Adam's d is the running mean of ∂J/∂w over its running RMS."
    else:
        rule += f" ∂J/∂w, with α = {number(network.alpha, 4)}."
    table = Table.of("update", "The last update", columns | {"New w": _by_unit(network, network.theta)}, given=2)
    return Working(table.title, [table, rule])


def _batch(network: Network, view: View) -> Worked:
    """Both passes of the last update, with a row for each of its points."""
    before, _, _, rows, kept = network.update
    old, data, names = (
        replace(network, theta=before),
        view.data.select(np.arange(len(view.data))[rows]),
        _names(network, view),
    )
    masks, kind = [each / (1 - view.params.dropout) for each in kept], old.shape.activation
    z, a = forward(old, old.shape.inputs(data.points), masks)
    p, y, (g, slope) = output(z[-1]), old.shape.targets(data.labels), ACTIVATIONS[kind]
    deltas = [p - y]
    for k in reversed(range(len(z) - 1)):
        deltas.insert(0, slope(g(z[k])) * (masks[k] if masks else 1) * (old.layers[0][k + 1].T @ deltas[0]))

    def each(symbol: str, layer: int, values: Array) -> dict[str, Array]:
        labels = [name.removeprefix("out") if layer == len(z) else f"({name})" for name in names[layer]]
        return {symbol + label: row + 0.0 for label, row in zip(labels, values, strict=True)}

    scaled = is_standardised(view.params)
    inputs = {"x₁": data.x, "x₂": data.y} | ({"x₁ std.": a[0][0], "x₂ std.": a[0][1]} if scaled else {})
    yield Table.of_points("inputs", "The update's points", data, inputs, groups=data.labels, given=3)
    dropout = " Dropout makes it 0, or divides it by 1 − the dropout." * bool(masks)
    for k in range(1, len(z)):
        rule = "z = b + Σ w × input, with the old weights."
        yield _points(f"sums-{k}", f"Hidden layer {k}: z", data, each("z", k, _as_on_paper(z[k - 1])), rule)
        rule = f"a = {ACTIVATION_RULES[kind]}.{dropout}"
        yield _points(f"activations-{k}", f"Hidden layer {k}: a", data, each("a", k, a[k]), rule)
    last, rule = len(z), f"{_output_rule(network, view)}."
    columns = each("z", last, _as_on_paper(z[-1])) | each("p", last, p)
    if len(p) == 1:
        yield _points("output", "The output", data, columns | {"y": y[0], "δ": deltas[-1][0]}, f"{rule} δ = p − y.")
    else:
        yield _points("output", "The output", data, columns, rule)
        yield _points("deltas-output", "The output: δ", data, each("δ", last, deltas[-1]), "δ = p − y.")
    for k in reversed(range(1, last)):
        rule = f"δ = g′(z) Σ wδ, summed over the next layer. g′(z) = {SLOPE_RULES[kind]}"
        rule += ", with a before dropout, which then scales δ as it did a." if masks else "."
        yield _points(f"deltas-{k}", f"Hidden layer {k}: δ", data, each("δ", k, deltas[k - 1]), rule)


def _points(id: str, title: str, data: Dataset, columns: dict[str, Array], rule: str) -> Working:
    return Working(title, [Table.of_points(id, title, data, columns, groups=data.labels), rule])


def _gradient_sizes(network: Network) -> Table:
    slopes, _ = network.shape.unpack(network.update[1])
    names = [*(f"Hidden {layer}" for layer in range(1, len(slopes))), "Output"]
    sizes = [float(np.sqrt(np.mean(part**2))) for part in slopes]
    return Table.of("gradient-sizes", "How much gradient reaches each layer", {"Layer": names, "RMS of ∂J/∂w": sizes})


def probe_working(network: Network, at: Array, view: View) -> Working:
    """The forward pass, unit by unit."""
    (z, a), classes, names = network.forward(at[None]), view.data.classes, _names(network, view)
    shares, (x1, x2) = network.scores(at[None])[0], a[0][:, 0]
    columns = {
        "Unit": [name for layer in names[1:] for name in layer],
        "b": np.concatenate(network.layers[1], axis=None),
        "z": np.concatenate(z, axis=None),
        "a or p": np.concatenate([*a[1:], output(z[-1])], axis=None),
    }
    lines: list[str | Table] = [
        f"The {'standardised ' * is_standardised(view.params)}inputs are {number(x1, 4)} and {number(x2, 4)}.",
        Table.of("probe-units", "At the probe", columns, given=2),
        f"z = b + Σ w × input, and a = {ACTIVATION_RULES[network.shape.activation]}. The output gives p.",
        f"The prediction is {classes[shares.argmax()]}, at {percent(shares.max())}.",
    ]
    return Working("At the probe", lines)
