"""Writes PNG, SVG and PDF."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import BinaryIO

from PIL import Image, PngImagePlugin
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from playground.draw.description import description
from playground.draw.text import printable
from playground.engine.frame import Frame
from playground.export.renderer import Renderer
from playground.files.opening import PNG_KEY
from playground.files.scenes import to_json
from playground.qt.surface import QtSurface, painting

DPI = 96
"""At QPdfWriter's usual 1200, lines would be hairs and labels giants."""


def to_pillow(image: QImage, alpha: bool = False) -> Image.Image:
    plain = image.convertToFormat(QImage.Format.Format_RGBA8888)
    result = Image.frombytes("RGBA", (plain.width(), plain.height()), bytes(plain.constBits()))
    return result if alpha else result.convert("RGB")


def png_bytes(renderer: Renderer, frame: Frame) -> bytes:
    notes, stream = PngImagePlugin.PngInfo(), io.BytesIO()
    if renderer.options.embed_scene:
        step = None if frame.step == frame.steps - 1 else frame.step
        notes.add_itxt(PNG_KEY, to_json(replace(frame.scene, step=step)))
    dpi = renderer.options.dpi if renderer.options.inches else DPI * renderer.options.scale
    picture = to_pillow(renderer.image(frame), alpha=renderer.options.background == "transparent")
    picture.save(stream, "PNG", pnginfo=notes, compress_level=4, dpi=(dpi, dpi))
    return stream.getvalue()


def svg_bytes(renderer: Renderer, frame: Frame) -> bytes:
    renderer.show(frame)
    # Qt's default version of SVG leaves out clipping.
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(DPI)
    inches = renderer.options.inches
    generator.setSize((QSizeF(*inches) * DPI).toSize() if inches else QSize(*renderer.options.pixels))
    generator.setViewBox(QRectF(0, 0, *renderer.options.logical_size))
    generator.setTitle(printable(" · ".join(pane.title for pane in frame.panes)))
    generator.setDescription(description(frame, renderer.figure.style.caption))
    with painting(generator, vector=True) as surface:
        renderer.figure.paint(surface)
    return bytes(buffer.data().data()).replace(
        b'font-family="Inter"', b'font-family="Inter, Helvetica, Arial, sans-serif"'
    )


@contextmanager
def pdf_pages(
    stream: BinaryIO, size: tuple[float, float], points: tuple[float, float]
) -> Iterator[tuple[QtSurface, Callable[[], None]]]:
    """A surface whose page is `size`, and a way to turn the page.

    Qt does not report a full disk, so it writes to a buffer, which is emptied into the file after each page.
    """
    buffer, paper = QBuffer(), QSizeF(*map(round, points))
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(DPI)
    writer.setCreator("Model Playground")
    writer.setPageSize(QPageSize(paper, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())

    def drain() -> None:
        stream.write(buffer.data().data())
        buffer.buffer().clear()
        buffer.seek(0)

    def new_page() -> None:
        writer.newPage()
        drain()

    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.scale(paper.width() * DPI / 72 / size[0], paper.height() * DPI / 72 / size[1])
        yield QtSurface(painter, vector=True), new_page
    drain()


def write_pdf(stream: BinaryIO, renderer: Renderer, frames: Iterable[Frame]) -> None:
    size = renderer.options.logical_size
    width, height = renderer.options.inches or (size[0] / DPI, size[1] / DPI)
    with pdf_pages(stream, size, (72 * width, 72 * height)) as (surface, new_page):
        for place, frame in enumerate(frames):
            if place:
                new_page()
            renderer.show(frame)
            renderer.figure.paint(surface)
