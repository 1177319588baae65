"""Tells a file's kind from its content. Nothing that is opened is ever run."""

import io
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from playground.core import Dataset
from playground.core.errors import FileProblem
from playground.files.disk import read_bytes
from playground.files.foreign import refuse_if_foreign
from playground.files.packed import unpack
from playground.files.scenes import SUFFIXES, Saved, from_json
from playground.files.tables import arrays
from playground.files.tables.columns import with_labels, with_row_numbers_if_needed
from playground.files.tables.delimited import parse_text
from playground.files.tables.encodings import encoding_of, with_note_of_encoding
from playground.files.tables.json_records import parse_json
from playground.files.tables.reading import Reading
from playground.files.tables.table import Table
from playground.files.tables.workbooks import is_workbook, parse_workbook
from playground.lessons.lesson import Lesson

PNG_KEY = "model-playground-scene"
_JSON = re.compile(rb'[^\w\[{"]*(\{\W*"|\[\s*[\[{])')
_OUR_JSON = re.compile(rb'"format"\s*:\s*"model-playground-')


def read_any(
    path: Path, built_in: Callable[..., Dataset], lessons: Callable[[str], Lesson], reading: Reading
) -> Table | Saved:
    name, content = unpack(path.name, read_bytes(path), reading.member)
    if content.startswith(b"\x89PNG"):
        return from_json(name, _carried_scene(name, content), built_in)
    is_ours = _is_json(content) and _OUR_JSON.search(content.replace(b"\0", b""))
    if is_ours or name.lower().endswith(SUFFIXES):
        return from_json(name, content, built_in, lessons)
    return read_table(name, content, reading if name == path.name else replace(reading, member=None))


def read_table(source: str, content: bytes, reading: Reading) -> Table:
    table = _parsed(source, content, reading)
    table = table if reading.encoding else with_note_of_encoding(table, content)
    if reading.labels:
        other = _parsed(*unpack(reading.labels.name, read_bytes(reading.labels), None), Reading(sample=reading.sample))
        table = with_labels(table, other)
    return with_row_numbers_if_needed(replace(table, decimal=reading.decimal) if reading.decimal else table)


def _is_json(content: bytes) -> bool:
    return bool(_JSON.match(content[:400].replace(b"\0", b"")))


def _parsed(source: str, content: bytes, reading: Reading) -> Table:
    if content.startswith(b"\x93NUMPY") or (content.startswith(b"PK\x03\x04") and b".npy" in content[:300]):
        return arrays.parse_numpy(source, content)
    if is_workbook(content):
        return parse_workbook(source, content, reading)
    if arrays.is_matlab(source, content):
        return arrays.parse_matlab(source, content)
    refuse_if_foreign(source, content)
    if _is_json(content) or source.lower().endswith(".json"):
        encoding = encoding_of(source, content, reading.encoding)
        return replace(parse_json(source, content.decode(encoding).lstrip("\ufeff")), encoding=encoding)
    return parse_text(source, content, reading)


def _carried_scene(source: str, content: bytes) -> str:
    from PIL import Image

    try:
        text = Image.open(io.BytesIO(content), formats=["PNG"]).info.get(PNG_KEY)
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise FileProblem(f"“{source}” is a damaged picture. Open another copy of it.") from error
    if not text:
        raise FileProblem(
            f"“{source}” carries no scene. Only a picture that the playground exported with its data can be opened."
        )
    return str(text)
