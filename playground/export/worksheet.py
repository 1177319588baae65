"""A lesson on A4 paper: a worksheet with room to answer, and its key."""

from collections.abc import Sequence
from dataclasses import replace
from typing import BinaryIO

from playground.engine.markup import with_figures
from playground.export.contents import Page, page_frames
from playground.export.paper import RULED, on_paper
from playground.export.renderer import Renderer
from playground.lessons.derivation import as_markup

FIGURE = 300
LINES_TO_ANSWER = {"choose": 1, "number": 1, "cells": 0, "predict": 0, "goal": 2, "write": 5}


def sheet_and_key(pages: Sequence[Page]) -> list[list[Page]]:
    """The sheet leaves out a stage that only shows the answer to the one before. A students' copy has no key."""
    last = {page.stage: page for page in pages}
    first = last | {page.stage: page for page in pages if page.is_asking}
    asking = sorted(index for index, page in first.items() if page.is_asking or page.lines) or sorted(first)
    has_key = not (pages[0].lesson and pages[0].lesson.handout)
    return [[side[index] for index in asking] for side in (first, last)[: 1 + has_key]]


def write_worksheet(stream: BinaryIO, renderer: Renderer, pages: Sequence[Page], is_key: bool) -> None:
    untabled = [replace(page, table=None) for page in pages]
    with on_paper(stream, renderer, FIGURE) as paper:
        for place, (page, frame) in enumerate(page_frames(untabled, renderer, with_words=False), start=1):
            assert page.lesson
            if place == 1:
                paper.write(page.lesson.title + ": key" * is_key, 22, bold=True)
                paper.skip(6)
                paper.write("" if is_key else "Name: " + "_" * 44, muted=True)
            question = page.lesson.stages[page.stage].question
            lines = 0 if is_key else LINES_TO_ANSWER[question.kind] if question else 2
            title, words = (with_figures(text, frame.panes[0].values) for text in page.banner)
            paper.skip(18, then_needs=30 + sum(map(paper.height_of, (words, page.aside))) + FIGURE + lines * RULED)
            paper.write(f"{place}. {title}", 15, bold=True)
            paper.write(words)
            paper.figure(frame)
            for line in page.derived:
                paper.write(as_markup([line], frame.panes[0].values))
                paper.skip(4)
            paper.write(page.aside)
            if table := pages[place - 1].table:
                paper.table(table, page.scene.fractions)
            paper.rule(lines)
