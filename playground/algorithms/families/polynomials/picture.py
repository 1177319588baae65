"""A polynomial in words: its equation, its value term by term, and the headings of its tables."""

import math

import numpy as np

from playground.algorithms.families.polynomials.basis import Orthonormal, Polynomial
from playground.core import (
    Array, Drawing, Equation, Fact, Table, View, count, denoised, number, signed_sum, subscript, superscript,
)  # fmt: skip

MOST_TERMS = 4
"""In the equation over the plot, and across a table."""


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


def theta_names(terms: int, letter: str = "θ") -> list[str]:
    return [letter + subscript(j) for j in range(terms)]


def shifted(centre: float, scale: float, digits: int) -> str:
    """(x − 1,950)/50"""
    return f"({signed_sum([(1, 'x'), (-centre, '')], digits)})/{number(scale, digits)}"


def products(left: Array, right: Array) -> Array:
    """leftᵀ right, with 0 where the terms cancel."""
    with np.errstate(over="ignore", invalid="ignore"):
        sums = np.nan_to_num(left.T @ right)
        return np.where(np.abs(sums) <= 1e-13 * np.nan_to_num(np.abs(left).T @ np.abs(right)), 0.0, sums)


def matrix_columns(name: str, matrix: Array) -> dict[str, object]:
    """Each is headed by the matrix's name and its number, from 0 as the θ are."""
    return {name + subscript(j): column for j, column in enumerate(matrix.T)}


def first_terms_only(terms: int) -> list[str]:
    return [f"The matrix is {terms} × {terms}, and is shown for the first {MOST_TERMS} terms."] * (terms > MOST_TERMS)


class Written:
    """A polynomial as it is shown: with enough digits to be checked by hand, and in u where x would need too many."""

    def __init__(self, polynomial: Polynomial, x: Array, exact: Array | None = None, least: float = 0.0) -> None:
        """Give the coefficients of x as `exact` where they are known, as a lasso's zeros are.

        A term that stays below `least` is only rounding error.
        """
        samples = np.linspace(x.min(), x.max(), 9)
        heights = polynomial(samples)
        self.size = float(np.ptp(heights)) or float(np.abs(heights).max())
        self.polynomial = Polynomial(polynomial.in_axis_units if exact is None else exact)
        least = max(least, 1e-12 * self.size, 1e-14 * float(np.abs(heights).max()))
        self.in_axis_units = self._without_rounding(self.polynomial, samples, least)
        self.letter = "x"
        self.digits = self._digits(self.polynomial, samples)
        if self.digits > 7 and (reach := float(np.ptp(samples)) / 2):
            decimals = 1 - math.floor(math.log10(reach))
            in_u = polynomial.about(round(float(samples[4]), decimals), round(reach, decimals))
            if (digits := self._digits(in_u, samples)) < self.digits - 1:
                self.polynomial, self.letter, self.digits = in_u, "u", digits
        self.coefficients = self._without_rounding(self.polynomial, samples, least)

    def _without_rounding(self, polynomial: Polynomial, samples: Array, least: float) -> Array:
        """What is left of a zero after rounding would read as a tiny coefficient."""
        return np.where(self._largest_terms(polynomial, samples) < least, 0.0, polynomial.coefficients)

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
        return f"u = {shifted(self.polynomial.centre, self.polynomial.scale, 15)}"

    @property
    def text(self) -> str:
        """71.27 + 0.1345x"""
        texts = [number(value, self.digits) for value in self.coefficients]
        terms = [f"{text}{' ' * ('×' in text)}{power(self.letter, j)}" for j, text in enumerate(texts) if j]
        kept = (term for term, value in zip(terms, self.coefficients[1:], strict=True) if value)
        return " + ".join([texts[0], *kept]).replace("+ −", "− ")

    def notes(self, name: str, left: str = "") -> Drawing:
        """A short one stands over the plot, after `left`, and a long one is among the facts."""
        is_short, in_x = len(self.coefficients) <= MOST_TERMS, self.letter == "x"
        yield Fact(
            f"{name}, in {'axis units' if in_x else self.substitution}", self.text, id="equation", listed=not is_short
        )
        if is_short:
            terms = [(value, power(self.letter, j) if j else "") for j, value in enumerate(self.coefficients)]
            yield Equation(f"{left or name} = {signed_sum(terms, self.digits)}" + f", {self.substitution}" * (not in_x))

    def working(self, x: float, name: str) -> list[str | Table]:
        """The value at x, term by term."""
        u = (x - self.polynomial.centre) / self.polynomial.scale
        with np.errstate(over="ignore", invalid="ignore"):
            terms = np.nan_to_num(self.coefficients * np.float64(u) ** np.arange(len(self.coefficients)))
        digits = min(self.digits, 8)
        where = f"x = {number(x, self.digits)}" if self.letter == "x" else f"{self.substitution} = {number(u, digits)}"
        names = [power(self.letter, j) for j in range(len(terms))]
        columns = {"Term": names, "Coefficient": self.coefficients, "Value": terms}
        total = (name, "", float(denoised(self.polynomial(x), self.size)))
        return [where, Table.of("terms", "Term by term", columns, total=total)]
