from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_blobs
from sklearn.mixture import GaussianMixture

from playground import CannotFit, Dataset, fit
from playground.algorithms.cluster.em import ALGORITHM
from playground.conformance.soundness import frame_of
from playground.core import Text, grid_points
from tests.algorithms.both_ways import both_ways

KINDS = {"full": "full", "diagonal": "diag", "spherical": "spherical", "tied": "tied"}


def tilted(size=200, k=3, seed=0):
    return Dataset(make_blobs(size, centers=k, cluster_std=1.3, random_state=seed)[0] @ [[1, 0.6], [0, 0.8]])


def packed(matrices, kind):
    """In scikit-learn's layout."""
    diagonals = matrices[:, (0, 1), (0, 1)]
    return {"full": matrices, "diagonal": diagonals, "spherical": diagonals[:, 0], "tied": matrices[0]}[kind]


def likelihoods(run):
    return np.array([step.metrics["likelihood"] for step in run.steps])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("k", "seed"), [(1, 0), (2, 1), (4, 2)])
def test_matches_scikit_learn_round_for_round(kind, k, seed):
    data = tilted(k=k, seed=seed)
    run = fit("em", data, k=k, covariance=kind, init="random", seed=seed)
    start, rounds = run.steps[0].model, sum(step.caption.startswith("M step") for step in run.steps)
    theirs = GaussianMixture(
        k, covariance_type=KINDS[kind], reg_covar=0, tol=0, max_iter=rounds, weights_init=start.phi,
        means_init=start.mu, precisions_init=packed(np.linalg.inv(start.Sigma), kind), random_state=0,
    ).fit(data.points)  # fmt: skip
    assert_allclose(run.summary["means"], theirs.means_)
    assert_allclose(run.summary["weights"], theirs.weights_)
    assert_allclose(packed(run.summary["covariances"], kind), theirs.covariances_)
    assert_allclose(run.summary["log_likelihood"], theirs.score(data.points) * len(data))
    assert_allclose(run.summary["bic"], theirs.bic(data.points))
    assert_allclose(run.scores(data.points), theirs.predict_proba(data.points), atol=1e-9)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(5))
def test_the_likelihood_never_falls_even_through_a_collapse(kind, seed):
    data = Dataset(np.random.default_rng(seed).integers(0, 4, (14, 2)))
    run = fit("em", data, k=4, covariance=kind, init="random", seed=seed)
    assert np.diff(likelihoods(run)).min() > -1e-4


def test_an_e_step_recolours_and_an_m_step_moves():
    run = fit("em", tilted(), init="random")
    blends = [frame_of(run, index, probe=False).style.blend for index in (1, 2, 3)]
    means = [step.model.mu for step in run.steps[1:4]]
    assert_array_equal(blends[0], blends[1])
    assert_array_equal(means[1], means[2])
    assert not np.allclose(blends[1], blends[2]) and not np.allclose(means[0], means[1])


@pytest.mark.parametrize(
    ("strays", "onto"), [([[40, 40]], "one point"), ([[40, 40], [41, 42], [42, 44]], "a line of 3 points")]
)
def test_a_collapse_is_caught_and_explained(strays, onto):
    run = fit("em", tilted(k=1).added(strays), means=[[0, 4], [40, 40]])
    frame = frame_of(run)
    assert frame.caption.startswith(f"Not converged: component 2 collapsed onto {onto},")
    assert [mark.text for mark in frame.marks if isinstance(mark, Text)] == ["collapsed"]
    assert (run.summary["converged"], run.summary["bic"]) == (False, None)


def test_a_cluster_that_is_merely_tiny_is_not_said_to_lie_on_a_line():
    cloud = tilted(k=1).points
    run = fit("em", Dataset(np.r_[cloud * 1e-7, cloud + 20]), k=2)
    assert "component 1 is too narrow" in run.steps[-1].caption


def test_restarts_prefer_a_run_that_does_not_collapse():
    data = tilted(40, k=2).added([[9, -3]])
    singles = [fit("em", data, init="random", seed=seed).summary["converged"] for seed in range(6)]
    assert not all(singles)
    assert fit("em", data, init="random", restarts=12, seed=singles.index(False)).summary["converged"]


def test_a_far_component_stays_put_with_no_weight():
    run = fit("em", tilted(k=1), means=[[0, 4], [500, 500]])
    assert run.summary["means"][1].tolist() == [500, 500]
    assert_allclose(run.summary["log_likelihood"], fit("em", tilted(k=1), k=1).summary["log_likelihood"])
    assert [mark.text for mark in frame_of(run).marks if isinstance(mark, Text)] == ["no points"]


def test_points_on_a_line_are_offered_spherical_gaussians():
    data = Dataset(tilted().points[:, [0, 0]])
    with pytest.raises(CannotFit, match="on a line") as refusal:
        fit("em", data)
    assert fit("em", data, **refusal.value.mend.params).summary["converged"]


@pytest.mark.parametrize(("scale", "shift"), [(1, 1e8), (1e-9, 0), (1e8, 0)])
def test_units_do_not_matter(scale, shift):
    data = tilted()
    plain, moved = fit("em", data), fit("em", Dataset(data.points * scale + shift))
    assert_allclose(likelihoods(moved) + 2 * len(data) * np.log(scale), likelihoods(plain), rtol=1e-6)


def test_the_field_is_the_scores():
    run = fit("em", tilted())
    xs, ys = np.linspace(-50, 50, 301), np.linspace(-20, 90, 160)
    assert_allclose(run.field(xs, ys).reshape(-1, 3), run.scores(grid_points(xs, ys)), atol=1e-6)


@given(
    st.integers(20, 120),
    st.integers(1, 3),
    st.sampled_from(list(KINDS)),
    st.sampled_from(["kmeans", "random"]),
    st.integers(1, 2),
    st.integers(0, 99),
    st.sampled_from([0, 1000]),
)
def test_the_fast_path_takes_the_plain_steps(size, k, kind, init, restarts, seed, few):
    values = {"k": k, "covariance": kind, "init": init, "restarts": restarts}
    with patch.multiple(ALGORITHM.fast.fit.__module__, FEW=few):
        plain, fast = both_ways(ALGORITHM, tilted(size, seed=seed), values, seed)
    assert fast.took_fast_path
    for ours, theirs in zip(plain.steps, fast.steps, strict=True):
        assert (ours.kind, ours.caption, ours.converged) == (theirs.kind, theirs.caption, theirs.converged)
        assert_allclose(ours.model.mu, theirs.model.mu, atol=1e-8)
        assert_allclose(ours.model.Sigma, theirs.model.Sigma, atol=1e-8)
