"""What the lessons from “Neighbours vote” to “Few points” say, checked on their own scenes."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.ndimage import label
from scipy.spatial import Delaunay

from playground.core import Areas, Lines, Points, grid_points
from playground.engine.compose import SampleGrid
from playground.engine.compute.run_cache import RunCache
from playground.engine.evaluation.diagnostics import resampled_models
from playground.engine.evaluation.scoring import error
from playground.library.lessons import lesson

LESSONS = (
    *("neighbours-vote", "bias-and-variance", "curse-of-dimension", "bayes-rule", "laplace-smoothing"),
    *("naive-assumption", "spam", "sigmoid", "newton-against-descent", "separation", "collinearity", "softmax"),
    *("perceptron", "lda-against-qda", "generative-or-discriminative", "gda-against-logistic"),
    *("categories", "few-points"),
)
A, B = 0, 1


class Shown:
    """One stage, fitted. `run` is its first pane's."""

    def __init__(self, scene):
        self.scene, self.cache = scene, RunCache()
        self.cache.open(scene)
        self.cache.finish()
        self.runs, self.run, self.data = self.cache.runs, self.cache.runs[0], scene.data
        left, right, bottom, top = scene.viewport.bounds
        self.axes = np.linspace(left, right, 90), np.linspace(bottom, top, 70)

    def pane(self, place=0):
        return self.cache.frame([SampleGrid(self.scene.viewport.bounds, cell=20)], self.scene.step).panes[place]

    def marks(self, kind, role, place=0):
        return [mark for mark in self.pane(place).marks if isinstance(mark, kind) and mark.role == role]

    def bars(self):
        """(classes, clusters) heights in the chart."""
        return np.array([mark.xy[:, 2, 1] for mark in self.pane().charts[0].marks if isinstance(mark, Areas)])

    def winners(self, model=None, place=0):
        return self.runs[place].field_of(model or self.runs[place].model, *self.axes).argmax(axis=2)

    def at_probe(self):
        return self.run.scores(self.scene.probe)[0]

    def mistakes(self, place=0, step=-1):
        return int((self.runs[place].predict(self.data.points, step) != self.data.labels).sum())

    def resamples(self, place=0):
        assert self.scene.resample
        return [model for _, model in list(resampled_models(self.runs[place]))[-1]]

    def swing(self, place=0):
        """The share of the view in which a fit to a resample differs from the fit to all the points."""
        whole = self.winners(place=place)
        return np.mean([self.winners(model, place) != whole for model in self.resamples(place)])


@cache
def shown_stage(name, number):
    return Shown(replace(lesson(name).stages[number - 1].scene, hide_model=False))


def stages(name, *numbers):
    return [shown_stage(name, number) for number in numbers]


def metric(run, name):
    return np.array([step.metrics[name] for step in run.steps])


def correlation(points):
    return np.corrcoef(points.T)[0, 1]


def resampled_weights(stage, place=0):
    shares = np.array([model.scores(np.array([(0, 0), (1, 0), (0, 1)], float)) for model in stage.resamples(place)])
    log_odds = np.log(shares[..., B] / shares[..., A])
    return log_odds[:, 1:] - log_odds[:, :1]


def direction(run):
    """Of the normal to a straight boundary, in degrees."""
    shares = run.scores([(0, 0), (0.1, 0), (0, 0.1)])
    level, across, up = np.log(shares[:, B] / shares[:, A])
    return np.degrees(np.arctan2(up - level, across - level))


@pytest.mark.parametrize("name", LESSONS)
def test_every_stage_fits_shows_all_its_points_and_names_real_layers(name):
    for stage in stages(name, *range(1, len(lesson(name).stages) + 1)):
        assert stage.scene.viewport.bounds.contains(stage.data.points).all()
        for pane, run in zip(stage.scene.panes, stage.runs, strict=True):
            assert run.problem is None
            assert pane.layers.keys() <= pane.offered_layers(run.algorithm).keys()


def test_five_neighbours_vote_and_their_circle_grows_where_points_are_few():
    dense, sparse, regions = stages("neighbours-vote", 2, 3, 5)
    radii = [np.ptp(stage.marks(Lines, "dashed")[0].xy[:, 0]) / 2 for stage in (dense, sparse)]
    for stage, radius in zip((dense, sparse), radii, strict=True):
        assert (np.hypot(*(stage.data.points - stage.scene.probe).T) <= radius + 1e-6).sum() == 5
        assert sum(len(spokes.xy) for spokes in stage.marks(Lines, "plain")) == 5
    assert radii[1] > 2.5 * radii[0]
    assert dense.pane().probe_answer == "A: 4 of 5 votes"
    across, up = (dense.data.points - dense.scene.probe).T
    assert not ((across > 0) & (across < 2) & (np.abs(up) < 0.3)).any(), "The probe's label would hide a point."
    assert {0.6, 1} <= set(regions.run.scores(grid_points(*regions.axes)).max(axis=1))


def test_a_larger_k_removes_the_islands_and_steadies_the_boundary():
    one, resampled, some = stages("bias-and-variance", 2, 3, 5)
    pieces = [sum(label(stage.winners() == group, np.ones((3, 3)))[1] for group in (A, B)) for stage in (one, some)]
    assert one.mistakes() == 0
    assert pieces[0] > 10 and pieces[1] == 2
    assert resampled.swing() > 1.3 * some.swing()


def test_too_large_a_k_is_biased():
    some, many, every = stages("bias-and-variance", 5, 6, 7)
    assert many.mistakes() > 1.2 * some.mistakes()
    assert every.run.params.k == len(every.data) and np.ptp(every.winners()) == 0
    assert every.data.class_counts.tolist() == [100, 100] and (every.winners() == A).all()
    assert_allclose(every.run.scores(every.data.points), 0.5)
    (curve,) = (mark.xy[:, 1] for mark in every.pane().charts[0].marks if mark.legend == "Cross-validated")
    curve = curve[np.isfinite(curve)]
    assert curve.min() < 0.85 * min(curve[0], curve[-1])


def test_noise_dimensions_scatter_the_neighbours_and_raise_the_test_error():
    *probed, charted = stages("curse-of-dimension", 1, 3, 5, 6)
    reach = [np.hypot(*(stage.marks(Points, "ring")[0].xy - stage.scene.probe).T).mean() for stage in probed]
    errors = [error(stage.run, stage.run.split.test) for stage in probed]
    assert reach[2] > reach[1] > 2 * reach[0]
    assert errors[0] == 0 and errors[1] > 0.1 and abs(errors[2] - 0.5) < 0.06
    curve = charted.pane().charts[0].marks[0].xy[:, 1]
    assert (np.diff(curve) >= 0).all() and curve[-1] > 40


def test_a_prior_turns_a_cell_without_changing_its_likelihoods():
    even, uneven = stages("bayes-rule", 2, 3)
    assert even.data.class_counts.tolist() == [30, 30]
    assert even.run.summary["counts"][:, *even.run.model.cell(np.array(even.scene.probe))].tolist() == [5, 10]
    assert_allclose(even.at_probe(), [1 / 3, 2 / 3])
    assert_allclose(uneven.at_probe(), [9 / 11, 2 / 11])
    assert_allclose(even.bars()[:, 1], uneven.bars()[:, 1])
    assert_allclose(even.bars()[:, 1], [5 / 30, 10 / 30])


def test_a_prior_slides_the_boundary_toward_the_rarer_class():
    even, uneven = stages("bayes-rule", 4, 6)
    assert even.at_probe().argmax() == even.bars()[:, 1].argmax() == B
    assert uneven.at_probe().argmax() == A
    assert (uneven.winners() <= even.winners()).all()
    assert direction(uneven.run) == pytest.approx(direction(even.run))


def test_smoothing_decides_what_one_zero_left_undecided():
    raw, probed, smoothed = stages("laplace-smoothing", 2, 1, 4)
    assert raw.marks(Areas, "hatched") and not smoothed.marks(Areas, "hatched")
    of_x, of_y = (probed.run.model.p[j].log_p(np.array([x]))[0] for j, x in enumerate(probed.scene.probe))
    assert of_x[A] == -np.inf < of_y[A]
    assert probed.data.labels[np.hypot(*(probed.data.points - probed.scene.probe).T).argmin()] == A
    assert probed.run.predict(probed.scene.probe) == -1
    assert smoothed.at_probe()[A] > 0.5 and smoothed.run.summary["shares"].all()


def test_tilting_the_blobs_hurts_naive_bayes_but_not_qda():
    upright, tilted, compared = stages("naive-assumption", 2, 4, 5)
    assert_allclose(upright.data.points @ [[1, 1], [-1, 1]] / np.sqrt(2), tilted.data.points, atol=0.02)
    areas = [stage.run.summary["variances"].prod(axis=1) ** 0.5 for stage in (upright, tilted)]
    assert (areas[1] > 1.5 * areas[0]).all()
    for group in (A, B):
        points = tilted.data.points[tilted.data.labels == group]
        assert correlation(points) > 0.8 and set(tilted.run.predict(points)) == {A, B}
    assert upright.mistakes() <= 1 and compared.mistakes(1) <= 1 and compared.mistakes(0) >= 10


def test_spam_has_the_larger_sum_of_logs_and_twice_the_words_double_the_terms():
    pooled, short, long = stages("spam", 2, 3, 5)
    ham, spam = pooled.run.summary["shares"]
    assert pooled.data.axes == ("“free”", "“meeting”") and spam[0] > 0.7 and ham[1] > 0.7
    assert short.scene.probe == (7, 5)
    terms, sums = short.bars()[:, :3], short.bars()[:, 3]
    assert_allclose(terms.sum(axis=1), sums)
    assert sums[0] < sums[1] < 0
    assert_allclose(long.bars()[:, :3], terms * [1, 2, 2])
    assert long.at_probe()[1] > short.at_probe()[1] > 0.5


def test_the_points_spread_along_the_sigmoid_as_the_likelihood_rises():
    start, early, end = stages("sigmoid", 2, 3, 6)

    def log_odds(stage):
        return next(mark.xy[:, 0] for mark in stage.pane().charts[0].marks if getattr(mark, "role", "") == "data")

    assert not log_odds(start).any()
    assert early.run.steps[early.scene.step].iteration == 3
    assert log_odds(early)[early.data.labels == A].mean() < -1 < 1 < log_odds(early)[early.data.labels == B].mean()
    assert (np.diff(metric(end.run, "loss")) < 0).all()


def test_the_contours_of_probability_are_straight_and_parallel():
    stage = shown_stage("sigmoid", 4)
    contours = [mark.xy @ stage.run.summary["coefficients"][1:] for mark in stage.marks(Lines, "thin")]
    assert len(contours) == 4 and all(np.nanstd(heights) < 1e-6 for heights in contours)


def test_newton_takes_a_few_steps_and_descent_hundreds():
    early, end = stages("newton-against-descent", 2, 5)
    newton, descent = end.runs
    fifth = [run.steps[early.scene.step] for run in end.runs]
    assert [step.iteration for step in fifth] == [5, 5]
    assert fifth[0].metrics["loss"] < 1.01 * newton.summary["loss"] < fifth[1].metrics["loss"] / 1.2
    assert fifth[1].metrics["norm"] < 0.6 * fifth[0].metrics["norm"]
    assert (newton.steps[-1].iteration, descent.steps[-1].iteration) == (8, 263)
    assert_allclose(descent.summary["coefficients"], newton.summary["coefficients"], atol=0.01)


def test_the_weights_grow_until_a_penalty_or_a_crossing_point_stops_them():
    early, endless, penalised, crossed = stages("separation", 1, 2, 4, 5)
    assert early.run.steps[early.scene.step].iteration == 10 and early.mistakes(step=early.scene.step) == 0
    norms = metric(endless.run, "norm")
    assert endless.run.summary["separable"] and not endless.run.summary["converged"] and (np.diff(norms) > 0).all()
    for stage in (penalised, crossed):
        assert stage.run.summary["converged"] and metric(stage.run, "norm")[-1] < norms[-1] / 2
    assert crossed.run.params.penalty == 0 and crossed.mistakes() == 1 and len(crossed.data) == len(endless.data) + 1


def test_collinear_weights_swing_but_their_sum_does_not():
    wide, thin, penalised = stages("collinearity", 2, 4, 6)
    swinging = thin.pane().charts[0].marks[0].xy
    steady, tamed = resampled_weights(wide), resampled_weights(penalised, 1)
    assert abs(correlation(wide.data.points)) < 0.3 and correlation(thin.data.points) > 0.99
    assert steady.min() > 0 and steady.max() < 2
    assert np.ptp(swinging, axis=0).min() > 8 and correlation(swinging) < -0.95
    assert swinging.sum(axis=1).std() < swinging.std(axis=0).min() / 4
    assert tamed.std(axis=0).max() < swinging.std(axis=0).min() / 5
    assert (swinging.min(axis=0) < 0).all() and 0 < tamed.min() < tamed.max() < 2
    assert [run.params.penalty for run in penalised.runs] == [0, 10]
    assert_allclose(*penalised.runs[1].summary["coefficients"][1:], rtol=0.05)
    assert max(wide.swing(), penalised.swing(1)) < thin.swing() / 2


def test_collinear_predictions_hold_on_the_cloud_and_not_off_it():
    wide, thin = stages("collinearity", 2, 5)
    before, on, off = (
        np.array([model.scores(np.atleast_2d(points))[:, B] for model in stage.resamples()])
        for stage, points in ((wide, wide.data.points), (thin, thin.data.points), (thin, thin.scene.probe))
    )
    assert on.std(axis=0).mean() < 1.05 * before.std(axis=0).mean()
    assert off.min() < 0.05 and off.max() > 0.95


def test_softmax_has_a_triple_point_and_convex_regions():
    three, meeting, four = stages("softmax", 2, 3, 5)
    assert three.bars().sum() == pytest.approx(1)
    assert_allclose(meeting.at_probe(), 1 / 3, atol=4e-4)
    assert_array_equal(four.data.points[four.data.labels < 3], three.data.points)
    nodes, winners = grid_points(*four.axes)[::7], four.winners().ravel()[::7]
    for group in range(4):
        assert (Delaunay(nodes[winners == group]).find_simplex(nodes[winners != group]) < 0).all()


def test_the_perceptron_updates_once_a_mistake_and_stops_only_if_it_can():
    first, later, settled, flipped = stages("perceptron", 1, 3, 4, 6)
    assert first.run.steps[first.scene.step].iteration == 1
    for stage in (first, later):
        before, after = (stage.run.steps[stage.scene.step + back].model.theta[B] for back in (-1, 0))
        assert_allclose(np.abs(after - before), np.abs([1, *stage.marks(Points, "active")[0].xy[0]]))
    assert later.marks(Lines, "ghost")
    assert settled.run.summary["converged"] and settled.mistakes() == 0 and metric(settled.run, "wrong")[:-2].all()
    assert (flipped.data.labels != settled.data.labels).sum() == 1
    assert flipped.run.summary["separable"] is False and metric(flipped.run, "wrong").all()


def test_lda_shares_an_ellipse_and_qda_closes_round_the_tight_class():
    stage = shown_stage("lda-against-qda", 2)
    shared, own = (run.summary["covariances"] for run in stage.runs)
    assert_array_equal(*shared)
    assert np.trace(own[B]) > 5 * np.trace(own[A])
    wins = stage.winners(place=1) == A
    assert wins.any() and wins.sum() == wins[1:-1, 1:-1].sum()


def test_qda_agrees_with_lda_on_a_shared_shape_but_swings_more_on_few_points():
    alike, few = stages("lda-against-qda", 3, 5)
    assert_allclose(*alike.runs[1].summary["covariances"], rtol=0.25)
    assert np.mean(np.equal(*(run.predict(alike.data.points) for run in alike.runs))) > 0.98
    assert len(few.data) == 20 and few.swing(1) > 3 * few.swing(0)


def test_only_generative_models_sample_and_naive_bayes_ignores_the_tilt():
    lines, sampled, others = stages("generative-or-discriminative", 2, 4, 5)
    assert abs(direction(lines.runs[0]) - direction(lines.runs[1])) < 5
    assert sampled.marks(Points, "sample", 0) and "Samples" not in sampled.runs[1].algorithm.all_layers
    tilts = []
    for place, run in enumerate(others.runs):
        (samples,) = others.marks(Points, "sample", place)
        tilts.append(correlation(samples.xy - run.summary["means"][samples.group]))
    assert tilts[0] > 0.7 and abs(tilts[1]) < 0.3


def test_far_correct_points_move_gda_and_not_logistic_regression():
    before, after = stages("gda-against-logistic", 1, 4)
    assert after.scene.ghost.data == before.data
    far = after.data.points[len(before.data) :]
    assert all((run.predict(far) == B).all() for run in before.runs)
    assert before.runs[1].scores(far)[:, B].min() > 0.999
    (gda, logistic), (moved_gda, moved_logistic) = ([direction(run) for run in each.runs] for each in (before, after))
    assert abs(gda - logistic) < 5
    assert abs(moved_gda - gda) > 15 and abs(moved_logistic - logistic) < 0.1
