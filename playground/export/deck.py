"""Writes a PowerPoint deck: one slide a frame, with the title and the caption as editable text."""

import io
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from playground.draw.rich_text import shown_spans, write_rich
from playground.draw.text import printable
from playground.engine.markup import escaped, plain, with_figures
from playground.export.contents import Page, page_frames
from playground.export.options import MIN_SIDE
from playground.export.renderer import Renderer
from playground.export.stills import description, png_bytes, to_pillow

SLIDE_HEIGHT = 6_858_000
"""7.5 inches, in PowerPoint's units."""
TITLE, CAPTION, MARGIN = 0.10, 0.12, 0.03
"""Shares of the slide's height."""
POINT, SHARPNESS = 12_700, 3
"""PowerPoint's units to a point, and pixels to a point in a picture of words."""


def _picture_of(text: str, width: int, height: int, points: int, bold: bool, colour: str) -> io.BytesIO:
    rect, stream = QRectF(0, 0, width / POINT, height / POINT), io.BytesIO()
    image = QImage((rect.size() * SHARPNESS).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(SHARPNESS, SHARPNESS)
        write_rich(painter, rect.adjusted(7, 0, -7, 0), text, colour, points, bold)
    to_pillow(image, alpha=True).save(stream, "PNG")
    return stream


def write_deck(path: Path, renderer: Renderer, pages: Iterable[Page]) -> None:
    from pptx import Presentation
    from pptx.dml.color import RGBColor
    from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
    from pptx.util import Emu, Pt

    options, theme = renderer.options, renderer.figure.style.theme
    deck = Presentation()
    width = min(max(round(SLIDE_HEIGHT * options.size[0] / options.size[1]), 914_400), 51_206_400)
    deck.slide_width, deck.slide_height = Emu(width), Emu(SLIDE_HEIGHT)
    deck.core_properties.last_modified_by = deck.core_properties.comments = deck.core_properties.title = ""
    top = TITLE * options.title + CAPTION * options.caption
    size = (options.size[0], max(round(options.size[1] * (1 - top)), MIN_SIDE))

    def fill(slide: Any, shape: Any, text: str, start: float, height: float, points: int, bold: bool) -> None:
        margin = round(MARGIN * SLIDE_HEIGHT)
        shape.left, shape.top, shape.width = margin, round(start * SLIDE_HEIGHT), width - 2 * margin
        shape.height = round(height * SLIDE_HEIGHT)
        shape.text_frame.word_wrap, shape.text_frame.vertical_anchor = True, MSO_ANCHOR.MIDDLE
        size, parts = round(points * min(options.text_size, 1.2)), shown_spans(text)
        if any(span.is_formula for span in parts):
            # A text box cannot hold our typesetting, so these words are a picture, with their text as its alternative.
            box = (shape.left, shape.top, shape.width, shape.height)
            words = slide.shapes.add_picture(_picture_of(text, *box[2:], size, bold, theme.ink), *box)
            words._element.nvPicPr.cNvPr.set("descr", printable(plain(text)))
            shape._element.getparent().remove(shape._element)
            return
        paragraph = shape.text_frame.paragraphs[0]
        paragraph.alignment = PP_ALIGN.LEFT
        for span in parts:
            for place, line in enumerate(printable(span.text).split("\n")):
                if place:
                    paragraph.add_line_break()
                run = paragraph.add_run()
                run.text, run.font.size, run.font.bold, run.font.italic = line, Pt(size), bold or span.bold, span.italic
                run.font.color.rgb = RGBColor.from_string(theme.ink[1:])

    for given in pages:
        # Several panes keep their own captions in the picture, since one line of text cannot hold them all.
        inside = options.caption and (len(given.scene.panes) > 1 or bool(given.banner.words))
        renderer.use(replace(options, size=size, title=False, caption=inside))
        ((page, frame),) = page_frames([given], renderer, with_words=False)
        slide = deck.slides.add_slide(deck.slide_layouts[5 if options.title else 6])
        if options.background == "dark":
            slide.background.fill.solid()
            slide.background.fill.fore_color.rgb = RGBColor.from_string(theme.paper[1:])
        title, words = (with_figures(text, frame.panes[0].values) for text in page.banner)
        if options.title:
            names = escaped(" and ".join(dict.fromkeys(pane.name for pane in page.scene.panes)))
            fill(slide, slide.shapes.title, title or page.heading or names, 0.01, TITLE, 28, True)
        if options.caption:
            words = words or escaped(f"Step {frame.step} of {frame.steps - 1}" if inside else frame.panes[0].caption)
            box = slide.shapes.add_textbox(0, 0, 1, 1)
            fill(slide, box, words, TITLE * options.title, CAPTION, 20 if len(words) < 150 else 17, False)
        picture = slide.shapes.add_picture(io.BytesIO(png_bytes(renderer, frame)), 0, round(top * SLIDE_HEIGHT), width)
        picture._element.nvPicPr.cNvPr.set("descr", description(frame))
    deck.save(str(path))
