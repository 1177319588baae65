"""Files as pandas, MATLAB, Orange, Weka and spreadsheets write them, and the columns that they open on."""

import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import savemat

import playground
from playground import Dataset, FileProblem
from playground.engine import point_edits
from playground.files.tables.reading import Doubt
from playground.library.sources import Source

POINTS = np.random.default_rng(0).normal(size=(30, 2)).round(3)
CLASSES = np.arange(30) % 2
WORDS = [f"r{row}" for row in range(30)]


@pytest.fixture
def read(tmp_path):
    def opened(content, name="t.csv", **reading):
        (file := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Source(file, **reading).open()

    return opened


def written(save):
    save(stream := io.BytesIO())
    return stream.getvalue()


def zipped(files):
    def save(stream):
        with zipfile.ZipFile(stream, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)

    return written(save)


@pytest.mark.parametrize("orient", ["columns", "index", "split", "records", "values", "table"])
@pytest.mark.parametrize("index", [None, WORDS, np.arange(30) * 7 % 31 + 100])
@pytest.mark.parametrize("columns", [None, ["a", "b"]])
def test_every_shape_of_pandas_json_gives_the_same_points(read, orient, index, columns):
    text = pd.DataFrame(POINTS, index, columns).to_json(orient=orient)
    assert np.allclose(read(text, "t.json").scene.data.points, POINTS)


@pytest.mark.filterwarnings("ignore:.*epoch")
@pytest.mark.parametrize("orient", ["columns", "index", "split"])
@pytest.mark.parametrize("spelling", ["epoch", "iso"])
@pytest.mark.parametrize("start", ["2020-01-01", "1961-03-01 10:11:12"])
def test_pandas_dates_are_dates_in_a_column_or_as_the_index(read, orient, spelling, start):
    frame = pd.DataFrame({"when": pd.date_range(start, periods=30), "flow": POINTS[:, 0]})
    for each in (frame, frame.set_index("when")):
        data = read(each.to_json(orient=orient, date_format=spelling), "t.json").scene.data
        assert data.scales[0] == "dates" and np.allclose(data.points, Dataset(frame).points, rtol=1e-12)


def test_large_numbers_in_json_are_not_dates(read):
    text = pd.DataFrame({"gdp": np.arange(10, 40) * 10**11, "b": POINTS[:, 0]}).to_json()
    assert read(text, "t.json").scene.data.scales == (None, None)


@pytest.mark.parametrize(
    ("variables", "options"),
    [
        ({"data": {"X": POINTS, "y": CLASSES}, "stray": np.arange(500.0)}, {}),
        ({"train": {"X": POINTS, "y": CLASSES}, "other": {"X": POINTS[:9], "y": CLASSES[:9]}}, {}),
        ({"rows": np.rec.fromarrays([*POINTS.T, CLASSES], names="a,b,label")}, {}),
        ({"X": sparse.csc_matrix(POINTS), "y": CLASSES[:, None]}, {}),
        ({"X": POINTS, "y": CLASSES * 1.0}, {"format": "4"}),
    ],
)
def test_matlab_structs_sparse_arrays_and_version_4(read, variables, options):
    data = read(written(lambda stream: savemat(stream, variables, **options)), "t.mat").scene.data
    assert np.allclose(data.points, POINTS) and data.labels.tolist() == CLASSES.tolist()


def test_a_matlab_string_beside_good_data_is_passed_over(read):
    def part(kind, content):
        return np.array([kind, len(content)], "<u4").tobytes() + content + bytes(-len(content) % 8)

    flags, texts = (
        part(6, np.array([17, 0], "<u4").tobytes()),
        [part(1, text) for text in (b"note", b"MCOS", b"string")],
    )
    inner = written(lambda stream: savemat(stream, {"a": np.uint32([1])}))[128:]
    content = written(lambda stream: savemat(stream, {"X": POINTS})) + part(14, b"".join([flags, *texts, inner]))
    assert np.allclose(read(content, "t.mat").scene.data.points, POINTS)


@pytest.mark.parametrize("kinds", ["d\td\td", "discrete\tdiscrete\tdiscrete", "big small\told young\tno yes"])
def test_an_orange_file_of_categories_alone_gains_no_row(read, kinds):
    data = read(f"size\tage\tfate\n{kinds}\n\t\tclass\n" + "big\told\tyes\nsmall\tyoung\tno\n" * 4, "t.tab").scene.data
    assert (len(data), data.axes, data.classes) == (8, ("size", "age"), ("no", "yes"))


@pytest.mark.parametrize(
    "head", ["w\ta\tb\nc\tc\tc\nweight\tcolor=red\t", "w\ta\tb\nc\tc\tc\nignore\t\t", "wC#w\ta\tb"]
)
def test_an_orange_weight_is_neither_an_axis_nor_the_label(read, head):
    data = read(head + "".join(f"\n{row % 2 + 1}\t{x}\t{y}" for row, (x, y) in enumerate(POINTS)), "t.tab").scene.data
    assert np.allclose(data.points, POINTS) and not data.classes


@pytest.mark.parametrize(
    "row",
    ["1.5,2,'q 5%' % a remark, it's said", "1.5 2 'q 5%'", '1.5, 2\t"q 5%", {3}', "{0 1.5, 1 2, 2 'q 5%'}, {0.5}"],
)
def test_arff_comments_weights_and_spaces(read, row):
    head = "@relation r\n@attribute a real % cm\n@attribute b real\n@attribute c {p,'q 5%'}\n@data\n"
    data = read(f"{head}{row}\n3,4.5,p\n", "t.arff").scene.data
    assert (data.points.tolist(), data.classes, data.labels.tolist()) == ([[1.5, 2], [3, 4.5]], ("p", "q 5%"), [1, 0])


@pytest.mark.parametrize("reading", [{}, {"header": 3}])
def test_merged_labels_hold_for_their_rows_and_a_header_has_the_sheets_own_number(read, reading):
    book = openpyxl.Workbook()
    for row in [
        [],
        [],
        [None, "kind", "a", "b"],
        *([None, {0: "cat", 9: "dog"}.get(n), *POINTS[n]] for n in range(30)),
    ]:
        book.active.append(row)
    for block in ("B4:B12", "B13:B33"):
        book.active.merge_cells(block)
    data = read(written(book.save), "t.xlsx", **reading).scene.data
    assert (data.axes, data.labels.tolist()) == (("a", "b"), [0] * 9 + [1] * 21)


def test_merged_labels_in_an_open_document_sheet(read):
    number = '<table:table-cell office:value-type="float" office:value="{}"/>'
    label = '<table:table-cell table:number-rows-spanned="15" office:value-type="string" office:string-value="{}"/>'
    rows = "".join(
        f"<table:table-row>{number.format(x)}{number.format(y)}"
        f"{'<table:covered-table-cell/>' if row % 15 else label.format('ab'[row // 15])}</table:table-row>"
        for row, (x, y) in enumerate(POINTS)
    )
    files = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>',
    }
    assert read(zipped(files), "t.ods").scene.data.labels.tolist() == [0] * 15 + [1] * 15


@pytest.mark.parametrize(
    ("header", "encoding"), [("身高,体重", "gbk"), ("рост,вес", "cp1251"), ("身長、㎝,体重", "cp932")]
)
def test_text_that_is_not_unicode_says_so_and_offers_its_header_in_other_encodings(read, header, encoding):
    content = (header + "".join(f"\n{x},{y}" for x, y in POINTS)).encode(encoding)
    try:
        said, choices = (opened := read(content)).notes[0], opened.table.choices
    except Doubt as doubt:
        said, choices = str(doubt), doubt.choices
    (chosen,) = (change for words, change in choices.items() if words.endswith(header))
    assert "encoding" in said and "Windows-1252" in said
    assert (again := read(content, **chosen)).scene.data.axes == tuple(header.split(",")) and not again.notes


def test_a_zip_opens_its_table_or_asks_which(read):
    table = "".join(f"{x},{y}\n" for x, y in POINTS)
    files = {"d/a.data": table, "d/a.names": "About it", "README": "Read me", "__MACOSX/d/._a.data": "x"}
    assert len(read(zipped(files), "t.zip").scene.data) == 30
    with pytest.raises(Doubt, match="member") as asked:
        read(two := zipped(files | {"b.csv.gz": gzip.compress(b"1,5\n2,3\n7,1")}), "t.zip")
    assert [len(read(two, "t.zip", **choice).scene.data) for choice in asked.value.choices.values()] == [30, 3]


@pytest.mark.parametrize(
    ("content", "name", "called"),
    [
        (b"PAR1\x15\0\x90", "t.bin", "Parquet"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "t", "R workspace"),
        (gzip.compress(b"X\n\0\0\0\3\0"), "t", "R object"),
        (b"BZh91AY&SY\x90", "t.RData", "R workspace"),
        (b"$FL2@(#) SPSS\0\0", "t.sav", "SPSS"),
        (written(pd.DataFrame({"a": [1.0]}).to_stata), "t", "Stata"),
        (written(lambda stream: pd.DataFrame({"a": [1.0]}).to_stata(stream, version=118)), "t", "Stata"),
    ],
    ids=range(7),
)
def test_another_programs_format_is_named_with_its_remedy(read, content, name, called):
    with pytest.raises(FileProblem, match=rf"{called}.*data\.csv"):
        read(content, name)


COLUMNS = {
    "a": POINTS[:, 0], "b": POINTS[:, 1], "flag": CLASSES, "grade": np.arange(30) % 3 + 1, "site": list("pqr") * 10,
    "sick": ["no", "yes"] * 15, "species": list("uv") * 15, "": np.arange(30) * 7919 % 9973, "year": 2007 + CLASSES,
    "period": [f"{row // 12 + 1}-{row % 12 + 1:02}" for row in range(30)],
}  # fmt: skip


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("title", ["", "The spring survey\n\n"])
@pytest.mark.parametrize("case", [str.lower, str.upper])
@pytest.mark.parametrize(
    ("columns", "wanted"),
    [
        (",a,b", "a,b,"),
        ("a,flag,site,b,sick", "a,b,sick"),
        ("grade,a,b", "a,b,grade"),
        ("site,a,b,flag", "a,b,flag"),
        ("species,site,a,b,sick", "a,b,species"),
        ("site,a,b,year", "a,b,site"),
        ("grade,a,flag", "grade,a,flag"),
        ("flag,grade,sick", "flag,grade,sick"),
        ("period,a", "row,a,"),
    ],
)
def test_the_first_columns_are_those_that_a_person_would_pick(read, columns, wanted, separator, title, case):
    table = pd.DataFrame({case(name): COLUMNS[name] for name in columns.split(",")})
    chosen = read(title + table.to_csv(index=False, sep=separator)).columns
    assert f"{chosen.x},{chosen.y},{chosen.label}".lower() == wanted


def test_names_label_the_points_and_the_leaves_and_follow_them_through_edits_and_files(read, tmp_path, qapp):
    names = ["=1+1", "<b>", *WORDS[2:]]
    data = (opened := read(pd.DataFrame(POINTS, names, ["a", "b"]).to_csv())).scene.data
    assert data.names == tuple(names) and opened.scene.show_names
    edited = point_edits.reordered(point_edits.removed(data, [29]), [0], 1).added([[0, 0]])
    assert (*edited.names[:2], edited.name(29)) == ("<b>", "=1+1", "30")
    for file in ("t.playground", "t.csv"):
        playground.save(edited, tmp_path / file)
        assert playground.load(tmp_path / file).names == edited.names
    for chart in ("", "dendrogram"):
        run = playground.fit("hierarchical", data.select(np.arange(8)))
        playground.render(run, stream := io.BytesIO(), format="svg", chart=chart, charts=bool(chart))
        assert b">r7<" in stream.getvalue() and b"&lt;b&gt;" in stream.getvalue()
    long = pd.DataFrame(
        {"who": [f"p{row}" for row in range(90)], "a": np.tile(POINTS[:, 0], 3), "b": 1.5 * np.arange(90)}
    )
    assert (
        not read(long.to_csv()).scene.data.name_by_id and read(long.to_csv(), names="who").scene.data.names[89] == "p89"
    )


@pytest.mark.parametrize(
    ("words", "classes"), [("wet Wet WET. dry wet", ("dry", "wet")), ("AA Aa aa A a", ("A", "AA", "Aa", "a", "aa"))]
)
def test_capitals_make_no_other_class_except_in_a_genotype(read, words, classes):
    table = pd.DataFrame({"a": POINTS[:, 0], "b": POINTS[:, 1], "kind": words.split() * 6})
    assert read(table.to_csv()).scene.data.classes == classes


@pytest.mark.parametrize("turned", [False, True])
def test_one_hot_labels_are_classes_whichever_way_the_arrays_lie(read, turned):
    X, classes = np.tile(POINTS, (2, 2)), np.arange(60) % 3
    arrays = {name: each.T if turned else each for name, each in (("inputs", X), ("irisTargets", np.eye(3)[classes]))}
    data = read(written(lambda stream: savemat(stream, arrays)), "t.mat").scene.data
    assert np.allclose(data.points, X[:, :2]) and data.labels.tolist() == classes.tolist()


def test_a_target_goes_on_y_and_years_are_no_classes(read):
    table = pd.DataFrame(
        {"a": POINTS[:12, 0], "b": POINTS[:12, 1], "Target": POINTS[12:24, 0], "year": range(1950, 1962)}
    )
    scene = read(table.to_csv()).scene
    assert (scene.data.axes, scene.data.classes, scene.panes[0].algorithm) == (("a", "Target"), (), "linear")


def test_closing_summaries_are_left_out_and_another_sheet_is_offered(read):
    def save(stream):
        frame = pd.DataFrame(POINTS, WORDS, ["a", "b"])
        with pd.ExcelWriter(stream) as book:
            frame[:5].to_excel(book, sheet_name="First")
            pd.concat([frame, frame.agg(["mean", "median", "std"])]).to_excel(book, sheet_name="All")

    (choice,) = read(content := written(save), "t.xlsx").table.choices.values()
    assert len((opened := read(content, "t.xlsx", **choice)).scene.data) == 30 and "“median”" in str(opened.notes)
