"""Reads the kernel methods' tables and equations as a student would."""

import re

import numpy as np
import pytest

from playground.conformance.soundness import frame_of
from playground.engine.worked.solution import tables_of


def tables_at(run, step=-1):
    return {table.id: table for table in tables_of(run, step)}


def column(table, heading):
    return np.array([row[list(table.columns).index(heading)] for row in table.rows])


def matrix(table, given=1):
    return np.array([row[given:] for row in table.rows])


def assert_cells(table, *rows):
    """A 0 on paper must be exactly 0."""
    wanted = [[cell if isinstance(cell, str) else pytest.approx(cell, rel=1e-9, abs=0) for cell in row] for row in rows]
    assert [list(row) for row in table.rows] == wanted


def by_equation(run, step=-1, **values):
    """The value of the equation as it is printed."""
    text = frame_of(run, step).equation.partition("=")[2].replace("x₁", "u").replace("x₂", "v").replace(",", "")
    text = re.sub(r"×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)·?", lambda power: "e" + power[1].translate(_PLAIN), text)
    text = re.sub(r"(?<=[\duv])(?=[uvx])", "*", text).replace("−", "-").replace("²", "**2").replace("³", "**3")
    return eval(text, values)


_PLAIN = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
