"""What the lessons from Loss to The kernel trick say, checked on their own scenes."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose

from playground.core import Areas
from playground.engine.compose import SampleGrid
from playground.engine.compute.run_cache import RunCache
from playground.engine.evaluation.scoring import error
from playground.library.lessons import lesson

WAVE_X = np.linspace(-3.5, 3.5, 50)


class Shown:
    """A stage, fitted. Keywords change the first pane's parameters, as the words invite."""

    def __init__(self, name, stage, data=None, **params):
        scene = lesson(name).stages[stage].scene
        scene = scene.with_pane(0, params={**scene.panes[0].params, **params})
        self.scene = replace(scene, data=scene.data if data is None else data, hide_model=False)
        self.cache = RunCache()
        self.cache.open(self.scene)
        for _ in self.cache.fitting():
            pass
        self.runs, self.run, self.data = self.cache.runs, self.cache.runs[0], self.scene.data
        self.step = -1 if scene.step is None else scene.step

    def pane(self, index=0):
        self.cache.finish()
        lens = SampleGrid(self.scene.shown_viewport.on(800, 600), cell=20)
        return self.cache.frame([lens], self.scene.step).panes[index]

    def marks(self, legend, index=0):
        return next(mark.xy for mark in self.pane(index).marks if mark.legend.startswith(legend))

    def chart(self, title):
        return next(chart for chart in self.pane().charts if title in chart.title)

    def fact(self, label, index=0):
        value = next(fact.value for fact in self.pane(index).facts if fact.label == label)
        return float(value.replace(",", "").replace("−", "-"))

    def errors(self, step=-1):
        return [error(self.run, part, step) for part in self.run.split.parts.values()]

    @property
    def path(self):
        return np.array([step.model.theta for step in self.run.steps])

    @property
    def losses(self):
        return np.array([step.metrics["loss"] for step in self.run.steps])

    @property
    def best(self):
        return np.polyfit(self.data.x, self.data.y, 1)[::-1]

    @property
    def beta(self):
        return self.run.summary["penalised_coefficients"]


shown = cache(Shown)


def with_role(chart, role):
    return next(mark.xy for mark in chart.marks if mark.role == role)


def square_areas(stage):
    (squares,) = (mark.xy for mark in stage.pane().marks if isinstance(mark, Areas))
    return np.ptp(squares, axis=1).prod(axis=1)


def off_the_wave(run, step=-1):
    x = WAVE_X[(run.data.x.min() < WAVE_X) & (run.data.x.max() > WAVE_X)]
    return np.sqrt(np.mean((run.predict(x, step) - 2 * np.sin(x)) ** 2))


def test_loss_is_half_the_mean_area_and_your_dot_is_your_line():
    assert square_areas(shown("loss", 0)).mean() / 2 == pytest.approx(shown("loss", 0).fact("Your line's J"), rel=1e-3)
    mapped = shown("loss", 1)
    (dot,) = (mark.xy for mark in mapped.chart("Contours").marks if mark.legend == "Your line")
    assert_allclose(dot[0], np.polyfit(*mapped.run.params.line.T, 1)[::-1])
    assert_allclose(mapped.path[1], with_role(mapped.chart("Contours"), "star")[0])


def test_loss_no_line_beats_least_squares_and_a_stray_point_dominates():
    solved, strayed = shown("loss", 2), shown("loss", 3)
    for heights in np.random.default_rng(0).normal([-0.7, 2.7], 0.3, (10, 2)):
        assert np.diff(Shown("loss", 2, line=np.c_[[-3, 3], heights].tolist()).losses) < 0
    *others, stray = square_areas(strayed)
    assert stray > sum(others)
    x, y = strayed.data.points[-1]
    assert y < strayed.run.predict([x]) < solved.run.predict([x]) - 0.3


def test_learning_rate_crawls_then_goes_smoothly():
    crawl, smooth = shown("learning-rate", 0), shown("learning-rate", 1)
    assert (crawl.run.params.learning_rate, crawl.run.steps[-1].iteration) == (0.01, 40)
    assert np.hypot(*(crawl.path[-1] - crawl.path[0])) < np.hypot(*(crawl.best - crawl.path[0])) / 2
    moves = np.diff(smooth.path[:30], axis=0)
    assert smooth.run.params.learning_rate == 0.2 and smooth.run.summary["converged"]
    assert (moves > 0).all() and (np.diff(np.hypot(*moves.T)) < 0).all()


@pytest.mark.parametrize(("stage", "rate", "converges"), [(2, 0.41, True), (3, 0.47, False)])
def test_learning_rate_zigzags_in_or_out(stage, rate, converges):
    zigzag = shown("learning-rate", stage)
    design = np.c_[np.ones(len(zigzag.data)), zigzag.data.x]
    curvatures, axes = np.linalg.eigh(design.T @ design / len(design))
    swings = (zigzag.path[:12] - zigzag.best) @ axes[:, -1]
    assert (swings[1:] * swings[:-1] < 0).all()
    assert ((np.diff(np.abs(swings)) < 0) == converges).all()
    assert zigzag.run.params.learning_rate == rate
    assert zigzag.run.summary["converged"] == converges == (rate < 2 / curvatures[-1])


def test_batch_always_gains_and_a_stochastic_update_serves_its_ringed_point():
    batch, single = shown("batch-against-stochastic", 0), shown("batch-against-stochastic", 2)
    assert len(batch.data) == 20 and (np.diff(batch.losses) < 0).all()
    ((x, y),) = with_role(single.pane(), "active")
    before, after = (abs(single.run.predict([x], step)[0] - y) for step in (single.step - 1, single.step))
    assert after < before - 0.3
    assert (np.diff(single.losses[single.step :]) > 0.05).any()


def test_stochastic_jitter_is_calmed_by_batches_and_settled_by_decay():
    def jitter(stage):
        return np.hypot(*(stage.path[-20:] - stage.best).T).mean()

    fixed, decaying = shown("batch-against-stochastic", 3), shown("batch-against-stochastic", 4)
    assert 0.1 < jitter(fixed) < 0.4 and not fixed.run.summary["converged"]
    assert jitter(Shown("batch-against-stochastic", 3, batch_size=10)) < jitter(fixed) / 3
    assert jitter(decaying) < jitter(fixed) / 10 and decaying.run.summary["converged"]


def test_normal_equations_jump_once_to_the_star():
    before, after = shown("normal-equations", 0), shown("normal-equations", 1)
    assert before.step == 0
    assert_allclose(after.path, [[0, 0], after.best])
    assert_allclose(with_role(after.chart("Contours"), "star")[0], after.best)


def test_normal_equations_bunched_points_make_a_valley_and_a_touchy_slope():
    def thinness(stage):
        ring = with_role(stage.chart("Contours"), "thin")[0]
        return np.linalg.cond(ring - ring.mean(axis=0))

    def swing(stage):
        points = stage.data.points.copy()
        points[stage.data.x.argmax(), 1] += 0.5
        return abs(np.polyfit(*points.T, 1)[0] - stage.best[1])

    spread, bunched = shown("normal-equations", 1), shown("normal-equations", 2)
    assert thinness(bunched) > 5 * thinness(spread) and swing(bunched) > 5 * swing(spread)


def test_normal_equations_have_no_unique_answer_at_one_x():
    stacked = shown("normal-equations", 3)
    assert not np.ptp(stacked.data.x) and not stacked.run.summary["unique"]
    heights = [np.interp(stacked.data.x[0], *line.T) for line in stacked.marks("Equally good")]
    assert_allclose(heights, stacked.data.y.mean())
    (floor,) = (mark.xy for mark in stacked.chart("Contours").marks if mark.legend == "All equally good")
    assert_allclose(floor @ [1, stacked.data.x[0]], stacked.data.y.mean())


def test_likelihood_peaks_at_the_least_squares_slope_for_each_sigma():
    yours, best, wide = (shown("least-squares-is-likelihood", stage) for stage in (0, 2, 3))
    sigma = best.run.params.sigma
    assert np.mean(np.abs(yours.run.predict(yours.data.x, 0) - yours.data.y) > 2 * sigma) > 0.25
    assert yours.fact("Your line's log-likelihood") < best.fact("Log-likelihood")
    assert wide.run.params.sigma == 2 * sigma and wide.fact("Log-likelihood") < best.fact("Log-likelihood")
    assert [round(stage.fact("Log-likelihood"), 1) for stage in (best, wide)] == [-29.9, -40.9]
    constant = -30 * np.log(sigma * np.sqrt(2 * np.pi))
    assert best.fact("Log-likelihood") == pytest.approx(constant - 30 * best.losses[-1] / sigma**2, rel=1e-4)
    for stage in (best, wide):
        curve = with_role(stage.chart("Log-likelihood"), "accent")
        assert curve[curve[:, 1].argmax(), 0] == pytest.approx(best.best[1])
    grey = next(mark.xy for mark in wide.chart("Log-likelihood").marks if mark.legend == "σ = 2.8")
    assert grey[grey[:, 1].argmax(), 0] == pytest.approx(best.best[1]) and grey[:, 1].max() < -41


def test_overfitting_training_error_falls_and_validation_error_is_a_u():
    stages = [shown("under-and-overfitting", stage) for stage in range(3)]
    assert [stage.run.params.degree for stage in stages] == [0, 3, 14] and len(stages[1].run.split.train) == 17
    curves = {mark.legend: mark.xy for mark in stages[2].chart("Error against").marks}
    (degrees, training), validation = curves["Training"].T, curves["Validation"][:, 1]
    assert degrees.tolist() == list(range(15)) and (np.diff(training) <= 0).all()
    assert validation.argmin() == np.nanargmin(curves["Cross-validated"][:, 1]) == 3
    assert validation[14] > 10 * validation[3] and min(training[0], validation[0]) > 2.4 * validation[3]
    assert off_the_wave(stages[1].run) < 0.5 and np.abs(stages[2].run.predict(WAVE_X)).max() > 10


def test_a_line_underfits_with_two_high_errors():
    line, flexible = shown("under-and-overfitting", 5), shown("under-and-overfitting", 4)
    assert max(line.errors()) < 1.15 * min(line.errors()) and min(line.errors()) > 2 * max(flexible.errors())


def test_overfitting_is_cured_by_more_data():
    few, many = shown("under-and-overfitting", 2), shown("under-and-overfitting", 4)
    training, validation = many.errors()
    assert (len(many.data), many.run.params.degree) == (5 * len(few.data), 14)
    assert validation < 1.25 * training and off_the_wave(many.run) < 0.3


def test_early_stopping_validation_error_falls_then_rises():
    early, best, late = (shown("early-stopping", stage) for stage in (0, 2, 3))
    training, validation = np.transpose([late.errors(step) for step in range(len(late.run.steps))])
    assert late.run.params.degree == 14 and not late.path[0].any()
    assert early.run.steps[early.step].iteration == 20 and training[early.step] > 2 * training[best.step]
    assert validation.argmin() == best.step and round(best.run.steps[best.step].iteration, -4) == 20_000
    assert off_the_wave(best.run, best.step) < 0.5
    assert (np.diff(training) < 0).all() and validation[-1] > 3 * validation.min()
    assert round(shown("early-stopping", 4).errors(best.step)[1], 2) == 0.58


def test_ridge_shrinks_and_the_lasso_switches_off():
    ridges = [Shown("ridge-and-lasso", 0, penalty=penalty) for penalty in (1, 10, 100, 1000)]
    assert all(ridge.beta.all() for ridge in ridges)
    assert (np.diff([np.linalg.norm(ridge.beta) for ridge in ridges]) < 0).all()
    assert (np.diff([ridge.run.predict(ridge.data.x).std() for ridge in ridges]) < 0).all()
    assert abs(ridges[1].beta[4]) > 2 * abs(ridges[0].beta[4]) > abs(ridges[-1].beta[4])
    assert ridges[1].fact("Penalty") == pytest.approx(10 / 2 * np.sum(ridges[1].beta ** 2), rel=1e-3)
    lasso = shown("ridge-and-lasso", 1)
    assert (lasso.run.params.penalty, len(lasso.beta), (lasso.beta == 0).sum()) == (10, 6, 4)
    assert not Shown("ridge-and-lasso", 1, penalty=40).beta.any()


@pytest.mark.parametrize(("stage", "norm", "zeros"), [(3, 2, [False, False]), (4, 1, [False, True])])
def test_the_ellipse_touches_the_circle_or_the_corner(stage, norm, zeros):
    fitted = shown("ridge-and-lasso", stage)
    marks = {mark.legend: mark.xy for mark in fitted.chart("Error and penalty").marks}
    size = np.linalg.norm(fitted.beta, norm)
    assert_allclose(np.linalg.norm(marks["Same penalty"], norm, axis=1), size)
    assert np.linalg.norm(marks["Same error"], norm, axis=1).min() == pytest.approx(size)
    assert (fitted.beta == 0).tolist() == zeros
    assert Shown("ridge-and-lasso", stage, penalty=5).beta.all()


def test_scale_decides_which_terms_the_lasso_keeps():
    scaled, unscaled, shrunk = (shown("scale-before-you-penalise", stage) for stage in (0, 1, 3))
    assert (np.flatnonzero(scaled.beta) + 1).tolist() == [1]
    assert (np.flatnonzero(unscaled.beta) + 1).tolist() == [3, 4, 5]
    assert_allclose(shrunk.data.points * [10, 1], scaled.data.points)
    left, right = (run.predict(shrunk.data.x) for run in shrunk.runs)
    assert_allclose(left, scaled.run.predict(scaled.data.x))
    assert np.ptp(right) < np.ptp(left) / 5


@pytest.mark.parametrize("stage", [0, 1])
def test_the_local_line_and_the_glow_sit_at_the_query(stage):
    local = shown("locally-weighted-regression", stage)
    ((x, y),) = with_role(local.pane(), "active")
    assert np.interp(x, *local.marks("Local line").T) == pytest.approx(y) == local.run.predict([x])[0]
    glows = local.marks("Relative weight")
    by_distance = np.argsort(np.abs(glows[..., 0].mean(axis=1) - x))
    sizes = np.ptp(glows[..., 0], axis=1)[by_distance]
    assert sizes[:3].min() > 3 * sizes[-1]


def test_a_small_tau_chases_the_noise_and_a_large_one_is_least_squares():
    usual, narrow, wide = (shown("locally-weighted-regression", stage) for stage in (0, 2, 4))
    assert (narrow.run.params.tau, wide.run.params.tau) == (0.1, 10)
    assert len(narrow.marks("Relative weight")) <= 5 and narrow.errors()[0] < 0.7 * usual.errors()[0]
    assert np.exp(-((wide.data.x - wide.scene.probe[0]) ** 2) / 200).min() > 0.9
    assert_allclose(wide.run.predict(WAVE_X), np.polyval(wide.best[::-1], WAVE_X), atol=0.06)


def test_three_families_respond_to_one_score_in_their_own_ways():
    responses = (lambda eta: eta, lambda eta: 1 / (1 + np.exp(-eta)), np.exp)
    means = []
    for stage, response in zip((0, 2, 3), responses, strict=True):
        fitted = shown("one-score-three-families", stage)
        means.append(fitted.run.predict(fitted.data.x))
        assert fitted.run.summary["converged"]
        assert_allclose(means[-1], response(np.polyval(fitted.run.summary["coefficients"][::-1], fitted.data.x)))
    assert means[0].min() < 0 < means[1].min() and means[1].max() < 1 < means[0].max()
    assert Shown("one-score-three-families", 0, family="poisson").run.summary["converged"]


def test_poisson_widens_and_stays_on_the_counts_where_the_gaussian_does_not():
    both = shown("one-score-three-families", 4)
    bells, bars = both.marks("Gaussian")[..., 1], both.marks("Poisson", 1)
    assert_allclose(np.ptp(bells, axis=1), np.ptp(bells[0]))
    assert {y for _, y in both.scene.ink[0].path} == {-0.5}
    assert bells[0].mean() - bells[0].std() < 0 and np.nanmin(bars[:, 1]) > -0.5
    assert np.ptp(bars[bars[:, 0] > 8, 1]) > 1.5 * np.ptp(bars[bars[:, 0] < 2.5, 1])


def test_a_line_keeps_two_numbers_and_the_local_fit_every_point():
    few, many, added = (shown("parametric-or-not", stage) for stage in range(3))
    for stage, size in ((few, 12), (many, 80), (added, 88)):
        assert (len(stage.run.summary["coefficients"]), stage.runs[1].summary["points"]) == (2, size)
    assert off_the_wave(many.runs[0]) > 1 and off_the_wave(many.runs[1]) < 0.35
    line, local = (
        new.predict([-3.7, 3]) - old.predict([-3.7, 3]) for new, old in zip(added.runs, many.runs, strict=True)
    )
    assert line[0] > 0.5 and line[1] < -0.3
    assert local[0] > 1 and abs(local[1]) < 1e-9


def test_feature_maps_straighten_the_rings():
    flat, lifted = shown("feature-maps", 0), shown("feature-maps", 2)
    assert lesson("feature-maps").stages[0].scene.hide_model
    assert flat.errors()[0] > 0.3 and lifted.errors() == [0]
    chart = lifted.chart("straight boundary")
    assert (chart.x_label, chart.y_label) == ("x₁²", "x₂²")
    boundary = with_role(chart, "main").reshape(-1, 2)
    boundary = boundary[(boundary > 0).all(axis=1)]
    assert np.linalg.cond(boundary - boundary.mean(axis=0)) > 1e5
    assert_allclose(lifted.run.scores(np.sqrt(boundary)), 0.5, atol=1e-4)
    probed = shown("feature-maps", 3)
    assert_allclose(with_role(probed.chart("straight boundary"), "active")[0], np.square(probed.scene.probe))


def test_the_kernel_and_its_features_agree_at_every_step():
    def features(x):
        return np.c_[x**0, 3**0.5 * x, 3**0.5 * x**2, x**3]

    middle, end = shown("the-kernel-trick", 1), shown("the-kernel-trick", 2)
    design, thetas = features(end.data.x), [np.zeros(4)]
    for _ in range(end.run.steps[-1].iteration):
        thetas.append(thetas[-1] + end.run.summary["learning_rate"] * (end.data.y - design @ thetas[-1]) @ design)
    for index, step in enumerate(end.run.steps):
        assert_allclose(end.run.predict(WAVE_X, index), features(WAVE_X) @ thetas[step.iteration], atol=1e-9)
    for stage in (middle, end):
        assert_allclose(stage.marks("Descent on 4"), stage.marks("h(x)"), atol=1e-9)


def test_the_kernel_trick_always_keeps_ten_coefficients():
    higher, rbf = Shown("the-kernel-trick", 2, degree=6), shown("the-kernel-trick", 3)
    assert len(higher.marks("Descent on 7"))
    assert higher.pane().values["coefficients"] == "10" and len(higher.pane().charts) == 1
    for stage in (shown("the-kernel-trick", 0), higher, rbf):
        assert len(stage.run.summary["beta"]) == 10 and stage.run.summary["converged"]
    assert len(rbf.marks("Each β")) == 10
