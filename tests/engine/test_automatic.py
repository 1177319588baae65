"""Values that nobody set follow the points as a whole, and those that somebody set stay."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import playground
from playground import Dataset
from playground.conformance.sense import clicked
from playground.core import registry
from playground.engine import pane_edits, point_edits
from playground.engine.automatic import follow, remark, settle
from playground.engine.scene import Pane, Scene

TIGHT = [[-3, -2], [-2.9, -2.1], [-3.1, -1.9]]
FAR = [[2, 2], [3, 2.5], [2.5, 1], [3.5, 1.5], [2, 3], [3, 3.5], [4, 2.5]]
TEN = Dataset(TIGHT + FAR, list("AAABBBBBBB"))
MOONS = playground.dataset("moons")


def edited(scene, data):
    return follow(scene, replace(scene, data=data))


def sigma(scene):
    return scene.panes[0].params["sigma"]


def test_a_width_that_three_close_clicks_chose_is_chosen_again_with_a_word():
    early, late = (clicked(registry.find("svm"), TEN.select(np.arange(size))) for size in (3, 10))
    assert sigma(early) < 0.3 < np.min(pdist(FAR)) < sigma(late)
    assert sigma(late) == pytest.approx(playground.fit("svm", TEN).params.sigma, rel=0.25)
    assert "Chosen again" in remark(early.panes[0], late.panes[0]) and not remark(late.panes[0], late.panes[0])


def test_one_point_among_many_changes_no_width_however_far_it_is():
    scene = settle(Scene(MOONS, (Pane("svm"),)))
    assert sigma(edited(scene, MOONS.added([[400, 400]], 0))) == sigma(scene)
    assert sigma(edited(scene, point_edits.moved(MOONS, np.array([0]), np.array([[400.0, 0]])))) == sigma(scene)
    assert sigma(edited(scene, MOONS.changed(points=10 * MOONS.points))) == pytest.approx(10 * sigma(scene))


def test_a_width_that_somebody_set_stays_even_if_it_equals_the_automatic_one():
    scene = settle(Scene(MOONS, (Pane("svm"),)))
    held = pane_edits.with_values(scene, 0, {"sigma": sigma(scene)})
    assert sigma(edited(held, MOONS.changed(points=10 * MOONS.points))) == sigma(scene)
    assert pane_edits.with_default_values(held, 0).panes[0].automatic >= {"sigma"}


def test_the_states_drawn_on_an_empty_plot_stay_where_they_are():
    empty, later = (clicked(registry.find("hmm"), TEN.select(np.arange(size))) for size in (0, 10))
    assert later.panes[0].own_params == empty.panes[0].own_params != {}
    assert pdist(later.panes[0].params["means"]) > 3 and later.panes[0].params["sigma"] > 0.5


def test_a_lessons_settings_stay_behind_but_those_that_the_user_changed_come_along():
    lent = Scene(MOONS, (Pane("svm", {"C": 1000.0, "kernel": "linear"}, {"margins": False}),), 7, 0.3, sealed=True)
    own = pane_edits.without_settings_of(pane_edits.with_values(lent, 0, {"C": 2.0}), lent)
    assert own == Scene(MOONS, (Pane("svm", {"C": 2.0}),))


def test_a_tracker_opens_on_a_time_series_with_x_as_time_and_on_a_path_without():
    years = np.r_[1950:1975, 1995:2000].astype(float)
    series = pane_edits.with_new_data(Scene(Dataset(), (Pane("kalman"),)), Dataset(np.c_[years, years**2]))
    assert series.panes[0].params["observe"] == "y" and not series.panes[0].own_params
    assert edited(series, series.data.added([[2000, 4e6]])).panes[0].params["observe"] == "y"
    assert "observe" not in pane_edits.with_new_data(series, playground.dataset("track")).panes[0].params


def test_naive_bayes_counts_categories_unless_the_user_has_chosen_its_model():
    weather = Dataset([[0, 0], [1, 0], [2, 1], [0, 1]], [0, 1, 1, 0]).changed(scales=(("rain", "sun", "wind"), None))
    empty = Scene(Dataset(), (Pane("naive-bayes"),))
    for scene in (pane_edits.with_new_data(empty, weather), edited(empty, weather)):
        assert scene.panes[0].params["model"] == "categorical" and not scene.panes[0].own_params
        assert "model" not in pane_edits.with_new_data(scene, MOONS).panes[0].params
        assert "model" not in edited(scene, MOONS).panes[0].params
    chosen = pane_edits.with_values(empty, 0, {"model": "bernoulli"})
    assert edited(chosen, weather).panes[0].params["model"] == "bernoulli"


def test_a_width_that_cannot_outlast_new_units_is_named():
    held = pane_edits.with_values(settle(Scene(MOONS, (Pane("svm"),))), 0, {"sigma": 3.0})
    rescaled = pane_edits.with_rescaled_data(held, MOONS.changed(points=MOONS.points / 1000))
    assert "σ = 0.00" in remark(held.panes[0], rescaled.panes[0])
