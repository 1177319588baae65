"""What the kernel methods write down alike: the kernel matrix, a sum over the points, and a polynomial."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from playground.core import Array, Cell, Dataset, Equation, Table, Working, signed_sum, superscript
from playground.numerics.distances import spread

WHOLE_MATRIX, CORNER = 8, 6
"""A matrix of more rows than the first shows as many as the second."""
TERMS_LISTED = 8
HIGHEST_WRITTEN = 3
"""A polynomial of a higher degree is too long for a headline."""


def without_underflow(values: Array) -> Array:
    """The kernels stop falling near 10⁻¹³⁰, so anything as small as that stands for 0."""
    return np.where(np.abs(values) < 1e-99, 0.0, values)


def kernel_matrix(data: Dataset, matrix: Callable[[Dataset], Array], rule: str, title: str = "") -> Working:
    """`matrix` gives it for a few of the points."""
    few = data.select(np.arange(len(data) if len(data) <= WHOLE_MATRIX else CORNER))
    names = [few.name(row) for row in range(len(few))]
    if len({"Point", *names}) <= len(names):
        names = [str(row + 1) for row in few.rows]
    columns = dict(zip(names, without_underflow(matrix(few)).T, strict=True))
    table = Table.of_points("kernel", title or "The kernel matrix K", few, columns)
    corner = f" These are the first {len(few)} of its {len(data):,} rows and columns." * (len(few) < len(data))
    return Working(table.title, [table, rule + corner])


def kernel_rule(kernel: str, degree: int = 1) -> str:
    if kernel == "rbf":
        return "Kᵢⱼ = exp(−‖xᵢ − xⱼ‖² / 2σ²)."
    return "Kᵢⱼ = xᵢ·xⱼ." if kernel == "linear" else f"Kᵢⱼ = (1 + xᵢ·xⱼ){superscript(degree) * (degree > 1)}."


def terms_table(
    data: Dataset, rows: Array, factors: Mapping[str, Array], products: Mapping[str, Array], by_class: bool = False
) -> Table:
    """Sums over these rows of the data. Of many, it lists the largest first products, and sums the rest."""
    order = np.arange(len(rows))
    if len(rows) > TERMS_LISTED:
        order = np.argsort(-np.abs(next(iter(products.values()))), kind="stable")
    top, rest = order[:TERMS_LISTED], order[TERMS_LISTED:]
    values = without_underflow(np.column_stack([*factors.values(), *products.values()]))
    cells: list[Sequence[Cell]] = [(data.name(rows[index]), *values[index].tolist()) for index in top]

    def summed(name: str, part: Array) -> tuple[Cell, ...]:
        return name, *[""] * len(factors), *values[part, len(factors) :].sum(axis=0).tolist()

    nobody = [-1] * bool(len(rest))
    return Table(
        ["Point", *factors, *products], cells + [summed(f"{len(rest):,} more", rest)] * len(nobody),
        data.labels[rows[top]].tolist() + nobody if by_class else None, title="The sum at the probe", id="terms",
        points=data.ids[rows[top]].tolist() + nobody, total=summed("Sum", order),
    )  # fmt: skip


def sum_equation(name: str, terms: Mapping[str, float], reach: Array, scale: float) -> Equation:
    """`reach` is the most that each coefficient multiplies. Terms far above `scale` cancel, and so need digits."""
    sizes = np.abs(list(terms.values())) * reach / scale
    digits = min(3 + round(math.log10(max(sizes.max(), 1))), 15)
    kept = [(value, term) for (term, value), size in zip(terms.items(), sizes, strict=True) if size > 1e-8]
    return Equation(f"{name}(x) = {signed_sum(kept, digits)}")


def curve_equation(name: str, coefficients: Array, data: Dataset) -> Equation:
    """From the coefficients of 1, x, x², …"""
    powers = np.arange(len(coefficients))
    names = ["", "x", *(f"x{superscript(power)}" for power in powers[2:])]
    terms = dict(zip(names, coefficients.tolist(), strict=True))
    return sum_equation(name, terms, np.abs(data.x).max() ** powers, 2 * spread(data.y))
