"""Writes a PowerPoint deck: one slide a frame, with the title and the caption as editable text."""

import io
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from playground.draw.text import printable
from playground.export.contents import Page, page_frames
from playground.export.options import MIN_SIDE
from playground.export.renderer import Renderer
from playground.export.stills import description, png_bytes

SLIDE_HEIGHT = 6_858_000
"""7.5 inches, in PowerPoint's units."""
TITLE, CAPTION, MARGIN = 0.10, 0.12, 0.03
"""Shares of the slide's height."""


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

    def fill(shape: Any, text: str, start: float, height: float, points: int, bold: bool) -> None:
        margin = round(MARGIN * SLIDE_HEIGHT)
        shape.left, shape.top, shape.width = margin, round(start * SLIDE_HEIGHT), width - 2 * margin
        shape.height = round(height * SLIDE_HEIGHT)
        shape.text_frame.word_wrap, shape.text_frame.vertical_anchor = True, MSO_ANCHOR.MIDDLE
        paragraph = shape.text_frame.paragraphs[0]
        paragraph.alignment = PP_ALIGN.LEFT
        run = paragraph.add_run()
        run.text, run.font.size, run.font.bold = printable(text), Pt(round(points * min(options.text_size, 1.2))), bold
        run.font.color.rgb = RGBColor.from_string(theme.ink[1:])

    for given in pages:
        # Several panes keep their own captions in the picture, since one line of text cannot hold them all.
        inside = options.caption and (len(given.scene.panes) > 1 or bool(given.words))
        renderer.use(replace(options, size=size, title=False, caption=inside))
        ((page, frame),) = page_frames([given], renderer, with_words=False)
        slide = deck.slides.add_slide(deck.slide_layouts[5 if options.title else 6])
        if options.background == "dark":
            slide.background.fill.solid()
            slide.background.fill.fore_color.rgb = RGBColor.from_string(theme.paper[1:])
        if options.title:
            fill(
                slide.shapes.title,
                page.heading or " and ".join(dict.fromkeys(pane.name for pane in page.scene.panes)),
                0.01,
                TITLE,
                28,
                True,
            )
        if options.caption:
            words = page.words or (f"Step {frame.step} of {frame.steps - 1}" if inside else frame.panes[0].caption)
            box = slide.shapes.add_textbox(0, 0, 1, 1)
            fill(box, words, TITLE * options.title, CAPTION, 20 if len(words) < 150 else 17, False)
        picture = slide.shapes.add_picture(io.BytesIO(png_bytes(renderer, frame)), 0, round(top * SLIDE_HEIGHT), width)
        picture._element.nvPicPr.cNvPr.set("descr", description(frame))
    deck.save(str(path))
