import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from playground.engine.compute.run_cache import RunCache
from playground.library.lessons import lesson

A, B, C, D = range(4)


def fitted(scene):
    cache = RunCache()
    cache.open(scene)
    cache.finish()
    return cache.runs[0]


def stage(name, number):
    return lesson(name).stages[number - 1].scene


def caption(scene):
    return fitted(scene).steps[scene.step].caption


def test_with_a_bridge_the_bars_settle_and_the_walker_does_not():
    run = fitted(stage("chains", 2))
    assert run.summary["irreducible"] and run.summary["converged"]
    assert set(run.model.visited) == {A, B, C, D} and len(set(run.model.visited[-10:])) > 1


def test_a_one_way_bridge_traps_the_walker():
    run = fitted(stage("chains", 3))
    assert (run.summary["irreducible"], run.summary["unique"]) == (False, True)
    across = run.model.visited >= C
    assert not across[0] and across[-1] and np.count_nonzero(np.diff(across)) == 1
    assert run.summary["distribution"][C:].sum() > 0.999


def test_with_no_bridge_the_limit_depends_on_the_start():
    scene = stage("chains", 4)
    run = fitted(scene)
    other = fitted(scene.with_pane(0, params=run.values | {"start": (0, 0, 0, 1)}))
    assert not run.summary["unique"] and set(run.model.visited) == {A, B}
    assert_allclose([each.summary["stationary"][C:].sum() for each in (run, other)], [0, 1])


def test_a_cycle_rotates_until_it_has_a_shortcut():
    cycle, shortcut = (fitted(stage("chains", number)) for number in (5, 6))
    assert (cycle.summary["period"], cycle.summary["converged"]) == (3, False)
    for move, step in enumerate(cycle.steps):
        assert_array_equal(step.model.distribution, np.eye(3)[move % 3])
    assert_allclose(cycle.summary["stationary"], 1 / 3)
    transitions = shortcut.summary["transitions"]
    assert transitions[B, A] > 0 and not transitions.diagonal().any()
    assert (shortcut.summary["period"], shortcut.summary["converged"]) == (1, True)


def test_belief_spreads_then_sharpens():
    assert [caption(stage("filtering", number)) for number in (1, 2, 3)] == [
        "Update: observation 5 moves the belief in state S1 from 0.77 to 0.98.",
        "Predict: before observation 6, the transitions give state S1 a belief of 0.79.",
        "Update: observation 6 moves the belief in state S1 from 0.79 to 0.92.",
    ]
    run = fitted(stage("filtering", 4))
    assert len(run.data) == 20
    assert_array_equal(run.summary["filtered"].argmax(axis=1), run.data.y > 0)


def test_a_dragged_reading_changes_only_its_own_time_and_later_ones():
    before, after = (fitted(stage("filtering", number)) for number in (4, 5))
    assert_array_equal(np.flatnonzero(before.data.y != after.data.y) + 1, [12])
    change = np.abs(after.summary["filtered"] - before.summary["filtered"])[:, 0]
    assert not change[:11].any()
    assert change[11] > 0.8 and (np.diff(change[11:15]) < 0).all() and change[14:].max() < 0.02


def test_hindsight_mends_the_filters_lag():
    filtering, smoothing = stage("hindsight", 1), stage("hindsight", 2)
    assert_array_equal(filtering.data.labels[23:26], [A, C, C])
    assert caption(filtering) == "Update: observation 26 moves the belief in state A from 0.83 to 0.86."
    assert caption(smoothing) == "Look back to time 26: hindsight moves the belief in state C from 0.13 to 0.73."


def test_the_answers_differ_at_the_switches_and_at_stray_points():
    run = fitted(stage("hindsight", 4))
    summary, truth = run.summary, run.data.labels
    answers = np.array([summary["filtered"].argmax(axis=1), summary["smoothed"].argmax(axis=1), summary["viterbi"]])
    assert_array_equal((answers != truth).sum(axis=1), [5, 1, 0])
    differ, switches = np.flatnonzero(np.ptp(answers, axis=0)), 1 + np.flatnonzero(np.diff(truth))
    elsewhere = np.setdiff1d(differ, [switches, switches + 1])
    assert len(elsewhere) < len(differ) / 2
    nearest = np.linalg.norm(run.data.points[elsewhere, None] - summary["means"], axis=2).argmin(axis=1)
    assert_array_equal(nearest, answers[0, elsewhere])
    assert_array_equal(answers[1, elsewhere], truth[elsewhere])


def test_smoothing_expects_fewer_mistakes_and_viterbi_has_the_likelier_path():
    run = fitted(stage("hindsight", 4))
    beliefs, transitions, means = (run.summary[key] for key in ("smoothed", "transitions", "means"))

    def expected_mistakes(path):
        return (1 - beliefs[np.arange(len(path)), path]).sum()

    def log_weight(path):
        misfit = ((run.data.points - means[path]) ** 2).sum() / (2 * run.params.sigma**2)
        return np.log(transitions[path[:-1], path[1:]]).sum() - misfit

    smoothed, viterbi = beliefs.argmax(axis=1), run.summary["viterbi"]
    assert expected_mistakes(smoothed) < expected_mistakes(viterbi)
    assert log_weight(viterbi) > log_weight(smoothed)
