import io
import re

import av
import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image
from pptx import Presentation

import playground
from playground.core import registry
from playground.engine.scene import Pane, Scene
from playground.library.sources import of_example
from tests.homework import homework

RUN = playground.fit("kmeans", playground.dataset("blobs", size=30))


def written(subject, kind, *size, **options):
    playground.render(subject, stream := io.BytesIO(), *size, format=kind, **options)
    return stream.getvalue()


def text_of(pdf):
    return " ".join(" ".join(page.get_textpage().get_text_range().split()) for page in pdfium.PdfDocument(pdf))


@pytest.mark.parametrize("name", ["svm", "gaussian-process", "hmm", "elastic-net"])
def test_at_8_cm_the_page_has_its_size_and_no_type_is_under_7_points(qapp, name):
    (page,) = pdfium.PdfDocument(written(of_example(registry.find(name)).scene, "pdf", "8x6cm"))
    assert page.get_size() == pytest.approx((226.8, 170.1), abs=1)
    texts = list(page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_TEXT]))
    sizes = [each.get_font_size() * np.hypot(*each.get_matrix().get()[:2]) for each in texts]
    assert len(sizes) > 5 and min(sizes) >= 7


def test_a_png_on_paper_has_its_resolution_and_the_print_style_no_colour(qapp):
    picture = Image.open(io.BytesIO(written(RUN, "png", "4x3in", dpi=100, background="print")))
    assert picture.size == (400, 300) and picture.info["dpi"] == pytest.approx((100, 100), abs=0.1)
    assert np.ptp(np.asarray(picture.convert("RGB")), axis=2).max() == 0


def test_the_users_words_replace_ours_and_a_chart_is_exported_alone(qapp):
    words = text_of(written(RUN, "pdf", title="Figure <3>", caption="Mine & more"))
    assert "Figure <3>" in words and "Mine & more" in words and "Converged" not in words
    words = text_of(written(RUN, "pdf", chart="Summed squared distance J"))
    assert "Summed squared distance J" in words and "Centroid" not in words
    with pytest.raises(playground.PlaygroundError, match="chart on show called “nothing”"):
        written(RUN, "pdf", chart="nothing")


def test_a_comparison_is_exported_though_one_pane_cannot_be_fitted(qapp):
    scene = Scene(playground.Dataset(RUN.data.points), (Pane("kmeans"), Pane("svm")))
    with pytest.warns(playground.PlaygroundWarning, match="One pane shows no model"):
        pdf = written(scene, "pdf")
    assert "Converged" in text_of(pdf) and "needs labels" in text_of(pdf)


def test_a_deck_is_wide_throughout_and_asks_before_it_answers(qapp):
    deck = Presentation(io.BytesIO(written(homework(), "pptx", (640, 360))))
    title = deck.slide_master.placeholders[0]
    assert (
        2 * title.left + title.width == pytest.approx(deck.slide_width, abs=9)
        and "type" not in deck._element.sldSz.attrib
    )
    asking, answering = (
        " ".join(each.text for each in slide.shapes if each.has_text_frame) for slide in list(deck.slides)[:2]
    )
    assert "B. All" in asking and "✓" not in asking and "✓ A. The nearest" in answering and "Homework (1)" in asking
    assert deck.slides[0].notes_slide.notes_text_frame.text == "Secret."


def test_a_worksheet_keeps_the_answers_for_its_key(qapp, tmp_path):
    sheet, key = map(text_of, playground.render(homework(), tmp_path / "w.pdf", worksheet=True))
    assert "Name:" in sheet and [text.replace(" ", "").count("Well?") for text in (sheet, key)] == [7, 7]
    assert "Two will do." in key and "Two will do." not in sheet and "Secret" not in sheet + key


def test_a_video_is_tagged_bt709_and_keeps_its_colours(qapp):
    with av.open(io.BytesIO(written(RUN, "mp4", (640, 360), step=-1))) as video:
        frame = next(video.decode(video=0))
        codec = video.streams.video[0].codec_context
        assert (codec.colorspace, codec.color_primaries, codec.color_trc) == (1, 1, 1)
    still = np.asarray(Image.open(io.BytesIO(written(RUN, "png", (640, 360)))).convert("RGB"), dtype=float)
    assert np.median(np.abs(frame.to_ndarray(format="rgb24", src_colorspace="ITU709") - still)) <= 2


def test_a_page_of_60_frames_is_under_2_mb_and_a_notebook_can_show_it(qapp):
    run = playground.fit("linear", playground.dataset("line"), solver="batch", learning_rate=0.01)
    page = run.player().page
    assert len(re.findall('"svg":', page)) == 60 and len(page.encode()) < 2e6
    assert "<script" not in RUN.player()._repr_html_()
