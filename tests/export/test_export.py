import io
import re
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import av
import numpy as np
import pypdfium2
import pytest
import resvg_py
from PIL import Image, ImageFilter, ImageSequence
from pptx import Presentation

import playground
from playground import Dataset, PlaygroundError
from playground.draw.geometry import ring_within
from playground.draw.rect import Rect
from playground.engine.sweeps import thinned
from playground.library.sources import Source

SIZE = (640, 360)
LOPSIDED = playground.dataset("imbalanced", size=40)
FONTS = [str(file) for file in (Path(playground.__file__).parent / "qt/fonts").glob("*.otf")]


@pytest.fixture(scope="module")
def kmeans():
    return playground.fit("kmeans", playground.dataset("blobs", size=24), restarts=1, init="random")


def difference(first, second):
    """The share of pixels that plainly differ, once renderers' ways with edges are blurred away."""
    first, second = (
        np.asarray(each.convert("RGB").resize(SIZE).filter(ImageFilter.GaussianBlur(2)), dtype=int)
        for each in (first, second)
    )
    return np.mean(np.abs(first - second).max(axis=2) > 16)


def rendered(run, path, **options):
    (file,) = playground.render(run, path, options.pop("size", SIZE), **options)
    return file


@pytest.mark.parametrize(("name", "images"), [("svm", 1), ("tree", 0), ("hmm", 0), ("kmeans", 0), ("bayes", 0)])
def test_svg_and_pdf_are_vectors_that_look_like_the_png(tmp_path, name, images):
    run = playground.fit(name, playground.dataset("sticky", size=20) if name == "hmm" else LOPSIDED)
    png = Image.open(rendered(run, tmp_path / "a.png", size=(1920, 1080)))
    text = rendered(run, tmp_path / "a.svg").read_text(encoding="utf-8")
    svg = Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=text, font_files=FONTS, dpi=96))))
    (page,) = pypdfium2.PdfDocument(rendered(run, tmp_path / "a.pdf"))
    assert difference(png, png.transpose(Image.Transpose.FLIP_TOP_BOTTOM)) > 0.05
    assert difference(png, svg) < 0.002 and difference(png, page.render(3).to_pil()) < 0.002
    assert text.count("<image") <= images
    assert len(list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))) <= images
    assert run.algorithm.name in page.get_textpage().get_text_range()


def test_a_larger_png_keeps_its_proportions(tmp_path):
    run = playground.fit("svm", LOPSIDED)
    small, large = (Image.open(rendered(run, tmp_path / f"{k}.png", size=(640 * k, 360 * k))) for k in (1, 4))
    assert large.size == (2560, 1440) and difference(small, large) < 0.008


def test_a_png_carries_its_scene_only_if_asked(tmp_path, kmeans):
    scene = Source(rendered(kmeans, tmp_path / "a.png", step=1, embed_scene=True)).open().scene
    assert replace(scene, viewport=None) == replace(kmeans.scene, step=1)
    with pytest.raises(PlaygroundError, match="carries no scene"):
        playground.load(rendered(kmeans, tmp_path / "b.png"))


def test_backgrounds_and_parts_can_be_switched(tmp_path):
    run = playground.fit("linear", playground.dataset("line"))
    assert Image.open(rendered(run, tmp_path / "a.png", background="transparent")).getpixel((1, 1))[3] == 0
    assert max(Image.open(rendered(run, tmp_path / "a.png", background="dark")).getpixel((1, 1))) < 60
    bare = dict.fromkeys(("title", "caption", "legend", "axes", "charts"), False)
    assert "<text" not in rendered(run, tmp_path / "a.svg", **bare).read_text(encoding="utf-8")
    assert "Degree: 1" in rendered(run, tmp_path / "a.svg", hyperparameters=True).read_text(encoding="utf-8")


def test_names_stay_text_in_svg_and_slides(tmp_path):
    data = Dataset.indexed(LOPSIDED.points, LOPSIDED.labels, ("<b>&", "]]>\x07"), ("<script>", "y"))
    run = playground.fit("lda", data)
    texts = set(ElementTree.parse(rendered(run, tmp_path / "a.svg")).getroot().itertext())
    assert {"<b>&", "<script>"} <= texts
    picture = Presentation(rendered(run, tmp_path / "a.pptx", step=-1)).slides[0].shapes[-1]
    assert "<script>" in picture._element.nvPicPr.cNvPr.get("descr")


def test_a_run_becomes_numbered_pictures_pages_and_slides(tmp_path, kmeans):
    captions = [step.caption for step in kmeans.steps]
    files = playground.render(kmeans, tmp_path / "k.svg", SIZE, all_steps=True)
    assert [file.name for file in files] == [f"k-{place + 1:03}.svg" for place in range(len(captions))]
    ticks = {tuple(re.findall(r"<text[^>]*>[−\d.]+</text>", file.read_text("utf-8"))[:6]) for file in files}
    assert len(ticks) == 1 and all(ticks)
    assert ">Start<" in files[0].read_text("utf-8"), "a slide does not say “drag it”"
    assert len(pypdfium2.PdfDocument(rendered(kmeans, tmp_path / "k.pdf", all_steps=True))) == len(captions)
    slides = Presentation(rendered(kmeans, tmp_path / "k.pptx")).slides
    assert [slide.shapes[1].text for slide in slides] == captions


def test_gif_and_mp4_glide_and_end_on_the_finished_fit(tmp_path, kmeans):
    last = Image.open(rendered(kmeans, tmp_path / "k.png"))
    gif = Image.open(rendered(kmeans, tmp_path / "k.gif", max_frames=4))
    durations = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
    assert len(durations) > 10 and durations[-1] == max(durations) >= 2000
    gif.seek(len(durations) - 1)
    assert difference(gif, last) < 0.005
    with av.open(rendered(kmeans, tmp_path / "k.mp4", max_frames=2)) as movie:
        *_, final = movie.decode(video=0)
    assert difference(final.to_image(), last) < 0.005


def test_a_sweep_has_a_page_for_each_value(tmp_path):
    pages = pypdfium2.PdfDocument(
        rendered(playground.fit("knn", LOPSIDED), tmp_path / "k.pdf", sweep="k", values=[1, 9])
    )
    assert [re.search(r"k\s*=\s*(\d+)", page.get_textpage().get_text_range())[1] for page in pages] == ["1", "9"]


@pytest.mark.parametrize("total", [5, 60, 61, 75, 1000])
def test_thinning_keeps_the_opening_and_the_end(total):
    steps = thinned(total, 60)
    assert steps == sorted(set(steps)) and len(steps) == min(total, 60)
    assert steps[:5] == [0, 1, 2, 3, 4] and steps[-1] == total - 1


@pytest.mark.parametrize("kind", ["png", "pdf", "gif", "mp4", "pptx"])
def test_an_interrupted_export_leaves_no_partial_file_and_harms_none(tmp_path, kmeans, kind):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    (file := tmp_path / f"k.{kind}").write_text("mine")
    with pytest.raises(KeyboardInterrupt):
        playground.render(kmeans, file, (160, 90), all_steps=True, progress=interrupt)
    assert list(tmp_path.iterdir()) == [file] and file.read_text() == "mine"


def test_mp4_without_av_says_how_to_get_it(tmp_path, kmeans, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(PlaygroundError, match="pip install av"):
        playground.render(kmeans, tmp_path / "k.mp4")


def test_a_run_shows_itself_in_a_notebook(kmeans):
    assert Image.open(io.BytesIO(kmeans._repr_png_())).size == (960, 540)


def test_an_svg_holds_nothing_from_out_of_view_and_no_result_without_its_caption(tmp_path):
    run = playground.fit("gaussian-process", playground.dataset("sine"))
    file = rendered(run, tmp_path / "a.svg", size=(640, 360), view=(0, 0.5, -0.2, 0.2), caption=False, charts=False)
    text = file.read_text("utf-8")
    assert max(map(abs, map(float, re.findall(r"[ML](-?[\d.]+),", text)))) < 1400 and "RMSE" not in text


def test_a_shape_is_cut_to_a_box_as_a_count_of_its_area_says():
    ring = np.array([[-5.0, 2], [15, 2], [5, 22]])
    x, y = ring_within(ring, Rect(0, 0, 10, 20)).T
    assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 == pytest.approx(200 - 2 * 25 - 2)
