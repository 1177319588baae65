"""Grids, surfaces and worked solutions, as files."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import playground
from playground import PlaygroundError, Stroke, dataset, fit
from playground.cli.commands import main
from playground.core import Chart3D
from playground.draw.charts.projection import Camera, Projection
from playground.draw.grid import Grid
from playground.export import contents
from playground.export.options import ExportOptions
from playground.export.renderer import Renderer

MOONS = dataset("moons")


def svg_texts(subject, size, **options):
    playground.render(subject, stream := io.BytesIO(), size, format="svg", **options)
    nodes = ElementTree.fromstring(stream.getvalue()).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(node.itertext()).strip() for node in nodes]


def shown(pages, size):
    renderer = Renderer(ExportOptions(size))
    ((_, frame),) = contents.page_frames(pages, renderer)
    renderer.show(frame)
    return renderer.figure


def test_a_sweep_is_one_grid_with_shared_axes_one_legend_and_whole_titles():
    texts = svg_texts(fit("knn", MOONS), "16x6cm", sweep="k", values=[1, 5, 25], grid=True)
    assert {"k = 1", "k = 5", "k = 25", "Training accuracy 100%"} <= set(texts) and "…" not in "".join(texts)
    assert texts.count("x₂") == texts.count("A") == 1


@pytest.mark.parametrize("size", ["16x6cm", "8x12cm", (1280, 720)])
def test_panels_are_alike_keep_the_shape_of_the_data_and_do_not_overlap(qapp, size):
    scene = fit("svm", MOONS).scene
    figure = shown(contents.sweep(scene, ["C", "sigma"], [[1, 10], [0.3, 1, 3]], grid=True), size)
    rects = [pane.plot.rect for pane in figure.panes]
    assert len({rect[2:] for rect in rects}) == 1 and len({rect.top for rect in rects}) == 2
    assert not any(one.meets(other) for place, one in enumerate(rects) for other in rects[:place])
    assert figure.panes[0].plot.bounds.height < 1.3 * scene.shown_viewport.bounds.height
    assert rects[-1].right <= figure.size[0] and rects[-1].bottom <= figure.size[1]


def test_a_grid_has_up_to_twelve_panels_and_a_plain_figure_four(tmp_path):
    runs = [fit("knn", MOONS, k=k) for k in range(1, 6)]
    assert len(playground.render(runs, tmp_path / "a.png", (640, 360), grid=True)) == 1
    for subject, options in ((runs, {}), (runs[0], {"sweep": "k", "values": range(1, 14), "grid": True})):
        with pytest.raises(PlaygroundError, match=r"1 to 4|up to 12"):
            playground.render(subject, tmp_path / "b.png", **options)


def test_compared_titles_have_one_size_and_nothing_is_cut_short(qapp):
    runs = [fit(name, MOONS) for name in ("qda", "svm", "knn", "logistic")]
    assert "…" not in "".join(svg_texts(runs, (1000, 400)) + svg_texts(runs, "12x8cm"))
    figure = shown([contents.Page(playground.api.rendering.scene_of(runs), None, grid=Grid())], "12x8cm")
    assert len({pane.style.title_size for pane in figure.panes}) == 1


def test_in_grey_at_12_cm_the_plot_has_most_of_the_height_and_the_title_comes_first(qapp):
    run = fit("svm", MOONS)
    figure = shown(contents.still(run.scene), "12x8cm")
    assert figure.panes[0].plot.rect.height > 0.65 * figure.size[1]
    texts = svg_texts(run, "12x8cm", caption="Mine", background="print")
    assert [text for text in texts if text in ("Mine", run.algorithm.name)] == [run.algorithm.name, "Mine"]


def test_a_stroke_has_no_gaps_in_print():
    def dashes(**options):
        playground.render(
            fit("lda", MOONS), stream := io.BytesIO(), "12x8cm", format="svg", background="print", **options
        )
        return stream.getvalue().count(b"dasharray")

    assert dashes(notes=[Stroke([(0, 0), (1, 0), (1, 1), (0, 0)])]) == dashes()


def test_the_projection_is_a_rigid_turn_seen_from_above():
    chart = Chart3D("", (), x_range=(0, 2), y_range=(0, 2), z_range=(0, 1))
    corners = np.array([[0, 0, 0], [2, 0, 0], [0, 2, 0], [0, 0, 1.0]])
    for azimuth in (0, 50, 200):
        view = Projection(chart, Camera(azimuth, 30))
        seen = view.seen(view.in_box(corners))
        assert np.linalg.det(seen[1:] - seen[0]) == pytest.approx(-4 * 1.45) and seen[3, 1] > seen[0, 1]
    top = Projection(chart, Camera(0, 90))
    np.testing.assert_allclose(top.seen(top.in_box(corners))[:, :2], [[-1, -1], [1, -1], [-1, 1], [-1, -1]], atol=1e-12)


def test_an_orbit_rises_and_comes_round_on_white_paper(tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "RISING", 2)
    monkeypatch.setattr(contents, "TURNING", 4)
    playground.render(fit("qda", MOONS), tmp_path / "a.gif", (320, 180), orbit=True, chart="surface")
    film, pictures = Image.open(tmp_path / "a.gif"), []
    for place in range(film.n_frames):
        film.seek(place)
        pictures.append(np.asarray(film.convert("RGB")))
    assert len(pictures) == 7 and (pictures[2] == pictures[6]).all() and (pictures[2] != pictures[4]).any()
    assert pictures[0][0, 0].tolist() == [255] * 3
    with pytest.raises(PlaygroundError, match="no surface"):
        playground.render(fit("tree", MOONS), tmp_path / "b.gif", orbit=True)


def test_a_table_and_the_equation_go_in_the_figure():
    run = fit(
        "linear", playground.Dataset([[0, 1], [1, 3], [2, 2], [3, 5]]), solver="batch", start=[0, 0], learning_rate=0.1
    )
    assert {"h(x) = 0.275 + 0.55x", "−9.225"} <= set(svg_texts(run, (1280, 720), step=1, table="errors"))


@pytest.mark.parametrize("suffix", ["csv", "tex", "md", "pdf"])
def test_the_command_line_writes_the_working(tmp_path, suffix):
    file = tmp_path / f"a.{suffix}"
    assert main(["fit", "--dataset", "anscombe-1", "-a", "linear", "--tables", str(file)]) == 0
    assert (b"%PDF" if suffix == "pdf" else b"0.1179") in file.read_bytes()
