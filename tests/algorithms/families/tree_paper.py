"""Points for a pencil, arbitrary points, and a step's tables by id."""

import numpy as np
import pytest

from playground import Dataset

SIX = Dataset([[1, 1], [2, 3], [3, 2], [4, 5], [5, 1], [6, 4]], list("AABBAB"))


def arbitrary(seed, size):
    """Three classes, with ties on both axes, and years for x."""
    rng = np.random.default_rng(seed)
    return Dataset(np.c_[rng.integers(1990, 2020, size), rng.normal(size=size).round(1)], np.arange(size) % 3)


def tables(run, step):
    return {table.id: table for table in run.tables(step=step)}


def column(table, heading):
    return [row[list(table.columns).index(heading)] for row in table.rows]


def assert_rows(table, expected):
    assert [tuple(row) for row in table.rows] == [pytest.approx(row) for row in expected]


def awkward(size):
    """By name, points with two classes that overlap."""
    rng = np.random.default_rng(size)
    points, labels = rng.normal(size=(size, 2)), np.arange(size) % 2
    kinds = {
        "plain": points, "tenths": points.round(1), "duplicates": points.round(), "collinear": points[:, [0, 0]],
        "far": points + 1e9, "tiny": points * 1e-9, "one x": points * (0, 1), "one y": points * (1, 0),
    }  # fmt: skip
    return {name: Dataset(each, labels) for name, each in kinds.items()}
