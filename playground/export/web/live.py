"""Writes a live page, which runs the playground itself in a browser, and a site of them for a course."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from html import escape
from itertools import groupby
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import quote

import numpy as np

from playground.core import PlaygroundError, registry
from playground.draw.description import description
from playground.draw.theme import DARK, LIGHT
from playground.engine.markup import escaped, plain
from playground.engine.scene import Scene
from playground.export.contents import Page, page_frames
from playground.export.renderer import Renderer
from playground.export.web import runtime
from playground.export.web.player import address, document, small_svg
from playground.files.disk import as_file_name, make_folder, write_text
from playground.files.scenes import to_json
from playground.lessons.course import Course, handed_out
from playground.lessons.following import Following
from playground.lessons.lesson import Lesson
from playground.library.lessons import built_in_course
from playground.library.sources import of_example
from playground.web.lesson_view import stage_words, to_read
from playground.web.tree import as_html, element, rich

SCRIPTS = runtime.PACKAGE / "web" / "scripts"
DIGITS = "".join(sign for sign in map(chr, range(35, 127)) if sign not in "<\\")[:85]
"""None of them can end a string or a script."""
OPEN_PAGE = "playground.html"
"""The page of a site that has no lesson, and that opens a shared link."""


def _part(*names: str) -> str:
    return "".join((SCRIPTS / name).read_text("utf-8") for name in names)


def _script_of(bundle: bytes) -> str:
    """Four bytes become five characters, which is a sixteenth shorter than base 64. unpack.js reads them back."""
    words = np.frombuffer(bundle + bytes(-len(bundle) % 4), "<u4")
    digits = words[:, None] // 85 ** np.arange(5, dtype=np.uint32) % 85
    text = np.frombuffer(DIGITS.encode(), np.uint8)[digits].tobytes().decode()
    return f'playgroundPart({{size:{len(bundle)},digits:"{DIGITS}",text:"{text}"}});'


def for_the_page(lesson: Lesson) -> Lesson:
    """A page goes to students. Only the built-in course's solutions are no secret."""

    def solutions(each: Lesson) -> list[str]:
        return [question.solution for question in each.questions]

    if any(
        entry.lesson.id == lesson.id and solutions(entry.lesson) == solutions(lesson)
        for entry in built_in_course().entries
    ):
        return replace(lesson, stages=tuple(replace(stage, notes="") for stage in lesson.stages))
    return lesson if lesson.handout else handed_out(lesson)


def page_html(
    subject: Scene | Lesson | None, renderer: Renderer, in_site: bool = False, onward: Sequence[str] = ("", "")
) -> str:
    """With no subject, it opens on an example, or on the scene in its address. `onward` is a title and an address."""
    licences, options = runtime.licences(runtime.require()), renderer.options
    lesson = for_the_page(subject) if isinstance(subject, Lesson) else None
    scene = Following(lesson).scene(0) if lesson else subject or of_example(registry.find("svm")).scene
    assert isinstance(scene, Scene)
    for pane in (
        pane for each in ([stage.scene for stage in lesson.stages] if lesson else [scene]) for pane in each.panes
    ):
        if not registry.is_built_in(pane.algorithm):
            raise PlaygroundError(f"A live page runs only the built-in algorithms, and “{pane.name}” is not one.")
    renderer.use(
        replace(options, size=(720, 560), text_size=1.2, title=False, title_text="", caption_text="", chart="")
    )
    ((_, frame),) = page_frames([Page(scene, scene.step)], renderer)
    picture, values = address("image/svg+xml", small_svg(renderer, frame)), frame.panes[0].values
    renderer.use(options)
    start: dict[str, Any] = {
        "document": to_json(lesson or replace(scene, remembered={})) if subject else "",
        "names": {
            each.id: f"{each.task.name}: {each.name}" for each in registry.algorithms() if registry.is_built_in(each.id)
        },
        "dark": options.background == "dark",
        "site": in_site,
        "opensLinks": subject is None,
        "next": list(onward),
        "house": vars(options.house),
    }
    whole = (
        [
            node
            for index, stage in enumerate(lesson.stages)
            for node in (*(stage_words(lesson, index, {})[1:] if index else ()), *to_read(stage))
        ]
        if lesson
        else []
    )
    theme = DARK if start["dark"] else LIGHT
    return Template(_part("live.html")).substitute(
        name=escape(plain(options.title_text or (lesson.title if lesson else "Model Playground"))),
        style=Template(_part("live.css")).substitute(vars(theme)),
        kind="lesson" * bool(lesson),
        words="".join(map(as_html, stage_words(lesson, 0, values))) if lesson else "",
        whole="".join(map(as_html, whole)),
        picture=picture,
        alt=escape(description(frame)),
        home='<p><a href="index.html">All the lessons</a></p>' * in_site,
        licences='They are in <a href="licences.txt">licences.txt</a>.' if in_site else escape(licences),
        start=json.dumps(start).replace("<", "\\u003c"),
        worker=_part("unpack.js", "worker.js"),
        script=_part("unpack.js", "paint.js", "elements.js", "live.js"),
        runtime='<script src="runtime.js"></script>'
        if in_site
        else "".join(f"<script>{_script_of(each)}</script>" for each in runtime.bundles()),
    )


def _slug(number: int, lesson: Lesson) -> str:
    return "-".join([str(number), *as_file_name(plain(lesson.title))[:40].lower().split()])


def write_site(
    course: Course,
    place: Path,
    renderer: Renderer,
    lesson_page: Callable[[Lesson], str] | None = None,
    progress: Callable[[int, int], None] = lambda *_: None,
) -> list[Path]:
    """Its pages share one copy of the runtime. With `lesson_page`, they are that function's instead, and need none."""
    names = [
        f"{entry.built_in or _slug(number, entry.lesson)}.html" for number, entry in enumerate(course.entries, start=1)
    ]
    links = [(plain(entry.lesson.title), quote(name)) for entry, name in zip(course.entries, names, strict=True)]
    texts: dict[str, str] = {}
    if lesson_page is None:
        texts |= {
            "runtime.js": "".join(map(_script_of, runtime.bundles())),
            "licences.txt": runtime.licences(runtime.require()),
        }
        texts[OPEN_PAGE] = page_html(None, renderer, in_site=True)
    for done, (entry, name) in enumerate(zip(course.entries, names, strict=True)):
        progress(done, len(names))
        onward = [*links, ("", "")][done + 1]
        texts[name] = lesson_page(entry.lesson) if lesson_page else page_html(entry.lesson, renderer, True, onward)
    body = [element("p", element("a", "Try any algorithm on your own points", href=OPEN_PAGE))] * (lesson_page is None)
    for chapter, listed in groupby(zip(course.entries, links, strict=True), lambda pair: pair[0].chapter):
        body.append(element("h2", chapter))
        body += [
            element(
                "p", element("a", *rich(entry.lesson.title), href=link[1]), " ", *rich(entry.lesson.aim), kind="listed"
            )
            for entry, link in listed
        ]
    texts["index.html"] = document(escaped(course.title), "\n".join(map(as_html, body)), renderer.figure.style.theme)
    make_folder(place)
    for name, text in texts.items():
        write_text(place / name, text)
    return [place / name for name in texts]
