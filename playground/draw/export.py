"""Exports shots to a file, in the format that its name asks for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from playground.core import PlaygroundError
from playground.draw import movies, stills
from playground.draw.camera import Camera
from playground.draw.deck import write_deck
from playground.draw.film import Shot, developed
from playground.draw.options import export_format
from playground.files.disk import staging

Progress = Callable[[int, int], None]
"""`(done, total)`. It may raise to cancel the export."""


def export(shots: Sequence[Shot], path: Path, camera: Camera, progress: Progress = lambda *_: None) -> list[Path]:
    """Returns the files written. Several PNG or SVG frames are numbered: figure-001.png, figure-002.png…"""
    kind = export_format(path)
    if not shots:
        raise PlaygroundError("There is nothing to export.")
    if kind == "mp4":
        movies.require_av()
    if kind in ("gif", "mp4") and camera.options.background == "transparent":
        camera.use(replace(camera.options, background="light"))

    def counted() -> Iterator[Shot]:
        for done, shot in enumerate(shots):
            progress(done, len(shots))
            yield shot
        progress(len(shots), len(shots))

    frames = (frame for _, frame in developed(counted(), camera))
    with staging(path) as scratch:
        if kind in ("png", "svg"):
            encode = stills.png_bytes if kind == "png" else stills.svg_bytes
            for place, frame in enumerate(frames, start=1):
                file = scratch.with_stem(f"{scratch.stem}-{place:03}") if len(shots) > 1 else scratch
                file.write_bytes(encode(camera, frame))
        elif kind == "pptx":
            write_deck(scratch, camera, counted())
        elif kind == "mp4":
            movies.write_mp4(scratch, movies.timed_pictures(camera, frames, len(shots)), camera.options.size)
        elif kind == "pdf":
            with scratch.open("wb") as stream:
                stills.write_pdf(stream, camera, frames)
        else:
            sampled = developed([shots[0], shots[len(shots) // 2], shots[-1]], camera)
            palette = movies.shared_palette(
                [stills.to_pillow(camera.image(frame)) for _, frame in sampled], camera.figure.style.theme.paper
            )
            with scratch.open("wb") as stream:
                movies.write_gif(stream, movies.timed_pictures(camera, frames, len(shots)), palette)
        names = sorted(file.name for file in scratch.parent.iterdir())
    return [path] if len(names) == 1 else [path.with_name(name) for name in names]
