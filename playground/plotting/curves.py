"""A regression curve on the canvas and in words: residuals, bells, equations and worked predictions."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from playground.core import (
    Areas,
    Array,
    Drawing,
    Fact,
    Lines,
    Points,
    Table,
    Text,
    View,
    count,
    number,
    subscript,
    superscript,
)
from playground.core.marks import LineRole
from playground.numerics.polynomials import Basis, Polynomial
from playground.plotting.shapes import rectangles, segments

Function = Callable[[Array], Array]

CURVE_SAMPLES = 400
MAX_RESIDUALS = 2000
MAX_SQUARES = 300


def near_view(view: View, y: Array) -> Array:
    """Heights kept within reach of the view, since a diverging fit's are too large to paint."""
    reach = 20 * view.bounds.height
    return np.clip(y, view.bounds.bottom - reach, view.bounds.top + reach)


def curve(view: View, function: Function) -> Array:
    """The function's graph across the view."""
    x = np.linspace(view.bounds.left, view.bounds.right, CURVE_SAMPLES)
    return np.c_[x, near_view(view, function(x))]


def some_points(view: View, most: int) -> Array:
    """All the points, or evenly spaced rows where there are too many to give each a mark."""
    return view.data.points[:: -(-len(view.data) // most)]


def residuals(view: View, function: Function, role: LineRole = "thin", **options: Any) -> Lines:
    points = some_points(view, MAX_RESIDUALS)
    feet = np.c_[points[:, 0], near_view(view, function(points[:, 0]))]
    return Lines(segments(points, feet), role if len(points) <= MAX_SQUARES else "faint", **options)


def residual_squares(view: View, function: Function, group: int | None = None, **options: Any) -> Areas:
    """A square on each residual. It is square on screen, so its area is in proportion to the squared error."""
    x, y = some_points(view, MAX_SQUARES).T
    fitted = near_view(view, function(x))
    side = np.abs(y - fitted) * view.pixel[0] / view.pixel[1]
    # Each square goes on the side where the curve will not cut through it.
    rising = near_view(view, function(x + view.pixel[0])) >= fitted
    left = np.where(rising == (y > fitted), x - side, x)
    squares = rectangles(left, left + side, np.minimum(y, fitted), np.maximum(y, fitted))
    return Areas(squares, "outlined", group, opacity=0.1, **options)


def stations(view: View, number_of: int = 5) -> tuple[Array, float]:
    """Evenly spaced x at which to stand a distribution, and the width that each may take."""
    low, high = view.data.x.min(), view.data.x.max()
    if low == high:
        return np.array([low]), view.bounds.width / 8
    gap = (high - low) / number_of
    return low + gap * (np.arange(number_of) + 0.3), 0.55 * gap


def bells(view: View, x: Array, means: Array, sigma: float, width: float) -> Array:
    """Gaussian densities of y, lying on their sides, as closed polygons."""
    z = np.r_[-3.5, np.linspace(-3.5, 3.5, 57), 3.5, -3.5]
    density = np.r_[0, np.exp(-(z[1:-2] ** 2) / 2), 0, 0]
    return np.stack([x[:, None] + width * density, near_view(view, means[:, None] + sigma * z)], axis=-1)


def prediction(view: View, x: float, y: float) -> Drawing:
    """The probe's place on the curve."""
    at = np.array([[x, near_view(view, np.array(y))]])
    yield Lines(segments([x, view.bounds.bottom], at), "dashed", weight=0.7)
    yield Points(at, "active")
    yield Text(at[0] + [0, 14 * view.pixel[1]], number(y, 4), "boxed", side="above")


def why_not_unique(basis: Basis) -> str:
    needed = basis.degree + 1
    if basis.distinct < needed:
        return f"{needed} coefficients need {needed} distinct x values, not {basis.distinct}"
    return f"the x values are too bunched to settle {count(needed, 'coefficient')}"


def power(letter: str, exponent: int) -> str:
    return "1" if not exponent else letter + (superscript(exponent) if exponent > 1 else "")


def signed_sum(terms: Sequence[str]) -> str:
    """3, −2x as 3 − 2x."""
    return " + ".join(terms).replace("+ −", "− ")


def place_digits(x: float, width: float) -> int:
    """Enough digits that positions near x can be subtracted by hand, to a thousandth of a width."""
    return int(np.clip(4 + math.log10(max(abs(x) / width, 1)), 4, 15))


def bracketed(value: float, digits: int = 3) -> str:
    """A number that is fit to follow an operator."""
    return f"({number(value, digits)})" if value < 0 else number(value, digits)


class Written:
    """A polynomial as it is shown: with enough digits to be checked by hand, and in u where x would need too many."""

    def __init__(self, polynomial: Polynomial, x: Array, in_axis_units: Array | None = None) -> None:
        """Give `in_axis_units` where they are known exactly, as a lasso's zeros are."""
        samples = np.linspace(x.min(), x.max(), 9)
        heights = polynomial(samples)
        self.size = float(np.ptp(heights)) or float(np.abs(heights).max())
        self.polynomial, self.letter = (
            Polynomial(polynomial.in_axis_units if in_axis_units is None else in_axis_units),
            "x",
        )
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
    def equation(self) -> str:
        """71.27 + 0.1345x"""
        texts = [number(value, self.digits) for value in self.coefficients]
        terms = [f"{text}{' ' * ('×' in text)}{power(self.letter, j)}" for j, text in enumerate(texts) if j]
        return signed_sum(
            [texts[0], *(term for term, value in zip(terms, self.coefficients[1:], strict=True) if value)]
        )

    def fact(self, name: str) -> Fact:
        units = "axis units" if self.letter == "x" else self.substitution
        return Fact(f"{name}, in {units}", self.equation)

    def working(self, x: float, name: str, symbol: str = "θ") -> list[str | Table]:
        """The value at x, term by term."""
        u = (x - self.polynomial.centre) / self.polynomial.scale
        with np.errstate(over="ignore", invalid="ignore"):
            terms = np.nan_to_num(self.coefficients * np.float64(u) ** np.arange(len(self.coefficients)))
        digits = min(self.digits, 8)
        rows = [
            (f"{symbol}{subscript(j)}{power(self.letter, j) if j else ''}", number(value, digits), number(term, digits))
            for j, (value, term) in enumerate(zip(self.coefficients, terms, strict=True))
        ]
        where = f"x = {number(x, self.digits)}" if self.letter == "x" else f"{self.substitution} = {number(u, digits)}"
        total = number(float(self.polynomial(x)), 4)
        return [where, Table(("Term", symbol, "Value"), rows), f"{name} = their sum = {total}"]
