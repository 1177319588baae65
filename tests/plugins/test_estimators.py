import numpy as np
import pandas as pd
import pytest
from sklearn.base import ClassifierMixin, RegressorMixin, clone
from sklearn.cluster import DBSCAN, KMeans
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import IsolationForest, RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.neighbors import KernelDensity, LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, StandardScaler
from sklearn.svm import SVC, OneClassSVM
from sklearn.tree import DecisionTreeClassifier

import playground
from playground import PlaygroundError
from playground.conformance.soundness import frame_of
from playground.core import Areas, Bounds, Lines, Shade, grid_points
from playground.engine import overlays
from playground.engine.compose import SampleGrid, compose_pane, view_of
from playground.engine.script import as_python

DATA = playground.dataset("blobs", size=45)
QUERIES = np.random.default_rng(0).normal(0, 3, (50, 2))


class NearestMean:
    def fit(self, points, labels):
        self.means = np.array([points[labels == label].mean(axis=0) for label in np.unique(labels)])

    def predict(self, points):
        return np.linalg.norm(points[:, None] - self.means, axis=2).argmin(axis=1)


@pytest.mark.parametrize(
    "estimator",
    [
        SVC(),
        make_pipeline(StandardScaler(), SVC(C=3.0)),
        RandomForestClassifier(5, random_state=0),
        KMeans(3, random_state=0),
        GaussianMixture(2, random_state=0),
    ],
    ids=lambda each: type(each).__name__,
)
def test_an_estimator_predicts_as_it_does_alone_and_is_left_unfitted(estimator):
    run = playground.fit(estimator, DATA)
    expected = clone(estimator).fit(DATA.points, DATA.labels).predict(QUERIES)
    assert run.predict(QUERIES).tolist() == run.scores(QUERIES).argmax(axis=1).tolist() == expected.tolist()
    assert not hasattr(estimator, "n_features_in_")


def test_a_regressor_takes_its_hyperparameters_by_name():
    run = playground.fit(Ridge(), DATA, alpha=50)
    np.testing.assert_allclose(run.predict(DATA.x), Ridge(50).fit(DATA.x[:, None], DATA.y).predict(DATA.x[:, None]))


def test_a_clusterer_with_no_predict_keeps_its_noise():
    assert (
        playground.fit(DBSCAN(0.4), DATA).predict(DATA.points).tolist() == DBSCAN(0.4).fit_predict(DATA.points).tolist()
    )


def test_homework_is_drawn_beside_ours(tmp_path):
    runs = [playground.fit(NearestMean(), DATA), playground.fit("knn", DATA)]
    (file,) = playground.render(runs, tmp_path / "both.svg", disagreement=True, probe=(0, 0))
    assert all(words in file.read_text("utf-8") for words in ("NearestMean", "k-nearest neighbours"))


def test_a_copied_script_asks_for_the_estimator_by_a_name():
    run = playground.fit(Ridge(), DATA, alpha=50)
    script = as_python(run.scene).partition("playground.render")[0]
    exec(script, names := {"your_Ridge": Ridge()})
    assert "own:" not in script and names["runs"][0].summary["estimator"].alpha == 50


def test_an_estimators_fault_is_a_sentence():
    with pytest.raises(PlaygroundError, match=r"SVC raised InvalidParameterError.*kernel"):
        playground.fit(SVC(kernel="round"), DATA)
    with pytest.raises(PlaygroundError, match=r"such as SVC\(\)"):
        playground.fit(SVC, DATA)


def test_a_pipeline_that_picks_columns_by_name_gets_them():
    frame = pd.DataFrame(DATA.points, columns=["age", "pay"])
    pipeline = make_pipeline(make_column_transformer((StandardScaler(), ["pay"])), SVC())
    run = playground.fit(pipeline, playground.Dataset(frame, DATA.labels))
    expected = pipeline.fit(frame, DATA.labels).predict(pd.DataFrame(QUERIES, columns=["age", "pay"]))
    assert run.predict(QUERIES).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("estimator", "settings"),
    [
        (SVC(C=10), {"C": 0.5}),
        (SVC(gamma=0.5), {"gamma": "scale", "kernel": "poly", "class_weight": {0: 2, 1: 1, 2: 1}}),
        (SVC(), {"kernel": lambda a, b: a @ b.T}),
        (DecisionTreeClassifier(), {"max_depth": 2, "min_samples_leaf": 0.1, "random_state": 3}),
        (DecisionTreeClassifier(max_depth=2, max_features=1, random_state=0), {"max_depth": None, "max_features": 1.0}),
    ],
    ids=range(5),
)
def test_an_estimator_takes_any_value_that_it_accepts_itself(qapp, tmp_path, estimator, settings):
    run = playground.fit(estimator, DATA, **settings)
    expected = clone(estimator).set_params(**settings).fit(DATA.points, DATA.labels).predict(QUERIES)
    assert run.predict(QUERIES).tolist() == expected.tolist()
    assert playground.render(run, tmp_path / "a.png", (200, 120), hyperparameters=True)[0].exists()


def test_class_weights_that_name_recoded_labels_get_a_warning():
    data = playground.Dataset(DATA.points, DATA.labels + 1)
    with pytest.warns(playground.PlaygroundWarning, match="names the label “1”, but the estimator is given 0 for “1”"):
        playground.fit(SVC(class_weight={1: 5}), data)


class Answering:
    def __init__(self, answer):
        self.answer = answer

    def fit(self, points, labels):
        pass

    def predict(self, points):
        return self.answer(1 / (1 + np.exp(-points[:, 0])))


TWO = playground.dataset("moons", size=20)


@pytest.mark.parametrize("shaped", [lambda p: p, lambda p: p[:, None], lambda p: np.c_[1 - p, p]], ids=range(3))
def test_a_predict_that_gives_probabilities_is_read_so(shaped):
    run = playground.fit(Answering(shaped), TWO)
    assert run.predict(QUERIES).tolist() == (QUERIES[:, 0] > 0).tolist()
    np.testing.assert_allclose(run.scores(QUERIES)[:, 1], 1 / (1 + np.exp(-QUERIES[:, 0])))


@pytest.mark.parametrize(
    ("answer", "task", "cause"),
    [
        (lambda p: p * np.nan, "classify", "gave NaN at"),
        (lambda p: p * np.inf, "regress", "gave infinity at"),
        (lambda p: p[:3], "regress", r"shape \(3,\) for 20 points"),
        (lambda p: np.c_[p, p, p], "classify", r"shape \(20, 3\)"),
        (lambda p: p + 1.5, "classify", "0 to 1, or each one's probability"),
        (lambda p: ["cat"] * len(p), "classify", "gave “cat”"),
    ],
    ids=range(6),
)
def test_an_answer_that_cannot_be_one_gets_a_sentence(answer, task, cause):
    with pytest.raises(playground.CannotFit, match=cause):
        playground.fit(playground.adapt(Answering(answer), task), TWO)


@pytest.mark.parametrize("estimator", [PCA(1), KernelPCA(3, kernel="rbf"), make_pipeline(StandardScaler(), PCA())])
def test_a_transformer_transforms_as_it_does_alone(estimator):
    run = playground.fit(estimator, DATA)
    np.testing.assert_allclose(run.transform(QUERIES), clone(estimator).fit(DATA.points).transform(QUERIES))
    assert frame_of(run).charts[0].title == "The transformed points"
    with pytest.raises(PlaygroundError, match="Use transform"):
        run.predict(QUERIES)


def test_a_supervised_transformer_is_given_the_labels():
    run = playground.fit(playground.adapt(LinearDiscriminantAnalysis(), task="transform"), DATA)
    expected = LinearDiscriminantAnalysis().fit(DATA.points, DATA.labels).transform(QUERIES)
    np.testing.assert_allclose(run.transform(QUERIES), expected)


@pytest.mark.parametrize(
    "estimator",
    [OneClassSVM(nu=0.2), IsolationForest(n_estimators=9, random_state=0), LocalOutlierFactor(novelty=True)],
)
def test_a_detector_flags_its_own_outliers(estimator):
    run = playground.fit(playground.adapt(estimator, task="density"), DATA)
    alone = clone(estimator).fit(DATA.points)
    np.testing.assert_allclose(run.score_samples(QUERIES), alone.score_samples(QUERIES))
    np.testing.assert_array_equal(run.predict(QUERIES), np.minimum(alone.predict(QUERIES), 0))
    assert frame_of(run).values["outliers"] == str(np.sum(alone.predict(DATA.points) < 0))


def test_a_bare_density_flags_a_twentieth_and_one_that_cannot_score_is_refused():
    data = playground.dataset("blobs", size=100)
    assert np.sum(playground.fit(KernelDensity(), data).predict(data.points) < 0) == 5
    with pytest.raises(PlaygroundError, match="no score_samples"):
        playground.adapt(LocalOutlierFactor(), task="density")


class Contrary(LogisticRegression):
    """It predicts the next class in the upper half of the plane."""

    def predict(self, points):
        return (super().predict(points) + (points[:, 1] > 0.5)) % len(self.classes_)


RARE = playground.dataset("imbalanced")


def viewed(run):
    return view_of(run, 0, SampleGrid(Bounds.around(run.data.points), cell=8), ["regions"])


def boundary(marks):
    (line,) = (mark.xy for mark in marks if isinstance(mark, Lines))
    return line[np.isfinite(line[:, 0])]


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    ("estimator", "data"),
    [
        (FixedThresholdClassifier(LogisticRegression(), threshold=0.1), RARE),
        (FixedThresholdClassifier(SVC(), threshold=-0.8), RARE),
        (TunedThresholdClassifierCV(LogisticRegression(), cv=2), RARE),
        (SVC(probability=True, random_state=0), playground.dataset("iris")),
        (Contrary(), RARE),
        (Contrary(), DATA),
    ],
    ids=range(6),
)
def test_the_regions_are_those_of_predict_where_it_overrules_the_scores(estimator, data):
    run = playground.fit(estimator, data)
    view, own = viewed(run), run.summary["estimator"]
    nodes = grid_points(view.xs, view.ys)
    predicted = own.predict(nodes)
    assert (predicted != view.field.argmax(axis=2).ravel()).any()
    assert view.regions().scores.argmax(axis=2).ravel().tolist() == predicted.tolist() == run.predict(nodes).tolist()
    assert run.evaluate("train")["accuracy"] == np.mean(own.predict(data.points) == data.labels)
    ghost = overlays.ghosts([(run, run.model)], view.xs, view.ys)
    np.testing.assert_array_equal(boundary(ghost), boundary(compose_pane(run, view).marks))
    if hasattr(own, "predict_proba"):
        np.testing.assert_allclose(run.scores(nodes), own.predict_proba(nodes))


@pytest.mark.parametrize("threshold", [0.1, 0.5, 0.9])
def test_a_threshold_has_a_smooth_boundary_and_leaves_the_probabilities_alone(threshold):
    run = playground.fit(FixedThresholdClassifier(LogisticRegression(), threshold=threshold), RARE)
    marks, shares = compose_pane(run, viewed(run)).marks, run.summary["estimator"].predict_proba
    np.testing.assert_allclose(shares(boundary(marks))[:, 1], threshold, atol=0.002)
    assert run.evaluate("train")["auc"] == pytest.approx(roc_auc_score(RARE.labels, shares(RARE.points)[:, 1]))
    (shade,) = (mark for mark in marks if isinstance(mark, Shade))
    rare = viewed(run).field[..., 1]
    np.testing.assert_allclose(shade.strength, np.where(rare >= threshold, 2 * rare - 1, 1 - 2 * rare).clip(0))


def test_the_probe_and_the_disagreement_go_by_predict():
    runs = [playground.fit(FixedThresholdClassifier(LogisticRegression(), threshold=at), RARE) for at in (0.1, 0.9)]
    view = viewed(runs[0])
    nodes, rare = grid_points(view.xs, view.ys), view.field[..., 1].ravel()
    place = tuple(nodes[np.abs(rare - 0.3).argmin()])
    assert [compose_pane(run, viewed(run), place).probe_answer for run in runs] == [
        "Predicts B, at P = 0.30",
        "P(A) = 0.70",
    ]
    hatching, share = overlays.disagreement([(run, viewed(run)) for run in runs])
    assert isinstance(hatching, Areas) and share.number == pytest.approx(np.mean((rare >= 0.1) & (rare < 0.9)))


def test_a_detector_in_a_pipeline_flags_what_its_predict_does():
    run = playground.fit(playground.adapt(make_pipeline(StandardScaler(), OneClassSVM(nu=0.4)), "density"), DATA)
    assert (run.predict(QUERIES) < 0).tolist() == (run.summary["estimator"].predict(QUERIES) < 0).tolist()


class Bare:
    def __init__(self, depth=None, scale=None, model=None):
        self.depth, self.scale, self.model = depth, scale, model

    def get_params(self):
        return dict(vars(self))

    def set_params(self, **given):
        vars(self).update(given)

    def fit(self, points, labels):
        return self

    def predict(self, points):
        return np.ones(len(points), int)


@pytest.mark.parametrize(("mixin", "task"), [(ClassifierMixin, "classify"), (RegressorMixin, "regress")])
def test_a_mixin_without_its_base_says_the_task(mixin, task):
    assert playground.fit(type("Mine", (mixin, Bare), {})(), playground.dataset("moons")).algorithm.task.id == task


@pytest.mark.parametrize("unlabelled", [0, 9])
@pytest.mark.parametrize("estimator", [SelectKBest(k=1), make_pipeline(StandardScaler(), SelectKBest(k=1))])
def test_a_selector_is_given_the_labels(estimator, unlabelled):
    iris = playground.dataset("iris")
    run = playground.fit(estimator, iris.changed(labels=np.where(np.arange(150) < unlabelled, -1, iris.labels)))
    wanted = clone(estimator).fit(iris.points[unlabelled:], iris.labels[unlabelled:]).transform(iris.points)
    assert np.allclose(run.transform(iris.points), wanted)


def test_sparse_output_is_read():
    data, estimator = playground.dataset("moons"), KBinsDiscretizer(n_bins=3, strategy="uniform")
    wanted = clone(estimator).fit_transform(data.points).toarray()
    assert np.array_equal(playground.fit(estimator, data).transform(data.points), wanted)


@pytest.mark.parametrize(
    ("estimator", "whole", "real", "none"),
    [(Bare(), "depth", "scale", "model"), (KernelPCA(), "n_components", "gamma", "kernel_params")],
)
def test_a_number_that_is_none_by_default_gets_a_control(estimator, whole, real, none):
    parameters = playground.adapt(estimator).parameters
    assert parameters[whole].whole and not parameters[real].whole and parameters[real].none
    assert parameters[real].has_control and not parameters[none].has_control
