import numpy as np
import pytest
from numpy.testing import assert_allclose

from playground import fit
from playground.conformance.soundness import frame_of
from playground.library.lessons import lesson

TUBE, ENCLOSURE = "support-vector-regression", "one-class-svm"
X = np.linspace(-4, 4, 30)


def fitted(name, stage, pane=0, data=None, **changes):
    scene = lesson(name).stages[stage].scene
    shown = scene.panes[pane]
    return fit(shown.algorithm, scene.data if data is None else data, **{**shown.params, **changes})


def facts(run):
    return {fact.id: fact.number for fact in frame_of(run).facts}


def test_the_tube_rests_on_its_support_vectors_alone():
    run = fitted(TUBE, 1)
    support, misses = run.summary["support"], np.abs(run.data.y - run.predict(run.data.x))
    assert misses[support].min() > 0.1 - 1e-3 and np.delete(misses, support).max() < 0.1
    assert_allclose(fitted(TUBE, 1, data=run.data.select(support)).predict(X), run.predict(X), atol=5e-3)


@pytest.mark.parametrize(("epsilon", "meets"), [(0.4, False), (0.5, True), (0.6, True), (0.7, True), (0.9, False)])
def test_a_middling_tube_is_sparse_and_close(epsilon, meets):
    found = facts(fitted(TUBE, 1, epsilon=epsilon))
    assert (found["support-vectors"] <= 10 and found["training-rmse"] <= 0.45) == meets


def test_the_stray_moves_least_squares_and_not_the_tube():
    near, far = fitted(TUBE, 2), fitted(TUBE, 3)
    assert 12 in near.summary["at_bound"] and 12 in far.summary["at_bound"]
    assert_allclose(far.predict(X), near.predict(X), atol=1e-6)
    assert fitted(TUBE, 3, 1).predict([4]) > fitted(TUBE, 3, 1, near.data).predict([4]) + 0.8


def test_only_a_larger_cost_reaches_the_peaks():
    def height(**changes):
        return np.ptp(fitted(TUBE, 4, **changes).predict(X))

    assert max(height(C=0.03), height(epsilon=1.5)) < height() < 0.6 * height(C=3)


def test_the_first_boundary_leaves_out_the_strays_and_boxes_only_outliers():
    run = fitted(ENCLOSURE, 0)
    assert len(run.data) == 60 and run.predict(run.data.points[-4:]).all()
    assert facts(run)["at-bound"] == facts(run)["outliers"]


@pytest.mark.parametrize("nu", [0.02, 0.1, 0.4, 0.8, 1])
def test_nu_n_stays_between_the_bars(nu):
    found = facts(fitted(ENCLOSURE, 2, nu=nu))
    assert found["outliers"] <= 60 * nu <= found["support-vectors"]


def test_a_narrow_kernel_keeps_the_strays_and_a_wide_one_rejects_them():
    narrow = fitted(ENCLOSURE, 3)
    assert not narrow.predict(narrow.data.points).any()
    assert_allclose(narrow.summary["alpha"][-4:], narrow.summary["threshold"], rtol=0.01)
    assert fitted(ENCLOSURE, 3, sigma=2).predict(narrow.data.points[-4:]).all()


def test_nearly_a_share_nu_of_a_clean_cloud_is_rejected_from_its_rim():
    run = fitted(ENCLOSURE, 5)
    radii, outliers = np.hypot(*run.data.points.T), run.summary["outliers"]
    assert len(radii) == 50 and 13 <= len(outliers) <= 15
    assert radii[outliers].min() > np.median(radii)
