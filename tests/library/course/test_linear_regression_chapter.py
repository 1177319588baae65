"""What the chapter on linear regression claims, line by line."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from playground.lessons.judging import Judge
from playground.lessons.questions import Answer
from playground.library.lessons import lesson
from tests.library.course.stages import at, slope_of

FIRST, RATE, LMS = "what-learning-is", "learning-rate", "batch-against-stochastic"
NORMAL, LIKELIHOOD = "normal-equations", "least-squares-is-likelihood"
ANY_THETA = np.array([0.7, -1.3])


def design(data):
    return np.c_[np.ones(len(data)), data.x]


def best(data):
    return np.polyfit(data.x, data.y, 1)[::-1]


def errors(data, theta):
    return design(data) @ theta - data.y


def cost(data, theta):
    return np.mean(errors(data, theta) ** 2) / 2


def gradient(data, theta):
    return slope_of(lambda each: cost(data, each), theta)


def path(run):
    return np.array([step.model.theta for step in run.steps])


def costs(run):
    return np.array([step.metrics["loss"] for step in run.steps])


def own_line(stage):
    return np.polyfit(*stage.run().params.line.T, 1)[::-1]


def fills(stage, rows):
    text = "\n".join("\t".join(f"{cell:.6f}" for cell in row) for row in rows)
    return Judge(stage.stage).verdict(Answer(text=text)).right


@pytest.mark.parametrize(("name", "key"), [(FIRST, "more-examples"), (LMS, "ending"), (NORMAL, "one-step")])
def test_the_least_squares_line_passes_and_a_level_one_does_not(name, key):
    stage = at(name, key)
    x, judge = np.linspace(*stage.scene.shown_viewport.bounds[:2], 40), Judge(stage.stage)
    lines = [best(stage.run().fitted), (stage.data.y.mean(), 0)]
    assert [judge.verdict(Answer(guess=(np.c_[x, a + b * x].tolist(),))).right for a, b in lines] == [True, False]


@pytest.mark.parametrize(
    ("name", "key", "parameter", "good", "bad"),
    [
        ("loss", "by-hand", "line", [[[-3, -0.65], [3, 2.65]]], [[[-3, -0.5], [3, 3]]]),
        (RATE, "forty-steps", "learning_rate", [0.1, 0.4], [0.05, 0.44]),
        (RATE, "francs", "learning_rate", [], [1.5e-6, 0.5]),
        (RATE, "francs", "standardise", [], [True]),
        (LMS, "calm", "batch_size", [5], [2]),
    ],
)
def test_a_goal_is_met_where_its_solution_says(name, key, parameter, good, bad):
    assert at(name, key).met_by(parameter, *good, *bad) == [True] * len(good) + [False] * len(bad)


def test_the_first_lesson_opens_on_no_formula_table_or_later_score():
    for stage in lesson(FIRST).stages:
        assert stage.scene.hide_headline and stage.scene.hide_equation
        assert not stage.derivation and not stage.shows_working and set(stage.scores) <= {"test-rmse"}
    assert at(FIRST, "experience").data.points.min() >= 0 > at(FIRST, "experience").scene.viewport.bounds.left > -1


def test_experience_lowers_the_error_on_the_same_test_points_to_their_noise():
    few, many = at(FIRST, "Measure on new examples"), at(FIRST, "a-million")
    tests = [each.data.select(~np.isin(each.data.ids, each.run().fitted.ids)) for each in (few, many)]
    assert tests[0].points == approx(tests[1].points, abs=1e-4)
    assert few.run().fitted.points == approx(at(FIRST, "two-points").data.points) and len(many.run().fitted) == 42
    rmse = [np.sqrt(2 * cost(tests[1], theta)) for theta in (best(few.run().fitted), best(many.run().fitted), (1, 0.6))]
    assert rmse == approx([2.86, many.fact("test-rmse"), 0.65], abs=0.005) and 0 < rmse[1] - rmse[2] < 0.1
    assert best(many.run().fitted)[1] == approx(0.6, abs=0.01)
    assert many.right == "Much the same as it is now" and at(FIRST, "two-points").right.startswith("Perhaps badly")


def test_the_geyser_has_short_and_long_eruptions_and_a_wait_of_76_minutes():
    groups, geyser = at(FIRST, "Learning without answers"), at(FIRST, "geyser")
    labels = np.asarray(groups.run().predict(groups.data.points))
    assert len(labels) == 272 and np.mean((labels == labels[0]) == (groups.data.x > 3)) > 0.98
    assert geyser.takes(best(geyser.data) @ [1, 4]) and not geyser.takes(geyser.data.y.mean())
    assert round(np.sqrt(2 * cost(geyser.data, best(geyser.data)))) == 6


def test_your_line_is_a_dot_and_the_goal_is_near_the_least_cost():
    stage = at("loss", "Every line is a point")
    (dot,) = (mark.xy for chart in stage.frame().charts for mark in chart.marks if mark.legend == "Your line")
    assert dot[0] == approx(own_line(stage)) and stage.fact("your-cost") == approx(cost(stage.data, dot[0]))
    assert best(stage.data) == approx([1, 0.58], abs=0.005)
    assert round(least := cost(stage.data, best(stage.data)), 3) == 0.243 and 0.25 / least < 1.03
    assert stage.stage.carry_on and at("loss", "stray").stage.carry_on


def test_an_outlier_pulls_part_of_the_way_and_has_the_largest_square():
    before, after = at("loss", "stray").data, at("loss", "One outlier").data
    *others, outlier = errors(after, best(after)) ** 2
    assert outlier > sum(others) and after.points[-1].tolist() == [1.5, -2.2]
    assert -2.2 < best(after) @ [1, 1.5] < best(before) @ [1, 1.5] - 0.3
    assert at("loss", "stray").right.startswith("Drop part")


def test_the_cost_by_hand():
    shown, asked, level = at("loss", "The cost as a formula"), at("loss", "squares"), at("loss", "cost")
    assert own_line(shown) == approx([1, 0.5]) and shown.column("errors", "(h − y)²") == approx([1, 1, 4])
    assert shown.fact("your-cost") == approx(1)
    wrong = errors(asked.data, (1, 2))
    assert fills(asked, np.c_[1 + 2 * asked.data.x, wrong, wrong**2])
    assert level.takes(cost(level.data, (2, 0))) and errors(level.data, (2, 0)) == approx([-2, 4, -2])


def test_the_gradient_and_one_step():
    stage, asked = at(RATE, "One step"), at(RATE, "one-step")
    data = stage.data
    wrong = errors(data, ANY_THETA)
    assert gradient(data, ANY_THETA) == approx([wrong.mean(), (wrong * data.x).mean()])
    assert 4 * gradient(data, (0, 0)) == approx([-11, -22])
    assert stage.column("update", "Gradient") == approx([-2.75, -5.5])
    assert stage.column("update", "After") == approx([0.275, 0.55])
    assert [cost(data, each) for each in ((0, 0), (0.275, 0.55))] == approx([4.875, 1.888], abs=5e-4)
    slopes = gradient(asked.data, (1, 1))
    assert fills(asked, np.c_[slopes.round(6), 1 - 0.1 * slopes])


def test_descent_crawls_glides_zigzags_and_diverges():
    crawl, smooth, zigzag = (at(RATE, key) for key in ("forty-steps", "double", "Overshooting"))
    star, slow = best(crawl.data), path(crawl.run())
    assert np.hypot(*(slow[-1] - slow[0])) < np.hypot(*(star - slow[0])) / 2
    moves = np.diff(path(smooth.run())[:30], axis=0)
    assert (moves > 0).all() and (np.diff(np.hypot(*moves.T)) < 0).all()
    curvatures, directions = np.linalg.eigh(design(crawl.data).T @ design(crawl.data) / 20)
    for run, arrives in ((zigzag.run(), True), (zigzag.run(learning_rate=0.47), False)):
        swings = (path(run)[:12] - star) @ directions[:, -1]
        assert (swings[1:] * swings[:-1] < 0).all() and ((np.diff(abs(swings)) < 0) == arrives).all()
        assert run.summary["converged"] == arrives == (run.params.learning_rate < 2 / curvatures[-1])
    assert smooth.right.startswith("Zigzag")


def test_the_gradient_is_the_curvature_times_the_distance():
    data = at(RATE, "How sharply the bowl curves").data
    assert data.x.sum() == 0 and np.mean(data.x**2) == 5
    slopes = gradient(data, ANY_THETA)
    assert slopes[1] == approx(ANY_THETA[1] * 5 - np.mean(data.x * data.y))
    assert slopes == approx([1, 5] * (ANY_THETA - best(data)))


@pytest.mark.parametrize(("rate", "factor"), [(0.44, -1.2), (0.4, -1), (0.2, 0), (0.1, 0.5)])
def test_each_step_multiplies_the_distance_by_one_factor(rate, factor):
    stage = at(RATE, "The largest stable step")
    distances = path(stage.run(learning_rate=rate))[:6, 1] - best(stage.data)[1]
    assert distances[1:] == approx(factor * distances[:-1], abs=1e-9) and factor == approx(1 - 5 * rate)


def test_the_limit_by_hand_and_on_real_incomes():
    asked, real = at(RATE, "limit"), at(RATE, "francs")
    assert asked.data.x.tolist() == [-4, -2, 0, 2, 4] and asked.takes(2 / np.mean(asked.data.x**2))
    assert [asked.run(learning_rate=rate).summary["converged"] for rate in (0.24, 0.26)] == [True, False]
    assert len(real.data) == 235 and np.mean(real.data.x**2) > 1e6 and abs(path(real.run())[-1, 0]) < 0.01
    assert all(real.fact("cost", standardise=True, learning_rate=rate) <= 6500 for rate in (0.1, 1.9))
    assert real.fact("largest-learning-rate", standardise=True) == approx(2) and round(100 * best(real.data)[1]) == 49


def test_the_lms_rule_in_both_forms():
    batch, single, asked = at(LMS, "The LMS rule"), at(LMS, "One point at a time"), at(LMS, "second-update")
    data, (before, after) = batch.data, path(batch.run())[1:3]
    assert after == approx(before + 0.1 / 3 * -errors(data, before) @ design(data))
    each = np.array([gradient(data.select([row]), ANY_THETA) for row in range(3)])
    assert each == approx(errors(data, ANY_THETA)[:, None] * design(data))
    assert each.mean(axis=0) == approx(gradient(data, ANY_THETA))
    assert single.column("update", "After") == approx([0.3, 0.6])
    assert gradient(data.select([1]), (0.3, 0.6)) == approx([-2.9, -8.7])
    assert fills(asked, [[-2.9, 0.59], [-8.7, 1.47]])


def test_batch_steps_always_help_but_any_point_can_make_the_cost_worse():
    stage, rough = at(LMS, "worse"), at(LMS, "A rough path")
    data, star = stage.data, best(stage.data)
    assert (np.diff(costs(stage.run())) < 0).all() and stage.right == "Yes: even at an ordinary point"
    for row in range(20):
        assert cost(data, star - 0.01 * gradient(data.select([row]), star)) > cost(data, star)
    run = rough.run()
    assert (np.diff(costs(run)[5:]) > 0.05).any() and costs(run)[-1] < costs(run)[0] / 2
    for step in run.steps[1:]:
        h = step.model
        assert abs(errors(data, h.theta)[h.rows]) < abs(errors(data, h.before)[h.rows])


def test_mini_batches_calm_the_path_and_decay_settles_it():
    fixed, decaying = at(LMS, "calm"), at(LMS, "price")
    star = best(fixed.data)
    runs = fixed.run(), fixed.run(batch_size=10), decaying.run()
    rough, calmer, settled = (np.hypot(*(path(run)[-20:] - star).T).mean() for run in runs)
    assert rough > 0.1 and calmer < rough / 3 and settled < rough / 10
    assert cost(fixed.data, star) == approx(0.478, abs=6e-4)
    assert decaying.takes(runs[2].steps[-1].iteration / len(decaying.data))


def test_the_two_rules_for_gradients():
    b, (p, q, r), (t0, t1) = np.array([2.0, -5]), (3, -2, 7), ANY_THETA
    A = np.array([[p, q], [q, r]])
    assert slope_of(lambda theta: b @ theta, ANY_THETA) == approx(b)
    assert approx(p * t0**2 + 2 * q * t0 * t1 + r * t1**2) == ANY_THETA @ A @ ANY_THETA
    assert slope_of(lambda theta: theta @ A @ theta, ANY_THETA) == approx(2 * A @ ANY_THETA)
    assert approx([2 * p * t0 + 2 * q * t1, 2 * q * t0 + 2 * r * t1]) == 2 * A @ ANY_THETA


def test_the_normal_equations_line_by_line():
    stage, theta = at(NORMAL, "The equations in numbers"), ANY_THETA
    data = stage.data
    X, y = design(data), data.y
    assert X.tolist() == [[1, 0], [1, 1], [1, 2]] and y.tolist() == [2, 1, 6]
    assert cost(data, theta) == approx((X @ theta - y) @ (X @ theta - y) / 6)
    assert 6 * cost(data, theta) == approx(theta @ X.T @ X @ theta - 2 * (X.T @ y) @ theta + y @ y)
    assert 6 * gradient(data, theta) == approx(2 * X.T @ X @ theta - 2 * X.T @ y)
    assert np.c_[X.T @ X, X.T @ y].tolist() == [[3, 3, 9], [3, 5, 13]]
    for solved in (np.linalg.inv(X.T @ X) @ X.T @ y, best(data), stage.column("normal-equations", "θ")):
        assert solved == approx([1, 2])


def test_the_normal_equations_by_hand_and_on_real_air():
    built, solved, air = at(NORMAL, "build"), at(NORMAL, "slope"), at(NORMAL, "trend")
    X = design(built.data)
    assert (rows := np.c_[X.T @ X, X.T @ built.data.y]).tolist() == [[3, 0, 6], [0, 2, 3]] and fills(built, rows)
    assert best(solved.data) == approx([2, 1.5]) and solved.takes(1.5)
    x = air.data.x - 1996
    assert [x.sum(), x @ x, x @ air.data.y] == approx([0, 512, 858], abs=0.5)
    assert air.takes(best(air.data)[1]) and air.takes(858 / 512) and air.takes(1.7)


def test_close_inputs_make_the_slope_sensitive_and_equal_ones_leave_it_free():
    def swing(data):
        return np.polyfit(data.x, data.x == data.x.max(), 1)[0]

    assert swing(at(NORMAL, "one-x").data) > 5 * swing(at(NORMAL, "one-step").data) > 0
    stage = at(NORMAL, "No unique answer")
    X, y = design(stage.data), stage.data.y
    first, second = np.c_[X.T @ X, X.T @ y]
    assert second == approx(1.5 * first) and not stage.run().summary["unique"]
    assert np.ptp([cost(stage.data, (y.mean() - 1.5 * slope, slope)) for slope in (-3, 0, 8)]) < 1e-12
    assert at(NORMAL, "one-x").right.startswith("Any non-vertical")


def log_likelihood(data, theta, sigma):
    return stats.norm.logpdf(data.y, design(data) @ theta, sigma).sum()


def test_gaussian_noise_gives_the_cost():
    stage, asked, sigma = at(LIKELIHOOD, "The squares appear"), at(LIKELIHOOD, "three-points"), 1.7
    data, k = stage.data, np.log(sigma * np.sqrt(2 * np.pi))
    squares = errors(data, ANY_THETA) ** 2
    densities = np.exp(-squares / (2 * sigma**2)) / (sigma * np.sqrt(2 * np.pi))
    assert np.log(densities) == approx(-k - squares / (2 * sigma**2))
    forms = np.log(densities.prod()), -3 * k - 3 * cost(data, ANY_THETA) / sigma**2
    assert forms == approx([log_likelihood(data, ANY_THETA, sigma)] * 2)
    assert [stage.fact("log-likelihood"), log_likelihood(data, own_line(stage), 1)] == approx([-5.757] * 2, abs=5e-4)
    assert asked.takes(log_likelihood(asked.data, (0, 1), 1)) and own_line(asked) == approx([0, 1])


def test_the_peak_is_the_least_squares_line_for_every_sigma_and_is_not_shown_early():
    climb, wide = at(LIKELIHOOD, "climb"), at(LIKELIHOOD, "The peak does not move")
    data, star = wide.data, best(wide.data)
    assert np.mean(abs(errors(data, own_line(climb))) > 1.4) > 0.25 and star == approx([0.9, 0.59], abs=0.005)
    assert [round(log_likelihood(data, star, sigma), 1) for sigma in (0.7, 1.4)] == [-29.9, -40.9]
    for sigma in (0.7, 1.4, 2.8):
        assert slope_of(lambda theta, s=sigma: log_likelihood(data, theta, s), star) == approx([0, 0], abs=1e-5)
    assert stats.norm.fit(errors(data, star), floc=0)[1] ** 2 == approx(2 * cost(data, star))
    assert at(LIKELIHOOD, "sigma").right.startswith("It keeps") and "scatter" in at(LIKELIHOOD, "assumption").right
    assert not climb.frame().charts[0].marks and [chart.id for chart in wide.frame().charts] == ["likelihood"]


def test_rich_households_vary_more_than_one_sigma_allows():
    stage = at(LIKELIHOOD, "households")
    wrong, poorer = errors(stage.data, best(stage.data)), stage.data.x < np.median(stage.data.x)
    assert [round(np.sqrt(np.mean(each**2))) for each in (wrong[poorer], wrong[~poorer], wrong)] == [65, 147, 114]
    assert stage.run().params.sigma == 114 and "high" in stage.right
