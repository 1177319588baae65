"""`standardise` gives the plain fit to standardised points, drawn in the data's own units."""

import warnings

import numpy as np
import pytest

import playground
from playground import Dataset, PlaygroundWarning
from playground.core import Bounds, Points, registry
from playground.engine import pane_edits
from playground.engine.compose import SampleGrid
from playground.engine.compute.run_cache import RunCache
from playground.engine.scene import Pane, Scene

BY_DISTANCE = [each.id for each in registry.algorithms() if each.can_standardise]
MOONS = playground.dataset("moons", size=60)
MEAN, DEVIATION = np.array([2000.0, 5e6]), np.array([10.0, 1e6])
UNIT = MOONS.changed(points=(MOONS.points - MOONS.points.mean(axis=0)) / MOONS.points.std(axis=0))
RAW = UNIT.changed(points=UNIT.points * DEVIATION + MEAN)


def picture(name, data, probe, **params):
    cache, low, high = RunCache(), data.points.min(axis=0), data.points.max(axis=0)
    cache.open(Scene(data, (Pane(name, params),), probe=tuple(probe)))
    cache.finish()
    return cache.frame([SampleGrid(Bounds(low[0], high[0], low[1], high[1]), 200, 200, 4)]).panes[0]


def test_every_model_that_measures_distance_can_standardise():
    assert len(BY_DISTANCE) == 9


@pytest.mark.parametrize("name", BY_DISTANCE)
def test_it_equals_the_plain_fit_and_is_drawn_in_axis_units(name):
    ours, plain = playground.fit(name, RAW, standardise=True), playground.fit(name, UNIT)
    np.testing.assert_array_equal(ours.predict(RAW.points), plain.predict(UNIT.points))
    drawn, wanted = picture(name, RAW, MEAN, standardise=True), picture(name, UNIT, (0, 0))
    assert drawn.probe_answer == wanted.probe_answer
    for mark, same in zip(drawn.marks, wanted.marks, strict=True):
        if isinstance(mark, Points) and len(mark.xy):
            np.testing.assert_allclose((np.asarray(mark.xy) - MEAN) / DEVIATION, same.xy, atol=1e-6)


def test_centres_are_given_and_reported_in_axis_units():
    run = playground.fit("kmeans", RAW, centres=RAW.points[:2], standardise=True)
    groups = run.predict(RAW.points)
    np.testing.assert_allclose(run.summary["centres"], [RAW.points[groups == group].mean(axis=0) for group in (0, 1)])


def test_a_script_gets_the_plain_distance_and_a_warning_and_the_window_standardises():
    with pytest.warns(PlaygroundWarning, match="hardly counts.*standardise"):
        assert not playground.fit("knn", RAW).params.standardise
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        playground.fit("knn", RAW, standardise=False)
        playground.fit("knn", UNIT)
    scene = Scene(Dataset(), (Pane("knn"),))
    assert [pane_edits.with_new_data(scene, data).panes[0].params["standardise"] for data in (RAW, UNIT)] == [
        True,
        False,
    ]
