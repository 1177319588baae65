"""Deviations from a mean and their products, as on paper."""

from collections.abc import Sequence

import numpy as np

from playground.core import Array, Dataset, Table, Working, denoised


def deviations(points: Array, means: Array) -> Array:
    """(n, 2). Each axis has rounding errors of its own size."""
    return np.column_stack(
        [
            denoised(gaps, np.abs(gaps).max() + np.abs(x).max() / 1000)
            for gaps, x in zip((points - means).T, points.T, strict=True)
        ]
    )


def products(D: Array) -> Array:
    """(n, 3): d₁², d₁d₂ and d₂²."""
    return D[:, [0, 0, 1]] * D[:, [0, 1, 1]] + 0.0


def tidy(matrix: Array) -> Array:
    """A symmetric 2 × 2 matrix, whose mixed entry is 0 if it is only rounding error."""
    mixed = denoised(matrix[0, 1], np.sqrt(np.abs(matrix.diagonal())).prod())
    return np.array([[matrix[0, 0], mixed], [mixed, matrix[1, 1]]])


def summed(cells: Array) -> list[float]:
    """Down each column."""
    return [float(denoised(column.sum(), np.abs(column).sum())) for column in cells.T]


def multiplied(rows: Array, matrix: Array) -> Array:
    """rows @ matrix, with 0 where the terms cancel."""
    result = rows @ matrix
    return np.where(np.abs(result) <= 1e-12 * (np.abs(rows) @ np.abs(matrix)), 0.0, result)


def explained(table: Table, *sentences: str) -> Working:
    return Working(table.title, [table, *filter(None, sentences)])


def centred_table(data: Dataset, mean: Array, D: Array, names: Sequence[str] = "xy") -> Table:
    columns = dict(zip((*names, "d₁", "d₂"), (*data.points.T, *D.T), strict=True))
    total = (
        "Mean",
        *(float(denoised(each, np.abs(x).max() / 1000)) for each, x in zip(mean, data.points.T, strict=True)),
        0,
        0,
    )
    return Table.of_points("centred", "The centred points", data, columns, given=3, total=total)


def products_table(data: Dataset, D: Array, groups: Array | None = None) -> Table:
    cells = products(D)
    columns = dict(zip(("d₁²", "d₁d₂", "d₂²"), cells.T, strict=True))
    return Table.of_points(
        "products", "The deviations' products", data, columns, groups=groups, total=("Sum", *summed(cells))
    )


def covariance_table(Sigma: Array) -> Table:
    across, up = tidy(Sigma)
    return Table.of("covariance", "The covariance", {"Σ": ["x", "y"], "x": across, "y": up})
