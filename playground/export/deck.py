"""Writes a PowerPoint deck: one slide a frame, with the title and the caption as editable text."""

import io
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtGui import QImage

from playground.draw.description import description
from playground.draw.figure import ASIDE, WIDE_ASIDE
from playground.draw.rect import Rect
from playground.draw.text import printable, write_markup
from playground.engine.markup import escaped, plain, with_figures
from playground.export.contents import Page, page_frames
from playground.export.options import MIN_SIDE
from playground.export.renderer import Renderer
from playground.export.stills import png_bytes, to_pillow
from playground.qt.rich_text import shown_spans
from playground.qt.surface import painting

SLIDE_HEIGHT = 6_858_000
"""7.5 inches, in PowerPoint's units."""
TITLE, CAPTION, MARGIN = 0.10, 0.12, 0.03
"""Shares of the slide's height."""
POINT, SHARPNESS = 12_700, 3
"""PowerPoint's units to a point, and pixels to a point in a picture of words."""


def _picture_of(text: str, width: int, height: int, points: int, bold: bool, colour: str) -> io.BytesIO:
    rect, stream = Rect(0, 0, width / POINT, height / POINT), io.BytesIO()
    image = QImage(
        round(SHARPNESS * rect.width), round(SHARPNESS * rect.height), QImage.Format.Format_ARGB32_Premultiplied
    )
    image.fill(0)
    with painting(image, SHARPNESS) as surface:
        write_markup(surface, rect.adjusted(7, 0, -7, 0), text, colour, points, bold)
    to_pillow(image, alpha=True).save(stream, "PNG")
    return stream


def _widen(deck: Any, width: int) -> None:
    """The template is 4:3, and says so. A slide that the teacher adds takes its shape from the master."""
    for layout in (deck.slide_master, *deck.slide_layouts):
        for box in layout._element.xpath(".//p:spPr/a:xfrm"):
            box.off.x, box.ext.cx = (round(each * width / deck.slide_width) for each in (box.off.x, box.ext.cx))
    deck.slide_width, deck.slide_height = width, SLIDE_HEIGHT
    deck._element.sldSz.attrib.pop("type", None)


def _declare_notes_master(deck: Any) -> None:
    """python-pptx leaves it out of the list, and Keynote then refuses the deck."""
    from pptx.oxml import parse_xml
    from pptx.oxml.ns import nsdecls

    for link in deck.part.rels.values():
        if link.reltype.endswith("/notesMaster"):
            listed = (
                f'<p:notesMasterIdLst {nsdecls("p", "r")}><p:notesMasterId r:id="{link.rId}"/></p:notesMasterIdLst>'
            )
            deck._element.sldMasterIdLst.addnext(parse_xml(listed))


def write_deck(path: Path, renderer: Renderer, pages: Iterable[Page]) -> None:
    from pptx import Presentation
    from pptx.dml.color import RGBColor
    from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
    from pptx.util import Pt

    options, theme = renderer.options, renderer.figure.style.theme
    deck = Presentation()
    width = min(max(round(SLIDE_HEIGHT * options.pixels[0] / options.pixels[1]), 914_400), 51_206_400)
    _widen(deck, width)
    deck.core_properties.last_modified_by = deck.core_properties.comments = deck.core_properties.title = ""
    top = TITLE * options.title + CAPTION * options.caption

    def fill(
        slide: Any, shape: Any, text: str, start: float, height: float, points: int, bold: bool, left: float = 0
    ) -> None:
        margin = round(MARGIN * SLIDE_HEIGHT)
        shape.left, shape.top, shape.width = (
            round(left * width) + margin,
            round(start * SLIDE_HEIGHT),
            round((1 - left) * width) - 2 * margin,
        )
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
        share = 1 - (WIDE_ASIDE if given.lines else ASIDE * bool(given.aside))
        across, down = (
            max(round(side * part), MIN_SIDE) for side, part in zip(options.pixels, (share, 1 - top), strict=True)
        )
        larger = min(options.text_size / share**0.5, 2)
        renderer.use(
            replace(
                options,
                size=(across, down),
                text_size=larger,
                title=False,
                caption=inside,
                equation=options.caption,
                caption_text="",
            )
        )
        ((page, frame),) = page_frames([given], renderer, with_words=False)
        slide = deck.slides.add_slide(deck.slide_layouts[5 if options.title else 6])
        if options.background == "dark":
            slide.background.fill.solid()
            slide.background.fill.fore_color.rgb = RGBColor.from_string(theme.paper[1:])
        own = (options.title_text or page.banner.title, options.caption_text or page.banner.words)
        title, words = (with_figures(text, frame.panes[0].values) for text in own)
        if page.lesson:
            title = title or f"{page.lesson.title} ({page.stage + 1})"
            if notes := with_figures(page.lesson.stages[page.stage].notes, frame.panes[0].values):
                slide.notes_slide.notes_text_frame.text = printable(plain(notes))
        if aside := page.beside(frame.panes[0].values, theme.accent):
            size = 18 if len(aside) < 330 or page.lines else 15
            fill(slide, slide.shapes.add_textbox(0, 0, 1, 1), aside, top, 0.97 - top, size, False, share - 0.02)
        if options.title:
            names = escaped(" and ".join(dict.fromkeys(pane.name for pane in page.scene.panes)))
            fill(slide, slide.shapes.title, title or names, 0.01, TITLE, 28, True)
        if options.caption:
            words = words or escaped(f"Step {frame.step} of {frame.steps - 1}" if inside else frame.panes[0].caption)
            box = slide.shapes.add_textbox(0, 0, 1, 1)
            fill(slide, box, words, TITLE * options.title, CAPTION, 20 if len(words) < 150 else 17, False)
        picture = slide.shapes.add_picture(
            io.BytesIO(png_bytes(renderer, frame)), 0, round(top * SLIDE_HEIGHT), round(share * width)
        )
        picture._element.nvPicPr.cNvPr.set("descr", description(frame, options.caption))
    renderer.use(options)
    _declare_notes_master(deck)
    deck.save(str(path))
