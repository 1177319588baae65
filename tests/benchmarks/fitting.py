"""A fit and a 512×512 field, against scikit-learn's fit and prediction on that grid."""

from functools import partial

import numpy as np
from sklearn.cluster import KMeans
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import playground
from playground.core import Bounds, grid_points
from tests.benchmarks.common import data_for, heading, line, seconds

RIVALS = {
    "svm": ({"C": 1, "sigma": 1.0}, SVC(C=1, gamma=0.5), (50, 25)),
    "adaboost": ({"rounds": 50}, AdaBoostClassifier(n_estimators=50), (15, 8)),
    "knn": ({"k": 5}, KNeighborsClassifier(5), (10, 8)),
    "forest": ({"trees": 100}, RandomForestClassifier(100), (10, 3)),
    "qda": ({}, QuadraticDiscriminantAnalysis(), (5, 5)),
    "naive-bayes": ({}, GaussianNB(), (5, 5)),
    "em": ({"k": 4}, GaussianMixture(4, random_state=0), (3, 2)),
    "logistic": ({}, LogisticRegression(C=np.inf), (1, 1)),
    "lda": ({}, LinearDiscriminantAnalysis(), (1, 1)),
    "tree": ({}, DecisionTreeClassifier(), (1, 0.5)),
    "kmeans": ({"k": 4}, KMeans(4, random_state=0), (1, 0.5)),
}
ROUNDS = 7


def compare(name, size):
    params, rival, _ = RIVALS[name]
    data = data_for("classify", size)
    bounds = Bounds.around(data.points)
    xs, ys = np.linspace(*bounds[:2], 512), np.linspace(*bounds[2:], 512)
    nodes, fit = grid_points(xs, ys), partial(playground.fit, name, data, **params)
    agreement = np.mean(fit().field(xs, ys).argmax(axis=2).ravel() == fit().predict(nodes))
    ours, theirs = [], []
    for _ in range(ROUNDS):
        theirs.append(seconds(lambda: rival.fit(data.points, data.labels).predict(nodes)))
        ours.append(seconds(lambda: fit().field(xs, ys)))
    return np.median(ours), np.median(theirs) / np.median(ours), agreement


def main(ids):
    heading(
        "Algorithm",
        "200 points: ms",
        "× scikit-learn (floor)",
        "2,000 points: ms",
        "× scikit-learn (floor)",
        "Field agrees",
    )
    ratios = []
    for name in (each for each in RIVALS if not ids or each in ids):
        results = [compare(name, size) for size in (200, 2000)]
        cells = [
            cell
            for (time, ratio, _), floor in zip(results, RIVALS[name][2], strict=True)
            for cell in (f"{1000 * time:.1f}", f"{ratio:.1f} ({floor})")
        ]
        line(f"`{name}`", *cells, f"{min(result[2] for result in results):.2%}")
        ratios.append([result[1] for result in results])
    if ratios:
        small, large = np.exp(np.log(ratios).mean(axis=0))
        line("Geometric mean", "", f"{small:.1f}", "", f"{large:.1f}", "")
