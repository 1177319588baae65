"""Reading within the size limit, and writing so that a failure harms nothing."""

import hashlib
import io
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import decode_source
from pathlib import Path
from typing import IO

from playground.core.errors import FileProblem

MAX_BYTES = 100 * 10**6


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            size = os.fstat(stream.fileno()).st_size
            content = b"" if size > MAX_BYTES else stream.read(size or MAX_BYTES + 1)
    except OSError as error:
        raise FileProblem(f"Cannot open “{path}”: {error.strerror}. Check the name and the folder.") from error
    if max(size, len(content)) > MAX_BYTES:
        raise FileProblem(
            f"“{path.name}” is larger than the limit of 100 MB. Save a sample of its rows, or fewer columns."
        )
    return content


def read_text(path: Path) -> str:
    """Of Python code."""
    try:
        return decode_source(read_bytes(path)).lstrip("\ufeff")
    except (SyntaxError, UnicodeError) as error:
        raise FileProblem(f"“{path.name}” is not UTF-8. Save it as that.") from error


def unpacked(source: str, stream: IO[bytes] | io.BufferedIOBase, limit: int) -> Iterator[bytes]:
    """A packed stream, a piece at a time. A small file may unpack to gigabytes."""
    size = 0
    while piece := stream.read(4_000_000):
        if (size := size + len(piece)) > limit:
            raise FileProblem(
                f"Unpacked, “{source}” is larger than the limit of {limit // 10**6:,} MB. Save fewer rows or columns."
            )
        yield piece


def stamp_of(path: Path) -> str:
    """It differs whenever the file's contents do. It is empty if there is no file to read."""
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return ""


@contextmanager
def staging(path: Path) -> Iterator[Path]:
    """A path of the same name in a scratch folder. What is written there is moved into place only on success."""
    try:
        # Following a link means that the file is replaced, and not the link.
        folder = path.resolve().parent
        with tempfile.TemporaryDirectory(dir=folder, prefix=".playground-", ignore_cleanup_errors=True) as scratch:
            yield Path(scratch) / path.resolve().name
            written = sorted(Path(scratch).iterdir())
            for file in written:
                _prepare(file, folder / file.name)
            for file in written:
                file.replace(folder / file.name)
    except OSError as error:
        raise FileProblem(
            f"Cannot write “{path}”: {error.strerror or error}. Nothing was changed; try another folder or disk."
        ) from error


def _prepare(file: Path, target: Path) -> None:
    with file.open("rb+") as stream:
        os.fsync(stream.fileno())
    if target.exists():
        # Fails on a folder or a read-only file, which a rename would replace without a word.
        target.open("rb+").close()
        shutil.copymode(target, file)


def delete(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise FileProblem(f"Cannot remove “{path}”: {error.strerror}. Remove it yourself.") from error


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    with staging(path) as scratch:
        scratch.write_text(text, encoding=encoding, newline="")
