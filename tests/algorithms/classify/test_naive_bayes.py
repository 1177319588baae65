import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import make_blobs
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB, MultinomialNB
from sklearn.preprocessing import KBinsDiscretizer

from playground import Dataset, fit
from playground.algorithms.classify.naive_bayes.picture import sample
from playground.conformance.soundness import assert_sound, awkward, frame_of
from playground.core import CannotFit, Text, grid_points, registry
from playground.engine.run import Run
from tests.algorithms.families.worked_classes import (
    assert_cells,
    column,
    evaluated,
    frame_at,
    random_classes,
    tables_at,
)

XS, YS = np.arange(0.0, 24, 2), np.arange(0.0, 27, 3)
QUERIES = grid_points(XS, YS)
CASES = pytest.mark.parametrize(("seed", "classes", "smoothing"), [(0, 2, 1), (1, 3, 0.2), (2, 6, 5)])
APART = Dataset([[0, 0], [0.5, 0.5], [2.5, 2.5], [3, 3]], "AABB")


def test_the_axes_may_have_different_numbers_of_categories():
    data = Dataset([[0, 0], [0, 1], [1, 1], [1, 2]], "AABB").changed(scales=(("a", "b"), ("u", "v", "w")))
    run = fit("naive-bayes", data, model="categorical", smoothing=0)
    assert run.summary["counts"].tolist() == [[[2, 0, 0], [1, 1, 0]], [[0, 2, 0], [0, 1, 1]]]
    assert next(fact.number for fact in frame_of(run).facts if fact.id == "zero-shares") == 4


def blobs(seed, classes):
    sizes = [20 + 9 * group for group in range(classes)]
    points, labels = make_blobs(sizes, center_box=(5, 15), cluster_std=2, random_state=seed)
    return Dataset(np.abs(points), labels)


def assert_posteriors(run, expected):
    assert_allclose(run.scores(QUERIES), expected, atol=1e-10)
    assert_allclose(run.field(XS, YS).reshape(expected.shape), expected, atol=1e-6)


@pytest.mark.parametrize(("seed", "classes", "priors"), [(0, 2, None), (1, 3, [0.1, 0.6, 0.3]), (2, 6, None)])
def test_gaussian_matches_scikit_learn(seed, classes, priors):
    data = blobs(seed, classes)
    reference = GaussianNB(priors=priors, var_smoothing=0).fit(data.points, data.labels)
    run = fit("naive-bayes", data, priors=priors)
    assert_posteriors(run, reference.predict_proba(QUERIES))
    assert_allclose(run.summary["variances"], reference.var_)


@CASES
def test_categorical_matches_scikit_learn(seed, classes, smoothing):
    data = blobs(seed, classes)
    bins = KBinsDiscretizer(7, encode="ordinal", strategy="uniform").fit(data.points)
    reference = CategoricalNB(alpha=smoothing).fit(bins.transform(data.points), data.labels)
    run = fit("naive-bayes", data, model="categorical", bins=7, smoothing=smoothing)
    assert_posteriors(run, reference.predict_proba(bins.transform(QUERIES)))


@CASES
def test_bernoulli_matches_scikit_learn_even_on_the_threshold(seed, classes, smoothing):
    data = blobs(seed, classes)
    reference = BernoulliNB(alpha=smoothing, binarize=12).fit(data.points.round(), data.labels)
    run = fit("naive-bayes", data.changed(points=data.points.round()), thresholds=[[12, 12]], smoothing=smoothing)
    assert_posteriors(run, reference.predict_proba(QUERIES))


@CASES
def test_multinomial_matches_scikit_learn(seed, classes, smoothing):
    data = blobs(seed, classes)
    data = data.changed(points=data.points.round())
    reference = MultinomialNB(alpha=smoothing).fit(data.points, data.labels)
    assert_posteriors(
        fit("naive-bayes", data, model="multinomial", smoothing=smoothing), reference.predict_proba(QUERIES)
    )


@pytest.mark.parametrize("axis", [0, 1])
def test_the_opening_steps_use_one_axis(axis):
    data = blobs(1, 3)
    reference = GaussianNB().fit(data.points[:, [axis]], data.labels)
    assert fit("naive-bayes", data).predict(QUERIES, axis).tolist() == reference.predict(QUERIES[:, [axis]]).tolist()


def test_smoothing_decides_the_undecided_cells():
    raw, smooth = (fit("naive-bayes", APART, model="categorical", bins=3, smoothing=s) for s in (0, 1))
    assert raw.predict([[0, 0], [1.5, 0], [3, 0], [3, 3]]).tolist() == [0, -1, -1, 1]
    assert_allclose(smooth.scores([[1.5, 0]]), [[0.75, 0.25]])
    facts = [{fact.label: fact.value for fact in frame_of(run).facts} for run in (raw, smooth)]
    assert [each["Undecided cells"] for each in facts] == ["7 of 9", "0 of 9"]
    assert facts[1]["Cells that only smoothing decides"] == "7"


def test_an_unseen_word_rules_a_class_out_only_when_used():
    run = fit("naive-bayes", Dataset([[3, 0], [2, 0], [0, 4]], "AAB"), model="multinomial", smoothing=0)
    assert run.predict([[5, 0], [0, 1], [1, 1]]).tolist() == [0, 1, -1]
    assert_allclose(run.scores([[0, 0]]), [[2 / 3, 1 / 3]])
    assert frame_of(run).workings[0].lines[-1] == "Every product is 0, and 0 / 0 decides nothing."


def test_the_probe_sums_the_logs_of_a_document():
    # φ is (4/5, 1/5) and (1/7, 6/7), and the document nearest the probe is (1, 4).
    run = fit("naive-bayes", Dataset([[3, 0], [0, 5]], "AB"), model="multinomial")
    tables = tables_at(run, (0.8, 4.3))
    words = [
        ("A", "x₁", 3, 4, 5, 4 / 5),
        ("A", "x₂", 0, 1, 5, 1 / 5),
        ("B", "x₁", 0, 1, 7, 1 / 7),
        ("B", "x₂", 5, 6, 7, 6 / 7),
    ]
    assert_cells(tables["words"], words)
    factors = np.array([[1 / 2, 4 / 5, (1 / 5) ** 4], [1 / 2, 1 / 7, (6 / 7) ** 4]])
    assert_allclose([row[1:5] for row in tables["posterior"].rows], np.c_[factors, factors.prod(axis=1)])
    assert_allclose([row[1:] for row in tables["logs"].rows], np.log(np.c_[factors, factors.prod(axis=1)]))


@pytest.mark.parametrize("model", ["categorical", "bernoulli"])
def test_categories_are_worked_as_on_paper(model):
    points = [(0, 0), (0, 1), (0, 1), (1, 0), (0, 0)]
    data = Dataset.indexed(points, [0, 0, 0, 1, 1], ("no", "yes"), scales=(("rain", "sun"), ("calm", "windy")))
    run = fit("naive-bayes", data, model=model)
    assert_cells(
        tables_at(run, step=0)["counts-1"],
        [("no", "rain", 3, 3, 1), ("no", "sun", 0, 3, 0), ("yes", "rain", 1, 2, 0.5), ("yes", "sun", 1, 2, 0.5)],
    )
    tables = tables_at(run, (1, 1))
    assert_cells(
        tables["counts-2"],
        [
            ("no", "calm", 1, 2, 5, 0.4),
            ("no", "windy", 2, 3, 5, 0.6),
            ("yes", "calm", 2, 3, 4, 0.75),
            ("yes", "windy", 0, 1, 4, 0.25),
        ],
    )
    assert_cells(tables["priors"], [("no", 3, 0.6), ("yes", 2, 0.4), ("Sum", 5, 1)])
    assert_cells(tables["factor-1"], [("no", 0, 1, 5, 0.2), ("yes", 1, 2, 4, 0.5)])
    assert_cells(
        tables["posterior"],
        [("no", 0.6, 0.2, 0.6, 0.072, 36 / 61), ("yes", 0.4, 0.5, 0.25, 0.05, 25 / 61), ("Sum", "", "", "", 0.122, 1)],
    )


def test_bells_are_worked_as_on_paper():
    tables = tables_at(fit("naive-bayes", Dataset([(0, 1), (2, 5), (3, 0), (7, 2)], "AABB")), (3, 3))
    assert_cells(tables["bells-1"], [("A", 2, 2, 1, 2, 1, 1), ("B", 2, 10, 5, 8, 4, 2)])
    assert list(tables["deviations"].rows) == [
        (1, "A", 0, 1, 1, 4),
        (2, "A", 2, 5, 1, 4),
        (3, "B", 3, 0, 4, 1),
        (4, "B", 7, 2, 4, 1),
    ]
    peak = (2 * np.pi) ** -0.5
    assert_cells(tables["factor-1"], [("A", 1, 1, 2, peak * np.exp(-2)), ("B", 5, 2, -1, peak * np.exp(-0.5) / 2)])


@pytest.mark.parametrize("model", ["gaussian", "categorical", "bernoulli", "multinomial"])
@pytest.mark.parametrize(("seed", "classes"), [(0, 2), (1, 5)])
def test_the_tables_and_the_equation_agree_with_the_model(model, seed, classes):
    data = random_classes(seed, classes)
    run = fit("naive-bayes", data := data.changed(points=np.abs(data.points).round()), model=model)
    for step in range(len(run.steps)):
        scores = run.steps[step].model.scores(data.points[:1])[0]
        cells = np.array([row[1:] for row in tables_at(run, data.points[0], step)["posterior"].rows])
        assert_allclose(cells[:, :-2].prod(axis=1), cells[:, -2])
        assert_allclose(cells[:, -1], scores)
        if classes == 2 and model in ("gaussian", "multinomial"):
            odds = np.diff(run.steps[step].model.log_joint(data.points))[:, 0]
            assert_allclose(
                evaluated(frame_at(run, step=step).equation, data.points), odds, atol=0.05 * np.abs(odds).mean()
            )


def test_a_product_too_small_for_floating_point_does_not_read_as_zero():
    table = tables_at(fit("naive-bayes", APART), (20, 20))["posterior"]
    assert all("×10⁻" in cell for cell in column(table, "Product"))


def test_the_bars_show_the_counts_before_and_after_smoothing():
    run = fit("naive-bayes", APART, model="categorical", bins=2)
    before, after = (frame_at(run, step=step, layers=["smoothed-counts"]).charts[0] for step in (2, 3))
    assert [mark.text for mark in before.marks if isinstance(mark, Text)] == ["2", "0", "0", "2"]
    assert [mark.text for mark in after.marks if isinstance(mark, Text)] == ["2→3", "0→1", "0→1", "2→3"]


def test_negative_counts_are_refused_and_mended():
    data = Dataset([[-1.2, 0.4], [2, 3]], "AB")
    with pytest.raises(CannotFit, match="negative") as refusal:
        fit("naive-bayes", data, model="multinomial")
    assert refusal.value.mend.edit(data, None).points.tolist() == [[0, 0], [3, 3]]


def test_a_bell_of_no_width_is_refused_and_mended():
    data = Dataset([[0.1, 0], [0.1, 1], [0.1, 2], [2, 2], [3, 4]], "AAABB", axes=("mass", "age"))
    with pytest.raises(CannotFit, match="“A” has a single value of mass") as refusal:
        fit("naive-bayes", data)
    assert fit("naive-bayes", data, **refusal.value.mend.params).predict([[0.1, 1], [3, 4]]).tolist() == [0, 1]


@pytest.mark.parametrize("model", ["gaussian", "categorical", "bernoulli"])
def test_samples_lose_the_tilt(model):
    along = np.random.default_rng(0).normal(size=200)
    data = Dataset(np.c_[along, along], np.arange(200) % 2)
    run = fit("naive-bayes", data, model=model)
    points = sample(run.model, np.zeros(4000, int), np.random.default_rng(1), data, run.params)
    assert abs(np.corrcoef(points.T)[0, 1]) < 0.05


def test_sampled_documents_have_the_lengths_seen_and_the_classes_mix():
    data = Dataset([[8, 2], [1, 9]], "AB")
    run = fit("naive-bayes", data, model="multinomial", smoothing=0)
    documents = sample(run.model, np.zeros(4000, int), np.random.default_rng(0), data, run.params)
    assert set(documents.sum(axis=1)) == {10}
    assert documents[:, 0].mean() == pytest.approx(8, abs=0.1)


@pytest.mark.parametrize("model", ["categorical", "bernoulli", "multinomial"])
def test_awkward_data_without_smoothing(model):
    algorithm = registry.find("naive-bayes")
    for what, data in awkward(algorithm).items():
        assert_sound(Run(algorithm, data.changed(points=np.abs(data.points)), {"model": model, "smoothing": 0}), what)
