"""Python's and NumPy's numbers serve alike."""

from numbers import Integral, Real


def is_whole(value: object) -> bool:
    return isinstance(value, Integral)


def is_real(value: object) -> bool:
    return isinstance(value, Real)
