import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from playground import Dataset, fit
from playground.conformance.sense import clicked
from playground.core import Bounds, registry

GROUPS = {
    "three and a far blob": [((-3, -2), 0.12, 3), ((2.5, 2), 0.7, 9)],
    "two threes": [((-3, -2), 0.3, 3), ((2.5, 2), 0.4, 3)],
    "three pairs": [((-3, -2), 0.25, 2), ((3, -2), 0.25, 2), ((0, 3), 0.25, 2)],
    "three in a row": [((-3, -2), 0.3, 3), ((0, 0), 0.3, 7), ((3, 2), 0.3, 3)],
    "two near and one far": [((-4, -1), 0.25, 4), ((-1.5, -1), 0.25, 4), ((4, 3), 0.25, 4)],
    "one blob": [((0, 0), 1, 12)],
}


def clicks(name):
    rng, groups = np.random.default_rng(0), GROUPS[name]
    points = [np.add(centre, width * rng.normal(size=(size, 2))) for centre, width, size in groups]
    return Dataset(np.vstack(points), np.repeat(range(len(groups)), [len(each) for each in points]))


def fitted(algorithm, data):
    return fit(algorithm, data, **clicked(registry.find(algorithm), data).panes[0].params)


@pytest.mark.parametrize("name", GROUPS)
@pytest.mark.parametrize("algorithm", ["dbscan", "mean-shift"])
def test_the_clusters_are_the_groups(algorithm, name):
    data = clicks(name)
    assert adjusted_rand_score(data.labels, fitted(algorithm, data).predict(data.points)) == 1


@pytest.mark.parametrize("name", GROUPS)
@pytest.mark.parametrize("algorithm", ["kde", "one-class-svm"])
def test_the_groups_are_usual_and_the_gaps_are_not(algorithm, name):
    data = clicks(name)
    means = np.array([data.points[data.labels == label].mean(axis=0) for label in range(len(data.classes))])
    run, gaps = fitted(algorithm, data), np.r_[(means[1:] + means[:-1]) / 2, [[-4, 4]]]
    assert (run.predict(means) == 0).all() and (run.predict(gaps) == -1).all()


@pytest.mark.parametrize("name", list(GROUPS)[:-1])
def test_the_svm_gives_each_group_a_region(name):
    data = clicks(name)
    assert (fitted("svm", data).predict(data.points + 0.2) == data.labels).all()


def test_a_lone_stray_is_noise():
    data = clicks("two threes").added([[4, -4]])
    assert fit("dbscan", data).predict(data.points).tolist() == [0, 0, 0, 1, 1, 1, -1]


def test_the_grip_of_pca_follows_the_points():
    data = clicks("three and a far blob")
    (grip,) = clicked(registry.find("pca"), data).panes[0].params["axis"]
    box = Bounds.around(data.points, margin=0)
    assert box.contains(np.array(grip)) and grip[1] > box.centre[1] + box.height / 3
