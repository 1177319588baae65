import csv
import warnings

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import playground
from playground import Dataset, FileProblem, PlaygroundError, PlaygroundWarning

pytestmark = pytest.mark.filterwarnings("ignore::playground.PlaygroundWarning")
ROWS = [(1.5, -2.25, "Adélie"), (3.25, 4.5, "Gentoo"), (0.5, 7.75, "Adélie"), (6.125, 1.5, "Gentoo")]
CLEAN = Dataset([row[:2] for row in ROWS], [row[2] for row in ROWS], axes=("length", "depth"))


def lines(pattern, header="length,depth,kind"):
    return "\n".join([*([header] if header else []), *(pattern.format(*row, n=n) for n, row in enumerate(ROWS, 1)), ""])


PLAIN = lines("{},{},{}")
SAME = {
    "tabs": PLAIN.replace(",", "\t").encode(),
    "aligned": lines("{:8} {:8}   {}", "  length    depth   kind").encode(),
    "decimal commas": PLAIN.replace(",", ";").replace(".", ",").encode(),
    "quoted decimal commas": lines('"{}";"{}";{}').replace(".", ",").replace(";", ",").encode(),
    "separator line": f"sep=|\n{PLAIN.replace(',', '|')}".encode(),
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "windows-1252": PLAIN.encode("cp1252"),
    "cr": PLAIN.replace("\n", "\r").encode(),
    "crlf": PLAIN.replace("\n", "\r\n").encode(),
    "quotes": lines('"{}", "{}", "{}"').encode(),
    "comments": f"# birds, 2009\n{lines('{},{},{}' + chr(10) + '# checked, twice')}".encode(),
    "title": f"Birds of the island,,\n,,\n{PLAIN}".encode(),
    "empty rows": PLAIN.replace("\n", "\n,,\n\n").encode(),
    "row names with a heading": lines("{n},{},{},{}", "id,length,depth,kind").encode(),
    "row names with a blank heading": lines("{n},{},{},{}", ",length,depth,kind").encode(),
    "row names with no heading": lines('"r{n}",{},{},{}').encode(),
    "typeset minus": PLAIN.replace("-", "−").encode(),
    "full-width digits": PLAIN.replace("-2.25", "－２．２５").encode(),
    "padding with NUL": PLAIN.replace("Gentoo", "Gentoo\0", 1).encode(),
    "arff": (
        "% birds\n@RELATION b\n@attribute length real\n@attribute 'depth' NUMERIC\n"
        f"@attribute kind {{Adélie, Gentoo}}\n@data\n{lines('{},{},{!r}', '')}"
    ).encode(),
    "orange": ("length\tdepth\tkind\nc\tc\td\n\t\tclass\n" + lines("{}\t{}\t{}", "")).encode(),
    "orange with prefixes": lines("{2}\t{0}\t{1}", "cD#kind\tlength\tdepth").encode(),
}


@pytest.fixture
def load(tmp_path):
    def loading(content, **columns):
        (file := tmp_path / "данные.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return playground.load(file, **columns)

    return loading


@pytest.mark.parametrize("kind", SAME)
def test_a_file_as_people_save_it_reads_as_the_clean_one(load, kind):
    assert load(SAME[kind]).changed(names=None) == CLEAN


def test_a_workbook_with_a_title_an_offset_and_a_cover_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About these data"])
    sheet = book.create_sheet("Birds")
    for row in [("Birds",), (), ("length", "depth", "kind"), *ROWS]:
        sheet.append([None, *row])
    book.save(tmp_path / "birds.xlsx")
    with pytest.warns(PlaygroundWarning, match="“Birds” was read"):
        assert playground.load(tmp_path / "birds.xlsx") == CLEAN


def test_with_no_header_the_columns_are_numbered_and_stay_so_when_saved(load, tmp_path):
    playground.save(load(lines("{},{},{}", "")), tmp_path / "again.csv")
    assert playground.load(tmp_path / "again.csv") == CLEAN.changed(axes=("1", "2"))


def test_libsvm_fills_in_its_zeros(load):
    data = load("+1 1:0.5 2:2\n-1 2:3\n1 1:4 # last\n")
    assert (data.points.tolist(), data.classes) == ([[0.5, 2], [0, 3], [4, 0]], ("-1", "1"))


def test_numbers_as_labels_are_sorted_by_value_and_a_gap_is_unlabelled(load):
    data = load("a,b,c\n.5,2,100\n3,1,99\n2,7,\n8,3,100.0\n")
    assert (data.classes, data.labels.tolist()) == (("99", "100"), [1, 0, -1, 1])


def test_rows_with_a_gap_or_a_typo_are_left_out_and_counted(load):
    with pytest.warns(PlaygroundWarning) as caught:
        assert load(f"{PLAIN}NA,1,Gentoo\n2,,Gentoo\n1O,3,Gentoo\n") == CLEAN
    assert "3 rows of 7" in str(caught[0].message) and "“1O”" in str(caught[1].message)


def test_the_same_column_can_be_both_axes(load):
    assert load(PLAIN, x="depth", y="Depth").points.tolist() == np.c_[CLEAN.y, CLEAN.y].tolist()


@pytest.mark.parametrize(
    ("content", "columns", "cause"),
    [
        ("", {}, "is empty"),
        ("a,b\n", {}, "no rows below"),
        ("name,town\nx,u\ny,v\n", {}, "two columns of numbers"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", {}, "a comma inside a number"),
        ("a\tb\n1,250\t2\n3,500\t4\n", {}, "decimals or thousands"),
        (PLAIN + '1,2,"open\n3,4,a\n5,6,b\n', {}, "never closed"),
        (PLAIN, {"x": "lenght"}, "length"),
        ("a,b,c\n" + "".join(f"1.5,{n},k{n}\n" for n in range(60)), {"x": "c"}, "holds text"),
        ("d,v\n03/04/2020,1.5\n05/04/2020,2.5\n", {}, "day or its month first"),
        (PLAIN, {"encoding": "klingon"}, "no encoding"),
        (PLAIN.encode("cp1252"), {"encoding": "utf-8"}, "can be read as utf-8"),
        (PLAIN, {"header": 40}, "no header"),
        ("a,b\n1e300,2\n3,4\n", {}, "1e"),
        ("a,b,c\n" + "".join(f"1.5,{n},k{n}\n" for n in range(21)), {"label": "c"}, "limit of 20"),
        (bytes(range(256)) * 9, {}, "not a table"),
        (b"PK\x03\x04 cut short", {}, "as a workbook"),
        ("1.5,2\n" * 201_000, {}, "Take a sample"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_a_file_that_cannot_be_read_names_the_cause(load, content, columns, cause):
    with pytest.raises(PlaygroundError, match=cause):
        load(content, **columns)


def test_a_file_past_100_mb_is_refused_unread(tmp_path):
    with (file := tmp_path / "big.csv").open("wb") as stream:
        stream.truncate(100_000_001)
    with pytest.raises(FileProblem, match="limit of 100 MB"):
        playground.load(file)


NAMES = ["=1+1", "+x", "-1", "@a", "NA", "<b>&", 'a "b", c', "1.0", "1", "#x", "'q", "猫", "-a", "total"]
COORDINATES = st.floats(-1e15, 1e15) | st.integers(0, 3).map(float)


@given(
    st.lists(st.tuples(COORDINATES, COORDINATES, st.sampled_from([*NAMES, None])), min_size=1, max_size=8),
    st.lists(st.sampled_from(NAMES), min_size=2, max_size=2, unique=True),
)
def test_saved_points_read_back_the_same_and_hold_no_formula(tmp_path_factory, rows, axes):
    data = Dataset([row[:2] for row in rows], [row[2] for row in rows], axes=axes)
    playground.save(data, file := tmp_path_factory.mktemp("points") / "points.csv")
    with warnings.catch_warnings(action="error"):
        assert playground.load(file) == data
    cells = csv.reader(file.read_text("utf-8-sig").splitlines(), quoting=csv.QUOTE_NONNUMERIC)
    texts = [cell for row in cells for cell in row if isinstance(cell, str) and cell != "-1"]
    assert not any(text.startswith(tuple("=+-@")) for text in texts)
