import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

import playground
from playground.algorithms.families.kernel_density import kernel_sums, kernel_totals
from playground.conformance.soundness import frame_of


@settings(max_examples=15)
@given(st.integers(0, 1000), st.sampled_from([0.15, 1, 50]), st.sampled_from([0, 1e8]))
def test_sums_through_the_grid_are_the_plain_sums(seed, h, offset):
    rng = np.random.default_rng(seed)
    points, terms = offset + rng.uniform(-1, 1, (500, 2)), rng.uniform(0.1, 2, (500, 2))
    places = (points[:50] + points[50:100]) / 2
    plain = np.exp(-cdist(places - offset, points - offset, "sqeuclidean") / (2 * h**2)) @ terms
    assert_allclose(kernel_sums(points, h, terms)(places), plain, rtol=1e-11)


def test_points_too_many_bandwidths_apart_are_summed_plainly():
    points = np.r_[np.zeros((400, 2)), [[1e9, 1e9]]]
    assert kernel_sums(points, 1e-3, np.ones((401, 1))) is None
    assert_allclose(kernel_totals(points, 1e-3), [400] * 400 + [1])


@pytest.mark.parametrize("name", ["kde", "mean-shift"])
@pytest.mark.parametrize("points", [[[1, 2]], [[0, 0], [3, 1], [4, 0]]])
def test_a_surface_holds_its_kernels_whole_and_round(name, points):
    charts = frame_of(playground.fit(name, playground.Dataset(points), bandwidth=0.5)).charts
    chart = next(chart for chart in charts if chart.id == "surface")
    assert_allclose(np.c_[chart.x_range, chart.y_range], [np.min(points, axis=0) - 1.5, np.max(points, axis=0) + 1.5])
    assert chart.equal
