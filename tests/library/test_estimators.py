import numpy as np
import pytest
from sklearn.base import clone
from sklearn.cluster import DBSCAN, KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import Ridge
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import playground
from playground import PlaygroundError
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
