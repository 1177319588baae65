import math

import numpy as np
import pytest

from playground.sketch.generative import from_log, verdict


@pytest.mark.parametrize(
    ("log", "text"),
    [
        (math.log(0.0123), "0.0123"),
        (math.log(3.2e-40), "3.2×10⁻⁴⁰"),
        (math.log(9.99e-40), "1×10⁻³⁹"),
        (-1000, "5.1×10⁻⁴³⁵"),
        (-1e18, "≈ 0"),
        (-math.inf, "0"),
    ],
)
def test_tiny_likelihoods_do_not_read_as_zero(log, text):
    assert from_log(log) == text


@pytest.mark.parametrize(
    ("logs", "label"),
    [([0, -math.log(3)], "A: 75.0%"), ([-900, 0], "B: >99.9%"), ([-math.inf, -5], "B: 100%"), ([-1, -1], "Tie")],
)
def test_only_a_certain_class_reads_as_certain(logs, label):
    assert verdict(np.array(logs, dtype=float), "AB")[0] == label
