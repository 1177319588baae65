"""What the chapter on support vector machines claims, and the reasons that it gives."""

from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.ndimage import label
from scipy.optimize import minimize, minimize_scalar
from scipy.spatial import Delaunay
from sklearn.svm import SVC

from playground import Dataset
from tests.library.course.stages import at, slope_of

HARD, SOFT, OUTLIER, TUBE = "support-vectors", "soft-margin", "one-outlier", "support-vector-regression"


def solved(stage, data=None, C=None):
    """The stage's linear machine, by scikit-learn."""
    data = data or stage.data
    X, y, C = data.points, 2.0 * data.labels - 1, C or stage.scene.panes[0].params["C"]
    svc, alpha = SVC(kernel="linear", C=C, tol=1e-7).fit(X, y), np.zeros(len(y))
    alpha[svc.support_] = np.abs(svc.dual_coef_[0])
    w, b = svc.coef_[0], svc.intercept_[0]
    margins = y * (X @ w + b)
    slack = np.maximum(1 - margins, 0)
    return SimpleNamespace(
        X=X, y=y, w=w, b=b, alpha=alpha, margins=margins, slack=slack, line=np.r_[w, b], width=2 / np.hypot(*w),
        primal=w @ w / 2 + C * slack.sum(),
    )  # fmt: skip


def close(found, expected, within=1e-3):
    assert_allclose(found, expected, atol=within)


def cells(stage):
    return np.column_stack([stage.column(stage.question.table, each) for each in stage.question.columns])


def lagrangian(m, line, alpha):
    return line[:2] @ line[:2] / 2 - alpha @ (m.y * (m.X @ line[:2] + line[2]) - 1)


def dual(m, alpha, K=None):
    return alpha.sum() - (alpha * m.y) @ (m.X @ m.X.T if K is None else K) @ (alpha * m.y) / 2


def best_multipliers(m, most=None, K=None):
    return minimize(
        lambda alpha: -dual(m, alpha, K), np.zeros(len(m.y)), bounds=[(0, most)] * len(m.y), tol=1e-12,
        constraints={"type": "eq", "fun": lambda alpha: alpha @ m.y},
    ).x  # fmt: skip


def accuracy(run, part="train"):
    data = getattr(run.split, part)
    return np.mean(run.predict(data.points) == data.labels)


def test_a_point_s_distance_is_its_score_over_the_length_of_w():
    m, x = solved(stage := at(HARD, "distance")), np.array(stage.scene.probe)
    close(m.line, [1, 1, -4])
    close(m.w @ (np.array([4, 0]) - [0, 4]), 0)
    nearest = minimize_scalar(lambda t: np.hypot(*(x - [t, 4 - t])))
    d = (m.w @ x + m.b) / np.hypot(*m.w)
    close([d, *(x - d * m.w / np.hypot(*m.w))], [nearest.fun, nearest.x, 4 - nearest.x])
    assert stage.takes(nearest.fun) and not stage.takes(3)
    (drawn,) = (mark for mark in stage.frame().marks if mark.legend in stage.lines[-1].lights)
    close(np.hypot(*np.ptp(drawn.xy.reshape(-1, 2), axis=0)), d)


def test_the_primal_finds_the_widest_margin():
    m = solved(stage := at(HARD, "functional"))
    close([m.margins, cells(stage)[:, 0]], [[1, 4, 3, 1, 1, 3]] * 2)
    feasible = {"type": "ineq", "fun": lambda line: m.y * (m.X @ line[:2] + line[2]) - 1}
    close(minimize(lambda line: line[:2] @ line[:2] / 2, np.zeros(3), constraints=feasible).x, m.line)
    angles = np.linspace(0, 2 * np.pi, 721)
    along = m.X @ [np.cos(angles), np.sin(angles)]
    close((along[m.y > 0].min(axis=0) - along[m.y < 0].max(axis=0)).max(), m.width)


def test_the_lagrangian_s_slopes_give_w_and_the_dual():
    m, rng = solved(stage := at(HARD, "weights")), np.random.default_rng(0)
    line, alpha = rng.normal(size=3), rng.random(6)
    slopes = slope_of(lambda each: lagrangian(m, each, alpha), line)
    close(slopes, [*(line[:2] - (alpha * m.y) @ m.X), -alpha @ m.y], 1e-6)
    alpha[m.y > 0] *= alpha[m.y < 0].sum() / alpha[m.y > 0].sum()
    w = (alpha * m.y) @ m.X
    close([lagrangian(m, np.r_[w, 7], alpha), alpha.sum() - w @ w / 2], dual(m, alpha), 1e-9)
    assert lagrangian(m, m.line, alpha) < m.primal and lagrangian(m, m.line / 2, 1e6 * np.eye(6)[0]) > 1e5
    close([best_multipliers(m), m.alpha], [[1, 0, 0, 0.75, 0.25, 0]] * 2)
    close([dual(m, m.alpha), lagrangian(m, m.line, m.alpha)], m.primal, 0.01)
    close(cells(stage), [[-1, -1, -2], [0.75, 0.75, 3], [0.25, 1.25, 0]], 1e-9)


def test_the_dual_and_the_intercept_by_hand():
    m = solved(stage := at(HARD, "two-points"))
    close(dual(m, np.full(2, 0.7)), 2 * 0.7 - 4 * 0.7**2)
    close([cells(stage)[0], [m.alpha.sum(), m.w @ m.w / 2, dual(m, m.alpha)]], [[0.5, 0.25, 0.25]] * 2)
    m = solved(stage := at(HARD, "intercept"))
    close(m.alpha, [1 / 4, 0, 1 / 8, 1 / 8, 0])
    close(m.alpha * (m.margins - 1), 0)
    close((m.y - m.X @ m.w)[m.alpha > 0], m.b)
    close([cells(stage)[0], m.line], [[0.5, -0.5, 0.5]] * 2)


def test_only_support_vectors_and_points_past_the_edge_move_the_boundary():
    m = solved(stage := at(HARD, "plain"))
    support = np.flatnonzero(m.alpha)
    close(m.X[support], [[-1.2, -0.2], [1.2, 2.2], [2.4, -1.4]])
    close(solved(stage, stage.data.select(support)).line, m.line)
    assert len(m.y) == 16 and stage.right.startswith("Stay")
    after = solved(at(HARD, "without"))
    assert after.width > m.width and abs(after.w[1]) < 1e-4 and [2.4, 1.4] in after.X[after.alpha > 0].tolist()
    for x, moves in ((-9, False), (-1.4, False), (-0.5, True), (1, True)):
        more = Dataset(np.r_[m.X, [[x, 0]]], labels=[*stage.data.labels, 0])
        assert (np.abs(solved(stage, more).line - m.line).max() > 1e-3) == moves == (m.w[0] * x + m.b > -1)
    assert "edge" in at(HARD, "newcomer").right


@pytest.mark.parametrize("key", ["norm", "Why the segment is the shortest", "segment", "squeeze", "ruler"])
def test_the_multipliers_give_the_shortest_segment_between_the_hulls(key):
    m = solved(at("hulls", key))
    s, (A, B) = m.alpha.sum() / 2, (m.y < 0, m.y > 0)
    close([m.alpha[A].sum(), m.alpha[B].sum()], s)
    u, v = (m.alpha[own] / s @ m.X[own] for own in (A, B))
    D = np.hypot(*(v - u))
    close(s * (v - u), m.w)
    assert_allclose([s, dual(m, m.alpha)], 2 / D**2, rtol=2e-3)
    close(dual(m, 3 * m.alpha), 2 * (3 * s) - (3 * s * D) ** 2 / 2)
    close(np.array([u, (u + v) / 2, v]) @ m.w + m.b, [-1, 0, 1], 2e-3)
    # No point is inside the margin, so no segment between the hulls is shorter than it is wide.
    close([m.margins.min(), D], [1, m.width], 2e-3)


def test_the_hulls_numbers():
    m = solved(at("hulls", "The α's are convex combinations"))
    close([m.alpha[:3] @ m.X[:3], m.alpha[3:] @ m.X[3:]], [[1, 2], [2, 3]])
    m = solved(stage := at("hulls", "segment"))
    close(m.alpha, [0.4, 0, 0, 0.3, 0.1, 0])
    assert stage.takes(m.width) and at("hulls", "norm").right == r"It makes $\|w\|$ small"
    m = solved(stage := at("hulls", "ruler"))
    assert stage.takes((m.margins / np.hypot(*m.w)).min()) and not stage.takes(m.width) and round(m.width, 3) == 0.243
    assert solved(at("hulls", "squeeze")).width < 0.6 * solved(at("hulls", "norm")).width
    overlap = at("hulls", "When the hulls overlap")
    assert Delaunay(overlap.data.points[overlap.data.labels == 1]).find_simplex(overlap.data.points[0]) >= 0
    assert accuracy(overlap.run()) == 15 / 16


def test_slack_is_the_hinge_loss_and_bounds_the_multipliers():
    m, rng = solved(stage := at(SOFT, "slacks")), np.random.default_rng(0)
    close(m.line, [0.5, 0.5, -2])
    feasible = {"type": "ineq", "fun": lambda z: np.r_[m.y * (m.X @ z[:2] + z[2]) - 1 + z[3:], z[3:]]}
    best = minimize(lambda z: z[:2] @ z[:2] / 2 + 0.5 * z[3:].sum(), np.zeros(9), constraints=feasible).x
    close([best[3:], m.slack, cells(stage)[:, 0]], [[0, 0, 1.5, 0.5, 0, 0]] * 3)
    line, (alpha, r, xi) = rng.normal(size=3), rng.random((3, 6))

    def whole(xi):
        return line[:2] @ line[:2] / 2 + 0.5 * xi.sum() - alpha @ (m.y * (m.X @ line[:2] + line[2]) - 1 + xi) - r @ xi

    close(whole(xi), lagrangian(m, line, alpha) + (0.5 - alpha - r) @ xi, 1e-9)
    close(slope_of(whole, xi), 0.5 - alpha - r, 1e-6)
    close([best_multipliers(m, 0.5), m.alpha, cells(at(SOFT, "alphas"))[:, 0]], [[0, 0.25, 0.5, 0.5, 0.25, 0]] * 3)
    close([m.alpha * (m.margins - 1 + m.slack), (0.5 - m.alpha) * m.slack], 0)
    close(dual(m, m.alpha), m.primal)
    assert at(SOFT, "hinge").right == "Inside the margin, on its own side"


def test_a_higher_price_narrows_the_margin_but_leaves_some_slack():
    cheap, costly, hard = (solved(at(SOFT, "raise-c"), C=C) for C in (0.01, 0.1, 100))
    assert costly.width < cheap.width and 1 < hard.slack.sum() < costly.slack.sum() < cheap.slack.sum()
    assert np.count_nonzero(costly.alpha) < np.count_nonzero(cheap.alpha)
    assert np.mean(np.abs(cheap.margins) < 0.999) > 0.5 and "less slack" in at(SOFT, "raise-c").right
    assert at(SOFT, "trade").met_by("C", 0.01, 0.02, 0.06, 0.1) == [False, True, True, False]


def test_the_new_tumour_is_a_close_case():
    stage = at(SOFT, "score")
    X, labels = stage.data.points, stage.data.labels
    svc = SVC(kernel="linear", C=1).fit(standard := (X - X.mean(axis=0)) / X.std(axis=0), labels)
    score = svc.decision_function([(stage.scene.ink[0].points_to - X.mean(axis=0)) / X.std(axis=0)])[0]
    assert round(score, 1) == 0.4 and stage.data.classes[1] == "malignant" and "close case" in stage.right
    assert 0.3 < labels[np.abs(svc.decision_function(standard)) < 1].mean() < 0.7


def test_an_outlier_ruins_a_hard_margin_until_slack_is_cheap():
    clean, ruined, paid = (solved(at(OUTLIER, key)) for key in ("stray", "give-up", "price"))
    close([clean.w @ clean.w / 2, paid.slack.sum(), paid.primal], [0.22, 1.69, 1.90], 0.005)
    close([ruined.w @ ruined.w / 2, ruined.slack.sum()], [8.9, 0], 0.05)
    close(paid.line, clean.line)
    assert ruined.width < 0.5 and "thin" in at(OUTLIER, "stray").right and paid.margins[-1] < 0
    assert at(OUTLIER, "price").takes(paid.w @ paid.w / 2 + 10 * paid.slack.sum())
    assert solved(at(OUTLIER, "price"), C=10).width < 1
    assert at(OUTLIER, "give-up").met_by("C", 0.1, 1, 10) == [True, True, False]


def test_the_outlier_s_multiplier_is_bounded_but_its_term_is_not():
    near, deep, far = (solved(at(OUTLIER, key)) for key in ("price", "deep", "term"))
    close([m.alpha[-1] for m in (near, deep, far)], 1)
    close(deep.line, near.line)
    assert np.count_nonzero(np.abs(deep.alpha - near.alpha) > 0.01) == 3
    close([deep.primal, deep.width, far.width], [3.11, 3.04, 4.20], 0.005)
    moved = (deep.X[-1] - near.X[-1]) @ near.w / np.hypot(*near.w)
    close(deep.primal - near.primal, moved * np.hypot(*near.w))
    assert "straight" in at(OUTLIER, "growth").right
    rest = (far.alpha * far.y)[:-1] @ far.X[:-1]
    assert at(OUTLIER, "term").takes((far.w - rest)[0]) and np.count_nonzero(far.alpha[:-1] > 0.999) == 2


def test_the_polynomial_kernel_is_a_hyperplane_in_six_features():
    def phi(X):
        a, b = np.transpose(X)
        return np.c_[a**0, 2**0.5 * a, 2**0.5 * b, a**2, 2**0.5 * a * b, b**2]

    stage = at("kernels", "polynomial")
    X, y, run = stage.data.points, 2.0 * stage.data.labels - 1, stage.run()
    close(phi(X) @ phi(X).T, K := (1 + X @ X.T) ** 2, 1e-9)
    close(terms := phi([[1, 2]])[0] * phi([[3, 1]])[0], [1, 6, 4, 9, 12, 4])
    assert stage.takes(round(terms.sum()))
    svc, alpha = SVC(kernel="linear", C=10, tol=1e-7).fit(phi(X), y), stage.column("multipliers", "α")
    close(K @ (alpha * y) + run.summary["intercept"], svc.decision_function(phi(X)), 0.02)
    close(dual(SimpleNamespace(y=y), alpha, K), np.sum(svc.coef_**2) / 2)
    assert_allclose(svc.coef_[0, 3:] * [1, 2**0.5, 1] / svc.coef_[0, 5], [1, 0, 1], atol=0.25)
    assert accuracy(run) == 1 and accuracy(at("kernels", "cure").run()) == pytest.approx(2 / 3, abs=0.05)
    assert "squares" in at("kernels", "cure").right


def test_wide_bumps_make_a_ring_and_narrow_ones_islands():
    ring, islands = at("kernels", "A sum of bumps").run(), at("kernels", "islands").run()
    X, grid = ring.data.points, np.linspace(-4, 4, 200)
    svc = SVC(C=10, gamma=1 / (2 * 1.5**2), tol=1e-7).fit(X, ring.data.labels)
    close(ring.scores(X)[:, 1], svc.decision_function(X), 0.01)
    pieces = [label(run.field(grid, grid).argmax(axis=2) == 0)[1] for run in (ring, islands)]
    assert pieces[0] == 1 and pieces[1] >= 5 and accuracy(ring) == accuracy(islands) == 1
    assert islands.summary["intercept"] > 0 and np.hypot(*X[ring.data.labels == 1].T).min() > 2
    assert at("kernels", "islands").right.startswith("Outer") and "lower" in at("kernels", "gamma").right
    assert at("kernels", "width").met_by("sigma", 0.1, 0.2, 4, 30) == [False, True, True, False]


def test_a_perfect_fit_to_the_tumours_predicts_badly():
    runs = [at("kernels", "tumours").run(sigma=sigma) for sigma in (0.05, 1)]
    close([[accuracy(run), accuracy(run, "validation")] for run in runs], [[1, 0.74], [0.91, 0.89]], 0.005)


def test_the_tube_rests_on_its_support_vectors_alone():
    stage = at(TUBE, "sparse")
    (x, y), run, beta = stage.data.points.T, stage.run(), stage.column("multipliers", "β")
    misses, outside = y - run.predict(x), np.abs(y - run.predict(x)) > 0.102
    assert not beta[np.abs(misses) < 0.098].any() and np.abs(beta).max() <= 3
    close(beta[outside], 3 * np.sign(misses[outside]))
    close(np.ptp(np.exp(-((x - x[:, None]) ** 2) / (2 * 1.2**2)) @ beta - run.predict(x)), 0)
    close(stage.run(data=stage.data.select(np.flatnonzero(beta))).predict(x), run.predict(x), 5e-3)
    assert stage.met_by("epsilon", 0.4, 0.5, 0.7, 0.9) == [False, True, True, False]
    assert at(TUBE, "slack").takes(abs(0.2 - 1.5) - at(TUBE, "slack").run().params.epsilon)


def test_an_outlier_moves_the_tube_only_by_going_sideways():
    near, far, x = at(TUBE, "stray"), at(TUBE, "Compared with least squares"), np.array([0.0, 1])
    beta, heights = near.column("multipliers", "β"), near.run().predict(x)
    close([beta[-1], far.column("multipliers", "β")[-1], beta @ near.data.x], [1, 1, np.diff(heights)[0]])
    close(far.run().predict(x), heights, 1e-6)
    assert near.right.startswith("Stay") and far.run(1).predict([4]) > far.run(1, near.data).predict([4]) + 0.8
    sideways = Dataset(np.r_[far.data.points[:-1], [[-4.5, 9]]])
    assert np.abs(far.run(data=sideways).predict(x) - heights).max() > 0.02


def test_only_a_larger_price_reaches_the_peaks():
    def height(**params):
        return np.ptp(at(TUBE, "underfit").run(**params).predict(np.linspace(-4, 4, 30)))

    assert max(height(C=0.03), height(epsilon=1.5)) < height() < 0.6 * height(C=3)
    assert at(TUBE, "underfit").right == "A much larger $C$"
