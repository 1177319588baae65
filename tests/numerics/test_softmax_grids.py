import numpy as np
import pytest
from numpy.testing import assert_allclose

from playground.numerics.exponentials import softmax
from playground.numerics.softmax_grids import softmax_of_products, softmax_of_sums


@pytest.mark.parametrize("k", [1, 2, 5])
@pytest.mark.parametrize("size", [1e-5, 1, 5, 1000])
def test_sums_give_the_softmax_or_decline_what_single_precision_cannot_hold(k, size):
    rng = np.random.default_rng(k)
    across, up = 1e4 + size * rng.normal(size=(k, 400)), size * rng.normal(size=(k, 300))
    field = softmax_of_sums(across, up)
    assert (field is not None) == (k > 1 and size in (1, 5))
    if field is not None:
        assert_allclose(field, softmax(up.T[:, None] + across.T), atol=1e-6)


@pytest.mark.parametrize("k", [1, 2, 5])
@pytest.mark.parametrize("size", [1, 1e5])
def test_products_give_the_softmax_though_their_terms_cancel(k, size):
    rng = np.random.default_rng(k)
    up, across = size * rng.normal(size=(k, 300, 3)), rng.normal(size=(k, 3, 400))
    up[..., 0], across[:, 0] = 1e7, 1
    assert_allclose(softmax_of_products(up, across), softmax((up @ across).transpose(1, 2, 0)), atol=1e-6)
