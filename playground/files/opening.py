"""Tells a file's kind from its content. Nothing that is opened is ever run."""

import gzip
import io
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from playground.core import Dataset
from playground.core.errors import FileProblem
from playground.engine.scene import Scene
from playground.files.disk import BROKEN_ARCHIVE, MAX_BYTES, read_bytes, unpacked
from playground.files.scenes import LESSON_SUFFIX, SCENE_SUFFIX, from_json
from playground.files.tables import arrays
from playground.files.tables.columns import with_labels, with_row_numbers_if_needed
from playground.files.tables.delimited import encoding_of, parse_text
from playground.files.tables.reading import Reading
from playground.files.tables.table import Table
from playground.files.tables.workbooks import is_workbook, parse_workbook
from playground.lessons.lesson import Lesson

PNG_KEY = "model-playground-scene"
_JSON = re.compile(rb'[^\w\[{"]*(\{\W*"|\[\s*[\[{])')
_OUR_JSON = re.compile(rb'"format"\s*:\s*"model-playground-')


def read_any(path: Path, built_in: Callable[..., Dataset], reading: Reading) -> Table | Scene | Lesson:
    content = _content(path)
    if content.startswith(b"\x89PNG"):
        return from_json(path.name, _carried_scene(path.name, content), built_in)
    if path.suffix.lower() in (SCENE_SUFFIX, LESSON_SUFFIX) or (
        _is_json(content) and _OUR_JSON.search(content.replace(b"\0", b""))
    ):
        return from_json(path.name, content, built_in)
    return read_table(path.name, content, reading)


def read_table(source: str, content: bytes, reading: Reading) -> Table:
    table = _parsed(source, content, reading)
    if reading.labels:
        other = _parsed(reading.labels.name, _content(reading.labels), Reading(sample=reading.sample))
        table = with_labels(table, other)
    return with_row_numbers_if_needed(replace(table, decimal=reading.decimal) if reading.decimal else table)


def _is_json(content: bytes) -> bool:
    return bool(_JSON.match(content[:400].replace(b"\0", b"")))


def _content(path: Path) -> bytes:
    if not (content := read_bytes(path)).startswith(b"\x1f\x8b"):
        return content
    try:
        return b"".join(unpacked(path.name, gzip.GzipFile(fileobj=io.BytesIO(content)), MAX_BYTES))
    except BROKEN_ARCHIVE as error:
        raise FileProblem(f"“{path.name}” cannot be unpacked ({error}). Fetch it again.") from error


def _parsed(source: str, content: bytes, reading: Reading) -> Table:
    if content.startswith(b"\x93NUMPY") or (content.startswith(b"PK\x03\x04") and b".npy" in content[:300]):
        return arrays.parse_numpy(source, content)
    if is_workbook(content):
        return parse_workbook(source, content, reading)
    if content[126:128] in (b"IM", b"MI") and (content.startswith(b"MATLAB") or source.lower().endswith(".mat")):
        return arrays.parse_matlab(source, content)
    if _is_json(content) or source.lower().endswith(".json"):
        return arrays.parse_json(
            source, content.decode(encoding_of(source, content, reading.encoding)).lstrip("\ufeff")
        )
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
