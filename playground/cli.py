"""The command line."""

import argparse
import io
import json
import re
import signal
import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, NoReturn

from playground import api, listing
from playground.core import Algorithm, PlaygroundError, count, registry
from playground.draw.application import application
from playground.export.options import BACKGROUNDS, PARTS, ExportOptions, size_on_paper
from playground.files.disk import read_bytes, write_text
from playground.files.reading import DATE_ORDERS
from playground.files.scenes import LESSON_SUFFIX
from playground.lessons.lesson import Lesson
from playground.library import lessons, plugins
from playground.library.copies import id_for, source_of_copy
from playground.library.sources import Opened, Source


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise PlaygroundError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def _value(text: str) -> Any:
    words = {"true": True, "false": False, "none": None, "auto": None}
    try:
        return words[text.lower()] if text.lower() in words else json.loads(text)
    except ValueError:
        return text


def _assignment(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write NAME=VALUE, not “{text}”")
    return name.strip(), _value(value.strip())


def _size(text: str) -> tuple[int, int] | str:
    if size_on_paper(text):
        return text
    if not (found := re.fullmatch(r"(\d+)[xX×](\d+)", text)):
        raise argparse.ArgumentTypeError(f"write WIDTHxHEIGHT, such as 1920x1080 or 12x8cm, not “{text}”")
    return int(found[1]), int(found[2])


def _numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"write numbers with commas between them, not “{text}”") from None


def _add_source(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="a data file, a scene, a lesson or an exported PNG")
    add("--dataset", metavar="ID", help="a built-in dataset")
    add("--lesson", metavar="ID", help="a built-in lesson")
    add("--stage", type=int, metavar="N", help="the lesson's stage, from 1")
    add("-a", "--algorithm", metavar="ID")
    add("-p", "--param", type=_assignment, action="append", default=[], metavar="NAME=VALUE", help="repeatable")
    add("--x", metavar="COLUMN")
    add("--y", metavar="COLUMN")
    add("--label", metavar="COLUMN", help='"" for none')
    add("--decimal", metavar="MARK", help="the decimal mark, where the file leaves it in doubt")
    add("--labels", type=Path, metavar="FILE", help="a second file, with a label for each row")
    add("--dates", choices=DATE_ORDERS, help="the order of a date such as 03/04/2020")
    add("--encoding", metavar="NAME", help="if it is not UTF-8, UTF-16 or Windows-1252")
    add("--header", type=int, metavar="ROW", help="the header's row, from 1; 0 for none")
    add("--row-names", action=argparse.BooleanOptionalAction, help="whether each row starts with an unheaded name")
    add("--sample", type=int, metavar="N", help="keep N rows, chosen at random")
    add("--seed", type=int, metavar="N")
    add("--test-share", type=float, metavar="SHARE", help="hold out this share of the points, such as 0.3")
    add("--validation-share", type=float, metavar="SHARE", help="hold out these too, to choose settings on")
    add("--stratify", action=argparse.BooleanOptionalAction, help="take the same share of each class")


def _add_export(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="OUT", help=".png .svg .pdf .gif .pptx .mp4 or .html")
    add("--course", action="store_true", help="every built-in lesson as a live page, in the folder OUT")
    add("--worksheet", action="store_true", help="a lesson as a PDF to fill in, and its key")
    add("--title-text", default="", metavar="TEXT", help="your own title; $…$ is mathematics")
    add("--caption-text", default="", metavar="TEXT")
    add("--chart", default="", metavar="ID", help="that chart alone")
    add("--font-size", type=float, default=argparse.SUPPRESS, metavar="POINTS", help="for a size on paper")
    add("--dpi", type=float, default=argparse.SUPPRESS, help="for a PNG with a size on paper")
    add("--size", type=_size, default=(1920, 1080), metavar="WxH")
    add("--step", type=int, metavar="N", help="one step, from 0; -1 is the last")
    add("--all-steps", action="store_true", help="numbered files, or the pages of a PDF")
    add("--max-frames", type=int, default=60, metavar="N", help="longer runs are thinned to this")
    add("--sweep", metavar="NAME[,NAME]", help="one frame for each value of a hyperparameter, or of two")
    add("--values", type=_numbers, metavar="A,B,…", help="the values of the sweep")
    add("--layer", type=_assignment, action="append", default=[], metavar="NAME=true|false")
    add("--probe", type=_numbers, metavar="X,Y")
    add("--background", choices=BACKGROUNDS, default="light")
    add("--text-size", type=float, default=1.0, metavar="FACTOR")
    for part in (*PARTS, "embed_scene"):
        add(f"--{part.replace('_', '-')}", action=argparse.BooleanOptionalAction, default=argparse.SUPPRESS)


def _parser(command: str) -> argparse.ArgumentParser:
    descriptions = {
        "": "Open the window. The other commands are `playground list`, `fit`, `render`, `check`, `mark` and `copy`.",
        "list": "List the algorithms with their parameters, the datasets and the lessons.",
        "fit": "Fit an algorithm and print the summary.",
        "render": "Export a picture, an animation or a deck. It needs no display.",
        "check": "Prove a lesson's questions solvable, or run the conformance suite on an algorithm.",
        "mark": "Mark students' answers files into a spreadsheet, fitting each scene again.",
        "copy": "Write an algorithm's code as a plug-in to edit. It keeps the built-in's form and picture.",
    }
    parser = _Parser(prog=f"playground {command}".strip(), description=descriptions[command], allow_abbrev=False)
    parser.add_argument("--plugin", type=Path, action="append", default=[], metavar="FILE.py", help="load an algorithm")
    if command == "check":
        parser.add_argument("subject", nargs="?", metavar="FILE.lesson|FILE.py|ID")
        parser.add_argument("--lesson", metavar="ID", help="a built-in lesson")
    elif command == "mark":
        parser.add_argument("subject", metavar="LESSON", help="its file, or a built-in lesson's id")
        parser.add_argument("answers", nargs="+", type=Path, metavar="ANSWERS", help="files, or folders of them")
        parser.add_argument("-o", "--output", type=Path, required=True, metavar="MARKS.csv")
    elif command == "copy":
        parser.add_argument("subject", metavar="ID")
        parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.py")
        parser.add_argument("--exercise", action="store_true", help="blank its key function, for `check` to compare")
    elif command != "list":
        _add_source(parser)
    if command in ("list", "fit"):
        parser.add_argument("--json", action="store_true")
    if command == "render":
        _add_export(parser)
    return parser


def _open(options: argparse.Namespace, required: bool) -> Opened:
    if required and not (options.file or options.dataset or options.lesson):
        raise PlaygroundError("Name the data: a FILE, --dataset ID or --lesson ID. `playground list` shows the ids.")
    given = {part.name: value for part in fields(Source) if (value := getattr(options, part.name, None)) is not None}
    opened = Source(**given, params=dict(options.param)).open()
    for note in opened.notes if required else ():
        print(note, file=sys.stderr)
    return opened


def _fit(options: argparse.Namespace) -> None:
    scene = _open(options, required=True).scene
    pane = scene.panes[0]
    run = api.fit(
        pane.algorithm,
        scene.data,
        seed=scene.seed,
        **{name: value for name, value in vars(scene.holdout).items() if value} | dict(pane.params),
    )
    print(listing.summary_json(run) if options.json else listing.summary_text(run))


def _render_course(options: argparse.Namespace) -> None:
    look = {
        name: getattr(options, name) for name in ("size", "background", "text_size", "embed_scene") if name in options
    }
    course, folder = {name: lessons.lesson(name) for name in lessons.lesson_ids()}, options.output
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PlaygroundError(f"Cannot make the folder “{folder}”: {error.strerror}.") from error
    for name, lesson in course.items():
        print(*api.render(lesson, folder / f"{name}.html", **look), flush=True)
    from playground.export.renderer import THEMES
    from playground.export.web import index_html

    write_text(folder / "index.html", index_html(course, THEMES[options.background]))
    print(folder / "index.html")


def _render(options: argparse.Namespace) -> None:
    if options.course:
        _render_course(options)
        return
    opened = _open(options, required=True)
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
    )
    one_stage = any(each is not None for each in narrowing) or options.all_steps or options.param or options.layer
    whole_lesson = not one_stage and options.output.suffix.lower() in (".pdf", ".pptx", ".html")

    def progress(done: int, total: int) -> None:
        if total > 1 and sys.stderr.isatty():
            print(f"\rFrame {done} of {total}", end="\n" if done == total else "", file=sys.stderr, flush=True)

    names = ("step", "all_steps", "max_frames", "sweep", "values", "probe", "worksheet")
    look = [part.name for part in fields(ExportOptions) if part.name != "size"]
    # Being told to stop is then an interruption like Ctrl+C, which clears the scratch files away.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        files = api.render(
            opened.lesson if opened.lesson and whole_lesson else opened.scene,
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
    opened = _open(options, required=False)
    application(window=True)
    from playground.gui.launch import launch

    launch(replace(opened, notes=(*options.skipped, *opened.notes)), recent=options.file)


def _list(options: argparse.Namespace) -> None:
    print(listing.catalogue_json() if options.json else listing.catalogue_text())


def _lesson(name: str) -> Lesson:
    is_file = Path(name).suffix or Path(name).exists()
    if found := (Source(Path(name)) if is_file else Source(lesson=name)).open().lesson:
        return found
    raise PlaygroundError(f"“{name}” is not a lesson.")


def _check(options: argparse.Namespace) -> int:
    from playground.conformance import report
    from playground.lessons.checking import flaws

    if bool(options.subject) == bool(options.lesson):
        raise PlaygroundError("Name one thing to check: a lesson's file, --lesson ID, a plug-in's file or an id.")
    subject = options.subject or options.lesson
    if options.lesson or subject.lower().endswith(LESSON_SUFFIX):
        found = list(flaws(lesson := _lesson(subject)))
        tally = f"{count(len(lesson.stages), 'stage')} and {count(len(lesson.questions), 'question')}"
        print(*found, f"{tally}: {count(len(found), 'flaw') if found else 'all is well'}.", sep="\n")
        return int(bool(found))
    algorithm = api.load_plugin(subject) if subject.endswith(".py") else registry.find(subject)
    if algorithm.copied_from and algorithm.key_function:
        return _check_exercise(algorithm)
    return 0 if report(algorithm) else 1


def _check_exercise(algorithm: Algorithm) -> int:
    from playground.library.exercises import compare

    try:
        comparison = compare(algorithm)
    except Exception as error:
        line, words = plugins.where_and_what(error, Path(algorithm.source_file))
        print(f"{f'Line {line}: ' * bool(line)}{words}")
        return 1
    print(comparison.words)
    return int(comparison.parting is not None)


def _copy(options: argparse.Namespace) -> None:
    text = source_of_copy(options.subject, path := options.output, options.exercise)
    if path.suffix != ".py":
        raise PlaygroundError(f"A plug-in is a Python file, so end “{path.name}” in .py.")
    if path.exists() and read_bytes(path).splitlines() not in ([], text.encode().splitlines()):
        raise PlaygroundError(f"“{path}” is there already, and may hold your work. Choose another name, or delete it.")
    write_text(path, text)
    print(f"Wrote {path}. Try it with: playground --plugin {path} -a {id_for(path)}")


def _mark(options: argparse.Namespace) -> None:
    from playground.files.marks import Marker, answers_files, write_marks

    write_marks(options.output, Marker(_lesson(options.subject)).table(answers_files(options.answers)))
    print(options.output)


_COMMANDS: dict[str, Callable[[argparse.Namespace], int | None]] = {
    "list": _list,
    "fit": _fit,
    "render": _render,
    "check": _check,
    "mark": _mark,
    "copy": _copy,
    "": _window,
}


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    command = words.pop(0) if words and words[0] in _COMMANDS else ""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Windows pipe may have no σ.
        sys.stdout.reconfigure(errors="replace")
    try:
        options = _parser(command).parse_args(words)
        options.skipped = plugins.load_all(options.plugin)
        for problem in options.skipped:
            print(f"playground: {problem}", file=sys.stderr)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(f"playground: {message}", file=sys.stderr)
            return _COMMANDS[command](options) or 0
    except PlaygroundError as error:
        print(f"playground: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nplayground: cancelled.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        return 141
