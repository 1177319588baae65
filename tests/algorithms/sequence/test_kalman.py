import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal

import playground
from playground.conformance.soundness import frame_of
from playground.core import Dataset, registry
from playground.engine.point_edits import from_symbols
from playground.engine.run import Run
from playground.files.points_csv import points_text

TRACK = playground.dataset("track", size=12)
Q, SIGMA, SPEED = 0.3, 0.5, 0.8
both_filters = pytest.mark.parametrize("name", ["kalman", "particle"])


def joint_covariance(motion, size):
    """Of all the positions along an axis, each written as a sum of independent causes."""
    t = np.arange(size)
    since = (t[:, None] - t[1:] + 1).clip(0)
    pushes = since if motion == "velocity" else since > 0
    causes = np.c_[np.full(size, SIGMA), SPEED * t * (motion == "velocity"), Q * pushes]
    return causes @ causes.T


@pytest.mark.parametrize("motion", ["level", "velocity"])
@pytest.mark.parametrize("observe", ["both", "y"])
def test_the_answers_are_those_of_conditioning_one_joint_gaussian(motion, observe):
    values = {"motion": motion, "observe": observe, "process_sigma": Q, "sigma": SIGMA, "start_speed": SPEED}
    data = TRACK if observe == "both" else Dataset(np.c_[np.arange(12), TRACK.y])
    summary = playground.fit("kalman", data, **values).summary
    z, C = TRACK.points[:, int(observe == "y") :], joint_covariance(motion, 12)
    noisy = C + SIGMA**2 * np.eye(12)
    for t in range(12):
        for key, seen in (("filtered", slice(1, t + 1)), ("smoothed", slice(1, 12))):
            weights = np.linalg.solve(noisy[seen, seen], C[seen, t])
            assert_allclose(summary[key][t], z[0] + weights @ (z[seen] - z[0]))
            assert_allclose(summary[f"{key}_deviations"][t] ** 2, C[t, t] - weights @ C[seen, t])
    assert_allclose(summary["log_likelihood"], multivariate_normal(cov=noisy[1:, 1:]).logpdf((z[1:] - z[0]).T).sum())
    smoothing = playground.fit("kalman", data, question="smooth", **values)
    assert_allclose([step.model.m[0] for step in smoothing.steps[::-1]], summary["smoothed"])


def test_the_probe_gives_what_one_more_point_would():
    values = {"motion": "velocity", "process_sigma": Q, "sigma": SIGMA, "start_speed": SPEED}
    run = playground.fit("kalman", TRACK, **values)
    left, right, bottom, top = playground.core.Bounds.around(TRACK.points)
    longer = Dataset(np.r_[TRACK.points, [[left + 0.4 * (right - left), bottom + 0.7 * (top - bottom)]]])
    probed, stepped = frame_of(run), frame_of(playground.fit("kalman", longer, **values), probe=False)
    assert probed.workings[0].lines == stepped.workings[0].lines


@both_filters
def test_symbols_are_refused_in_a_sentence(name):
    assert "hidden Markov model" in str(Run(registry.find(name), from_symbols("HHTHT"), {}).finish().problem)


@both_filters
def test_a_time_series_is_offered_y_alone(name):
    run = playground.fit(name, nile := playground.dataset("nile"))
    (offer,) = frame_of(run).offers
    assert run.steps[-1].caption.endswith("observe y alone.")
    mended = playground.fit(name, nile, **offer.params)
    assert mended.summary["filtered"].shape == (100, 1) and not frame_of(mended).offers


def test_points_out_of_order_can_be_put_back():
    clicked = Dataset([[0, 0], [1, 1], [2, 1], [3, 0], [1.5, -1]])
    offer = frame_of(playground.fit("kalman", clicked, observe="y")).offers[-1]
    assert_array_equal(offer.edit(clicked, None).x, [0, 1, 1.5, 2, 3])


def test_the_track_is_saved_beside_the_points():
    run = playground.fit("kalman", playground.dataset("track", size=5))
    header, *rows = (line.split(",") for line in points_text(run.data, run).splitlines())
    assert header[3:] == ['"filtered x"', '"filtered y"']
    assert_array_equal(np.array(rows)[:, 3:].astype(float), run.summary["filtered"])
