"""What the lessons on sequences claim."""

from itertools import product

import numpy as np
from numpy.linalg import matrix_power
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from scipy.stats import norm

import playground
from playground.core import Dataset
from tests.library.course.stages import at

A, B, C, D = range(4)
MOVES, EMITS, SEEN = np.array([[0.7, 0.3], [0.4, 0.6]]), np.array([[0.9, 0.1], [0.2, 0.8]]), [0, 1, 0]


def matrix(stage):
    return np.array(stage.run().summary["transitions"])


def paths(days):
    """Every path's joint probability with the umbrellas seen, with one axis for each day."""
    joint = np.zeros((2,) * days)
    for path in product(range(2), repeat=days):
        joint[path] = 0.5 * MOVES[path[:-1], path[1:]].prod() * EMITS[path, SEEN[:days]].prod()
    return joint


def test_a_distribution_moves_by_the_matrix_and_settles():
    first, stage = at("chains", "two-moves"), at("chains", "move")
    assert first.takes(matrix_power(matrix(first), 2)[A, C])
    P = matrix(stage)
    for move, sun in enumerate((0.6, 0.72, 0.744), start=1):
        assert_allclose([stage.column("move", "p", step=move), matrix_power(P, move)[1]], [[sun, 1 - sun]] * 2)
    assert_allclose(stage.column("move", "from Rain", step=3), [0.168, 0.112])
    pi = at("chains", "The stationary distribution").column("stationary", "π")
    assert_allclose([pi, pi @ P], [[0.75, 0.25]] * 2)
    assert 0.6 * pi[1] == approx(0.2 * pi[0]) and np.linalg.matrix_rank(P - np.eye(2)) == 1
    other = at("chains", "stationary")
    assert other.takes(matrix_power(matrix(other), 99)[0, 0])


def test_one_way_traps_the_probability_and_no_way_keeps_the_start():
    trapped, apart = at("chains", "cut").run().summary, at("chains", "When the start matters")
    assert at("chains", "two-moves").run().summary["irreducible"]
    assert (trapped["irreducible"], trapped["unique"]) == (False, True) and trapped["distribution"][C:].sum() > 0.999
    for kept in (0, 0.3, 1):
        pi = apart.run(start=(1 - kept, 0, 0, kept)).summary["stationary"]
        assert pi[C:].sum() == approx(kept) and pi @ matrix(apart) == approx(pi)
    assert "infinitely" in at("chains", "cut").right


def test_a_cycle_rotates_until_it_has_a_shortcut():
    cycle, shortcut = at("chains", "aperiodic").run().summary, at("chains", "seasons").run().summary
    assert (cycle["period"], cycle["converged"]) == (3, False) and cycle["stationary"] == approx([1 / 3] * 3)
    assert (shortcut["period"], shortcut["converged"]) == (1, True) and not shortcut["transitions"].diagonal().any()


def test_the_economy_two_quarters_on():
    stage, counts = at("chains", "recession"), np.zeros((2, 2))
    np.add.at(counts, (stage.data.labels[:-1], stage.data.labels[1:]), 1)
    assert counts.tolist() == [[155, 18], [18, 10]] and stage.data.classes == ("grew", "shrank")
    P = counts / counts.sum(axis=1, keepdims=True)
    assert stage.takes((P @ P)[1, 1]) and matrix_power(P, 99)[1, 1] == approx(0.139, abs=5e-4)
    assert [round(matrix_power(P, moves)[1, 1], 3) for moves in (1, 2)] == [0.357, 0.194]


def test_the_belief_spreads_and_then_sharpens():
    stage = at("filtering", "predict")
    before, after = stage.run().summary["filtered"][4:6, 0]
    predicted, ratio = 0.8 * before + 0.2 * (1 - before), norm.pdf(-0.6, -1) / norm.pdf(-0.6, 1)
    assert stage.takes(predicted) and (round(before, 2), round(after, 2), round(ratio)) == (0.98, 0.92, 3)
    assert after / (1 - after) == approx(ratio * predicted / (1 - predicted))


def test_a_dragged_reading_changes_only_its_own_time_and_later_ones():
    stage = at("filtering", "past")
    points = stage.data.points.copy()
    points[11, 1] = -2
    change = np.abs(stage.run(data=Dataset(points)).summary["filtered"] - stage.run().summary["filtered"])[:, 0]
    assert not change[:11].any() and change[11] > 0.8 and (np.diff(change[11:15]) < 0).all() and "later" in stage.right


def test_the_forward_algorithm_adds_up_every_path():
    stage, q = at("filtering", "forward"), None
    for day, quoted in enumerate(([0.45, 0.1], [0.0355, 0.156], [0.078525, 0.02085]), start=1):
        alpha = paths(day).reshape(-1, 2).sum(axis=0)
        assert_allclose([alpha, stage.column("forward", "α", step=2 * day - 1)], [quoted] * 2)
        q = EMITS[:, SEEN[day - 1]] * (0.5 if q is None else q @ MOVES)
        assert_allclose([q / q.sum(), stage.column("update", "q", step=2 * day - 1)], [alpha / alpha.sum()] * 2)
    assert (round(alpha.sum(), 4), round(q[0] / q.sum(), 2)) == (0.0994, 0.79)
    assert_allclose(stage.column("forward", "Sum", step=5), [0.08725, 0.10425])


def test_the_likelihood_is_greatest_near_the_readings_own_noise():
    stage = at("filtering", "noise")
    assert np.sqrt(np.mean((np.abs(stage.data.y) - 1) ** 2)) == approx(0.3, abs=0.02)
    assert np.argmax([stage.run(sigma=sigma).summary["log_likelihood"] for sigma in (0.2, 0.3, 0.4)]) == 1


def test_smoothing_adds_up_every_path_through_a_state():
    stage, through = at("hindsight", "The forward-backward algorithm"), paths(3).sum(axis=(0, 2))
    assert_allclose([stage.column("backward", "β"), MOVES @ EMITS[:, 0]], [[0.69, 0.48]] * 2)
    assert_allclose(stage.column("smooth", "αβ"), through)
    assert_allclose(stage.column("smooth", "γ"), through / through.sum())
    assert [round(stage.run().summary[key][1, 0], 2) for key in ("filtered", "smoothed")] == [0.19, 0.25]


def test_viterbi_keeps_the_best_of_every_path():
    stage = at("hindsight", "delta")
    for step, quoted in enumerate(([0.45, 0.1], [0.0315, 0.108], [0.03888, 0.01296])):
        best = paths(step + 1).reshape(-1, 2).max(axis=0)
        assert_allclose([best, stage.column("viterbi", "δ", step=step)], [quoted] * 2)
    assert [stage.column("viterbi", "ψ", step=step).tolist() for step in (1, 2)] == [["Rain"] * 2, ["Sun"] * 2]
    assert np.unravel_index(paths(3).argmax(), (2, 2, 2)) == tuple(stage.run().summary["viterbi"]) == (0, 1, 0)


def test_hindsight_mends_the_lag_and_each_answer_is_best_at_its_own_task():
    stage = at("hindsight", "task")
    found, truth = stage.run().summary, stage.data.labels
    assert_array_equal(truth[23:26], [A, C, C])
    assert found["filtered"][25].argmax() == A
    assert [round(found[key][25, C], 2) for key in ("filtered", "smoothed")] == [0.13, 0.73]
    filtered, smoothed, viterbi = found["filtered"].argmax(axis=1), found["smoothed"].argmax(axis=1), found["viterbi"]
    assert [np.sum(path != truth) for path in (filtered, smoothed, viterbi)] == [5, 1, 0]

    def log_weight(path):
        misfit = np.sum((stage.data.points - found["means"][path]) ** 2) / (2 * 1.9**2)
        return np.log(found["transitions"][path[:-1], path[1:]]).sum() - misfit

    assert found["smoothed"][range(50), smoothed].sum() > found["smoothed"][range(50), viterbi].sum()
    assert log_weight(viterbi) > log_weight(smoothed) and stage.right == "Smoothing"


def test_with_no_memory_smoothing_is_filtering():
    found = at("hindsight", "memory").run().summary
    assert_allclose(found["smoothed"], found["filtered"])


def test_the_nile_s_change_is_clear_only_with_hindsight():
    stage = at("hindsight", "nile")
    found, year = stage.run().summary, 1899 - 1871
    assert [round(found[key][year, 1], 2) for key in ("filtered", "smoothed")] == [0.38, 0.96]
    assert np.flatnonzero(np.diff(found["viterbi"])).tolist() == [year - 1] and "high" in stage.right


def test_the_kalman_update_is_the_product_of_two_gaussians():
    stage, y = at("kalman", "surprise"), np.linspace(0, 60, 6001)
    assert at("kalman", "predict").takes(np.hypot(3, 4)) and stage.column("gain", "P⁻") == approx([25])
    for z in (37, 21):
        belief = norm.pdf(y, 20, 5) * norm.pdf(z, y, 3)
        m = np.average(y, weights=belief)
        P, K = np.average((y - m) ** 2, weights=belief), 25 / 34
        assert np.ptp((y - 20) ** 2 / 25 + (y - z) ** 2 / 9 - (y - m) ** 2 / P) < 1e-6
        assert (1 / P, m / P) == approx((1 / 25 + 1 / 9, 20 / 25 + z / 9))
        assert (P, m) == approx((25 * 9 / 34, 9 / 34 * 20 + K * z)) and (P, m) == approx(
            ((1 - K) * 25, 20 + K * (z - 20))
        )
        model = stage.run(data=Dataset([[1, 20], [2, z]])).model
        assert (model.m.item(), model.P.item()) == approx((m, P)) and stage.right.startswith(f"{P**0.5:.2f}")


def test_two_kalman_steps_by_hand():
    for heading, quoted in {"P⁻": [8, 20 / 3], "K": [2 / 3, 5 / 8], "m": [14, 19], "P": [8 / 3, 2.5]}.items():
        assert_allclose(at("kalman", "steps").column("run", heading, step=None)[1:].astype(float), quoted)


def test_a_larger_q_or_a_velocity_cures_the_lag_and_a_noisier_sensor_lowers_the_gain():
    stage, smoother = at("kalman", "lag"), at("kalman", "sensor")
    runs = stage.run(), stage.run(process_sigma=0.4), stage.run(motion="velocity")
    slow, loose, carried = (run.summary["log_likelihood"] for run in runs)
    lags = [np.mean(run.data.x - run.summary["filtered"][:, 0]) for run in runs]
    assert slow < -95 < loose < carried and lags[0] > 1 and np.abs(lags[1:]).max() < 0.3
    found = smoother.run().summary
    gained = found["filtered_deviations"] - found["smoothed_deviations"]
    assert (gained[:-1] > 0).all() and gained[-1] == 0
    assert stage.fact("gain", motion="velocity", sigma=2) < stage.fact("gain", motion="velocity")
    assert "falls" in smoother.right


def test_the_nile_s_level_moves():
    stage = at("kalman", "nile")
    assert np.argmax([stage.run(process_sigma=q).summary["log_likelihood"] for q in (1, 35, 38, 41, 300)]) == 2
    assert stage.fact("gain", process_sigma=38) == approx(0.26, abs=0.005)


def test_weighing_is_bayes_rule_and_resampling_leaves_equal_weights():
    stage = at("particles", "weight")
    run = stage.run()
    moved, weighed, resampled = (step.model for step in run.steps[1:4])
    likelihoods = norm.pdf(stage.data.points[1], moved.x, 0.5).prod(axis=1)
    assert_array_equal(moved.x, weighed.x)
    assert_allclose(weighed.w, likelihoods / likelihoods.sum())
    assert_allclose(run.summary["filtered"][1], weighed.w @ weighed.x)
    assert stage.takes(norm.pdf(0) / norm.pdf([0, 1, 2]).sum()) and at("particles", "copies").takes(200 * 0.03)
    kalman = playground.fit("kalman", run.data, process_sigma=1, sigma=0.5).steps[2].model
    assert weighed.w[np.linalg.norm(weighed.x - kalman.m, axis=1) < 2 * kalman.P.item() ** 0.5].sum() > 0.8
    assert np.isin(np.flatnonzero(weighed.w < 1 / 200), resampled.parents).mean() < 0.2
    assert_allclose(resampled.w, 1 / 200)


def test_without_resampling_the_weights_collapse_and_the_track_is_lost():
    stage = at("particles", "effective")
    assert_allclose(stage.run().summary["effective_sizes"][[0, -1]], [200, 1], atol=0.1)
    assert stage.fact("gap") > 10 * stage.fact("gap", resampling=True)
    assert stage.takes(1 / np.sum(np.square([0.5, 0.25, 0.25])))


def test_four_times_as_many_particles_halve_the_gap():
    data, noises = at("particles", "enough").data, {"process_sigma": 0.5, "sigma": 0.4}
    exact = playground.fit("kalman", data, **noises).summary["filtered"]

    def gap(size, seed):
        misses = playground.fit("particle", data, seed=seed, particles=size, **noises).summary["filtered"] - exact
        return np.sqrt(np.mean(np.sum(misses**2, axis=1)))

    few, many = (np.mean([gap(size, seed) for seed in range(8)]) for size in (200, 800))
    assert many < 0.08 < few and 1.5 < few / many < 2.5
