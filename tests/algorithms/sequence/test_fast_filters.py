"""The filters' fast paths against their plain loops, and against other libraries."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import playground
from playground.algorithms.families.chains.state_graph import graph_chart
from playground.algorithms.sequence.hmm import fast, fit
from playground.algorithms.sequence.hmm.model import Gaussians, Hmm
from playground.algorithms.sequence.hmm.trellis import Trellis
from playground.conformance.soundness import frame_of
from playground.core import Dataset, Text, registry
from playground.engine.run import Run
from tests.algorithms.both_ways import both_ways
from tests.benchmarks.peers import sequences as peers

both_motions = pytest.mark.parametrize("motion", ["level", "velocity"])
both_questions = pytest.mark.parametrize("question", ["filter", "smooth"])

WALK = np.random.default_rng(0).normal(size=(260, 2)).cumsum(axis=0)
TIME = np.r_[0:60, 59, 59, 63:130, 200:230, 10**6 : 10**6 + 40]
GAPPED = np.c_[TIME, np.sin(TIME / 5)]
TRACKS = {
    "one": (WALK[:1], {}),
    "one, by hand": (WALK[:1], {"start": "manual"}),
    "two": (WALK[:2], {}),
    "three": (WALK[:3], {"start": "manual", "start_sigma": 1e3}),
    "long": (WALK, {}),
    "duplicates": (np.ones((40, 2)), {}),
    "collinear": (WALK[:70, [0, 0]], {}),
    "far away": (WALK[:70] + 1e9, {}),
    "tiny": (WALK[:70] * 1e-20, {}),
    "never settles": (WALK[:70], {"process_sigma": 1e-9, "sigma": 1}),
    "exact sensor": (WALK[:70], {"process_sigma": 1, "sigma": 1e-4}),
    "gaps": (GAPPED, {"observe": "y"}),
}


@both_motions
@both_questions
@pytest.mark.parametrize("name", TRACKS)
def test_the_fast_kalman_filter_takes_steps_of_the_plain_one(name, question, motion):
    points, values = TRACKS[name]
    values = values | {"question": question, "motion": motion}
    plain, quick = both_ways(registry.find("kalman"), Dataset(points), values)
    assert len(quick.steps) == len(plain.steps) or len(points) > 200
    assert quick.steps[-1].caption == plain.steps[-1].caption
    others = [plain.steps[step.iteration] for step in quick.steps]
    assert [(step.kind, step.model.t) for step in quick.steps] == [(step.kind, step.model.t) for step in others]
    rounding = 1e-14 * np.abs(points).max() + 1e-9 * np.ptp(points[:, 1])
    assert_allclose([step.model.m for step in quick.steps], [step.model.m for step in others], 1e-9, rounding)
    spreads = np.array([[step.model.P for step in steps] for steps in (quick.steps, others)])
    assert_allclose(*spreads / np.abs(spreads[1]).max(axis=(1, 2), keepdims=True), atol=1e-6)
    assert frame_of(quick, len(quick.steps) // 2).marks


@both_motions
def test_a_long_track_agrees_with_statsmodels(motion):
    data = Dataset(WALK)
    run, expected = playground.fit("kalman", data, motion=motion, **peers.NOISES), peers.tracked(data, "smooth", motion)
    assert run.took_fast_path and len(list(run.tables(-1)[-1].rows)) == len(data)
    assert_allclose(run.summary["log_likelihood"], expected.llf_obs.sum())
    for key in ("filtered", "smoothed"):
        assert_allclose(run.summary[key], getattr(expected, f"{key}_state")[:2].T, atol=1e-7)
        assert_allclose(run.summary[f"{key}_deviations"] ** 2, getattr(expected, f"{key}_state_cov")[1, 1], atol=1e-7)


def test_a_long_sequence_agrees_with_hmmlearn():
    data = playground.dataset("sticky", size=500)
    summary = playground.fit("hmm", data, **peers.MODEL).summary
    (log_likelihood, smoothed), (_, path) = peers.answered(data)
    assert_allclose(summary["log_likelihood"], log_likelihood)
    assert_allclose(summary["smoothed"], smoothed, atol=1e-10)
    assert_array_equal(summary["viterbi"], path)


@pytest.mark.parametrize("rarest", [0.1, 1e-60, 1e-200, 0])
@pytest.mark.parametrize("sigma", [1, 1e-3])
@pytest.mark.parametrize(("states", "length"), [(2, 1), (2, 2), (3, 3), (3, 90), (20, 90)])
def test_rare_moves_and_sharp_emissions_keep_their_logs(states, length, sigma, rarest, monkeypatch):
    monkeypatch.setattr(fast, "BATCH", 20_000)
    rng, P = np.random.default_rng(0), np.eye(states) + rarest
    emissions = Gaussians(rng.normal(size=(states, 2)), np.array([sigma**2 * np.eye(2)] * states))
    hmm, x = Hmm(np.eye(states)[0], P / P.sum(axis=1), emissions), rng.normal(size=(length, 2))
    plain, quick = Trellis(hmm, x), Trellis(hmm, x)
    for code, tab in ((fit, plain), (fast, quick)):
        list(code.forward(tab))
        list(code.backward(tab))
    for table in ("log_p", "log_q", "log_beta", "log_gamma"):
        assert_allclose(getattr(quick, table), getattr(plain, table), rtol=1e-9, atol=1e-6)
    assert_allclose(sum(fast.expected_moves(quick), 0 * P), fit.e_step(plain)[1], atol=1e-6)


@both_motions
@pytest.mark.parametrize("resampling", [True, False])
@pytest.mark.parametrize("name", ["one", "two", "long", "duplicates", "tiny", "exact sensor", "gaps"])
def test_the_fast_particle_filter_takes_steps_of_the_plain_one(name, resampling, motion):
    points, values = TRACKS[name]
    values = values | {"resampling": resampling, "motion": motion, "particles": 20}
    plain, quick = both_ways(registry.find("particle"), Dataset(points), values)
    for step, other in zip(quick.steps[::-1], plain.steps[:-4:-1], strict=False):
        assert (step.kind, step.iteration, step.caption) == (other.kind, other.iteration, other.caption)
        assert_allclose(step.model.x, other.model.x, rtol=1e-9)
        assert len(step.model.earlier) == len(other.model.earlier)
    for key, value in plain.summary.items():
        assert_allclose(quick.summary[key], value, rtol=1e-7)


@both_motions
@pytest.mark.parametrize("resampling", [True, False])
@pytest.mark.parametrize("observe", ["both", "y"])
def test_each_fit_of_a_drag_resumes_to_the_plain_particles(observe, resampling, motion):
    values = peers.NOISES | {"observe": observe, "resampling": resampling, "motion": motion, "particles": 20}
    points = GAPPED[:135] if observe == "y" else WALK[:135]
    moved = {row: points + 90.0 * np.outer(np.arange(135) == row, [0, 1]) for row in (0, 64, 65, 134)}
    edits = [(each, {}, 0) for each in (points, *moved.values(), points[:129], points[:65], points, points[:2], points)]
    edits += [(points, {"sigma": 2}, 0), (points, {"resampling": not resampling}, 0), (points, {}, 0), (points, {}, 1)]
    model = playground.fit("particle", Dataset(points[:3]), **values).model
    for each, change, seed in edits:
        cold = playground.fit("particle", Dataset(each), seed=seed, **values | change)
        warm = Run.of(cold.identity)
        warm.earlier_model = model
        model = warm.finish().model
        assert warm.is_warm
        assert_allclose(model.x, cold.model.x, rtol=1e-9)
        for name, value in cold.summary.items():
            assert_allclose(warm.summary[name], value, rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize(("room", "title"), [((310, 440), "Transitions"), ((330, 160), "Transitions, row to column")])
def test_a_state_graph_with_no_room_becomes_a_matrix(room, title):
    chart = graph_chart(peers.TRANSITIONS, "ABC", np.arange(3), room, "state-graph")
    assert chart.title == title and sum(isinstance(mark, Text) and mark.text == "0.05" for mark in chart.marks) == 6
