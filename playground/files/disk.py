"""Reading within the size limit, and writing so that a failure harms nothing."""

import hashlib
import io
import os
import shutil
import sys
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.util import decode_source
from pathlib import Path
from typing import IO

from playground.core.errors import FileProblem

MAX_BYTES = 100 * 10**6
RETRIES = 20 if sys.platform == "win32" else 0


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


BROKEN_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
"""What unpacking a damaged file may raise."""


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
    # Following a link means that the file is replaced, and not the link.
    target = path.resolve()
    # On Windows, tempfile retries for ever in a folder that is closed to us, and makes its files private.
    scratch = target.parent / f".playground-{os.urandom(6).hex()}"
    try:
        scratch.mkdir()
    except OSError as error:
        raise _cannot_write(path, error.strerror, "save it in another folder") from error
    try:
        yield scratch / target.name
        moves = [(file, target.parent / file.name) for file in sorted(scratch.iterdir())]
        for move in (_prepare, Path.replace):
            for file, place in moves:
                try:
                    _patiently(partial(move, file, place))
                except PermissionError as error:
                    raise _refusal(place) from error
    except OSError as error:
        raise _cannot_write(path, error.strerror or error, "try another folder or disk") from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _patiently(action: Callable[[], object]) -> None:
    """On Windows, a virus scanner or a sync program holds a new file for a moment."""
    for _ in range(RETRIES):
        with suppress(PermissionError):
            action()
            return
        time.sleep(0.05)
    action()


def _cannot_write(path: Path, cause: object, remedy: str) -> FileProblem:
    return FileProblem(f"Cannot write “{path}”: {cause}. Nothing was changed; {remedy}.")


def _refusal(path: Path) -> FileProblem:
    """Windows gives one error for all of these."""
    if path.is_dir() or not os.access(path, os.W_OK):
        return _cannot_write(path, "it is a folder" if path.is_dir() else "it is read-only", "choose another name")
    cause = "it is probably open in another program, such as PowerPoint or Excel"
    return _cannot_write(path, cause, "close it there, or choose another name")


def _prepare(file: Path, target: Path) -> None:
    with file.open("rb+") as stream:
        os.fsync(stream.fileno())
    if target.exists():
        # Fails on a folder or a read-only file, which a rename would replace without a word.
        target.open("rb+").close()
        with suppress(OSError):  # network shares keep no modes
            shutil.copymode(target, file)


def as_file_name(text: str) -> str:
    return "".join(letter if letter.isalnum() or letter in " -_" else "-" for letter in text)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileProblem(f"Cannot make the folder “{folder}”: {error.strerror}.") from error


def delete(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise FileProblem(f"Cannot remove “{path}”: {error.strerror}. Remove it yourself.") from error


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    with staging(path) as scratch:
        scratch.write_text(text, encoding=encoding, newline="")
