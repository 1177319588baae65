"""What the command line accepts."""

import argparse
import json
import re
from pathlib import Path
from typing import Any, NoReturn

from playground.core import PlaygroundError
from playground.export.options import BACKGROUNDS, PARTS, size_on_paper
from playground.files.tables.reading import DATE_ORDERS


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
    add("--names", metavar="COLUMN", help="the points' names")
    add("--member", metavar="NAME", help="a file in a zip, or a sheet of a workbook")
    add("--decimal", metavar="MARK", help="the decimal mark, where the file leaves it in doubt")
    add("--labels", type=Path, metavar="FILE", help="a second file, with a label for each row")
    add("--dates", choices=DATE_ORDERS, help="the order of a date such as 03/04/2020")
    add("--encoding", metavar="NAME", help="of text that is not Unicode, such as cp1251 or gbk")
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
    add("--course", action="store_true", help="the built-in course, as a site in the folder OUT")
    add("--live", action="store_true", help="a page that runs the playground itself; see web-runtime")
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
    add("--table", metavar="ID", help="draw that table in the figure")
    add("--grid", action="store_true", help="a sweep or a comparison as one figure, of up to 12 panels")
    add("--camera", type=_numbers, metavar="A,E", help="the azimuth and elevation of a surface, in degrees")
    add("--orbit", action="store_true", help="a film that goes once round the surface")
    add("--colours", type=lambda text: text.split(","), default=argparse.SUPPRESS, metavar="#RRGGBB,…")
    add("--marker-size", type=float, default=argparse.SUPPRESS, metavar="FACTOR")
    add("--letter", metavar="theta|beta|w", default=argparse.SUPPRESS, help="for the coefficients")
    add("--background", choices=BACKGROUNDS, default="light")
    add("--text-size", type=float, default=1.0, metavar="FACTOR")
    for part in (*PARTS, "equation", "embed_scene"):
        add(f"--{part.replace('_', '-')}", action=argparse.BooleanOptionalAction, default=argparse.SUPPRESS)


def parser_of(command: str) -> argparse.ArgumentParser:
    descriptions = {
        "": "Open the window. The other commands are `playground list`, `fit`, `render`, `check`, `assign`, "
        "`mark`, `copy`, `desktop` and `web-runtime`.",
        "desktop": "Add the playground to Applications or to the desktop's menu, with its icon and file types.",
        "web-runtime": "Get the Python that a live page runs on. It is needed once.",
        "list": "List the algorithms with their parameters, the datasets and the lessons.",
        "fit": "Fit an algorithm and print the summary.",
        "render": "Export a picture, an animation or a deck. It needs no display.",
        "check": "Prove a lesson's questions solvable, or run the conformance suite on an algorithm.",
        "assign": "Write the students' copy of a lesson. It holds no key, unless it is for practice.",
        "mark": "Mark students' answers files into a spreadsheet, fitting each scene again.",
        "copy": "Write an algorithm's code as a plug-in to edit. It keeps the built-in's form and picture.",
    }
    parser = _Parser(prog=f"playground {command}".strip(), description=descriptions[command], allow_abbrev=False)
    parser.add_argument("--plugin", type=Path, action="append", default=[], metavar="FILE.py", help="load an algorithm")
    if command == "check":
        parser.add_argument("subject", nargs="?", metavar="FILE.lesson|FILE.py|ID")
        parser.add_argument("--lesson", metavar="ID", help="a built-in lesson")
        parser.add_argument("--roster", type=Path, metavar="FILE", help="prove each student's own points solvable")
    elif command == "assign":
        parser.add_argument("subject", metavar="LESSON", help="its file, or a built-in lesson's id")
        parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.lesson")
        parser.add_argument("--practice", action="store_true", help="it says at once whether an answer is right")
    elif command == "mark":
        parser.add_argument("subject", metavar="LESSON", help="its file, or a built-in lesson's id")
        parser.add_argument("answers", nargs="+", type=Path, metavar="ANSWERS", help="files, folders or zips")
        parser.add_argument("-o", "--output", type=Path, required=True, metavar="MARKS.csv|MARKS.xlsx")
        parser.add_argument("--roster", type=Path, metavar="FILE", help="the class list, whose rows and columns stay")
        parser.add_argument("--feedback", type=Path, metavar="FOLDER", help="write a PDF there for each student")
    elif command == "copy":
        parser.add_argument("subject", metavar="ID")
        parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.py")
        parser.add_argument("--exercise", action="store_true", help="blank its key function, for `check` to compare")
    elif command == "desktop":
        parser.add_argument("--remove", action="store_true", help="take it out again")
    elif command == "web-runtime":
        parser.add_argument("zip", nargs="?", type=Path, metavar="FILE.zip", help="its files, instead of npm and pip")
    elif command != "list":
        _add_source(parser)
    if command in ("list", "fit"):
        parser.add_argument("--json", action="store_true")
    if command == "fit":
        parser.add_argument("--tables", type=Path, metavar="FILE", help="write the working: .csv, .tex, .md or .pdf")
        parser.add_argument("--blank", action="store_true", help="leave its cells to be filled in")
        parser.add_argument("--fractions", action="store_true", help="write a simple fraction as one")
        parser.add_argument("--probe", type=_numbers, metavar="X,Y", help="work out the answer at this place too")
    if not command:
        parser.add_argument("--version", action="store_true", help="print the version")
        parser.add_argument("--no-terminal", action="store_true", help="show any problem in a window")
    if command == "render":
        _add_export(parser)
    return parser
