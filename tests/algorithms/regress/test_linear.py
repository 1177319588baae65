from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from playground import CannotFit, Dataset, fit
from playground.algorithms.families.polynomials.uncertainty import t_quantile
from playground.conformance.soundness import frame_of
from playground.core import registry
from tests.algorithms.both_ways import both_ways


def noisy_line(seed=0, size=30):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 6, size)
    return Dataset(np.c_[x, 1 + 0.6 * x + rng.normal(0, 0.5, size)])


def years():
    x = np.arange(1900.0, 2000)
    return Dataset(np.c_[x, 900 + 100 * np.sin(x / 9) + np.random.default_rng(0).normal(0, 60, 100)])


def facts(run, index=-1):
    return {fact.label: fact.value for fact in frame_of(run, index).facts}


def read(text):
    return float(text.replace(",", "").replace("−", "-"))


def losses(run):
    return np.array([step.metrics["loss"] for step in run.steps])


@pytest.mark.parametrize("solver", ["normal", "batch"])
@pytest.mark.parametrize("degree", [0, 1, 3])
@pytest.mark.parametrize("standardise", [True, False])
def test_matches_statsmodels(solver, degree, standardise):
    data = noisy_line(degree)
    reference = sm.OLS(data.y, np.vander(data.x, degree + 1, increasing=True)).fit()
    summary = fit("linear", data, solver=solver, degree=degree, standardise=standardise).summary
    assert_allclose(summary["coefficients"], reference.params, atol=2e-5)
    assert_allclose(summary["loss"], reference.ssr / 60)
    assert summary.get("converged", True)


def test_degree_14_near_2000_matches_chebyshev_and_is_stated_in_u():
    data = years()
    run = fit("linear", data, degree=14)
    assert_allclose(run.predict(data.x), np.polynomial.Chebyshev.fit(data.x, data.y, 14)(data.x), rtol=1e-9)
    assert "h(x), in u = (x − 1,950)/50" in facts(run)
    u = (data.x - run.summary["u_centre"]) / run.summary["u_scale"]
    assert_allclose(np.polyval(run.summary["u_coefficients"][::-1], u), run.predict(data.x))


@pytest.mark.parametrize("degree", [1, 2, 5, 14])
def test_the_printed_equation_gives_the_curve(degree):
    run = fit("linear", years(), degree=degree)
    ((label, equation),) = ((label, value) for label, value in facts(run).items() if label.startswith("h(x)"))
    at = Fraction(1990 - 1950, 50) if "u =" in label else 1990
    terms = equation.replace(" − ", " + −").split(" + ")
    total = sum(read(term.rstrip("⁰¹²³⁴⁵⁶⁷⁸⁹").rstrip("xu")) * at**j for j, term in enumerate(terms))
    assert_allclose(total, run.predict([1990])[0], rtol=2e-3)


def test_every_shown_step_of_batch_descent_is_that_of_the_plain_loop():
    data = noisy_line()
    run = fit("linear", data, solver="batch", standardise=False, learning_rate=0.01, iterations=700, start=[[2, -1]])
    design, path = np.c_[np.ones(30), data.x], [np.array([2.0, -1.0])]
    for _ in range(700):
        path.append(path[-1] - 0.01 * design.T @ (design @ path[-1] - data.y) / 30)
    assert_allclose([step.model.theta for step in run.steps], [path[step.iteration] for step in run.steps])
    assert run.steps[-1].iteration == 700
    assert run.steps[-1].caption.startswith("Not converged")


@pytest.mark.parametrize(("share", "converges"), [(0.99, True), (1.01, False), (1e6, False)])
def test_batch_descent_diverges_above_two_over_the_largest_curvature(share, converges):
    data = noisy_line()
    design = np.c_[np.ones(30), data.x]
    limit = 2 / np.linalg.eigvalsh(design.T @ design / 30).max()
    run = fit("linear", data, solver="batch", standardise=False, learning_rate=share * limit)
    assert run.summary["converged"] == converges
    assert run.steps[-1].caption.startswith("Converged" if converges else "Diverging")
    assert [offer.params for offer in frame_of(run).offers] == ([] if converges else [{"learning_rate": None}])
    assert_allclose(read(facts(run)["Diverges above α"]), limit, rtol=5e-3)


def test_lms_steps_along_the_gradient_of_its_ringed_points():
    data = noisy_line()
    run = fit("linear", data, solver="sgd", standardise=False, learning_rate=0.02, batch_size=4, decay=False)
    theta, used = np.zeros(2), []
    for index in range(1, 9):
        (ringed,) = (mark.xy for mark in frame_of(run, index, probe=False).marks if mark.role == "active")
        theta = theta + 0.02 * np.mean([(y - theta @ [1, x]) * np.array([1, x]) for x, y in ringed], axis=0)
        assert_allclose(run.steps[index].model.theta, theta)
        used += ringed[:, 0].tolist()
    assert sorted(used) == sorted(data.x)


@pytest.mark.parametrize("seed", range(4))
def test_lms_settles_only_with_decay(seed):
    steady, decaying = (fit("linear", noisy_line(seed), solver="sgd", decay=decay) for decay in (False, True))
    assert (steady.summary["converged"], decaying.summary["converged"]) == (False, True)
    assert losses(decaying)[-10:].std() < losses(steady)[-10:].std() / 20
    assert_allclose(
        decaying.summary["coefficients"], fit("linear", noisy_line(seed)).summary["coefficients"], atol=0.05
    )


def test_early_stopping_has_a_best_step():
    rng = np.random.default_rng(3)
    x, fresh = np.linspace(-3, 3, 18), np.linspace(-3, 3, 200)
    run = fit("linear", Dataset(np.c_[x, np.sin(x) + rng.normal(0, 0.4, 18)]), solver="batch", degree=14)
    errors = [np.mean((run.predict(fresh, step) - np.sin(fresh)) ** 2) for step in range(len(run.steps))]
    assert (np.diff(losses(run)) <= 1e-12).all()
    assert min(errors) < min(errors[0], errors[-1]) / 3


@pytest.mark.parametrize("solver", ["normal", "batch"])
def test_one_x_has_no_unique_answer(solver):
    run = fit("linear", Dataset([[0.1, 1], [0.1, 2], [0.1, 6]]), solver=solver)
    assert "2 distinct x values, not 1" in run.steps[-1].caption
    assert not run.summary["unique"]
    assert_allclose(run.predict([0.1]), 3, rtol=1e-5)
    (others,) = (mark.xy for mark in frame_of(run).marks if mark.legend == "Equally good")
    assert_allclose([np.interp(0.1, *other.T) for other in others], 3, rtol=1e-5)


def test_your_line_is_costed_by_hand_and_shown_first():
    run = fit("linear", Dataset([[0, 1], [1, 1], [2, 4]]), line=[[0, 0], [2, 2]])
    assert run.steps[0].caption == "Your line: J = 0.8333."
    assert (facts(run)["Your line's J"], facts(run)["Least J"]) == ("0.8333", "0.25")


@pytest.mark.parametrize("standardise", [True, False])
def test_the_cost_is_level_along_each_contour(standardise):
    data = noisy_line()
    chart = next(
        c
        for c in frame_of(fit("linear", data, solver="batch", standardise=standardise)).charts
        if c.x_label != "iteration" and c.layer == "cost-contours"
    )
    x = (data.x - data.x.mean()) / data.x.std() if standardise else data.x
    (rings,) = (mark.xy for mark in chart.marks if mark.role == "thin")
    costs = np.mean((rings[..., :1] + rings[..., 1:] * x - data.y) ** 2, axis=-1)
    assert_allclose(costs, np.broadcast_to(costs[:, :1], costs.shape))


def test_the_likelihood_matches_statsmodels_and_peaks_at_one_slope_for_any_sigma():
    data = noisy_line()
    reference = sm.OLS(data.y, sm.add_constant(data.x)).fit()
    run = fit("linear", data, sigma=np.sqrt(reference.ssr / 30))
    assert_allclose(read(facts(run)["Log-likelihood"]), reference.llf, rtol=1e-4)
    for sigma in (0.2, 3):
        (chart,) = (chart for chart in frame_of(fit("linear", data, sigma=sigma)).charts if chart.layer == "likelihood")
        (curve,) = (mark.xy for mark in chart.marks if mark.role == "accent")
        assert_allclose(curve[curve[:, 1].argmax(), 0], reference.params[1])


def test_extreme_plain_powers_offer_standardising():
    data = Dataset(noisy_line().points * 1e12)
    with pytest.raises(CannotFit) as refusal:
        fit("linear", data, solver="batch", degree=14, standardise=False)
    assert refusal.value.mend.params == {"standardise": True}


def test_a_diverging_path_keeps_its_direction_off_the_chart():
    run = fit("linear", noisy_line(), solver="batch", learning_rate=1e5)
    (chart,) = (chart for chart in frame_of(run).charts if chart.layer == "cost-contours")
    (path,) = (mark.xy for mark in chart.marks if mark.role == "accent")
    assert_allclose(path[-1] / np.hypot(*path[-1]), run.model.theta / np.hypot(*run.model.theta))


def test_at_the_limit_itself_descent_bounces_and_does_not_diverge():
    run = fit("linear", noisy_line(), solver="batch", learning_rate=2)
    assert "bounces for ever" in run.steps[-1].caption
    assert_allclose(losses(run), losses(run)[0], rtol=1e-4)


def test_the_automatic_count_is_enough_for_unstandardised_years():
    run = fit("linear", years(), solver="batch", standardise=False)
    assert run.summary["converged"]
    assert_allclose(run.summary["coefficients"], np.polyfit(years().x, years().y, 1)[::-1], rtol=1e-4)


def test_bunched_x_values_show_their_valley_in_axis_units():
    data = Dataset(noisy_line().points * [0.05, 1] + [1.5, 0])
    (chart,) = (chart for chart in frame_of(fit("linear", data)).charts if chart.layer == "cost-contours")
    assert (chart.x_label, chart.y_label) == ("intercept θ₀", "slope θ₁")


@given(
    st.integers(0, 99), st.integers(1, 40), st.integers(0, 4), st.sampled_from(["normal", "batch", "sgd"]),
    st.booleans(), st.sampled_from([None, 0.01, 2.5]),
)  # fmt: skip
def test_the_fast_path_takes_the_same_steps(seed, size, degree, solver, standardise, rate):
    data = noisy_line(seed, size)
    values = {"degree": degree, "solver": solver, "standardise": standardise, "learning_rate": rate, "iterations": 300}
    plain, fast = both_ways(registry.find("linear"), data, values, seed)
    assert [(s.kind, s.iteration, s.converged) for s in plain.steps] == [
        (s.kind, s.iteration, s.converged) for s in fast.steps
    ]
    assert_allclose(losses(plain), losses(fast), rtol=1e-6, atol=1e-12)
    assert_allclose(plain.predict(data.x + 0.1), fast.predict(data.x + 0.1), rtol=1e-6, atol=1e-8)


def test_only_a_long_descent_takes_the_fast_path():
    assert not fit("linear", years(), solver="batch").took_fast_path
    assert fit("linear", years(), solver="batch", standardise=False).took_fast_path


FOUR = Dataset([[0, 1], [1, 3], [2, 2], [3, 5]])


def tables(run, step):
    return {table.id: table for table in run.tables(step=step)}


def test_batch_descent_by_hand():
    run = fit("linear", FOUR, start=[0, 0], learning_rate=0.1)
    worked = tables(run, 1)
    assert worked["errors"].columns == ["Point", "x", "y", "h", "h − y", "(h − y)x"]
    cells = [[0.275, -0.725, 0], [0.825, -2.175, -2.175], [1.375, -0.625, -1.25], [1.925, -3.075, -9.225]]
    assert_allclose([row[3:] for row in worked["errors"].rows], cells)
    assert_allclose(worked["errors"].total[4:], [-6.6, -12.65])
    assert_allclose([row[1:] for row in worked["update"].rows], [[0, -2.75, 0.275], [0, -5.5, 0.55]])
    assert_allclose(worked["run"].rows, [[0, 0, 0, 4.875], [1, 0.275, 0.55, 1.8878125]])
    assert frame_of(run, 1).equation == "h(x) = 0.275 + 0.55x"


def test_lms_by_hand_visits_the_rows_in_turn_at_a_fixed_rate():
    run = fit("linear", FOUR, solver="sgd", degree=2, start=[1, -1, 0.5], learning_rate=0.01, iterations=9)
    theta = np.array([1, -1, 0.5])
    for t in range(9):
        x, y = FOUR.points[t % 4]
        error = theta @ (phi := x ** np.arange(3)) - y
        theta, worked = theta - 0.01 * error * phi, tables(run, t + 1)
        assert_allclose(worked["visit"].rows[0], [t % 4 + 1, x, y, error + y, *(error * phi)])
        assert_allclose(worked["run"].rows[-1][2:5], theta)


def test_a_dragged_start_is_not_by_hand():
    run = fit("linear", FOUR, solver="sgd", start=[[1, 2]])
    assert (run.params.by_hand, run.params.standardise, run.params.decay) == (False, True, True)


def test_the_normal_equations_by_hand():
    worked = tables(fit("linear", FOUR), 1)
    assert_allclose([row[1:] for row in worked["normal-equations"].rows], [[4, 6, 11, 1.1], [6, 14, 22, 1.1]])
    assert worked["sums"].total == ("Sum", 6, 11, 14, 22)


@pytest.mark.parametrize("seed", range(6))
def test_the_sums_give_the_next_step_and_the_run_gives_the_curve(seed):
    data, degree = noisy_line(seed, 7), seed % 3
    run = fit("linear", data, solver="batch", degree=degree, standardise=seed > 2, iterations=3)
    now, then = tables(run, 1), tables(run, 2)
    assert_allclose(np.divide(now["errors"].total[-degree - 1 :], 7), [row[2] for row in then["update"].rows])
    assert_allclose(np.polyval(then["run"].rows[-1][-2:0:-1], data.x), run.predict(data.x, 2))


@pytest.mark.parametrize(
    ("data", "degree"), [(noisy_line(), 0), (noisy_line(1, 3), 1), (noisy_line(), 4), (years(), 1), (years(), 2)]
)
def test_standard_errors_and_bands_match_statsmodels(data, degree):
    run = fit("linear", data, degree=degree)
    reference = sm.OLS(data.y, np.vander(data.x, degree + 1, increasing=True)).fit(method="qr")
    assert_allclose(run.summary["standard_errors"], reference.bse, rtol=1e-4)
    expected = np.c_[reference.params, reference.bse, reference.tvalues]
    assert_allclose([row[1:] for row in tables(run, 1)["coefficients"].rows], expected, rtol=1e-4)
    bands = {mark.layer: mark.xy for mark in frame_of(run).marks if mark.layer.endswith("band")}
    for layer, is_new in (("confidence-band", False), ("prediction-band", True)):
        upper, lower = np.split(bands[layer], 2)
        predicted = reference.get_prediction(np.vander(upper[:, 0], degree + 1, increasing=True))
        assert_allclose(np.c_[lower[::-1, 1], upper[:, 1]], predicted.conf_int(obs=is_new), rtol=1e-4, atol=1e-6)


@pytest.mark.parametrize("points", [[[0, 1], [1, 3]], [[1, 1], [1, 3], [1, 4]]])
def test_there_are_no_errors_or_bands_without_spare_points_or_one_answer(points):
    run = fit("linear", Dataset(points))
    assert run.summary["standard_errors"] is None and tables(run, 1)["coefficients"].columns == ["Term", "Estimate"]
    assert not [mark for mark in frame_of(run).marks if mark.layer.endswith("band")]


def test_an_unfinished_descent_has_no_standard_errors():
    assert fit("linear", noisy_line(), solver="batch", iterations=2).summary["standard_errors"] is None


def test_the_t_quantile_matches_scipy():
    freedoms = [1, 2, 3, 4, 7, 30, 199, 200, 201, 200_000]
    assert_allclose(list(map(t_quantile, freedoms)), stats.t.ppf(0.975, freedoms), rtol=1e-8)


@pytest.mark.parametrize("data", [FOUR, Dataset([[2, 1], [2, 3]])])
def test_the_bowl_and_its_path_stand_at_the_height_j(data):
    run = fit("linear", data, start=[3, -1], learning_rate=0.1)
    (chart,) = (chart for chart in frame_of(run, 3).charts if chart.id == "surface")
    mesh, path = chart.marks[2].xyz, chart.marks[3].xy
    assert len(path) == 4
    for xyz in (mesh, path):
        assert_allclose(np.mean((xyz[..., :1] + xyz[..., 1:2] * data.x - data.y) ** 2, axis=-1) / 2, xyz[..., 2])
