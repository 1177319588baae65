"""A polynomial in words: its equation, and its value term by term."""

import math

import numpy as np

from playground.algorithms.families.polynomials.basis import Orthonormal, Polynomial
from playground.core import Array, Fact, Table, View, count, number, subscript, superscript


def sample_places(view: View) -> tuple[Array, float]:
    """Five evenly spaced x at which to stand a distribution, and the width that each may take."""
    low, high = view.data.x.min(), view.data.x.max()
    if low == high:
        return np.array([low]), view.bounds.width / 8
    gap = (high - low) / 5
    return low + gap * (np.arange(5) + 0.3), 0.55 * gap


def why_not_unique(basis: Orthonormal) -> str:
    needed = basis.degree + 1
    if basis.distinct < needed:
        return f"{needed} coefficients need {needed} distinct x values, not {basis.distinct}"
    return f"the x values are too bunched to settle {count(needed, 'coefficient')}"


def power(letter: str, exponent: int) -> str:
    return "1" if not exponent else letter + (superscript(exponent) if exponent > 1 else "")


def signed_sum(terms: list[str]) -> str:
    """3, −2x as 3 − 2x."""
    return " + ".join(terms).replace("+ −", "− ")


class Equation:
    """A polynomial as it is shown: with enough digits to be checked by hand, and in u where x would need too many."""

    def __init__(self, polynomial: Polynomial, x: Array, in_axis_units: Array | None = None) -> None:
        """Give `in_axis_units` where they are known exactly, as a lasso's zeros are."""
        samples = np.linspace(x.min(), x.max(), 9)
        heights = polynomial(samples)
        self.size = float(np.ptp(heights)) or float(np.abs(heights).max())
        self.polynomial = Polynomial(polynomial.in_axis_units if in_axis_units is None else in_axis_units)
        self.letter = "x"
        self.digits = self._digits(self.polynomial, samples)
        if self.digits > 7 and (reach := float(np.ptp(samples)) / 2):
            decimals = 1 - math.floor(math.log10(reach))
            in_u = polynomial.about(round(float(samples[4]), decimals), round(reach, decimals))
            if (digits := self._digits(in_u, samples)) < self.digits - 1:
                self.polynomial, self.letter, self.digits = in_u, "u", digits
        # What is left of a zero after rounding would read as a tiny coefficient.
        terms = self._largest_terms(self.polynomial, samples)
        self.coefficients = np.where(terms < 1e-12 * self.size, 0.0, self.polynomial.coefficients)

    @staticmethod
    def _largest_terms(polynomial: Polynomial, samples: Array) -> Array:
        largest = np.abs((samples - polynomial.centre) / polynomial.scale).max() or 1.0
        with np.errstate(over="ignore", invalid="ignore"):
            return np.abs(polynomial.coefficients) * largest ** np.arange(polynomial.degree + 1)

    def _digits(self, polynomial: Polynomial, samples: Array) -> int:
        """Terms that dwarf their sum cancel, and take its digits with them."""
        cancellation = float(self._largest_terms(polynomial, samples).max()) / (self.size or 1.0)
        return 4 + int(math.log10(cancellation)) if 1 < cancellation < 1e12 else 4 if cancellation <= 1 else 16

    @property
    def substitution(self) -> str:
        shifted = signed_sum(["x", number(-self.polynomial.centre, 15)])
        return f"u = ({shifted})/{number(self.polynomial.scale)}"

    @property
    def text(self) -> str:
        """71.27 + 0.1345x"""
        texts = [number(value, self.digits) for value in self.coefficients]
        terms = [f"{text}{' ' * ('×' in text)}{power(self.letter, j)}" for j, text in enumerate(texts) if j]
        return signed_sum(
            [texts[0], *(term for term, value in zip(terms, self.coefficients[1:], strict=True) if value)]
        )

    def fact(self, name: str) -> Fact:
        units = "axis units" if self.letter == "x" else self.substitution
        return Fact(f"{name}, in {units}", self.text, id="equation")

    def working(self, x: float, name: str) -> list[str | Table]:
        """The value at x, term by term."""
        u = (x - self.polynomial.centre) / self.polynomial.scale
        with np.errstate(over="ignore", invalid="ignore"):
            terms = np.nan_to_num(self.coefficients * np.float64(u) ** np.arange(len(self.coefficients)))
        digits = min(self.digits, 8)
        rows = [
            (f"θ{subscript(j)}{power(self.letter, j) if j else ''}", number(value, digits), number(term, digits))
            for j, (value, term) in enumerate(zip(self.coefficients, terms, strict=True))
        ]
        where = f"x = {number(x, self.digits)}" if self.letter == "x" else f"{self.substitution} = {number(u, digits)}"
        total = number(float(self.polynomial(x)), 4)
        return [where, Table(("Term", "θ", "Value"), rows), f"{name} = their sum = {total}"]
