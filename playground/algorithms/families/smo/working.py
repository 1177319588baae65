"""The tables that the support vector methods share."""

from dataclasses import replace

import numpy as np

from playground.algorithms.families.kernel_tables import kernel_matrix, kernel_rule
from playground.algorithms.families.smo.fit import Machine, intercept
from playground.core import Array, Cell, Dataset, Table, Working, denoised


def tidy(values: Array | float, size: float) -> Array:
    """With 0 for what is only the solver's error beside `size`."""
    return denoised(values, 1e4 * size)


def fitted(m: Machine) -> Array:
    """f at the machine's own points."""
    return m.E + m.t + intercept(m)


def before_move(m: Machine) -> Machine:
    """A long run keeps only some of its steps, so the last one is undone instead."""
    assert m.move
    (i, j, _, _, delta), alpha = m.move, m.alpha.copy()
    alpha[[i, j]] = tidy(alpha[[i, j]] - m.y[[i, j]] * [delta, -delta], abs(delta))
    return replace(m, alpha=alpha, E=m.E - delta * (m.K(i) - m.K(j)))


def pair_rows(m: Machine, data: Dataset) -> list[int]:
    """Regression has each point twice."""
    return [index % len(data) for index in m.move[:2]] if m.move else []


def pair_working(
    m: Machine, data: Dataset, columns: dict[str, Array], rule: str, suffix: str = "", whose: str = ""
) -> Working:
    """`columns` have a cell for each α, as things stood before the step. The pair's gap is in the last of them."""
    assert m.move
    (i, j, gap, eta, delta), rows, error = m.move, pair_rows(m, data), list(columns)[-1]
    columns = columns | {"α before": before_move(m).alpha, "α after": m.alpha}
    own = {"Point": [data.name(row) for row in rows], "Is": ["i", "j"]}
    own |= {heading: column[[i, j]].tolist() for heading, column in columns.items()}
    pair = Table.of(f"pair{suffix}", f"This step's pair{whose}", own, points=data.ids[rows], given=2)
    # The solver keeps η just above 0 for two points in one place, which then move as far as they can.
    together = np.array_equal(m.X[i], m.X[j])
    cells: list[Cell] = [float(gap), 0, "∞"] if together else [float(gap), float(eta), float(gap / eta)]
    move = Table(
        [f"{error}ⱼ − {error}ᵢ", "η", "Best δ", "δ"], [[*cells, float(delta)]], title=f"Its move{whose}",
        id=f"move{suffix}", given=0,
    )  # fmt: skip
    best = f"η = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ. The best δ is ({error}ⱼ − {error}ᵢ) / η, cut short to keep 0 ≤ α ≤ C."
    return Working(pair.title, [pair, rule, move, best])


def matrix_working(m: Machine, data: Dataset) -> Working:
    def matrix(few: Dataset) -> Array:
        X = m.X[: len(few)]
        return m.k(X[:, None], X)

    return kernel_matrix(data, matrix, kernel_rule(m.k.name, m.k.degree))


def move_cells(m: Machine, data: Dataset) -> dict[str, Cell]:
    """For the table of the run."""
    return {"Pair": ", ".join(map(data.name, pair_rows(m, data))), "δ": float(m.move[4]) if m.move else ""}
