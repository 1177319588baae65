"""Exports pages to a file, in the format that its name asks for."""

import glob
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from playground.core import PlaygroundError
from playground.engine.scene import Scene
from playground.export import lesson_pages, movies, stills
from playground.export.contents import Page, page_frames
from playground.export.deck import write_deck
from playground.export.options import export_format
from playground.export.renderer import Renderer
from playground.export.web import live, player
from playground.export.worksheet import sheet_and_key, write_worksheet
from playground.files.disk import staging, write_text
from playground.lessons.course import Course
from playground.lessons.lesson import Lesson

Progress = Callable[[int, int], None]
"""`(done, total)`. It may raise to cancel the export."""


def earlier_frames(path: Path, pages: int) -> list[Path]:
    """The numbered files of an earlier export that this one would replace, or be mixed up with."""
    if pages < 2 or export_format(path) not in ("png", "svg"):
        return []
    return sorted(
        file
        for file in path.parent.glob(f"{glob.escape(path.stem)}-*{path.suffix}")
        if re.fullmatch(r"-\d{3,4}", file.stem.removeprefix(path.stem))
    )


def key_path(path: Path) -> Path:
    return path.with_stem(f"{path.stem}-key")


def export_worksheet(pages: Sequence[Page], path: Path, renderer: Renderer, progress: Progress) -> list[Path]:
    if export_format(path) != "pdf":
        raise PlaygroundError(f"A worksheet is a PDF, so end “{path.name}” in .pdf.")
    with staging(path) as scratch:
        for is_key, part in enumerate(parts := sheet_and_key(pages)):
            progress(is_key, 2)
            with (key_path(scratch) if is_key else scratch).open("wb") as stream:
                write_worksheet(stream, renderer, part, bool(is_key))
    return [path, key_path(path)][: len(parts)]


def export_live(subject: Scene | Lesson, path: Path, renderer: Renderer) -> list[Path]:
    write_text(path, live.page_html(subject, renderer))
    return [path]


def export_site(course: Course, place: Path, renderer: Renderer, is_live: bool, progress: Progress) -> list[Path]:
    def reading_copy(lesson: Lesson) -> str:
        return player.page_html(lesson_pages.to_read(lesson), renderer)

    return live.write_site(course, place, renderer, None if is_live else reading_copy, progress)


def export(pages: Sequence[Page], path: Path, renderer: Renderer, progress: Progress = lambda *_: None) -> list[Path]:
    """Returns the files written. Several PNG or SVG frames are numbered: figure-001.png, figure-002.png…"""
    kind = export_format(path)
    if not pages:
        raise PlaygroundError("There is nothing to export.")
    if kind == "mp4":
        movies.require_av()
        renderer.use(renderer.options.at_most(*movies.LARGEST_VIDEO))
    if kind in ("gif", "mp4") and renderer.options.background == "transparent":
        renderer.use(replace(renderer.options, background="light"))

    def counted() -> Iterator[Page]:
        for done, page in enumerate(pages):
            progress(done, len(pages))
            yield page
        progress(len(pages), len(pages))

    frames = (frame for _, frame in page_frames(counted(), renderer))
    with staging(path) as scratch:
        if kind in ("png", "svg"):
            encode = stills.png_bytes if kind == "png" else stills.svg_bytes
            for place, frame in enumerate(frames, start=1):
                file = scratch.with_stem(f"{scratch.stem}-{place:03}") if len(pages) > 1 else scratch
                file.write_bytes(encode(renderer, frame))
        elif kind == "html":
            scratch.write_text(player.page_html(counted(), renderer), encoding="utf-8")
        elif kind == "pptx":
            write_deck(scratch, renderer, counted())
        elif kind == "mp4":
            movies.write_mp4(scratch, movies.timed_pictures(renderer, frames, pages), renderer.options.pixels)
        elif kind == "pdf":
            with scratch.open("wb") as stream:
                stills.write_pdf(stream, renderer, frames)
        else:
            sampled = page_frames([pages[0], pages[len(pages) // 2], pages[-1]], renderer)
            palette = movies.shared_palette(
                [stills.to_pillow(renderer.image(frame)) for _, frame in sampled], renderer.figure.style.theme.paper
            )
            with scratch.open("wb") as stream:
                movies.write_gif(stream, movies.timed_pictures(renderer, frames, pages), palette)
        names = sorted(file.name for file in scratch.parent.iterdir())
    return [path] if len(names) == 1 else [path.with_name(name) for name in names]
