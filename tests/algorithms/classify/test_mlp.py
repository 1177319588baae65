import numpy as np
import pytest
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier

import playground
from playground.algorithms.classify.mlp.architecture import ACTIVATIONS, Architecture, architecture, first_theta
from playground.algorithms.classify.mlp.diagram import Diagram
from playground.algorithms.classify.mlp.fit import BLOCK, Network, cross_entropy, forward, gradient
from playground.algorithms.classify.mlp.links import short
from playground.algorithms.classify.mlp.one_example import OneExample
from playground.algorithms.classify.mlp.params import MAX_BATCH, Params
from playground.algorithms.classify.mlp.picture import dead_units
from playground.algorithms.classify.mlp.plan import dropout_masks
from playground.conformance.soundness import frame_of
from playground.core import Areas, Bounds, Chart, Lines, Points, Table, Text
from playground.engine.compose import SampleGrid, view_of


def sklearn_twin(run, **options):
    """scikit-learn's network, from our starting weights and on our standardised inputs."""
    start, params = run.steps[0].model, run.params
    inputs = (run.data.points - run.data.points.mean(axis=0)) / run.data.points.std(axis=0)
    twin = MLPClassifier(
        (params.units,) * params.layers,
        {"sigmoid": "logistic", "linear": "identity"}.get(params.activation, params.activation),
        alpha=params.penalty,
        batch_size=len(inputs),
        learning_rate_init=start.alpha,
        shuffle=False,
        **options,
    )
    twin.partial_fit(inputs, run.data.labels, classes=np.unique(run.data.labels))
    twin.coefs_ = [weights.T.copy() for weights in start.layers[0]]
    twin.intercepts_ = [biases[:, 0].copy() for biases in start.layers[1]]
    del twin._optimizer
    for _ in range(run.steps[-1].iteration):
        twin.partial_fit(inputs, run.data.labels)
    return twin, inputs


def chart_of(frame, title):
    return next(chart for chart in frame.charts if chart.title.startswith(title))


@pytest.mark.parametrize("solver", ["adam", "descent"])
@pytest.mark.parametrize(
    ("activation", "layers", "classes", "penalty"),
    [("tanh", 1, 2, 0), ("relu", 2, 3, 0.5), ("sigmoid", 3, 2, 2), ("linear", 2, 4, 0)],
)
def test_trains_as_scikit_learn_does(solver, activation, layers, classes, penalty):
    data = playground.dataset("moons", classes=classes, seed=layers)
    run = playground.fit("mlp", data, solver=solver, activation=activation, layers=layers, penalty=penalty, epochs=15)
    twin, inputs = sklearn_twin(run, **({"solver": "sgd", "momentum": 0} if solver == "descent" else {}))
    expected = twin.predict_proba(inputs)
    np.testing.assert_allclose(run.scores(data.points), expected, atol=1e-7)
    shrinkage = penalty / 2 * sum((weights**2).sum() for weights in twin.coefs_) / len(data)
    assert run.summary["loss"] == pytest.approx(log_loss(data.labels, expected) + shrinkage, rel=1e-6)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_gradient_with_dropout_matches_finite_differences(activation, classes):
    data, rng = playground.dataset("blobs", size=15, classes=classes), np.random.default_rng(0)
    params = Params(layers=2, units=4, activation=activation, dropout=0.3)
    shape = architecture(data, params)
    X, Y = shape.inputs(data.points), shape.targets(data.labels)
    network, masks = Network(shape, first_theta(shape, params, rng)), dropout_masks(data.ids, params, rng)

    def loss(theta):
        moved = Network(shape, theta)
        z, _ = forward(moved, X, masks)
        return cross_entropy(z[-1], Y) / 15 + 0.1 * sum((W**2).sum() for W in moved.layers[0])

    nudges = 1e-6 * np.eye(len(network.theta))
    expected = [(loss(network.theta + nudge) - loss(network.theta - nudge)) / 2e-6 for nudge in nudges]
    found = gradient(network, *forward(network, X, masks), Y, 0.2, masks)
    np.testing.assert_allclose(found, expected, atol=1e-7)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("name", ["rings", "xor"])
def test_defaults_solve(name, seed):
    data, fresh = playground.dataset(name, seed=seed), playground.dataset(name, size=500, seed=99)
    run = playground.fit("mlp", data, seed=seed)
    assert run.summary["converged"]
    assert (run.predict(data.points) == data.labels).all()
    assert (run.predict(fresh.points) == fresh.labels).mean() > 0.93


def test_summary_is_in_axis_units():
    data = playground.dataset("penguins")
    run = playground.fit("mlp", data, epochs=20)
    (first, last), (first_biases, last_biases) = run.summary["weights"], run.summary["biases"]
    scores = np.exp(np.tanh(data.points @ first.T + first_biases) @ last.T + last_biases)
    np.testing.assert_allclose(run.scores(data.points), scores / scores.sum(axis=1, keepdims=True), atol=1e-9)


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1, 1e8), ([1e5, 1e-3], 0)])
def test_units_do_not_matter(scale, shift):
    data = playground.dataset("xor")
    moved = data.changed(points=data.points * scale + shift)
    scores = [playground.fit("mlp", each, epochs=30).scores(each.points) for each in (data, moved)]
    np.testing.assert_allclose(*scores, atol=1e-4)


def test_batches_and_dropout_stay_with_their_points():
    data = playground.dataset("moons")
    shuffled = data.select(np.random.default_rng(0).permutation(len(data)))
    plain = playground.fit("mlp", data, epochs=5).summary["loss"]
    losses = [
        playground.fit("mlp", each, epochs=5, batch_size=16, dropout=0.2).summary["loss"] for each in (data, shuffled)
    ]
    assert losses[0] == pytest.approx(losses[1]) != plain


def test_dropout_silences_its_share_and_keeps_the_mean():
    (mask,) = dropout_masks(np.arange(5000), Params(dropout=0.3), np.random.default_rng(0))
    assert ((mask == 0).mean(), mask.mean()) == pytest.approx((0.3, 1), abs=0.02)


def test_loss_of_a_large_dataset_is_over_all_its_points():
    data = playground.dataset("moons", size=2 * BLOCK + 5)
    run = playground.fit("mlp", data, epochs=2)
    assert run.summary["loss"] == pytest.approx(log_loss(data.labels, run.scores(data.points)))


def test_the_largest_batch_gets_the_gradient_of_all_its_points():
    data = playground.dataset("moons", size=MAX_BATCH)
    run = playground.fit("mlp", data, epochs=1, batch_size=MAX_BATCH)
    start = run.steps[0].model
    expected = gradient(start, *start.forward(data.points), start.shape.targets(data.labels), 0)
    np.testing.assert_allclose(run.model.update[1], expected)


def test_a_small_drag_moves_the_boundary_a_little():
    data, axis = playground.dataset("rings"), np.linspace(-4, 4, 40)
    points = data.points.copy()
    points[3] += 0.05
    before, after = (playground.fit("mlp", each).field(axis, axis) for each in (data, data.changed(points=points)))
    assert (before.argmax(axis=2) == after.argmax(axis=2)).mean() > 0.99


def test_a_tiny_rate_is_not_convergence():
    run = playground.fit("mlp", playground.dataset("xor"), learning_rate=1e-9, epochs=40)
    assert run.summary["converged"] is False
    assert frame_of(run).offers[0].params == {"epochs": 160}


def test_a_huge_rate_blows_up_and_offers_the_mend():
    run = playground.fit("mlp", playground.dataset("xor"), solver="descent", activation="linear", learning_rate=1e4)
    assert "blew up" in run.steps[-1].caption
    assert np.isfinite(run.scores(run.data.points)).all()
    assert frame_of(run).offers[0].params == {"learning_rate": None}


def test_dead_units_are_counted():
    shape = Architecture([2, 3, 1], "relu", np.zeros(2), np.ones(2))
    network = Network(shape, np.array([1, 0, 0, 1, -1, 0, 1, 1, 1, 0, -5, 0, 0.0]))
    assert dead_units(network, np.array([[1.0, 2], [-1, 3]])).tolist() == [[False, True, False]]


def test_unit_lines_are_where_the_sums_are_zero():
    run = playground.fit("mlp", playground.dataset("penguins"), epochs=10)
    lines = [mark.xy for mark in frame_of(run).marks if mark.legend == "A unit's sum is 0"]
    for line, weights, bias in zip(lines, run.summary["weights"][0], run.summary["biases"][0], strict=True):
        np.testing.assert_allclose(line @ weights + bias, 0, atol=1e-9)


@pytest.mark.parametrize("room", [(310, 440), (700, 260)])
def test_each_map_gains_colour_where_its_own_unit_rises(room):
    run = playground.fit("mlp", playground.dataset("xor"), units=3)
    bounds = Bounds.around(run.data.points)
    view = view_of(run, len(run.steps) - 1, SampleGrid(bounds, chart_size=room), ["Network"])
    diagram = Diagram(view, run.model)
    tier, levels = diagram.tiers[1], set()
    corners = np.concatenate([mark.xy for mark in diagram.chart().marks if isinstance(mark, Areas)])
    for unit, origin in enumerate(tier.place(np.zeros(2))):
        shares = (corners - origin) / (tier.width, tier.height)
        inner = shares[((shares > 1e-6) & (shares < 1 - 1e-6)).all(axis=1)]
        places = (bounds.left, bounds.bottom) + inner * (bounds.width, bounds.height)
        sums = places @ run.summary["weights"][0][unit] + run.summary["biases"][0][unit]
        levels |= set(np.tanh(sums).round(6).tolist())
    assert levels == {-0.8, -0.4, 0, 0.4, 0.8}


@pytest.mark.parametrize(("room", "least"), [((310, 440), 55), ((900, 300), 35)])
def test_the_diagram_fills_its_room_and_keeps_its_direction(room, least):
    run = playground.fit("mlp", playground.dataset("xor"), units=4, epochs=1)
    grid = SampleGrid(Bounds.around(run.data.points), chart_size=room)
    diagram = Diagram(view_of(run, 0, grid, ["Network"]), run.model)
    hidden, chart = diagram.tiers[1], diagram.chart()
    assert np.ptp(hidden.centres[:, 1]) == 0 and hidden.width > least
    assert (np.diff([tier.centres[0, 1] for tier in diagram.tiers]) < 0).all()
    corners = np.concatenate([tier.frames() for tier in diagram.tiers]).reshape(-1, 2)
    assert Bounds(*chart.x_range, *chart.y_range).contains(corners).all()
    assert (np.ptp([chart.x_range, chart.y_range], axis=1) <= room).all()


def test_the_diagram_s_title_is_true_in_either_theme():
    chart = chart_of(frame_of(playground.fit("mlp", playground.dataset("xor"), epochs=1)), "Unit maps")
    assert "more colour is higher" in chart.title
    assert {mark.role for mark in chart.marks if isinstance(mark, Areas) and mark.group is None} == {"accent"}


@pytest.mark.parametrize("units", [1, 2, 5])
def test_the_hidden_space_has_the_real_boundary(units):
    run = playground.fit("mlp", playground.dataset("moons"), units=units, epochs=40)
    marks = chart_of(frame_of(run), "What the output").marks
    (places,), ((start, end),) = ([mark.xy for mark in marks if isinstance(mark, kind)] for kind in (Points, Lines))
    sides = (places - start) @ [end[1] - start[1], start[0] - end[0]] > 0
    assert np.array_equal(sides, run.predict(run.data.points))


@pytest.mark.parametrize("classes", [2, 3])
def test_the_probe_adds_up_to_the_prediction(classes):
    run = playground.fit("mlp", playground.dataset("moons", classes=classes), layers=2, epochs=10)
    bounds = Bounds.around(run.data.points)
    shares = run.scores([bounds.left + 0.4 * bounds.width, bounds.bottom + 0.7 * bounds.height])[0]
    lines = frame_of(run).workings[0].lines
    (table,) = (line for line in lines if isinstance(line, Table))
    outputs = [row[3] for row in table.rows if row[0].startswith("out")]
    assert outputs == pytest.approx(shares[classes == 2 :])
    assert lines[-1].startswith(f"The prediction is {run.data.classes[shares.argmax()]},")


def edge_numbers(run, index, room=(310, 440)):
    view = view_of(run, index, SampleGrid(Bounds.around(run.data.points), chart_size=room), ["Network"])
    items = run.algorithm.picture.draw(view.step.model, view)
    chart = next(item for item in items if isinstance(item, Chart) and item.id == "network")
    return sorted(mark.text for mark in chart.marks if isinstance(mark, Text) and mark.role == "boxed")


def test_one_example_goes_forward_then_back_a_layer_a_step_and_changes_no_weight():
    data = playground.dataset("moons")
    plain, followed = (playground.fit("mlp", data, layers=2, epochs=3, one_example=on) for on in (False, True))
    assert [(step.kind, OneExample(step.model).at.layer) for step in followed.steps[1:7]] == [
        ("forward", 0), ("forward", 1), ("forward", 2), ("backward", 2), ("backward", 1), ("backward", 0),
    ]  # fmt: skip
    assert np.array_equal(plain.model.theta, followed.model.theta)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_the_edges_carry_one_example_s_values_and_then_its_finite_differences(activation, classes):
    data = playground.dataset("moons", classes=classes)
    run = playground.fit("mlp", data, units=2, activation=activation, penalty=3, epochs=1, one_example=True, example=8)
    start = run.steps[0].model

    def loss(theta):
        return -np.log(Network(start.shape, theta).scores(data.points[[7]])[0, data.labels[7]])

    nudges = 1e-6 * np.eye(len(start.theta))
    expected = np.array([(loss(start.theta + nudge) - loss(start.theta - nudge)) / 2e-6 for nudge in nudges])
    np.testing.assert_allclose(OneExample(run.steps[4].model).at.gradient, expected, atol=1e-7)
    first, last = start.shape.unpack(expected)[0]
    assert edge_numbers(run, 1) == sorted(map(short, np.concatenate(start.layers[0], axis=None)))
    assert edge_numbers(run, 3) == sorted(map(short, last.flat))
    assert edge_numbers(run, 4) == sorted(map(short, [*first.flat, *last.flat]))


@pytest.mark.parametrize("room", [(310, 440), (310, 320), (365, 280), (700, 260)])
def test_every_edge_of_a_small_network_has_its_number(room):
    run = playground.fit("mlp", playground.dataset("rings"), units=3, epochs=1, one_example=True)
    assert [len(edge_numbers(run, index, room)) for index in range(1, 5)] == [9, 9, 3, 9]


def test_a_small_network_s_diagram_has_its_weights_biases_and_sums():
    run = playground.fit("mlp", playground.dataset("rings"), units=2, epochs=5)
    view = view_of(run, 5, SampleGrid(Bounds.around(run.data.points)), ["Network"])
    (W, b), (z, _) = run.model.layers, run.model.forward(np.array([[1.0, 2]]))
    texts = [mark for mark in Diagram(view, run.model).chart(np.array([1.0, 2])).marks if isinstance(mark, Text)]
    assert sorted(text.text for text in texts if text.role == "boxed") == sorted(map(short, np.concatenate(W, None)))
    notes = [text.text.split("\n")[:2] for text in texts if text.text.startswith("b =")]
    pairs = zip(np.concatenate(b, None), np.concatenate(z, None), strict=True)
    assert notes == [[f"b = {short(bias)}", f"z = {short(total)}"] for bias, total in pairs]


def test_the_diagram_crosses_out_the_units_that_dropout_silenced_but_not_at_a_probe():
    run = playground.fit("mlp", playground.dataset("moons"), units=8, dropout=0.5, epochs=3)
    (activations,) = (table for table in run.tables(step=3) if table.id == "activations-1")
    kept = np.count_nonzero(activations.rows[0][1:])

    def links(probe):
        marks = chart_of(frame_of(run, probe=probe), "Unit maps" if probe else "Dropout").marks
        paths = (mark.xy for mark in marks if isinstance(mark, Lines) and mark.role in ("plain", "dashed"))
        return sum(len(each) for each in paths if each.ndim == 3)

    assert 0 < kept < 8 and (links(False), links(True)) == (3 * kept, 3 * 8)


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid"])
def test_units_that_start_alike_stay_alike(activation):
    data = playground.dataset("rings")
    run = playground.fit("mlp", data, start="zeros", activation=activation, units=3)
    assert not run.steps[0].model.theta.any()
    np.testing.assert_allclose(np.ptp(run.model.layers[0][0], axis=0), 0, atol=1e-6)
    assert (run.predict(data.points) == data.labels).mean() < 0.8


def test_large_starting_weights_saturate_the_units():
    data = playground.dataset("rings")
    small, large = (playground.fit("mlp", data, start=start, epochs=1).steps[0].model for start in ("random", "large"))
    assert np.median(np.abs(small.forward(data.points)[1][1])) < 0.8
    assert np.median(np.abs(large.forward(data.points)[1][1])) > 0.99
