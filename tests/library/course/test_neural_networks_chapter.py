"""The derivations, answers and reasons of Neural networks, worked out on their own scenes."""

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from scipy.special import expit

from playground import dataset
from playground.algorithms.classify.mlp.fit import Network, forward, gradient
from playground.core import grid_points
from tests.library.course.stages import at, slope_of

GRID = grid_points(*np.linspace([-4, -4], [4, 4], 15).T)
X, HIDDEN, OUT = np.array([1, 1, 2]), np.array([[-1, 1, 0.5], [0.5, 1, -1]]), np.array([0.5, -1, 2])
"""The example and the weights as the words give them, each with its bias first."""


def key(name, question):
    """The cells that a question asks for, column by column."""
    stage = at(name, question)
    return [
        stage.column(stage.question.table, heading, step=stage.scene.step + 1) for heading in stage.question.columns
    ]


def accuracy(run, data=None):
    data = data or run.data
    return np.mean(run.predict(data.points) == data.labels)


def bend(values):
    """How far the values on the grid are from a plane."""
    plane = np.c_[np.ones(len(GRID)), GRID]
    return np.abs(plane @ np.linalg.lstsq(plane, values)[0] - values).max()


def loss(hidden=HIDDEN, out=OUT):
    return -np.log(expit(out @ [1, *np.tanh(hidden @ X)]))


def test_two_relu_units_solve_xor():
    data = at("neural-network", "hidden-by-hand").data
    a = np.maximum(0, data.points.sum(axis=1) - [[0], [1]])
    assert a.T.tolist() == [[0, 0], [1, 0], [1, 0], [2, 1]]
    assert_allclose(key("neural-network", "hidden-by-hand"), a)
    assert_allclose(key("neural-network", "output-by-hand"), [z := -1 + 2 * a[0] - 4 * a[1]])
    assert_array_equal(z, 2 * data.labels - 1)


def test_three_units_enclose_the_ring_and_make_it_separable_for_the_output():
    stage = at("neural-network", "fewest")
    assert [accuracy(stage.run(units=units)) == 1 for units in (1, 2, 3)] == [False, False, True]
    assert stage.right == "Three"
    for step, is_separated in ((0, False), (None, True)):
        (chart,) = at("neural-network", "linear").frame(step=step).charts
        points, line = chart.marks
        assert np.array_equal(points.xy[:, 0] > line.xy[0, 0], stage.data.labels) == is_separated


def test_linear_layers_act_as_one_and_a_second_tanh_layer_bends():
    stage = at("neural-network", "bend")
    model = stage.run().model
    (W, b), (z, a) = model.layers, model.forward(GRID)
    assert_allclose(a[2], W[1] @ W[0] @ a[0] + W[1] @ b[0] + b[1], atol=1e-9)
    assert bend(z[-1][0]) < 1e-9 and stage.met_by("activation", "tanh", "relu") == [True, True]
    spiral = at("neural-network", "count")
    run = spiral.run()
    (first, second, _), _ = run.model.forward(GRID)
    assert max(map(bend, first)) < 1e-9 and min(map(bend, second)) > 0.2 and accuracy(run) >= 0.99
    assert spiral.takes(len(spiral.run(layers=1, units=4, epochs=1).model.theta))


def test_the_network_gains_on_the_training_tumours_only():
    network, line = (at("neural-network", "hospital").run(pane) for pane in (0, 1))
    assert len(network.model.theta) == 205
    assert accuracy(network, network.split.train) > accuracy(line, line.split.train) + 0.01
    assert accuracy(network, network.split.validation) == approx(accuracy(line, line.split.validation), abs=0.02)


def test_the_forward_pass_uses_the_raw_inputs():
    a = np.tanh(HIDDEN @ X)
    assert_allclose(key("backpropagation", "hidden-forward"), [[1, -0.5], a])
    assert_allclose(key("backpropagation", "output-forward"), [[z := OUT @ [1, *a]], [expit(z)]])
    assert [*a, z, expit(z), loss()] == approx([0.762, -0.462, -1.186, 0.234, 1.452], abs=0.0005)


def test_every_cell_of_the_backward_pass_is_a_slope_of_the_loss():
    a = np.tanh(HIDDEN @ X)
    outer, inner = slope_of(lambda w: loss(out=w), OUT), slope_of(loss, HIDDEN)
    delta, deltas = expit(OUT @ [1, *a]) - 1, inner[:, 0]
    assert_allclose(outer, delta * np.r_[1, a])
    assert_allclose(deltas, (1 - a**2) * OUT[1:] * delta)
    assert_allclose(inner, np.outer(deltas, X))
    assert_allclose(key("backpropagation", "output-gradients"), [outer, OUT - 0.5 * outer])
    assert_allclose(key("backpropagation", "hidden-deltas"), [1 - a**2, OUT[1:] * delta, deltas])
    assert_allclose(key("backpropagation", "first-gradients"), [inner.ravel()])
    assert [*outer, *deltas] == approx([-0.766, -0.583, 0.354, 0.322, -1.205], abs=0.0005)
    assert outer[1] < 0 and at("backpropagation", "direction").right == "Up"


def test_the_rule_for_whole_layers_adds_the_effects_of_several_units():
    rng = np.random.default_rng(0)
    z, W, v = rng.normal(size=2), rng.normal(size=(3, 2)), rng.normal(size=3)

    def onward(sums):
        return -np.log(expit(v @ np.tanh(sums)))

    deltas = slope_of(onward, W @ np.tanh(z))
    assert_allclose(slope_of(lambda z: onward(W @ np.tanh(z)), z), (1 - np.tanh(z) ** 2) * (W.T @ deltas), atol=1e-8)
    assert_allclose(slope_of(lambda W: onward(W @ np.tanh(z)), W), np.outer(deltas, np.tanh(z)), atol=1e-8)


def test_zero_weights_never_move_and_equal_ones_move_together():
    for params in ({}, {"units": 12}, {"learning_rate": 3}):
        assert not any(map(np.any, at("backpropagation", "unstick").run(epochs=30, **params).summary["weights"]))
    run = at("backpropagation", "symmetry").run()
    shape = run.model.shape
    equal = Network(shape, np.full_like(run.model.theta, 0.5))
    z, a = forward(equal, shape.inputs(run.data.points))
    (first, second), _ = shape.unpack(gradient(equal, z, a, shape.targets(run.data.labels), 0))
    assert accuracy(run) == 1 and first.all()
    assert_allclose(np.c_[first, second.T], np.tile([*first[0], second[0, 0]], (3, 1)))


def test_dropout_zeroes_a_unit_or_scales_it_so_as_to_keep_its_mean():
    stage = at("dropout", "scaled")
    z, a = (stage.column(table, heading) for table, heading in (("sums-1", "z(h₁⁽¹⁾)"), ("activations-1", "a(h₁⁽¹⁾)")))
    assert set(np.round(a / np.tanh(z), 9)) == {0, 1 / (1 - 0.5)}
    assert stage.takes(0.6 / (1 - 0.2)) and 0.2 * 0 + 0.8 * stage.question.value == approx(0.6)


def test_dropout_closes_the_gap_and_helps_on_fresh_points():
    runs = plain, dropped = at("dropout", "training").run(), at("dropout", "predicting").run()
    assert (len(plain.model.theta), len(plain.split.train)) == (205, 39)
    scores = [round(100 * accuracy(run, part)) for run in runs for part in (run.split.train, run.split.validation)]
    assert scores == [100, 80, 87, 90]
    fresh = dataset("moons", size=2000, noise=0.7, seed=1)
    assert accuracy(dropped, fresh) > accuracy(plain, fresh) + 0.02
    assert_array_equal(dropped.scores(fresh.points), dropped.scores(fresh.points))
    assert at("dropout", "narrow").met_by("dropout", 0.1, 0.3, 0.6) == [False, True, True]
