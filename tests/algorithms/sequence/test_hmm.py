import csv
import linecache

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM, GaussianHMM
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from playground import CannotFit, Dataset, PlaygroundError, dataset, fit, save
from playground.algorithms.sequence.hmm import ALGORITHM
from playground.conformance.soundness import assert_sound, awkward, frame_of
from playground.core.registry import find
from playground.engine.compute.code_lines import code_lines
from playground.engine.run import Run
from tests.algorithms.both_ways import both_ways

UMBRELLA = {"start": [0.5, 0.5], "transitions": [[0.7, 0.3], [0.3, 0.7]], "emissions": [[0.1, 0.9], [0.8, 0.2]]}


def symbols(labels):
    return Dataset(np.c_[np.arange(len(labels)), np.zeros(len(labels))], labels)


def sticky(seed, size=120, states=3, noise=1.0):
    rng = np.random.default_rng(seed)
    labels = np.cumsum((rng.random(size) < 0.15) * rng.integers(1, states, size)) % states
    angles = 2 * np.pi * labels / states + 0.4
    return Dataset(2.5 * np.c_[np.cos(angles), np.sin(angles)] + rng.normal(0, noise, (size, 2)), labels)


def reference(start, transitions, means=None, covariances=None, emissions=None, **_):
    if emissions is None:
        model = GaussianHMM(len(start), "full", init_params="", n_iter=1, covars_prior=0, min_covar=0)
        model.means_, model.covars_ = means, covariances
    else:
        model = CategoricalHMM(len(start), init_params="", n_iter=1)
        model.emissionprob_ = emissions
    model.startprob_, model.transmat_ = start, transitions
    return model


def offered(run, label):
    return next(offer for offer in frame_of(run).offers if offer.label.startswith(label))


def test_the_umbrella_world():
    run = fit("hmm", symbols([1, 1, 0, 1, 1]), **UMBRELLA)
    assert_allclose(run.summary["smoothed"][:, 0], [0.8673, 0.8204, 0.3075, 0.8204, 0.8673], atol=1e-4)
    assert [step.caption.split(":")[0] for step in run.steps] == ["Predict", "Update"] * 5
    assert run.steps[3].caption == "Update: observation 2 moves the belief in state S1 from 0.63 to 0.88."
    with pytest.raises(PlaygroundError, match="do not score positions"):
        run.scores([[0, 0]])


@pytest.mark.parametrize(
    ("size", "states", "source", "observe"),
    [(10_000, 3, "manual", "both"), (150, 2, "manual", "y"), (200, 4, "labels", "both"), (400, 7, "labels", "y")],
)
def test_inference_agrees_with_hmmlearn(size, states, source, observe):
    data = sticky(size, size, states)
    summary = fit("hmm", data, source=source, observe=observe).summary
    model, observed = reference(**summary), data.points if observe == "both" else data.points[:, 1:]
    assert_allclose(summary["log_likelihood"], model.score(observed))
    assert_allclose(summary["smoothed"], model.predict_proba(observed), atol=1e-8)
    assert_allclose(summary["filtered"][40], model.predict_proba(observed[:41])[-1], atol=1e-8)
    assert_array_equal(summary["viterbi"], model.predict(observed))


def test_labels_give_counts_and_class_gaussians():
    data = sticky(0, states=2)
    summary = fit("hmm", data, source="labels").summary
    own = data.points[data.labels == 1]
    assert_allclose(summary["means"][1], own.mean(axis=0))
    assert_allclose(summary["covariances"][1], np.cov(own.T, bias=True))
    assert_allclose(summary["transitions"][0, 1], data.labels[1:][data.labels[:-1] == 0].mean())


def test_an_empty_class_is_never_entered():
    data = sticky(0, states=2)
    gapped = Dataset.indexed(data.points, 2 * data.labels, "ABC")
    with_gap, without = (fit("hmm", each, source="labels").summary["smoothed"] for each in (gapped, data))
    assert_allclose(with_gap, np.insert(without, 1, 0, axis=1))


def test_moving_an_observation_leaves_the_earlier_filter_alone():
    data, by_hand = sticky(1), {"means": [[2, 1], [-2, 1], [0, -2]], "sigma": 1.5}
    points = data.points.copy()
    points[60] *= -1
    before, after = (fit("hmm", each, **by_hand).summary for each in (data, data.changed(points=points)))
    assert_array_equal(before["filtered"][:60], after["filtered"][:60])
    assert not np.allclose(before["smoothed"][59], after["smoothed"][59])


def test_scores_are_the_filter_one_observation_on():
    data, by_hand = sticky(2), {"means": [[2, 1], [-2, 1], [0, -2]], "sigma": 1.5}
    longer = fit("hmm", data.added([[0.3, 0.1]]), **by_hand).summary["filtered"]
    assert_allclose(fit("hmm", data, **by_hand).scores([[0.3, 0.1]]), longer[-1:])


def test_a_state_too_unlikely_for_a_float_can_come_back():
    data = Dataset(np.c_[np.arange(31), [100] + [0] * 30])
    one_way = {"start": [0.5, 0.5], "transitions": [[0.5, 0.5], [0, 1]], "means": [[0, 0], [0, 100]], "sigma": 1}
    summary = fit("hmm", data, observe="y", **one_way).summary
    assert summary["filtered"][0, 0] == 0
    assert_allclose(summary["smoothed"][:, 0], 1)
    assert not summary["viterbi"].any()


def test_the_table_keeps_the_digits_of_a_small_likelihood():
    run = fit("hmm", Dataset([[0, 0]]), observe="y", means=[[0, 0], [0, 4]], sigma=1, start=[0.001, 0.999])
    table = run.tables(-1)[1]
    assert_allclose([row[2::2] for row in table.rows], [[0.3989, 0.749], [0.0001338, 0.251]], rtol=1e-3)


def test_an_unlabelled_point_is_a_symbol_not_seen():
    filtered = fit("hmm", symbols([1, None, 0]), **UMBRELLA).summary["filtered"]
    assert_allclose(filtered[1], filtered[0] @ UMBRELLA["transitions"])


@pytest.mark.parametrize(
    ("emissions", "cause"), [([[1, 0], [1, 0]], "no state emits it"), ([[1, 0], [0, 1]], "can be reached by then")]
)
def test_an_impossible_observation_is_named_and_mended(emissions, cause):
    data, values = symbols(list("aaba")), {"transitions": np.eye(2), "emissions": emissions}
    with pytest.raises(CannotFit, match=f"Observation 3, “b”, is impossible: .*{cause}") as raised:
        fit("hmm", data, **values)
    assert np.isfinite(fit("hmm", data, **values | raised.value.mend.params).summary["log_likelihood"])


@pytest.mark.parametrize(
    "values", [{}, {"observe": "y"}, {"emission": "categorical", "states": 2}], ids=["plane", "y", "symbols"]
)
def test_each_round_of_learning_agrees_with_hmmlearn(values):
    data = sticky(3)
    run = fit("hmm", data, source="learn", **values)
    observed = data.labels[:, None] if "emission" in values else data.points[:, 1:] if values else data.points
    first, second = run.steps[0].model.hmm, run.steps[2].model.hmm
    emitted = {"emissions": first.emissions.table} if "emission" in values else vars(first.emissions)
    model = reference(first.start, first.P, **emitted).fit(observed)
    assert_allclose(second.P, model.transmat_)
    assert_allclose(run.steps[2].metrics["log-likelihood"], model.score(observed))
    assert (np.diff([step.metrics["log-likelihood"] for step in run.steps]) > -1e-9).all()
    assert run.summary["converged"]


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-9, 0), (1, 1e8), ((1e5, 1e-3), 0)])
def test_learning_finds_the_states_in_any_units(scale, shift):
    data = sticky(4, noise=0.6)
    run = fit("hmm", data.changed(points=data.points * scale + shift), source="learn", restarts=3)
    assert_array_equal(run.summary["viterbi"], data.labels)


def test_restarts_keep_the_highest():
    data = sticky(5, size=80, states=5, noise=0.7)
    once, often = (
        [fit("hmm", data, source="learn", restarts=n, seed=seed).summary["log_likelihood"] for seed in range(3)]
        for n in (1, 4)
    )
    assert (np.subtract(often, once) > -1e-9).all()
    assert max(np.subtract(often, once)) > 1


def test_learning_owns_up(monkeypatch):
    lonely = sticky(6, states=2).added([[90, 90]])
    assert "has collapsed" in fit("hmm", lonely, source="learn", states=3).steps[-1].caption
    for code in ("fit", "fast"):
        monkeypatch.setattr(f"playground.algorithms.sequence.hmm.{code}.MAX_ROUNDS", 2)
    run = fit("hmm", sticky(6), source="learn")
    assert run.steps[-1].caption.startswith("Not converged after 2 rounds")
    assert run.summary["converged"] is False


def test_a_sample_comes_from_the_model_on_show():
    model = {"transitions": [[0.9, 0.1], [0.3, 0.7]], "means": [[0, 5], [4, -1]], "sigma": 2}
    offer = offered(fit("hmm", Dataset(), **model), "Sample")
    assert len(offer.edit(Dataset(), np.random.default_rng(0))) == 50
    sample = offer.edit(Dataset(np.zeros((8000, 2))), np.random.default_rng(0))
    summary = fit("hmm", sample, source="labels").summary
    assert_allclose(summary["transitions"], model["transitions"], atol=0.03)
    assert_allclose(summary["means"], model["means"], atol=0.15)
    assert_allclose(summary["covariances"], [4 * np.eye(2)] * 2, atol=0.4)
    assert_allclose(fit("hmm", sample, **offer.params).summary["means"], model["means"])


def test_sampled_symbols_and_series_run_along_time():
    rolls = symbols([1, 6] * 1500)
    sample = offered(fit("hmm", rolls, **UMBRELLA), "Sample").edit(rolls, np.random.default_rng(0))
    assert set(sample.y) == {1, 6}
    assert_allclose(sample.labels.mean(), 0.55, atol=0.03)
    years = Dataset(np.c_[1900 + np.arange(60), sticky(0, 60).y])
    assert_array_equal(
        offered(fit("hmm", years, observe="y"), "Sample").edit(years, np.random.default_rng(0)).x, years.x
    )


def test_learned_symbols_can_be_edited_by_hand():
    learned = fit("hmm", sticky(7), source="learn", emission="categorical")
    by_hand = fit("hmm", sticky(7), emission="categorical", **offered(learned, "Edit").params)
    assert_allclose(by_hand.summary["smoothed"], learned.summary["smoothed"], atol=1e-12)


def test_the_answers_are_compared_with_the_labels():
    data = sticky(8, noise=2)
    run = fit("hmm", data, question="viterbi")
    facts = {fact.label: fact.value for fact in frame_of(run).facts}
    assert facts["Viterbi matches labels"] == f"{np.mean(run.summary['viterbi'] == data.labels):.1%}"
    assert facts["Filter matches labels"] == f"{np.mean(run.summary['filtered'].argmax(axis=1) == data.labels):.1%}"


@pytest.mark.parametrize("values", [{"source": "learn"}, {"source": "labels", "question": "viterbi"}])
def test_awkward_data_is_fitted_or_explained(values):
    for what, data in awkward(find("hmm")).items():
        assert_sound(Run(find("hmm"), data, values), what)


def test_a_point_clicked_into_a_time_series_can_be_put_in_its_place():
    series = Dataset([(1, 0), (2, 5), (4, 5)])
    assert not any("order" in offer.label for offer in frame_of(fit("hmm", series, observe="y")).offers)
    clicked = series.added([[3, 7]])
    ordered = offered(fit("hmm", clicked, observe="y"), "Put").edit(clicked, None)
    assert_array_equal(ordered.y, [0, 5, 7, 5])


def test_the_chart_over_time_comes_before_that_of_the_symbols():
    assert frame_of(fit("hmm", symbols([1, 0]), **UMBRELLA)).charts[0].title.startswith("Filtered")


@pytest.mark.parametrize(("size", "source"), [(90, "manual"), (400, "labels"), (400, "learn")])
def test_the_exported_states_answer_the_chosen_question(size, source, tmp_path):
    data, exported = sticky(8, size, noise=2).select(np.arange(size)[::-1]), {}
    for question in ("filter", "smooth", "viterbi"):
        run = fit("hmm", data, source=source, question=question)
        save(run, tmp_path / "states.csv")
        rows = csv.DictReader((tmp_path / "states.csv").read_text("utf-8-sig").splitlines())
        exported[question] = tuple(int(row["prediction"]) - 1 for row in rows)
    assert_array_equal(exported["filter"], run.summary["filtered"].argmax(axis=1))
    assert_array_equal(exported["smooth"], run.summary["smoothed"].argmax(axis=1))
    assert_array_equal(exported["viterbi"], run.summary["viterbi"])
    assert len(set(exported.values())) == 3


@pytest.mark.parametrize("values", [{}, {"question": "smooth"}, {"question": "viterbi"}, {"source": "learn"}])
def test_the_chart_over_time_keeps_its_id(values):
    run = fit("hmm", sticky(0, 20), **values)
    assert [frame_of(run, index).charts[0].id for index in (0, -1)] == ["over-time"] * 2


def test_predicting_and_updating_light_their_own_lines():
    run = fit("hmm", sticky(0, 5))
    *_, found = code_lines(run)
    predicting, updating = ("".join(linecache.getline(*line) for line in found.of(step)) for step in run.steps[2:4])
    assert "= predict(" in predicting and "= update(" not in predicting
    assert "= update(" in updating and "= predict(" not in updating


@given(
    st.sampled_from([0, 1, 12, 40, 320]),
    st.sampled_from([2, 3, 6]),
    st.sampled_from(["filter", "smooth", "viterbi"]),
    st.sampled_from([{}, {"observe": "y"}, {"source": "labels"}, {"source": "learn", "restarts": 2}]),
    st.integers(0, 99),
)
def test_the_fast_path_takes_the_plain_steps(size, states, question, values, seed):
    data = sticky(seed, min(size, 20) if "restarts" in values else size, states)
    plain, fast = both_ways(ALGORITHM, data, values | {"question": question}, seed)
    assert str(plain.problem) == str(fast.problem)
    assert [(step.kind, step.caption) for step in plain.steps] == [(step.kind, step.caption) for step in fast.steps]
    for own, other in zip(plain.steps, fast.steps, strict=True):
        if own.kind == "expect":
            assert_allclose(other.model.gamma, own.model.gamma, atol=1e-3)
        elif own.kind not in ("maximise", "done"):
            assert_allclose(np.exp(other.model.log_row), np.exp(own.model.log_row), atol=1e-8)
    for name, value in ({} if plain.problem else plain.summary).items():
        assert_allclose(fast.summary[name], value, rtol=1e-6, atol=1e-8, err_msg=name)


UNEVEN = Dataset(np.c_[[1900, 1910, 1912, 1930, 1940], [0, 0.2, 5, 5.1, 0.1]])


def test_where_x_is_time_the_chart_is_a_strip_in_the_data_s_units():
    chart = frame_of(fit("hmm", UNEVEN, observe="y")).charts[0]
    assert (chart.id, chart.place) == ("over-time", "strip")
    assert_array_equal(np.unique(chart.marks[0].xy[:, 0]), [1895, 1905, 1911, 1921, 1935, 1945])
    trellis = frame_of(fit("hmm", UNEVEN, observe="y", question="viterbi")).charts[0]
    (path,) = (mark.xy for mark in trellis.marks if mark.role == "main")
    assert_array_equal(path[:, 0], UNEVEN.x)


def test_where_x_is_not_time_the_chart_counts_the_observations():
    chart = frame_of(fit("hmm", UNEVEN.select(np.array([1, 0, 2, 3, 4])))).charts[0]
    assert (chart.place, chart.x_range) == ("below", (0.5, 5.5))


def test_a_series_against_time_is_offered_a_fit_to_y_alone():
    def offers(data, **params):
        return {offer.id: offer.params for offer in frame_of(fit("hmm", data, source="learn", **params)).offers}

    nile = dataset("nile")
    assert offers(nile)["observe-y"] == {"observe": "y"}
    assert "observe-y" not in offers(nile, observe="y") | offers(Dataset(nile.points[:, ::-1]))
