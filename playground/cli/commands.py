"""The command line."""

import argparse
import io
import os
import signal
import sys
import traceback
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from playground.api import fitting
from playground.cli import homework, listing
from playground.cli.arguments import parser_of
from playground.core import Algorithm, PlaygroundError, registry
from playground.export.options import ExportOptions
from playground.files.disk import read_bytes, write_text
from playground.files.scenes import LESSON_SUFFIX
from playground.library import lessons
from playground.library.sources import Opened, Source, of_course
from playground.plugins import loading
from playground.plugins.copies import id_for, source_of_copy
from playground.qt.application import application


def _source(options: argparse.Namespace) -> Source:
    given = {part.name: value for part in fields(Source) if (value := getattr(options, part.name, None)) is not None}
    return Source(**given, params=dict(options.param))


def _open(options: argparse.Namespace) -> Opened:
    if not (options.file or options.dataset or options.lesson or options.algorithm):
        raise PlaygroundError("Name the data: a FILE, --dataset ID or --lesson ID. `playground list` shows the ids.")
    opened = _source(options).open()
    for note in opened.notes:
        print(note, file=sys.stderr)
    return opened


def _fit(options: argparse.Namespace) -> None:
    scene = _open(options).scene
    pane = scene.panes[0]
    run = fitting.fit(
        pane.algorithm,
        scene.data,
        seed=scene.seed,
        **{name: value for name, value in vars(scene.holdout).items() if value} | dict(pane.params),
    )
    if options.tables:
        given: dict[str, Any] = {
            "probe": options.probe or scene.probe,
            "fractions": options.fractions or scene.fractions,
        }
        shown = replace(scene, panes=run.scene.panes, **given)
        fitting.save_working(run, shown, options.tables, options.blank)
    print((listing.summary_json if options.json else listing.summary_text)(run, scene.sealed))


def _web_runtime(options: argparse.Namespace) -> None:
    from playground.export.web import runtime

    print(f"The runtime for live pages is in {runtime.install(options.zip)}")


def _render(options: argparse.Namespace) -> None:
    opened = of_course(lessons.built_in_course()) if options.course and not options.file else _open(options)
    if opened.table:
        pane = opened.scene.panes[0]
        fitting.warn_of_unlike_axes(registry.find(pane.algorithm), pane.params, opened.scene.data)
    if not all(isinstance(on, bool) for _, on in options.layer):
        raise PlaygroundError("A layer is switched with NAME=true or NAME=false.")
    narrowing = (
        options.stage,
        options.step,
        options.sweep,
        options.algorithm,
        options.seed,
        options.test_share,
        options.validation_share,
        options.probe,
        options.camera,
        options.table,
    )
    one_stage = any(each is not None for each in narrowing) or options.all_steps or options.param or options.layer
    whole_lesson = not one_stage and options.output.suffix.lower() in (
        ".pdf",
        ".pptx",
        ".html",
        *[""] * bool(opened.course),
    )

    def progress(done: int, total: int) -> None:
        if total > 1 and sys.stderr.isatty():
            print(f"\rFrame {done} of {total}", end="\n" if done == total else "", file=sys.stderr, flush=True)

    names = (
        "step",
        "all_steps",
        "max_frames",
        "sweep",
        "values",
        "probe",
        "worksheet",
        "camera",
        "table",
        "orbit",
        "live",
        "grid",
    )
    look = [part.name for part in fields(ExportOptions) if part.name != "size"]
    # Being told to stop is then an interruption like Ctrl+C, which clears the scratch files away.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        files = fitting.render(
            opened.course or opened.lesson if opened.lesson and whole_lesson else opened.scene,
            options.output,
            options.size,
            layers=dict(options.layer),
            progress=progress,
            **{name: getattr(options, name) for name in (*names, *look) if name in options},
        )
    finally:
        signal.signal(signal.SIGTERM, previous)
    print(*files, sep="\n")


def _window(options: argparse.Namespace) -> None:
    if options.version:
        from importlib.metadata import version

        print(f"Model Playground {version('model-playground')}")
        return
    source, refused = _source(options), None
    try:
        opened = source.open()
    except PlaygroundError:
        if not (options.no_terminal and source.file):
            raise
        opened, refused = Source().open(), source
    application(window=True)
    from playground.gui.launch import launch

    opened = replace(opened, notes=(*options.skipped, *opened.notes))
    launch(opened, recent=None if refused else options.file, refused=refused)


def _desktop(options: argparse.Namespace) -> None:
    from playground.cli import desktop

    print(desktop.remove() if options.remove else desktop.add())


def _list(options: argparse.Namespace) -> None:
    print(listing.catalogue_json() if options.json else listing.catalogue_text())


def _check(options: argparse.Namespace) -> int:
    from unittest.mock import patch

    from playground.conformance import report

    if bool(options.subject) == bool(options.lesson):
        raise PlaygroundError("Name one thing to check: a lesson's file, --lesson ID, a plug-in's file or an id.")
    subject = options.subject or options.lesson
    if options.lesson or subject.lower().endswith(LESSON_SUFFIX):
        return homework.check(subject, options.roster)
    # Code that ends the process with the status 0 would otherwise seem to have passed.
    with patch.object(os, "_exit", sys.exit):
        algorithm = fitting.load_plugin(subject) if subject.endswith(".py") else registry.find(subject)
        if algorithm.copied_from and algorithm.key_function:
            return _check_exercise(algorithm)
        return 0 if report(algorithm) else 1


def _check_exercise(algorithm: Algorithm) -> int:
    from playground.plugins.exercises import compare

    try:
        comparison = compare(algorithm)
    except (Exception, SystemExit) as raised:
        print(loading.in_words(raised, Path(algorithm.source_file)).placed)
        return 1
    print(comparison.words)
    return int(not comparison.agrees)


def _copy(options: argparse.Namespace) -> None:
    text = source_of_copy(options.subject, path := options.output, options.exercise)
    if path.suffix != ".py":
        raise PlaygroundError(f"A plug-in is a Python file, so end “{path.name}” in .py.")
    if path.exists() and read_bytes(path).splitlines() not in ([], text.encode().splitlines()):
        raise PlaygroundError(f"“{path}” is there already, and may hold your work. Choose another name, or delete it.")
    write_text(path, text)
    print(f"Wrote {path}. Try it with: playground --plugin {path} -a {id_for(path)}")


_COMMANDS: dict[str, Callable[[argparse.Namespace], int | None]] = {
    "list": _list,
    "fit": _fit,
    "render": _render,
    "check": _check,
    "assign": homework.assign,
    "mark": homework.mark,
    "copy": _copy,
    "desktop": _desktop,
    "web-runtime": _web_runtime,
    "": _window,
}


def _prepare_streams() -> bool:
    """Returns whether anyone can read them: a Windows program without a console has none."""
    has_console = sys.stderr is not None
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            # A Windows pipe would otherwise have no σ.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    return has_console


def _tell_without_terminal(problem: str, in_window: bool) -> None:
    """A box would hold up a script, so the other commands only write to the log."""
    with suppress(ImportError, PlaygroundError):  # Qt itself may be the problem
        from playground.gui import log

        log.write(problem)
        if in_window:
            application(window=True)
            from playground.gui.widgets.prompts import tell

            tell(problem)


def _load_plugins(files: Sequence[Path], for_window: bool) -> list[str]:
    if not (for_window and files):
        return loading.load_all(files)
    from playground.plugins.process import stand_in

    return stand_in.load_all(files)


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    command = words.pop(0) if words and words[0] in _COMMANDS else ""
    no_terminal = not _prepare_streams() or "--no-terminal" in words
    try:
        options = parser_of(command).parse_args(words)
        options.no_terminal = no_terminal
        options.skipped = loading.load_installed() + _load_plugins(options.plugin, for_window=not command)
        for problem in options.skipped:
            print(f"playground: {problem}", file=sys.stderr)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(f"playground: {message}", file=sys.stderr)
            return _COMMANDS[command](options) or 0
    except PlaygroundError as error:
        print(f"playground: {error}", file=sys.stderr)
        if no_terminal:
            _tell_without_terminal(str(error), in_window=not command)
        return 2
    except KeyboardInterrupt:
        print("\nplayground: cancelled.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        return 141
    except Exception:
        if no_terminal:
            _tell_without_terminal(traceback.format_exc(), in_window=not command)
        raise
