"""Reading tables and equations back, to check them against sums done by hand."""

import re

import numpy as np
import pytest

from playground.core import Bounds, Dataset
from playground.engine.compose import SampleGrid, compose_pane, view_of


def frame_at(run, at=None, step=-1, layers=()):
    view = view_of(run, step % len(run.steps), SampleGrid(Bounds.around(run.data.points), cell=50), layers)
    return compose_pane(run, view, at, worked=True)


def tables_at(run, at=None, step=-1):
    tables = frame_at(run, at, step).tables
    assert len({table.id for table in tables}) == len(tables)
    return {table.id: table for table in tables}


def column(table, heading):
    return [row[table.columns.index(heading)] for row in table.rows]


def assert_cells(table, rows):
    """The total is the last of the rows. A 0 must be exact."""
    found = [tuple(table.row(index)) for index in range(table.height)]
    assert found == [
        tuple(cell if isinstance(cell, str) else pytest.approx(cell, rel=1e-12, abs=0) for cell in row) for row in rows
    ]


def random_classes(seed, classes, size=30, shift=0):
    rng, labels = np.random.default_rng(seed), np.arange(size) % classes
    points = rng.normal(size=(size, 2)) @ (2 * np.eye(2) + rng.normal(0, 0.5, (2, 2)))
    return Dataset(points + rng.uniform(3, 9, (classes, 2))[labels] + [shift, 0], labels)


def evaluated(equation, points):
    """Its right-hand side, at each point."""
    text = equation.split(" = ")[1].replace("x₁", "x").replace("x₂", "y").replace("−", "-").replace(",", "")
    text = re.sub(r"(?<=[\dxy])(?=[xy(])", "*", text).replace("²", "**2")
    return eval(text, dict(zip("xy", points.T, strict=True)))
