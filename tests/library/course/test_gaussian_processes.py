import numpy as np
from numpy.testing import assert_allclose

from playground import fit
from playground.algorithms.regress.gaussian_process import likelihood_by_length
from playground.conformance.soundness import frame_of
from playground.engine.compute.run_cache import RunCache
from playground.library.lessons import lesson


def stage(index):
    """The stage's run, the model on show, and its scene."""
    scene, cache = lesson("gaussian-process").stages[index].scene, RunCache()
    cache.open(scene)
    cache.finish()
    (run,) = cache.runs
    return run, run.steps[-1 if scene.step is None else scene.step].model, scene


def test_the_prior_s_three_curves_lie_in_its_band():
    run, model, scene = stage(0)
    heights = np.array([mark.xy[:, 1] for mark in frame_of(run, scene.step).marks if mark.layer == "samples"])
    assert len(model.y) == 0 and len(heights) == 3
    assert np.mean(np.abs(heights) < 2 * run.params.amplitude) > 0.9


def test_one_point_pinches_the_band_only_near_itself():
    run, model, _ = stage(1)
    x = np.array([run.data.x[0], 4])
    assert len(model.y) == 1
    assert_allclose(model.deviation(x), [0.1, 1], atol=1e-3)
    assert_allclose(model.predict(x), [run.data.y[0], 0], atol=0.02)


def test_the_band_is_wide_in_the_gap_until_a_point_is_added_there():
    run, model, scene = stage(2)
    gap, filled = np.array(scene.probe[:1]), fit("gaussian-process", run.data.added([scene.probe]), **run.values)
    assert model.deviation(run.data.x).max() < 0.1 and model.deviation(gap) > 0.9
    assert filled.model.deviation(gap) < 0.1


def test_a_short_length_scale_forgets_between_points_and_is_less_likely():
    run, model, _ = stage(3)
    x = np.sort(run.data.x)
    assert np.abs(model.predict((x[1:] + x[:-1]) / 2)).max() < 0.2
    *_, chart = likelihood_by_length(run.data, run.params, None)
    ((length, likelihood),) = chart.marks[1].xy
    assert length > 5 * run.params.length_scale and likelihood > model.log_likelihood + 3
