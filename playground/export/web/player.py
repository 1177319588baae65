"""One HTML file that plays frames drawn by the figure, with no network and no second renderer."""

import base64
import gzip
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape
from itertools import groupby
from pathlib import Path
from string import Template
from typing import Any

from playground.draw.description import description
from playground.draw.text import printable
from playground.draw.theme import LIGHT, Theme
from playground.engine.frame import Frame
from playground.engine.markup import escaped, plain, with_figures
from playground.export.contents import Page, page_frames
from playground.export.lesson_pages import asked
from playground.export.renderer import Renderer
from playground.export.stills import svg_bytes
from playground.files.scenes import LESSON_SUFFIX, SCENE_SUFFIX, to_json
from playground.lessons.derivation import as_markup
from playground.lessons.judging import Judge
from playground.lessons.lesson import ASSIGNMENT, Stage
from playground.qt.rich_text import formula_svg, shown_spans, typeset

LARGER_TYPE = 1.35
"""A page is often read at a phone's width."""
NEEDS_LIVE = "This is a reading copy. To try this stage yourself, open the lesson's live page, or Model Playground."
_DOING = re.compile(r"\b(Click|Drag|Move|Add|Draw|Sketch|Play|Step|Turn)\b")
_GEOMETRY = re.compile(rb'(?<= )(?:d|points)="[^"]*"')
_FINE_DIGITS = re.compile(rb"(\.\d)\d+(?![\de])")


def _part(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def _text(text: str) -> str:
    return escape(printable(text))


def address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def as_html(markup: str, colour: str = LIGHT.ink) -> str:
    parts = []
    for span in shown_spans(markup):
        if span.is_formula:
            source, drop = formula_svg(span.text, colour, True).encode(), typeset(span.text, colour, True).viewBoxF()
            look = f"vertical-align: {-drop.bottom():.1f}px; max-width: 100%"
            picture, words = address("image/svg+xml", source), _text(plain(f"${span.text}$"))
            part = f'<img src="{picture}" alt="{words}" style="{look}">'
        else:
            part = _text(span.text).replace("\n", "<br>")
        part = f"<b>{part}</b>" if span.bold else part
        parts.append(f"<i>{part}</i>" if span.italic else part)
    return "".join(parts)


def small_svg(renderer: Renderer, frame: Frame) -> bytes:
    """A tenth of a pixel is exact enough, and halves the size. Only tags are touched, never the text between them."""

    def rounded(tag: re.Match[bytes]) -> bytes:
        return _GEOMETRY.sub(lambda found: _FINE_DIGITS.sub(rb"\1", found[0]), tag[0])

    return re.sub(rb"<(?:path|polyline) [^>]*>", rounded, svg_bytes(renderer, frame))


def packed(svg: bytes) -> str:
    return base64.b64encode(gzip.compress(svg, mtime=0)).decode()


def _question(page: Page, renderer: Renderer) -> dict[str, Any] | None:
    """Choices and numbers are checked on the page. The other kinds are asked, for the student to think over."""
    if page.lesson is None or (question := (stage := page.lesson.stages[page.stage]).question) is None:
        return None
    colour, judge = renderer.figure.style.theme.ink, Judge(stage, renderer.cache.finished)
    if page.lesson.handout == ASSIGNMENT:
        return {"prompt": as_html(asked(question), colour), "hint": as_html(question.hint, colour), "choices": []}
    by_hand = {"predict": "\nSketch it on paper.", "write": "\nAnswer on paper.", "cells": "\nWork it out on paper."}
    return {
        "prompt": as_html(question.prompt + by_hand.get(question.kind, ""), colour),
        "hint": as_html(question.hint, colour),
        "choices": [
            {"html": as_html(each.text, colour), "feedback": as_html(each.feedback, colour), "right": each.right}
            for each in (question.options if question.kind == "choose" else ())
        ],
        "key": vars(judge.key(judge.start)) if question.kind == "number" else None,
    }


def _controls(pages: Sequence[Page]) -> list[dict[str, Any]]:
    """The pages are every combination of the values, with the last control turning fastest."""
    controls = [
        {"label": label, "values": list(dict.fromkeys(page.settings[place][1] for page in pages))}
        for place, (label, _) in enumerate(pages[0].settings)
    ]
    return controls if len(pages) > 1 else []


def _needs_the_live_page(stage: Stage) -> bool:
    kind = stage.question.kind if stage.question else ""
    return bool(stage.tool or stage.controls or kind in ("predict", "goal", "cells") or _DOING.search(stage.words))


def document(name: str, body: str, theme: Theme, kind: str = "") -> str:
    style = Template(_part("page.css")).substitute(vars(theme))
    parts = {"name": _text(plain(name)), "title": as_html(name, theme.ink), "style": style, "kind": kind, "body": body}
    return Template(_part("page.html")).substitute(parts)


def _download(page: Page) -> str:
    held = page.lesson.for_practice() if page.lesson else replace(page.scene, step=None)
    what, suffix = ("lesson", LESSON_SUFFIX) if page.lesson else ("scene", SCENE_SUFFIX)
    content = address("application/octet-stream", to_json(held).encode())
    return f'<a download="{what}{suffix}" href="{content}">Download the {what}</a> to try it in Model Playground.'


def page_html(pages: Iterable[Page], renderer: Renderer) -> str:
    options, theme = renderer.options, renderer.figure.style.theme
    frames, stages, texts = list[dict[str, Any]](), list[dict[str, Any]](), dict[str, int]()
    opening: tuple[Page, bytes, dict[str, Any]] | None = None
    for _, group in groupby(pages, lambda page: page.stage):
        shown, hidden = list[tuple[Page, int]](), None
        for page in group:
            alone = len(page.scene.panes) == 1
            look = replace(
                options,
                title=False,
                caption=options.caption and not alone,
                equation=options.caption,
                title_text="",
                caption_text="",
            )
            renderer.use(replace(look, text_size=min(options.text_size * LARGER_TYPE, 2)))
            ((_, frame),) = page_frames([page], renderer, with_words=False)
            svg, pane = small_svg(renderer, frame), frame.panes[0]
            words = options.caption_text or (page.banner.words if page.lesson else "")
            words = "\n".join(filter(None, (words, as_markup(page.derived, pane.values))))
            if page.is_asking:
                hidden = len(frames)
            else:
                shown.append((page, len(frames)))
            frames.append({
                "svg": packed(svg), "alt": description(frame),
                "caption": pane.caption * (alone and options.caption and not page.scene.hide_headline),
                "words": texts.setdefault(as_html(with_figures(words, pane.values), theme.ink), len(texts)),
            })  # fmt: skip
            if opening is None:
                opening = page, svg, frames[-1]
        stages.append({
            "title": as_html(with_figures(page.banner.title, pane.values), theme.ink), "hidden": hidden,
            "controls": _controls([each for each, _ in shown]), "frames": [index for _, index in shown],
            "question": _question(page, renderer),
            "note": NEEDS_LIVE * bool(page.lesson and _needs_the_live_page(page.lesson.stages[page.stage])),
        })  # fmt: skip
    renderer.use(options)
    assert opening
    page, svg, first = opening
    data = json.dumps({"stages": stages, "frames": frames, "texts": list(texts)}).replace("<", "\\u003c")
    body = Template(_part("player.html")).substitute(
        words=list(texts)[first["words"]], picture=address("image/svg+xml", svg), alt=_text(first["alt"]),
        caption=_text(first["caption"]), download=_download(page) if options.embed_scene else "", data=data,
        player=_part("typed.js") + _part("player.js"),
    )  # fmt: skip
    names = escaped(" and ".join(dict.fromkeys(pane.name for pane in page.scene.panes)))
    return document(
        options.title_text or (page.lesson.title if page.lesson else names), body, theme, "lesson" * bool(page.lesson)
    )
