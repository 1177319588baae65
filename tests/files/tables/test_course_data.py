"""The tables that courses hand out: awkward headers, dates, categories, arrays and records."""

import csv
import gzip
import io
import json
import re
import tracemalloc
import warnings
import zipfile
from datetime import datetime
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.io import savemat
from sklearn.naive_bayes import CategoricalNB

import playground
from playground import Dataset, FileProblem, PlaygroundWarning
from playground.cli import main
from playground.draw.axes import date_ticks
from playground.draw.dots import stacks_of
from playground.files.tables.pairs import best_pairs
from playground.library.sources import Source


@pytest.fixture
def read(tmp_path):
    """Gives the dataset and all that was said of it."""
    return lambda content, name="t.csv", **reading: opened(tmp_path / name, content, **reading)


def opened(file, content, **reading):
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    with warnings.catch_warnings(record=True, action="always", category=PlaygroundWarning) as said:
        return playground.load(file, **reading), " ".join(str(each.message) for each in said)


EXTRAS = {
    "ticket": lambda row: f"AB {row}7" if row < 2 else f"{row}0303",
    "room": lambda row: f"R{row}" if row % 2 else "",
    "who": lambda row: f"Smith, {row}th",
}


@settings(max_examples=300)
@given(
    st.integers(6, 12), st.sampled_from(",;\t|"), st.booleans(), st.booleans(),
    st.sampled_from(["", "id", "Index", None]),
    st.lists(st.sampled_from(list(EXTRAS)), unique=True), st.sets(st.integers(0, 5), max_size=2),
    st.lists(st.sampled_from([["Survey of birds"], ["Source", "field notes"], ["# made in 2009"], []]), max_size=2),
    st.sampled_from(["", "NA", "1O"]), st.booleans(), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)  # fmt: skip
def test_a_known_table_reads_the_same_however_it_is_written_and_every_row_is_accounted_for(
    tmp_path_factory, size, delimiter, quoted, has_units, counter, extras, gaps, titles, gap, has_total, encoding
):
    points = np.random.default_rng(size).normal(0, 30, (size, 2)).round(1) + 0.05
    labels = ["low", "猫"] * 6
    lead = [] if counter is None else [counter]
    rows = [
        [*lead, "Δt", "depth", *extras, "kind"],
        *[[*[""] * len(lead), "(s)", "(m)", *[""] * len(extras), ""]] * has_units,
    ]
    for row, (x, y) in enumerate(points.tolist()):
        cells = [gap if row in gaps else repr(x), repr(y), *(EXTRAS[name](row) for name in extras), labels[row]]
        rows.append([str(row + 1)] * len(lead) + cells)
    rows += [["Total", *["9.5"] * (len(rows[0]) - 1)]] * has_total
    writer = csv.writer(
        text := io.StringIO(), delimiter=delimiter, quoting=csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL
    )
    writer.writerows([*titles, *rows])

    data, said = opened(tmp_path_factory.mktemp("known") / "t.csv", text.getvalue().encode(encoding))
    kept = [row for row in range(size) if row not in gaps]
    assert data.changed(names=None) == Dataset(points[kept], [labels[row] for row in kept], axes=("Δt", "depth"))
    counted = re.findall(r"(?:Left out|,) (\d+) (?:row|comment|closing|repeat)", said)
    assert sum(map(int, counted)) == len(gaps) + has_units + has_total + sum(map(bool, titles))


@pytest.mark.parametrize(
    ("text", "axes", "first", "classes"),
    [
        ("1.5\t2.5\t1\n2\t\t2.75\t1\n5.5\t6.5\t2\n5.9\t6.1\t\t2\n6.5\t6.5\t2\n", ("1", "2"), [1.5, 2.5], ("1", "2")),
        ("3,2,cat,dog\n1.5,2.5,0\n2.5,3.5,1\n4.5,1.5,1\n", ("1", "2"), [1.5, 2.5], ("cat", "dog")),
        ("3,2,,\nu,v,w\n1.5,2.5,0.5\n2.5,3.5,1.5\n4.5,1.5,1.5\n", ("u", "v"), [1.5, 2.5], ()),
        ("land,2019,2020\nA,1.5,2.5\nB,2.5,3.5\nC,4.5,1.5\n", ("2019", "2020"), [1.5, 2.5], ()),
        ("# u,v\n1.5,2.5\n2.5,3.5\n", ("u", "v"), [1.5, 2.5], ()),
        ("PassengerId,Fee,Age\n892,7.5,30\n895,8.5,41\n893,9.5,22\n", ("Fee", "Age"), [7.5, 30], ()),
        ("year,acid,grid\n2020,7.5,30\n2020,8.5,41\n2020,9.5,22\n", ("acid", "grid"), [7.5, 30], ()),
        ("day,u,v\n2020-01-01,7.5,30\n2020-01-01,8.5,41\n2020-01-02,9.5,22.5\n", ("u", "v"), [7.5, 30], ()),
        ("n,v,kind\n1,7.5,a\n2,8.5,b\n3,1.5,a\n", ("n", "v"), [1, 7.5], ("a", "b")),
        ("kind,v\nb,7.5\na,8.5\nb,1.5\n", ("kind", "v"), [1, 7.5], ()),
        ("flow\n7.5\n8.5\n1.5\n", ("row", "flow"), [1, 7.5], ()),
        ("sun\nsun\nrain\nsun\nrain\n", ("row", "1"), [1, 1], ("rain", "sun")),
        ("p,x,s\ne,x,y\np,b,s\ne,b,y\n", ("1", "2"), [1, 1], ("s", "y")),
        (
            "Day,Sky,Wind,Play\nD1,sun,weak,no\nD2,sun,strong,no\nD3,rain,weak,yes\n",
            ("Sky", "Wind"),
            [1, 1],
            ("no", "yes"),
        ),
    ],
    ids=range(14),
)
def test_the_header_and_the_columns_are_those_that_a_person_would_take(read, text, axes, first, classes):
    data, _ = read(text)
    assert (data.axes, data.points[0].tolist(), data.classes) == (axes, first, classes)
    assert not classes or (data.labels >= 0).all()


@pytest.mark.parametrize(("first", "taken"), [("car {}", True), ("2001-0{}", False)])
def test_a_header_that_is_one_short_says_how_it_was_read_and_can_be_read_the_other_way(read, first, taken):
    text = "a,b,c\n" + "".join(f"{first.format(row)},1.{row},2.{row},3.{row}\n" for row in range(1, 5))
    data, said = read(text, x="b", y="c")
    assert data.points[0].tolist() == ([2.1, 3.1] if taken else [1.1, 2.1]) and "3 headings over 4 columns" in said
    other, said = read(text, x="b", y="c", row_names=not taken)
    assert other.points[0].tolist() == ([1.1, 2.1] if taken else [2.1, 3.1]) and not said


@pytest.mark.parametrize(("word", "encoding"), [("Δt", None), ("猫", None), ("Łódź", "cp1250"), ("長さ", "shift_jis")])
def test_utf8_is_never_taken_for_anything_else_and_other_encodings_can_be_named(read, word, encoding):
    data, _ = read(f"{word},v\n1.5,2\n2.5,7\n".encode(encoding or "utf-8"), encoding=encoding)
    assert data.axes == (word, "v")


def year_of(moment):
    start, end = datetime(moment.year, 1, 1), datetime(moment.year + 1, 1, 1)
    return moment.year + (moment - start) / (end - start)


@pytest.mark.parametrize(
    "pattern",
    ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y", "%d-%b-%Y", '"%B %d, %Y"', "%a %d %b %Y",
     "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M %p", "%Y-%m", "%b %Y", "%b-%y"],
)  # fmt: skip
def test_dates_become_decimal_years_and_are_saved_as_dates(read, pattern, tmp_path):
    cells = [
        moment.strftime(pattern)
        for moment in (datetime(1999, 3, 4, 15, 30), datetime(2020, 12, 25), datetime(2021, 2, 1))
    ]
    data, _ = read("v,when\n" + "".join(f"{place}.5,{cell}\n" for place, cell in enumerate(cells)))
    assert (data.axes, data.scales) == (("when", "v"), ("dates", None))
    assert data.x.tolist() == pytest.approx([year_of(datetime.strptime(cell, pattern)) for cell in cells], abs=1e-9)
    for name in ("again.csv", "again.playground"):
        playground.save(data, tmp_path / name)
        assert playground.load(tmp_path / name) == data


def test_a_doubtful_date_is_read_as_the_user_says_and_a_false_one_is_counted(read):
    text = "d,v\n03/04/2020,1.5\n05/04/2020,2.5\n31/31/2020,3.5\n"
    for order, first in (("day-first", datetime(2020, 4, 3)), ("month-first", datetime(2020, 3, 4))):
        data, said = read(text, dates=order)
        assert data.x[0] == pytest.approx(year_of(first)) and "“31/31/2020”, which is not a date" in said


@pytest.mark.parametrize(
    ("end", "labels"),
    [
        (datetime(2020, 11, 2), ["Apr 2020", "Jul 2020", "Oct 2020"]),
        (datetime(2020, 3, 4), ["2 Mar 2020", "3 Mar 2020"]),
    ],
)
def test_ticks_are_whole_dates(end, labels):
    low, high = year_of(datetime(2020, 3, 1, 6)), year_of(end) - 1e-6
    ticks = {place: label for place, label in date_ticks(low, high, 3).items() if low <= place <= high}
    assert list(ticks.values()) == labels
    assert list(ticks) == pytest.approx([year_of(pd.Timestamp(label).to_pydatetime()) for label in labels])


def test_categories_get_named_ticks_and_their_coinciding_points_a_count(read, qapp, tmp_path):
    data, _ = read("Month,Size,Go\nMar,10 m,y\nJan,9 m,n\nJan,9 m,y\nJan,9 m,y\nFeb,10 m,n\n")
    assert data.scales == (("Jan", "Feb", "Mar"), ("9 m", "10 m")) and stacks_of(data) == {(0, 0): {0: 1, 1: 2}}
    (file,) = playground.render(playground.fit("tree", data), tmp_path / "a.svg")
    assert all(f">{name}<" in file.read_text("utf-8") for name in ("Jan", "Feb", "10 m"))
    playground.save(data, tmp_path / "again.csv")
    assert playground.load(tmp_path / "again.csv") == data


def test_a_column_of_states_opens_as_a_sequence(tmp_path):
    (file := tmp_path / "w.csv").write_text("day,sky\n2020-01-01,sun\n2020-01-02,rain\n2020-01-03,sun\n")
    scene = Source(file).open().scene
    assert (scene.panes[0].algorithm, scene.data.labels.tolist(), scene.data.y.tolist()) == (
        "markov",
        [1, 0, 1],
        [1, 0, 1],
    )


POINTS, LABELS = np.array([[1.5, 2], [2, 2.25], [5, 6.5], [6, 6], [0.1, 7]]), np.array([0, 0, 1, 1, 0])
FRAME = pd.DataFrame({"u": POINTS[:, 0], "v": POINTS[:, 1], "c": LABELS})


def saved(write, *arrays, **named):
    write(stream := io.BytesIO(), *arrays, **named)
    return stream.getvalue()


FORMATS = {
    "a.npy": saved(np.save, np.c_[POINTS, LABELS]),
    "wide.npy": saved(np.save, np.c_[POINTS, LABELS].T),
    "records.npy": saved(np.save, FRAME.to_records(index=False)),
    "a.npz": saved(np.savez_compressed, y=LABELS, X=POINTS, Xval=POINTS + 1),
    "a.mat": saved(savemat, {"X": POINTS, "y": LABELS[:, None], "sigma": 2.0}),
    "cells.mat": saved(savemat, {"X": POINTS.T, "y": np.array(["ab"[label] for label in LABELS], dtype=object)}),
    "lines.jsonl": FRAME.to_json(orient="records", lines=True).encode(),
    "wrapped.json": json.dumps({"name": "x", "data": FRAME.to_dict("records")}).encode(),
    **{f"{way}.json": FRAME.to_json(orient=way).encode() for way in ("records", "columns", "index", "split", "values")},
    "a.csv.gz": gzip.compress(FRAME.to_csv().encode()),
    "a.json.gz": gzip.compress(json.dumps(FRAME.to_dict("list")).encode()),
}


@pytest.mark.parametrize("name", FORMATS)
def test_arrays_and_records_open(read, name):
    data, _ = read(FORMATS[name], name)
    assert (data.points.tolist(), data.labels.tolist()) == (POINTS.tolist(), LABELS.tolist())


@given(st.sampled_from(list(FORMATS)), st.integers(0, 300), st.binary(max_size=2))
@settings(max_examples=60)
def test_a_damaged_file_of_those_kinds_opens_or_is_refused(tmp_path_factory, name, place, extra):
    content = FORMATS[name][:place] + extra + FORMATS[name][place + 2 :]
    try:
        assert len(opened(tmp_path_factory.getbasetemp() / name, content)[0])
    except playground.PlaygroundError as problem:
        assert str(problem).endswith(".")


def test_objects_are_never_unpickled(read, tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    for name, write in (("a.npy", np.save), ("a.npz", np.savez)):
        with pytest.raises(FileProblem, match="Python objects"):
            read(saved(write, np.array([Trap()], dtype=object)), name)
    assert not (tmp_path / "ran").exists()


def test_labels_come_from_a_second_file_and_stay_with_their_rows(read, tmp_path, capsys):
    (labels := tmp_path / "y.txt").write_text("  -1.0e+00\n  1.0e+00\n 1.0e+00\n -1.0e+00\n")
    data, _ = read("  1.5e+00  2.5e+00\n NaN 3.5\n 4.5 5.5\n 6.5 0.5\n", "x.txt", labels=labels)
    assert (data.x.tolist(), data.classes, data.labels.tolist()) == ([1.5, 4.5, 6.5], ("-1", "1"), [0, 1, 0])
    labels.write_text("1\n0\n")
    assert main(["fit", str(tmp_path / "x.txt"), "--labels", str(labels)]) == 2
    assert "has 4 rows, but “y.txt” has 2 labels" in capsys.readouterr().err


CELLS = [
    "",
    "",
    "1",
    "2",
    "3.5",
    "1,5",
    "1e400",
    "NA",
    "x",
    "class name",
    "Total",
    "#",
    '"',
    "2020-01-02",
    "0000-00-00",
]


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=5), max_size=7), st.sampled_from(",;\t "))
@example([["y", "class name"], ["", "2020-08-19", "2020-06-16"]], "\t")
@example([["1", "1e400"], ["2", "3"], ["3", "NA"], ["4", "5"]], ",")
def test_any_ragged_table_gives_finite_points_or_is_refused_by_name(tmp_path_factory, rows, mark):
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        try:
            data, _ = opened(tmp_path_factory.getbasetemp() / "ragged.csv", "\n".join(map(mark.join, rows)))
        except FileProblem as problem:
            assert "“" in str(problem)
        else:
            assert len(data) and np.isfinite(data.points).all()


def ods(path, last_rows=""):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    padding = '<table:table-cell table:number-columns-repeated="16382"/>'
    rows = "".join(f"<table:table-row>{cell.format(x)}{cell.format(y)}{padding}</table:table-row>" for x, y in POINTS)
    blank = f'<table:table-row table:number-rows-repeated="{1048575 - len(POINTS)}">{padding}</table:table-row>'
    sheet = f'<table:table table:name="Birds">{rows}{blank}{last_rows}</table:table>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{sheet}</office:spreadsheet>")
    return path


def test_a_matlab_file_that_crashes_scipy_is_refused_and_so_is_the_newest_format(read):
    savemat(stream := io.BytesIO(), {"X": POINTS})
    content = stream.getvalue()
    with pytest.raises(FileProblem, match=r"“a\.mat” is damaged"):
        read(content[:177] + b"\x40" + content[178:], "a.mat")  # an unknown type of number
    with pytest.raises(FileProblem, match=r"format 7\.3"):
        read(content[:124] + b"\0\2" + content[126:], "a.mat")


@pytest.mark.parametrize("kind", ["xlsx", "ods", "npz"])
def test_an_archive_with_any_byte_changed_gives_its_points_or_is_refused(read, tmp_path, kind):
    file, rng = tmp_path / f"clean.{kind}", np.random.default_rng(0)
    {
        "xlsx": pd.DataFrame(POINTS, columns=["x", "y"]).to_excel,
        "ods": ods,
        "npz": partial(np.savez_compressed, X=POINTS),
    }[kind](file)
    clean, refusals = playground.load(file), 0
    for _ in range(100):
        content = bytearray(file.read_bytes())
        content[rng.integers(4, len(content))] ^= 0x55
        try:
            assert read(bytes(content), f"a.{kind}")[0].points.shape == clean.points.shape
        except FileProblem:
            refusals += 1
    assert refusals


def test_a_far_stray_cell_is_named_in_every_kind_of_workbook_but_blank_padding_is_no_stray(tmp_path):
    assert playground.load(ods(tmp_path / "a.ods")).points.tolist() == POINTS.tolist()
    stray = (
        '<table:table-row><table:table-cell table:number-columns-repeated="77"/>'
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    )
    with pytest.raises(FileProblem, match=r"“Birds” .* reaches to BZ1048576,"):
        playground.load(ods(tmp_path / "a.ods", stray))
    with pytest.raises(FileProblem, match="reaches to IV65536,"):
        playground.load(Path(__file__).with_name("stray.xls"))


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("place", [3, 41])
def test_a_remark_beside_the_table_on_a_row_of_its_own_is_left_out(tmp_path, name, place):
    rows, book = [["x", "y"], *([x, x * x] for x in range(2, 42))], openpyxl.Workbook()
    rows.insert(place, ["", "", "", "", "checked"])
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    (tmp_path / "a.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    with pytest.warns(playground.PlaygroundWarning, match="Left out 1 row"):
        data = playground.load(tmp_path / name)
    assert data.points.tolist() == [[x, x * x] for x in range(2, 42)] and data.axes == ("x", "y")


def test_a_small_file_that_would_fill_the_memory_is_refused(read, tmp_path):
    book = openpyxl.Workbook()
    for row in POINTS.tolist():
        book.active.append(row)
    book.active["BZ1048576"] = "oops"
    book.save(tmp_path / "stray.xlsx")
    with pytest.raises(FileProblem, match="reaches to BZ1048576"):
        playground.load(tmp_path / "stray.xlsx")
    with pytest.raises(FileProblem, match="Unpacked"):
        read(gzip.compress(b"1,2\n" * 26_000_000, 1), "a.gz")


def test_a_long_wide_file_keeps_only_its_chosen_columns_and_finds_classes_that_start_late(tmp_path):
    rows = "".join(f"{row},{row % 89}.5,{row % 97}.25,{'12.75,' * 40}{'ab'[row > 15_000]}\n" for row in range(20_000))
    (file := tmp_path / "long.csv").write_text(
        "n,u,v," + "".join(f"c{place}," for place in range(40)) + f"kind\n{rows}"
    )
    playground.load(file)
    tracemalloc.start()
    data = playground.load(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (data.axes, data.class_counts.tolist(), data.x[-1]) == (("u", "v"), [15_001, 4999], 19_999 % 89 + 0.5)
    assert peak < 6 * len(rows), "all its cells would take twelve times the file's size"


def test_the_best_pair_of_columns_is_found_though_neither_separates_the_classes_alone(tmp_path):
    cells = np.random.default_rng(0).normal(size=(200, 5))
    frame = pd.DataFrame(cells, columns=list("abcde")).assign(kind=np.where(cells[:, 1] * cells[:, 3] > 0, "p", "q"))
    frame.to_csv(file := tmp_path / "xor.csv")
    (best, agreement), (_, next_best) = best_pairs(Source(file).table(), "kind", Source(file), 2)
    assert best.axes == ("b", "d") and agreement > 0.85 > 0.7 > next_best


def test_a_data_frame_names_the_axes_and_its_missing_labels_are_unlabelled():
    frame = pd.DataFrame({"when": pd.to_datetime(["2020-01-01", "2021-01-01"]), "sky": ["sun", "rain"]})
    data = Dataset(frame, pd.DataFrame({"c": pd.array([1, pd.NA], dtype="Int64")}))
    assert (data.points.tolist(), data.axes, data.scales) == (
        [[2020, 1], [2021, 0]],
        ("when", "sky"),
        ("dates", ("rain", "sun")),
    )
    assert (data.classes, data.labels.tolist()) == (("1",), [0, -1])
    assert Dataset([[0, 0], [1, 1]], [0.0, 1.0], [1.0, 0.0], ("a", "b")).labels.tolist() == [1, 0]


def test_categories_are_bins_for_naive_bayes_and_are_named_in_a_trees_questions(read):
    sky, wind = ["sun", "sun", "fog", "rain", "rain", "fog", "sun", "rain"], ["calm", "gale"] * 4
    play = ["no" if each == "sun" else "yes" for each in sky]
    data, _ = read("sky,wind,play\n" + "".join(f"{a},{b},{c}\n" for a, b, c in zip(sky, wind, play, strict=True)))
    reference = CategoricalNB().fit(data.points, data.labels).predict_proba(data.points)
    assert playground.fit("naive-bayes", data, model="categorical").scores(data.points) == pytest.approx(reference)
    assert "6 cells" in playground.fit("bayes", data).steps[0].caption
    assert "sky is not sun" in playground.fit("tree", data).steps[1].caption


def test_a_spreadsheets_day_numbers_are_dates_and_categories_that_look_alike_are_pointed_out(read):
    data, notes = read("Date,Price\n43831,1.5\n44197,2.5\n")
    assert (data.x.tolist(), data.scales[0]) == ([2020, 2021], "dates") and "days since" in str(notes)
    data, notes = read("sky,v\ncafé,1.5\ncafe\u0301,2.5\nsun,3.5\nSun,1.0\nsun,2.0\n")
    assert data.scales[0] == ("café", "sun") and "“Sun” was read as “sun”" in str(notes)
