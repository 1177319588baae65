"""Sums whose terms have enough digits to be true, even where large ones cancel, as they do on years."""

import math
from collections.abc import Sequence

import numpy as np

from playground.core import Array, number
from playground.core.wording import signed_sum

MOST_DIGITS = 15


def digits_for(size: float, scale: float) -> int:
    """Three, and one more for each power of ten by which a term outgrows the result."""
    return min(3 + round(math.log10(size / scale)), MOST_DIGITS) if size > scale > 0 else 3


def precise_sum(weights: Array, names: Sequence[str], reaches: Array, scale: float) -> str:
    """`reaches` are the largest sizes of what the names stand for, and `scale` is a typical size of the sum."""
    digits = [digits_for(size, scale) for size in np.abs(weights) * reaches]
    rounded = [float(f"{weight:.{each}g}") for weight, each in zip(weights, digits, strict=True)]
    return signed_sum(zip(rounded, names, strict=True), max(digits))


def centred(name: str, mean: float, deviation: float) -> str:
    """(x − 2,003.5)"""
    if abs(mean) <= 1e-12 * deviation:
        return name
    digits = digits_for(3 * abs(mean), deviation) if deviation else 6
    return f"({name} {'−' if mean > 0 else '+'} {number(abs(mean), digits)})"
