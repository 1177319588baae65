"""The derivations, answers and reasons of Linear classifiers, worked out on their own scenes."""

from itertools import product

import numpy as np
from numpy.testing import assert_allclose
from pytest import approx
from scipy.spatial import Delaunay
from scipy.special import expit, logit, softmax
from sklearn.linear_model import LogisticRegression

from playground import fit
from playground.core import grid_points
from playground.lessons.judging import Judge
from playground.lessons.questions import Answer
from tests.library.course.stages import at, slope_of


def design(data):
    return np.c_[np.ones(len(data)), data.points]


def loss_of(data):
    X, y = design(data), data.labels
    return lambda theta: np.mean(np.logaddexp(0, X @ theta) - y * (X @ theta))


def key(stage):
    """The cells that a question asks for, row by row."""
    columns = [
        stage.column(stage.question.table, heading, step=stage.scene.step + 1) for heading in stage.question.columns
    ]
    return np.array(columns, dtype=float).T


def passes(stage, *stroke):
    return Judge(stage.stage).verdict(Answer(guess=(list(stroke),))).right


def theta_of(run, step=-1):
    return run.algorithm.picture.summary(run.steps[step].model, run.data, run.params)["coefficients"]


def metric(run, name):
    return np.array([step.metrics[name] for step in run.steps])


def test_a_perceptron_update_moves_the_score_by_the_point_s_squared_length():
    stage = at("perceptron", "scores-by-hand")
    X, run = design(stage.data), stage.run()
    start, first, second = (theta_of(run, step) for step in range(3))
    assert_allclose(key(stage), [[2, 1], [-4, 0], [1, 1]])
    assert_allclose([start, first, second], [[-1, 1, 1], start - X[2], first + X[3]])
    assert first @ X[2] == start @ X[2] - X[2] @ X[2] == -10
    assert (first @ X[3], second @ X[3], X[3] @ X[3]) == (-4, 10, 14)
    assert metric(run, "wrong")[:3].tolist() == [1, 2, 0]
    assert_allclose(key(at("perceptron", "update-by-hand")), [[-1, 1, 4]])


def test_the_perceptron_leaves_a_close_point_alone_and_stops_only_if_it_can():
    stage = at("perceptron", "next-update")
    run = stage.run()
    assert_allclose([theta_of(run, 2), theta_of(run, 3)], [[0, 1.66, -0.05], [-1, 1.21, 0.9]], atol=1e-9)
    assert passes(stage, (-4, 6.5), (4, -4.3)) and not passes(stage, (0, -5), (0, 5))
    last, theta = run.steps[at("perceptron", "close-call").scene.step].model.mistake.row, theta_of(run)
    assert run.summary["converged"] and run.summary["mistakes"] == 6
    assert 0 < design(run.data)[last] @ theta / np.hypot(*theta[1:]) < 0.2
    flipped = at("perceptron", "flipped").run()
    assert (flipped.data.labels != run.data.labels).sum() == 1
    assert flipped.summary["separable"] is False and metric(flipped, "wrong").all()


def test_more_than_one_line_separates_the_irises():
    run = at("perceptron", "irises").run()
    lines = np.array([theta_of(run), fit("logistic", run.data).summary["coefficients"]])
    assert len(run.data) == 100 and ((lines @ design(run.data).T >= 0) == run.data.labels).all()
    assert np.linalg.matrix_rank(lines) == 2


def test_the_sigmoid_inverts_the_log_odds_and_has_the_slope_that_is_derived():
    for z in (-2.0, 0.0, 1.3):
        h, e = expit(z), np.exp(-z)
        assert logit(h) == approx(z) and [np.exp(z) * (1 - h), np.exp(z) / (1 + np.exp(z))] == approx([h, h])
        assert [e / (1 + e) ** 2, 1 / (1 + e) * e / (1 + e), h * (1 - h)] == approx([float(slope_of(expit, z))] * 3)
        for y in (0, 1):
            slope = float(slope_of(lambda h, y=y: -np.log(h**y * (1 - h) ** (1 - y)), h))
            assert [-y / h + (1 - y) / (1 - h), -(y - h) / (h * (1 - h))] == approx([slope, slope])
            assert slope * h * (1 - h) == approx(h - y)
    assert at("sigmoid", "twice-as-far").takes(expit(2)) and round(expit(1), 2) == 0.73


def test_the_likelihood_s_product_gives_the_loss_and_its_gradient():
    stage = at("sigmoid", "probabilities-by-hand")
    z, y = stage.data.points.sum(axis=1), stage.data.labels
    assert_allclose(key(stage), np.c_[z, expit(z)])
    own, shown = expit(z) ** y * expit(-z) ** (1 - y), at("sigmoid", "costliest")
    assert_allclose(shown.column("losses", "p(y|x)"), own)
    assert shown.fact("loss") == approx(-np.log(own.prod()) / 6)
    assert (z * (2 * y - 1))[own.argmin()] < 0 and "wrong side" in shown.right
    gradient = slope_of(loss_of(stage.data), [0, 1, 1])
    assert_allclose(-(y - expit(z)) @ design(stage.data) / 6, gradient, atol=1e-8)
    assert_allclose(at("sigmoid", "The gradient").column("update", "∇J"), gradient, atol=1e-8)
    assert_allclose(key(at("sigmoid", "step-by-hand")), [[0, 0], [-1 / 3, 0.2], [-1 / 6, 0.1]], atol=1e-9)


def test_a_unit_of_radius_multiplies_the_odds_by_the_same_factor_everywhere():
    stage = at("sigmoid", "odds-ratio")
    model = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-9).fit(stage.data.points, stage.data.labels)
    assert [*model.intercept_, *model.coef_[0]] == approx([-19.85, 1.057, 0.218], abs=0.001)
    for radius in (10, 17):
        benign, malignant = stage.run().scores(np.array([[radius, 20.0], [radius + 1, 20]])).T
        assert stage.takes(malignant[1] / benign[1] / (malignant[0] / benign[0]))


def test_newton_s_step_ends_where_the_drawn_tangent_reaches_zero():
    def slope(theta):
        return slope_of(lambda t: np.logaddexp(0, t) - 0.9 * t, theta, 1e-4)

    places = [0.0]
    for _ in range(3):
        places.append(places[-1] - slope(places[-1]) / slope_of(slope, places[-1], 1e-3))
    stage = at("newton-against-descent", "tangent-by-hand")
    assert places == approx([0, 1.6, 2.09, 2.19], abs=0.005) and stage.takes(places[2])
    assert_allclose(stage.data.points, [[0, slope(0)], [places[1], 0]], atol=1e-4)
    along, height = np.transpose(stage.scene.ink[0].path)
    assert_allclose(height, expit(along) - 0.9, atol=0.001)
    assert expit(1.6) == approx(0.832, abs=0.0005) and slope(np.log(9)) == approx(0, abs=1e-8)


def test_the_hessian_is_the_gradient_s_slope_and_gives_the_step():
    stage = at("newton-against-descent", "Several weights: the Hessian")
    X, J, theta = design(stage.data), loss_of(stage.data), np.array([0, 0.5, 0.5])
    H = np.array([slope_of(lambda t, j=j: slope_of(J, t, 1e-4)[j], theta, 1e-4) for j in range(3)])
    bend, v = expit(X @ theta) * expit(-X @ theta), np.array([1, -2, 3])
    assert_allclose(H, (bend * X.T) @ X / 6, atol=1e-6)
    assert v @ H @ v == approx(np.mean(bend * (X @ v) ** 2), abs=1e-5)
    assert_allclose(stage.column("update", "New θ"), theta - np.linalg.solve(H, slope_of(J, theta)), atol=1e-5)
    assert_allclose(key(at("newton-against-descent", "hessian-by-hand")), np.diag([6, 18, 4]) / 24)
    assert_allclose(key(at("newton-against-descent", "newton-by-hand")), [[0, 0], [-4 / 9, 4 / 9], [-1, 1]], atol=1e-9)
    assert_allclose(slope_of(J, [0, 0, 0]), [0, -1 / 3, -1 / 6], atol=1e-8)


def test_newton_takes_eight_steps_and_only_a_tuned_descent_comes_near():
    stage = at("newton-against-descent", "newton-steps")
    newton, descent = stage.run(0), stage.run(1)
    assert (newton.steps[-1].iteration, descent.steps[-1].iteration, stage.right) == (8, 263, "From 5 to 10")
    assert round(newton.summary["loss"], 4) == 0.1706
    assert_allclose(theta_of(descent), theta_of(newton), atol=0.01)
    tuned = at("newton-against-descent", "tune-descent")
    assert tuned.met_by("learning_rate", 3, 5, 15, 20) == [False, True, True, False]


def test_scaling_separating_weights_lowers_the_loss_until_something_stops_it():
    run = at("separation", "weights").run()
    theta, X, y = theta_of(run, 10), design(run.data), run.data.labels
    assert ((X @ theta > 0) == y).all() and (np.diff(metric(run, "norm")) > 0).all()
    losses = [loss_of(run.data)(c * theta) for c in (1, 2, 8)]
    assert losses == approx([-np.log(expit(c * np.abs(X @ theta))).mean() for c in (1, 2, 8)])
    assert losses[0] > losses[1] > losses[2] > 0
    assert round(at("separation", "regularise").fact("weight-norm", penalty=10), 2) == 0.92
    crossed = at("separation", "One point on the wrong side").run()
    assert crossed.summary["converged"] and crossed.params.penalty == 0


def test_ten_features_separate_any_eight_labels_and_the_irises_weight_is_arbitrary():
    stage = at("separation", "many-features")
    assert stage.met_by("degree", 1, 2, 3) == [False, False, True]
    x1, x2 = stage.data.points.T
    features = np.array([x1**i * x2**j for i in range(4) for j in range(4 - i)])
    assert features.shape == (10, 8) and np.linalg.matrix_rank(features) == 8
    irises = at("separation", "huge-weight")
    run, tamed = irises.run(), irises.run(penalty=1)
    weights = [theta_of(run, step)[1] for step in range(len(run.steps))]
    assert run.summary["separable"] and (np.diff(weights) > 0).all()
    assert round(weights[-1]) == 74 and np.exp(weights[-1] / 10) > 1000
    assert tamed.summary["converged"] and round(theta_of(tamed)[1], 1) == 3.1


def resampled(data, penalty=1e-9):
    draws = np.random.default_rng(0).integers(len(data), size=(20, len(data)))
    solver = LogisticRegression(C=1 / penalty, solver="newton-cholesky")
    return np.array([np.r_[solver.fit(data.points[i], data.labels[i]).intercept_, solver.coef_[0]] for i in draws])


def test_collinear_weights_swing_but_their_sum_and_the_predictions_on_the_cloud_do_not():
    wide, stage = at("collinearity", "round-boundary"), at("collinearity", "trust")
    steady, swinging, tamed = resampled(wide.data), resampled(stage.data), resampled(stage.data, 10)
    assert passes(wide, (-5, 5), (5, -5)) and not passes(wide, (0, -5), (0, 5))
    assert steady[:, 1:].min() > 0 > swinging[:, 1:].min(axis=0).max()
    assert np.corrcoef(swinging[:, 1:].T)[0, 1] < -0.95
    on, off = expit(swinging @ design(stage.data).T), expit(swinging @ [1, *stage.scene.probe])
    assert on.std(axis=0).mean() < 0.1 and off.min() < 0.05 and off.max() > 0.95
    assert np.abs(tamed[:, 1] - tamed[:, 2]).max() < 0.15
    (_, a, b), (x1, x2) = swinging[0], stage.data.points.T
    assert_allclose(a * x1 + b * x2, (a + b) * x1 + b * (x2 - x1))
    assert a**2 + b**2 == approx(((a + b) ** 2 + (a - b) ** 2) / 2)
    assert at("collinearity", "other-multiple").takes(3 + 2 * 1 - 2 * -2)


def held_out(stage):
    run = stage.run()
    return run.scores(run.split.validation.points)[:, 1], run.split.validation.labels == 1


def test_the_threshold_trades_precision_for_recall_and_leaves_the_ranking():
    chances, is_b = held_out(stage := at("precision-and-recall", "recall"))
    counts = [[int((chances[own] >= level).sum()) for own in (is_b, ~is_b)] for level in (0.1, 0.5, 0.8)]
    assert counts == [[18, 23], [12, 4], [7, 0]] and (len(is_b), is_b.sum()) == (200, 20)
    assert stage.takes(100 * 12 / 20) and at("precision-and-recall", "precision-by-hand").takes(100 * 12 / 16)
    assert at("precision-and-recall", "always-a").right == "90%"
    assert at("precision-and-recall", "lower").right == "Recall rises, and precision falls"
    assert at("precision-and-recall", "sure").fact("f1") == approx(2 * 0.75 * 0.6 / 1.35)
    assert np.mean(chances[is_b, None] > chances[~is_b]) == approx(0.962, abs=0.0005)
    chances, malignant = held_out(at("precision-and-recall", "clinic"))
    for level in (0.085, 0.1):
        assert (chances[malignant] >= level).mean() >= 0.95 and malignant[chances >= level].mean() >= 0.55


def test_softmax_has_linear_log_odds_convex_regions_and_a_free_baseline():
    assert at("softmax", "by-hand").takes(softmax([2, 1, -1])[0])
    run, nodes = at("softmax", "Why the edges are straight").run(), grid_points(*np.linspace([-4, -4], [8, 5], 25).T)
    h, z = run.scores(nodes), np.c_[np.ones(len(nodes)), nodes] @ theta_of(run).T
    assert_allclose(h, softmax(z + 5, axis=1), atol=1e-9)
    for k, j in product(range(4), repeat=2):
        assert_allclose(np.log(h[:, k] / h[:, j]), z[:, k] - z[:, j], atol=1e-6)
    for k in range(4):
        assert (Delaunay(nodes[h.argmax(axis=1) == k]).find_simplex(nodes[h.argmax(axis=1) != k]) < 0).all()
    full, baseline = (at("softmax", "shift").run(pane) for pane in (0, 1))
    assert_allclose(full.scores(nodes), baseline.scores(nodes), atol=1e-3)
    assert (theta_of(full).size, theta_of(baseline).size) == (9, 6)


def test_the_softmax_gradient_is_each_class_s_error_times_the_point():
    theta, x, y = np.array([[0.0, 0, 1], [0, 1, 0], [0, -1, 0]]), np.array([1, 1, 2]), np.array([0, 1, 0])
    h = softmax(z := theta @ x)
    assert z.tolist() == [2, 1, -1] and h == approx([0.705, 0.259, 0.035], abs=0.0005)
    assert -np.log(h[1]) == approx(-z[1] + np.log(np.exp(z).sum()))
    assert_allclose(slope_of(lambda z: -np.log(softmax(z)[1]), z), h - y, atol=1e-8)
    assert_allclose(slope_of(lambda t: -np.log(softmax(t @ x)[1]), theta), np.outer(h - y, x), atol=1e-8)
    new = key(at("softmax", "step-by-hand")).reshape(3, 3)
    assert_allclose(new, theta + np.outer(y - h, x))
    assert (new @ x).argmax() == 1


def test_the_new_penguin_is_probably_a_chinstrap():
    stage = at("softmax", "penguin")
    z = theta_of(stage.run()) @ [1, 44, 18]
    assert z == approx([1.73, 2.86, -4.59], abs=0.005) and stage.takes(softmax(z).max())
    assert stage.data.classes[z.argmax()] == "Chinstrap" and len(stage.data) == 342
