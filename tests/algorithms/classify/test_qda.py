import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from sklearn.covariance import shrunk_covariance
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from playground import Dataset, fit
from playground.algorithms.classify.qda.picture import boundary_shape
from playground.algorithms.families.generative.discriminants import sample
from playground.conformance.soundness import frame_of
from playground.core import CannotFit, grid_points
from tests.algorithms.families.worked_classes import assert_cells, tables_at

XS, YS = np.linspace(-6, 6, 13), np.linspace(-5, 7, 11)
QUERIES = grid_points(XS, YS)


def clouds(seed, classes=2):
    rng = np.random.default_rng(seed)
    parts = [
        rng.normal(size=(20 + 7 * group, 2)) @ (np.eye(2) + rng.normal(0, 0.3, (2, 2))) + rng.normal(0, 2, 2)
        for group in range(classes)
    ]
    return Dataset(np.concatenate(parts), np.repeat(range(classes), [len(part) for part in parts]))


@pytest.mark.parametrize(("seed", "classes", "priors"), [(0, 2, None), (1, 3, [0.7, 0.1, 0.2]), (2, 7, None)])
def test_matches_scikit_learn(seed, classes, priors):
    data = clouds(seed, classes)
    run = fit("qda", data, priors=priors)
    reference = QuadraticDiscriminantAnalysis(priors=priors).fit(data.points, data.labels)
    assert_allclose(run.scores(QUERIES), reference.predict_proba(QUERIES), atol=1e-10)
    assert_allclose(run.field(XS, YS).reshape(-1, classes), run.scores(QUERIES), atol=1e-6)


@pytest.mark.parametrize(("estimate", "lost"), [("mle", 0), ("unbiased", 1)])
@pytest.mark.parametrize("shrinkage", [0, 0.4])
def test_covariances(estimate, lost, shrinkage):
    data = clouds(3, 3)
    expected = [shrunk_covariance(np.cov(data.points[data.labels == c].T, ddof=lost), shrinkage) for c in range(3)]
    assert_allclose(fit("qda", data, estimate=estimate, shrinkage=shrinkage).summary["covariances"], expected)


@pytest.mark.parametrize(
    ("extra", "cause"),
    [([[9, 9]], "only 1 point"), ([[9, 9], [8, 7]], "only 2 points"), ([[9, 9], [8, 7], [7, 5]], "on a line")],
)
def test_shrinkage_mends_a_thin_class(extra, cause):
    data = clouds(0).changed(classes=["A", "B", "C"]).added(extra, 2)
    with pytest.raises(CannotFit, match=f"“C”.*{cause}") as refusal:
        fit("qda", data)
    assert (fit("qda", data, **refusal.value.mend.params).predict(extra) == 2).all()


@pytest.mark.parametrize(
    ("mean", "variances", "prior", "shape"),
    [
        ((1, 0), (1, 1), 0.5, "Line"),
        ((0, 0), (1, 1), 0.5, "None"),
        ((1, 0), (4, 9), 0.5, "Ellipse"),
        ((0, 0), (4, 9), 0.9, "None"),
        ((1, 0), (4, 0.5), 0.5, "Hyperbola"),
        ((0, 0), (4, 0.25), 0.5, "Two lines"),
        ((0, 1), (4, 1), 0.5, "Parabola"),
        ((1, 0), (4, 1), 0.5, "Two lines"),
    ],
)
def test_the_conic_is_named(mean, variances, prior, shape):
    skew = np.array([[2, 1], [-0.5, 3]])
    means, covariances = np.array([(0, 0), mean]) @ skew.T, skew @ np.array([np.eye(2), np.diag(variances)]) @ skew.T
    assert boundary_shape(means, covariances, np.array([1 - prior, prior])) == shape


def test_the_probe_shows_prior_times_likelihood():
    run = fit("qda", clouds(0))
    frame = frame_of(run)
    at = next(mark.xy[0, 0] for mark in frame.marks if getattr(mark, "role", "") == "dashed")
    table = next(line for line in frame.workings[0].lines if "Prior" in getattr(line, "columns", ()))
    for row, mean, covariance, prior in zip(table.rows, *run.summary.values(), strict=True):
        density = multivariate_normal(mean, covariance).pdf(at)
        assert_allclose(row[1:4], (prior, density, prior * density))


def test_eight_points_are_worked_as_on_paper():
    square = np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])
    run, half = fit("qda", Dataset(np.r_[square, 2 * square + [4, 0]], "AAAABBBB")), np.log(0.5)
    assert_cells(tables_at(run, step=1)["covariance"], [("A", 4, 1, 0, 1), ("B", 4, 4, 0, 4)])
    constant = -2 - np.log(4)
    rows = [
        ("A", half, 0, 0, -1 / 2, 0, -1 / 2),
        ("B", half + constant, 1, 0, -1 / 8, 0, -1 / 8),
        ("B − A", constant, 1, 0, 3 / 8, 0, 3 / 8),
    ]
    assert_cells(tables_at(run)["discriminants"], rows)
    assert frame_of(run).equation == "log odds(B) = −3.39 + x₁ + 0.375x₁² + 0.375x₂²"


def test_samples_follow_the_model():
    model = fit("qda", clouds(1)).model
    points = sample(model, np.ones(20_000, dtype=int), np.random.default_rng(0))
    assert_allclose(points.mean(axis=0), model.mu[1], atol=0.04)
    assert_allclose(np.cov(points.T), model.Sigma[1], atol=0.05)


def test_the_offer_adds_the_hollow_points_to_their_own_classes():
    two = clouds(0)
    data = two.changed(labels=two.labels + 1, classes=["erased", "B", "C"])
    frame = frame_of(fit("qda", data, priors=[0.5, 0.5]))
    (hollow,) = (mark for mark in frame.marks if mark.layer == "samples")
    grown = frame.offers[0].edit(data, np.random.default_rng(0))
    assert_allclose(grown.points[len(data) :], hollow.xy)
    assert grown.labels[len(data) :].tolist() == hollow.group.tolist()
    assert set(hollow.group) == {1, 2}

    (fresh,) = (mark for mark in frame_of(fit("qda", grown, priors=[0.5, 0.5])).marks if mark.layer == "samples")
    assert np.median(np.linalg.norm(fresh.xy - hollow.xy, axis=1)) > 1
