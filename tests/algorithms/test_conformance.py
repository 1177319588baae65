import pytest

from playground.conformance import CHECKS
from playground.core import registry


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
@pytest.mark.parametrize("algorithm", registry.algorithms(), ids=lambda algorithm: algorithm.id)
def test_conforms(algorithm, check):
    check(algorithm)
