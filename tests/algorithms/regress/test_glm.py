import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.optimize import linprog

from playground import CannotFit, Dataset, fit
from playground.algorithms.regress.glm.family import mean_working, parts_working
from playground.algorithms.regress.glm.fit import has_no_maximum
from playground.algorithms.regress.glm.working import polynomial
from playground.conformance.soundness import assert_sound, awkward, frame_of
from playground.core import Bounds, number, registry
from playground.engine.run import Run

REFERENCES = {"gaussian": sm.families.Gaussian, "bernoulli": sm.families.Binomial, "poisson": sm.families.Poisson}
GLM = registry.find("glm")


def sample(family, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-2, 3, 60)
    eta = 0.3 + 0.8 * x
    draws = {"gaussian": rng.normal(eta), "bernoulli": rng.logistic(eta) > 0, "poisson": rng.poisson(np.exp(eta))}
    return Dataset(np.c_[x, draws[family]])


@pytest.mark.parametrize("family", REFERENCES)
@pytest.mark.parametrize("degree", [0, 1, 3])
def test_matches_statsmodels(family, degree):
    data = sample(family, degree)
    reference = sm.GLM(data.y, np.vander(data.x, degree + 1, increasing=True), REFERENCES[family]()).fit(tol=1e-12)
    run = fit("glm", data, family=family, degree=degree)
    assert run.summary["converged"]
    assert_allclose(run.summary["coefficients"], reference.params, atol=1e-6)
    assert_allclose(run.summary["deviance"], reference.deviance)
    assert_allclose(run.predict(data.x), reference.fittedvalues, atol=1e-6)


def test_a_step_is_newton_s_in_axis_units():
    data = sample("bernoulli")
    models = [step.model for step in fit("glm", data, family="bernoulli").steps[1:3]]
    before, after = (polynomial(h, h.theta).in_axis_units for h in models)
    design = sm.add_constant(data.x)
    mean = 1 / (1 + np.exp(-design @ before))
    assert_allclose(after - before, np.linalg.solve(design.T * mean * (1 - mean) @ design, design.T @ (data.y - mean)))


def test_the_gaussian_takes_one_step():
    assert "after 1 Newton step:" in fit("glm", sample("gaussian"), degree=4).steps[-1].caption


def test_an_overshoot_is_shortened():
    run = fit("glm", Dataset(np.c_[np.r_[0:30, 60], np.r_[[1] * 30, 5000]]), family="poisson")
    assert "shortened" in run.steps[1].caption
    assert (np.diff([step.metrics["deviance"] for step in run.steps]) <= 1e-9).all()
    assert run.summary["converged"]


@pytest.mark.parametrize("family", ["bernoulli", "poisson"])
def test_the_search_for_an_endless_direction_agrees_with_a_linear_programme(family):
    rng = np.random.default_rng(0)
    for _ in range(40):
        x, y, degree = rng.integers(-3, 4, 7).astype(float), rng.integers(0, 2, 7), int(rng.integers(0, 5))
        signed = np.vander(x, degree + 1) * (2 * y - 1)[:, None]
        pinned = signed[(y == 1) & (family == "poisson")]
        result = linprog(-signed.sum(axis=0), -signed, np.zeros(7), pinned, np.zeros(len(pinned)), bounds=(-1, 1))
        assert has_no_maximum(family, x, y, degree) == (result.fun < -1e-7)


@pytest.mark.parametrize(
    ("family", "y"), [("bernoulli", [0, 0, 1, 1]), ("bernoulli", [1] * 4), ("poisson", [0, 0, 0, 3])]
)
def test_a_likelihood_with_no_maximum_is_not_called_converged(family, y):
    run = fit("glm", Dataset(np.c_[np.arange(4), y]), family=family)
    assert not run.summary["converged"]
    assert "no maximum" in run.steps[-1].caption
    assert_allclose(run.predict(np.arange(4)), y, atol=0.01)


@pytest.mark.parametrize(
    ("family", "y", "mended"),
    [
        ("bernoulli", [0.1, 0.9, -0.2, 1], [0, 1, 0, 1]),
        ("bernoulli", [1, 2, 2, 2], [0, 1, 1, 1]),
        ("bernoulli", [900, 700, 1200, 1100], [0, 0, 1, 1]),
        ("poisson", [-2, 0.4, 2.6, 7], [0, 0, 3, 7]),
    ],
)
def test_the_offer_mends_y(family, y, mended):
    data = Dataset(np.c_[np.arange(4), y])
    with pytest.raises(CannotFit, match="needs y values") as refusal:
        fit("glm", data, family=family)
    assert_array_equal(refusal.value.mend.edit(data, None).points, np.c_[np.arange(4), mended])


@pytest.mark.parametrize(("family", "y"), [("gaussian", [-0.7, 2.6]), ("bernoulli", [0, 1]), ("poisson", [0, 3])])
def test_clicks_snap_to_what_the_family_allows(family, y):
    assert_array_equal(GLM.snap(np.array([[0.25, -0.7], [1.5, 2.6]]), GLM.params(family)), np.c_[[0.25, 1.5], y])


@pytest.mark.parametrize("family", ["bernoulli", "poisson"])
@pytest.mark.parametrize("degree", [1, 14])
def test_awkward_data_that_the_family_allows(family, degree):
    for what, data in awkward(GLM).items():
        snapped = data.changed(points=GLM.snap(data.points, GLM.params(family)))
        assert_sound(Run(GLM, snapped, {"family": family, "degree": degree}), what)


def test_the_probe_works_out_a_poisson_probability():
    run = fit("glm", Dataset([[0, 2], [1, 3]]), family="poisson", degree=0)
    assert frame_of(run).workings[0].lines[-1] == "The likeliest count is 2, with probability 0.257."


def test_a_sigmoid_is_never_written_as_reaching_0_or_1():
    data = Dataset(np.c_[np.arange(20.0), [0] * 2 + [1, 0] + [1] * 16])
    frame = frame_of(fit("glm", data, family="bernoulli"))
    labels = {mark.text for mark in frame.marks if mark.role == "small"}
    assert {"<0.01", ">0.99"} <= labels and not {"0.00", "1.00"} & labels
    working = mean_working("bernoulli", 10.0, 1 / (1 + np.exp(-10)), 1.0)
    assert working[-1] == "So P(y = 1) = 1 − 4.54×10⁻⁵."


@pytest.mark.parametrize(
    ("family", "height", "expected"),
    [
        ("gaussian", 1.9, stats.norm.pdf(1.9, 0.7)),
        ("bernoulli", 0.2, 1 - stats.logistic.cdf(0.7)),
        ("poisson", 3.2, stats.poisson.pmf(3, np.exp(0.7))),
    ],
)
def test_the_family_s_parts_multiply_to_its_distribution(family, height, expected):
    assert parts_working(family, 0.7, height)[-1].endswith(f"= {number(expected)}")


@pytest.mark.parametrize(("family", "link"), [("gaussian", "identity"), ("bernoulli", "logit"), ("poisson", "log")])
def test_the_working_names_the_family_s_parts_and_its_link(family, link):
    run = fit("glm", Dataset([(0, 0), (1, 1), (2, 0), (3, 1)]), family=family)
    parts = dict(frame_of(run, probe=False).workings[-1].lines[1].rows)
    assert {"b(y)", "T(y)", "a(η)"} < set(parts) and parts["Link"].startswith(f"{link}:")


def tables(run, step):
    return {table.id: table for table in run.tables(step=step)}


def test_a_newton_step_by_hand():
    run = fit("glm", Dataset([[0, 0], [1, 1], [2, 0], [3, 1]]), family="bernoulli", start=[0, 0])
    first = tables(run, 0)
    assert_allclose(first["means"].rows[1], [2, 1, 1, 0, 0.5, 0.5, 0.25])
    assert_allclose([row[1:] for row in first["newton"].rows], [[1, 1.5, 0, -1.2], [1.5, 3.5, 1, 0.8]])
    assert_allclose(tables(run, 1)["run"].rows[1][:3], [1, -1.2, 0.8])
    assert frame_of(run, 1).equation == "logit μ = η = −1.2 + 0.8x"


def test_by_hand_a_step_is_whole_even_if_it_overshoots():
    data = Dataset([[0, 0], [1, 1], [2, 0], [3, 1]])
    run = fit("glm", data, family="bernoulli", start=[5, 0])
    assert run.steps[1].model.deviance > run.steps[0].model.deviance
    assert not run.summary["converged"] and run.summary["standard_errors"] is None
    assert_sound(Run(GLM, data, run.values), "an overshoot")


@pytest.mark.parametrize("family", ["gaussian", "bernoulli", "poisson"])
@pytest.mark.parametrize(("degree", "shift"), [(0, 0), (1, 2000), (3, 0)])
def test_standard_errors_and_tables_match_statsmodels(family, degree, shift):
    data = Dataset(sample(family).points + np.array([shift, 0]))
    run, design = fit("glm", data, family=family, degree=degree), np.vander(data.x, degree + 1, increasing=True)
    kind = {"gaussian": sm.families.Gaussian, "bernoulli": sm.families.Binomial, "poisson": sm.families.Poisson}[family]
    reference, last = sm.GLM(data.y, design, kind()).fit(tol=1e-11), tables(run, len(run.steps) - 1)
    assert_allclose(run.summary["standard_errors"], reference.bse, rtol=1e-5)
    expected = np.c_[reference.params, reference.bse, reference.tvalues]
    assert_allclose([row[1:] for row in last["coefficients"].rows], expected, rtol=1e-5, atol=1e-7)
    assert_allclose([row[4] for row in last["means"].rows], reference.mu, rtol=1e-5)
    system = np.array([row[1:] for row in tables(run, 0)["newton"].rows])
    assert_allclose(system[:, :-2] @ system[:, -1], system[:, -2], rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize(
    ("family", "points"),
    [("gaussian", [[0, 1], [1, 3]]), ("poisson", [[1, 1], [1, 3], [1, 2]]), ("bernoulli", [[0, 0], [1, 0], [2, 1]])],
)
def test_there_are_no_standard_errors_without_spare_points_or_one_maximum(family, points):
    assert fit("glm", Dataset(points), family=family).summary["standard_errors"] is None


@pytest.mark.parametrize("family", ["gaussian", "bernoulli", "poisson"])
def test_the_tangent_s_slope_is_the_mean_at_the_probe(family):
    run, box = fit("glm", sample(family), family=family), Bounds.around(sample(family).points)
    (chart,) = (chart for chart in frame_of(run).charts if chart.id == "log-partition")
    (curve, tangent, touch), mean = (mark.xy for mark in chart.marks), run.predict([box.left + 0.4 * box.width])
    assert_allclose(np.diff(tangent[:, 1]) / np.diff(tangent[:, 0]), mean)
    assert_allclose(np.interp(touch[:, 0], curve[:, 0], np.gradient(curve[:, 1], curve[:, 0])), mean, rtol=1e-2)
