import numpy as np
import pytest
from scipy.special import softmax

import playground

each_model = pytest.mark.parametrize("name", ["logistic", "softmax", "mlp", "lda", "qda", "naive-bayes"])


@each_model
@pytest.mark.parametrize("classes", [2, 3])
def test_the_softmax_of_the_logits_is_the_scores(name, classes):
    data = playground.dataset("moons", classes=classes)
    model = playground.fit(name, data).model
    logits = model.logits(data.points)
    assert logits.shape == (len(data), classes)
    np.testing.assert_allclose(softmax(logits, axis=1), model.scores(data.points), atol=1e-10)


@each_model
def test_logits_rank_points_whose_probabilities_have_rounded_to_1(name):
    data = playground.Dataset([(x, y) for x in (-2, -1, 0.5, -0.5, 1, 2) for y in (-1, 1)], "AAAAAABBBBBB")
    model = playground.fit(name, data, **({"activation": "linear"} if name == "mlp" else {})).model
    far = np.array([[100.0, 0], [200, 0]])
    assert (model.scores(far)[:, 1] == 1).all()
    nearer, farther = np.diff(model.logits(far))[:, 0]
    assert 0 < nearer < farther < np.inf
