import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import kurtosis
from sklearn.decomposition import FastICA

import playground
from playground.core import Dataset, PlaygroundError
from tests.algorithms.families.worked_classes import (
    assert_cells,
    column,
    evaluated,
    frame_at,
    random_classes,
    tables_at,
)

MIXING = np.array([[2.0, 1.0], [-0.5, 1.5]])


def mixed(first, second, size=2000):
    rng = np.random.default_rng(0)
    sources = np.c_[getattr(rng, first)(size=size), getattr(rng, second)(size=size)]
    return sources, Dataset(sources @ MIXING.T + [5, -3])


def matches(found, wanted):
    """Each wanted signal's best correlation, whatever the order, sign and scale."""
    return np.abs(np.corrcoef(found.T, wanted.T)[:2, 2:]).max(axis=0)


@pytest.mark.parametrize(
    "kinds", [("uniform", "uniform"), ("laplace", "laplace"), ("uniform", "laplace"), ("normal", "uniform")]
)
def test_it_recovers_the_sources_and_agrees_with_fast_ica(kinds):
    sources, data = mixed(*kinds)
    run = playground.fit("ica", data)
    found = run.transform(data.points)
    assert matches(found, sources).min() > 0.99 and run.steps[-1].caption.startswith("The turning stops")
    reference = FastICA(fun="cube", tol=1e-10, random_state=0).fit_transform(data.points)
    assert matches(found, reference).min() > 0.99999
    assert_allclose(run.summary["kurtosis"], kurtosis(found))
    assert_allclose(found @ run.summary["mixing"].T + run.summary["mean"], data.points)


@pytest.mark.parametrize("angle", [0, 70, -90])
def test_every_turn_stays_white_and_climbs_to_the_best_angle_of_all(angle):
    data = playground.dataset("sources")
    run = playground.fit("ica", data, angle=angle)
    signals = [step.model.transform(data.points) for step in run.steps[1 + bool(angle) :]]
    assert_allclose([np.cov(each.T, bias=True) for each in signals], [np.eye(2)] * len(signals), atol=1e-9)
    heights = [np.abs(kurtosis(each)).sum() for each in signals]
    turns = np.radians(np.arange(180))
    every = np.abs(kurtosis(signals[0] @ [np.cos(turns), np.sin(turns)]))
    assert (np.diff(heights) >= 0).all() and heights[-1] >= (every[:90] + every[90:]).max() - 1e-6


def test_units_do_not_change_the_sources():
    _, data = mixed("uniform", "laplace", 300)
    plain, scaled = (
        playground.fit("ica", Dataset(points)).transform(points) for points in (data.points, data.points * [1e-3, 1e5])
    )
    assert matches(plain, scaled).min() > 0.99999


@pytest.mark.parametrize(("kind", "size"), [("normal", 2000), ("uniform", 3), ("uniform", 20)])
def test_it_disowns_its_answer_for_gaussian_sources_or_too_few_points(kind, size):
    assert "could be Gaussian" in playground.fit("ica", mixed(kind, kind, size)[1]).steps[-1].caption


def test_it_refuses_points_on_a_line():
    with pytest.raises(PlaygroundError, match="one line"):
        playground.fit("ica", Dataset([[0, 0], [1, 2], [3, 6]]))


def test_four_points_are_worked_as_on_paper():
    run = playground.fit("ica", Dataset([(5, 1), (-3, 1), (1, 3), (1, -1)]), solver="hand", angle=45)
    assert_cells(tables_at(run, step=1)["eigenvectors"], [("u₁", 1, 0, 8, 8**0.5), ("u₂", 0, 1, 2, 2**0.5)])
    tables, r = tables_at(run), 2**0.5
    assert_allclose(
        [row[1:] for row in tables["sources"].rows],
        [(r, 0, 1, -1, 1, 1), (-r, 0, -1, 1, 1, 1), (0, r, 1, 1, 1, 1), (0, -r, -1, -1, 1, 1)],
    )
    assert_cells(tables["kurtosis"], [("s₁", 1, -2, 2), ("s₂", 1, -2, 2), ("J", "", "", 4)])
    assert_cells(tables["matrices"], [(1, 0.25, 0.5, 2, -2), (2, -0.25, 0.5, 1, 1)])
    assert frame_at(run).equation == "s₁ = 0.25x + 0.5y − 0.75,   s₂ = −0.25x + 0.5y − 0.25"


@pytest.mark.parametrize("seed", range(4))
def test_the_tables_and_the_equation_agree_with_the_model(seed):
    data = random_classes(seed, 2, shift=2000 * (seed % 2))
    run = playground.fit("ica", data)
    tables, S = tables_at(run), run.transform(data.points)
    assert_allclose(column(tables["kurtosis"], "Kurtosis"), kurtosis(S))
    assert tables["kurtosis"].total[-1] == pytest.approx(column(tables["run"], "J")[-1])
    for equation, s in zip(frame_at(run).equation.split(",   "), S.T, strict=True):
        assert_allclose(evaluated(equation, data.points), s, atol=0.05)
