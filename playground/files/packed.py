"""A file inside a .gz or a .zip."""

import gzip
import io
import re
import zipfile
from pathlib import PurePosixPath

from playground.core.errors import FileProblem, unknown
from playground.files.disk import BROKEN_ARCHIVE, MAX_BYTES, unpacked
from playground.files.tables.reading import Doubt

MOST_OFFERED = 8
_LITTER = ("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini")
_NO_TABLE = re.compile(
    r"(?i)(read.?me|licen[cs]e|index$|copying).*|.*\.(names|md|pdf|docx?|html?|jpe?g|png|py|r|m|ipynb)"
)
_OWN_ZIPS = ("[Content_Types].xml", "mimetype")
"""A workbook is a zip that holds one of these."""


def is_litter(file: str) -> bool:
    """An operating system put it there, and not a person."""
    return any(part in _LITTER or part.startswith("._") for part in PurePosixPath(file).parts)


def _member(source: str, files: list[str], wanted: str | None) -> str:
    if wanted is not None:
        if len(found := [file for file in files if wanted in (file, PurePosixPath(file).name)]) != 1:
            raise unknown("file in the zip called", wanted, files)
        return found[0]
    tables = [file for file in files if not _NO_TABLE.fullmatch(PurePosixPath(file).name)]
    if not tables:
        raise FileProblem(f"“{source}” holds no table.")
    if len(tables) > 1:
        offered = {file: {"member": file} for file in tables[:MOST_OFFERED]}
        remedy = f"Name one with --member, or member= in Python: {', '.join(tables[:20])}."
        raise Doubt(f"“{source}” holds {len(tables):,} files. Which is the table?", remedy, offered)
    return tables[0]


def unpack(source: str, content: bytes, member: str | None) -> tuple[str, bytes]:
    """The name and the content of what is inside, or of the file itself if it is not packed."""
    try:
        if content.startswith(b"PK") and zipfile.is_zipfile(stream := io.BytesIO(content)):
            archive = zipfile.ZipFile(stream)
            files = [file for file in archive.namelist() if file[-1:] != "/"]
            if not (set(_OWN_ZIPS) & set(files) or all(file.endswith(".npy") for file in files or [""])):
                chosen = _member(source, [file for file in files if not is_litter(file)], member)
                source, content = (
                    PurePosixPath(chosen).name,
                    b"".join(unpacked(source, archive.open(chosen), MAX_BYTES)),
                )
        if content.startswith(b"\x1f\x8b"):
            content = b"".join(unpacked(source, gzip.GzipFile(fileobj=io.BytesIO(content)), MAX_BYTES))
    except BROKEN_ARCHIVE as error:
        raise FileProblem(f"“{source}” cannot be unpacked ({error}). Fetch it again.") from error
    return source, content
