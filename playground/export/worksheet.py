"""A lesson on A4 paper: a worksheet with room to answer, and its key."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import BinaryIO

from playground.draw.surface import Pen
from playground.engine.markup import with_figures
from playground.export.contents import Page, page_frames
from playground.export.renderer import Renderer
from playground.export.stills import DPI, pdf_pages

WIDTH, HEIGHT, MARGIN, FIGURE, RULED = 794, 1123, 57, 300, 28
"""In pixels at 96 to the inch."""
LINES_TO_ANSWER = {"choose": 1, "number": 1, "predict": 0, "goal": 2, "write": 5}


def sheet_and_key(pages: Sequence[Page]) -> tuple[list[Page], list[Page]]:
    """The sheet leaves out a stage that only shows the answer to the one before."""
    first = {page.stage: page for page in reversed(pages)}
    last = {page.stage: page for page in pages}
    asking = sorted(index for index, page in first.items() if page.is_asking) or sorted(first)
    return [first[index] for index in asking], [last[index] for index in asking]


def write_worksheet(stream: BinaryIO, renderer: Renderer, pages: Iterable[Page], is_key: bool) -> None:
    options, room, top = renderer.options, WIDTH - 2 * MARGIN, float(MARGIN)
    background = "print" if options.background == "print" else "light"
    renderer.use(
        replace(
            options,
            size=f"{room / DPI}x{FIGURE / DPI}in",
            dpi=DPI,
            font_size=9,
            text_size=1,
            background=background,
            title=False,
            title_text="",
            caption_text="",
        )
    )
    theme = renderer.figure.style.theme
    with pdf_pages(stream, (WIDTH, HEIGHT), (595.28, 841.89)) as (surface, new_page):
        for place, (page, frame) in enumerate(page_frames(pages, renderer, with_words=False), start=1):
            assert page.lesson
            if place == 1:
                heading = surface.block(page.lesson.title + ": key" * is_key, room, 22, True)
                surface.write_block(heading, MARGIN, top, theme.ink)
                top += heading.height + 6
                surface.write_block(
                    surface.block("" if is_key else "Name: " + "_" * 44, room, 13), MARGIN, top, theme.muted
                )
                top += 0 if is_key else 32
            question = page.lesson.stages[page.stage].question
            lines = 0 if is_key else LINES_TO_ANSWER[question.kind] if question else 2
            title, words = (with_figures(text, frame.panes[0].values) for text in page.banner)
            above = [surface.block(f"{place}. {title}", room, 15, True), surface.block(words, room, 13)]
            below = surface.block(page.aside, room, 13)
            if top + sum(block.height for block in (*above, below)) + FIGURE + lines * RULED > HEIGHT - MARGIN:
                new_page()
                top = MARGIN
            for block in above:
                surface.write_block(block, MARGIN, top, theme.ink)
                top += block.height
            renderer.show(frame)
            with surface.moved(MARGIN, top):
                renderer.figure.paint(surface)
            surface.write_block(below, MARGIN, top := top + FIGURE + 2, theme.ink)
            top += below.height
            for _ in range(lines):
                top += RULED
                surface.segments([(MARGIN, top, WIDTH - MARGIN, top)], Pen(theme.muted, 0.6, 0.6))
            top += 22
    renderer.use(options)
