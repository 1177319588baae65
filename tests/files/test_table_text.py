import csv
import io
import re

import pytest

import playground
from playground.core import Table, registry
from playground.core.table import cell_text
from playground.files.table_text import as_latex, for_latex, for_spreadsheet
from playground.library.sources import of_example


@pytest.mark.parametrize(
    ("cell", "plain", "fraction"),
    [
        (2 / 3, "0.6667", "2/3"),
        (-0.25, "−0.25", "−1/4"),
        (2000.4, "2000.4", "2000.4"),
        (2**0.5, "1.414", "1.414"),
        (3.0, "3", "3"),
    ],
)
def test_a_cell_is_rounded_or_is_a_simple_fraction(cell, plain, fraction):
    assert (cell_text(cell), cell_text(cell, fractions=True)) == (plain, fraction)


def test_a_spreadsheet_gets_every_digit_and_no_formula():
    table = Table(["=name", "x"], [["@SUM(A1)", 1 / 3], ["-1", -2]], total=["Sum"])
    assert list(csv.reader(io.StringIO(for_spreadsheet(table)))) == [
        ["'=name", "x"], ["'@SUM(A1)", repr(1 / 3)], ["-1", "-2"], ["Sum", ""],
    ]  # fmt: skip


def test_latex_sets_symbols_as_mathematics_and_names_as_text():
    assert as_latex(r"θ₁₂² \input{x} 5%") == r"$\theta _{12}^{2}$ \textbackslash{}input\{x\} 5\%"


@pytest.mark.parametrize("algorithm", registry.algorithms(), ids=lambda each: each.id)
def test_every_algorithm_has_tables_that_plain_latex_can_set(algorithm):
    scene = of_example(algorithm).scene
    run = playground.fit(
        algorithm, scene.data.select(slice(40)) if len(scene.data) > 200 else scene.data, **scene.panes[0].params
    )
    assert run.tables(step=-1)
    for table in (*run.tables(step=0), *run.tables(step=-1, probe=scene.data.points.mean(axis=0))):
        short = Table(table.columns, table.rows[:3], total=table.total)
        assert re.findall(r"[^\x00-\x7f“”’–]", as_latex(table.title) + for_latex(short)) == []
