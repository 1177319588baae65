"""An author's text, on screen and in every export."""

import xml.etree.ElementTree as ET

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pptx import Presentation

import playground
from playground.engine.markup import Span, escaped, plain, spans
from playground.engine.scene import Pane, Scene
from playground.lessons.lesson import Lesson, Stage
from playground.qt.lettering import wrapped
from playground.qt.rich_text import RichText, bad_formulas, shown_spans

SCENE = Scene(playground.Dataset([[0, 0], [1, 1]], "ab", axes=("$p$ *q*", "y")), (Pane("knn", {"k": 1}),))


@pytest.mark.parametrize("text", ["$5 and $6", "$5-$6", "2*3*4", "a * b * c", "$ x $", "5$", "**", r"C:\new"])
def test_what_only_looks_like_markup_stays_text(text):
    assert spans(text) == (Span(text),)


def test_formulas_bold_and_italics_are_found_and_may_nest():
    assert spans("**a $x*y*z$** *b* ***c***") == (
        Span("a ", bold=True), Span("x*y*z", bold=True, is_formula=True), Span(" "), Span("b", italic=True), Span(" "),
        Span("c", bold=True, italic=True),
    )  # fmt: skip
    assert plain(r"$\lambda_{12}^2$ costs \$1") == "λ₁₂² costs $1"


@given(st.text("$*\\{}_^ab1 \n", max_size=20))
def test_any_text_can_be_laid_out_and_can_be_escaped(qapp, text):
    assert RichText(text, 80, 14).height > 0 and plain(escaped(text)) == text


@pytest.mark.parametrize("formula", [r"\frac{1}{", "x^", r"\nosuch", "x_{1", r"\left( x"])
def test_a_bad_formula_is_shown_as_typed(qapp, formula):
    assert shown_spans(f"${formula}$") == [Span(f"${formula}$")] and formula in next(bad_formulas(f"${formula}$"))


def test_text_with_no_spaces_is_broken_into_lines_and_none_is_lost(qapp):
    chinese = "机器学习是研究如何从数据中学习规律的学科。" * 6 + "完毕了吗"
    lines = wrapped(chinese, 300, 14)
    assert len(lines) > 2 and "".join(lines) == chinese
    block = RichText(chinese, 300, 14)
    assert block.width <= 300 and block.height == pytest.approx(len(lines) * 14 * 1.28)
    assert RichText("a\nb", 300, 14).height == pytest.approx(2 * 14 * 1.28)


def test_exports_typeset_the_authors_text_and_leave_a_datasets_names_alone(qapp, tmp_path):
    stages = (Stage("A **bold** <i>\nline", SCENE, "*Slanted*"), Stage(r"So $\frac{a}{b}$ holds", SCENE))
    for suffix in ("svg", "pdf", "pptx"):
        playground.render(Lesson("L", stages), tmp_path / f"a.{suffix}", (640, 360))
    drawn = [
        "".join(each.text or "" for each in ET.parse(file).iterfind(".//{*}text"))
        for file in sorted(tmp_path.glob("*.svg"))
    ]
    printed = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tmp_path / "a.pdf")]
    for first, second in (drawn, printed):
        assert "bold" in first and "**" not in first and "<i>" in first and "$p$ *q*" in first
        assert "holds" in second and "frac" not in second
    first, second = Presentation(tmp_path / "a.pptx").slides
    runs = first.shapes[1].text_frame.paragraphs[0].runs
    assert [(run.text, run.font.bold) for run in runs] == [
        ("A ", False),
        ("bold", True),
        (" <i>", False),
        ("line", False),
    ]
    assert first.shapes.title.text_frame.paragraphs[0].runs[0].font.italic
    assert second.shapes[1]._element.nvPicPr.cNvPr.get("descr") == r"So \frac{a}{b} holds"
