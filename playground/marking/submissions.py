"""Finds what was handed in, among folders and zips as course sites hand them out."""

import io
import zipfile
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from playground.core.errors import FileProblem, PlaygroundError
from playground.files.answers import parse_answers
from playground.files.disk import BROKEN_ARCHIVE, MAX_BYTES, read_bytes
from playground.files.packed import is_litter
from playground.lessons.questions import Sheet

MAX_FILES, MAX_DEPTH, MAX_UNPACKED = 20_000, 4, 2 * 10**9


@dataclass(frozen=True)
class Submission:
    file: str
    """Its path from the folder or the zip that was given. Course sites put the student's name in it."""
    sheet: Sheet | None = None
    problem: str = ""


class _Search:
    def __init__(self) -> None:
        self._files, self._unpacked = 0, 0

    def in_file(self, file: str, path: Path) -> Iterator[Submission]:
        try:
            if path.suffix.lower() == ".zip":
                return self._in_zip(file, path, depth=1)
            return iter([self._read(file, read_bytes(path))])
        except PlaygroundError as problem:
            return iter([Submission(file, problem=str(problem))])

    def _read(self, file: str, content: bytes) -> Submission:
        try:
            return Submission(file, parse_answers(PurePosixPath(file).name, content))
        except PlaygroundError as problem:
            return Submission(file, problem=str(problem))

    def _in_zip(self, file: str, packed: Path | io.BytesIO, depth: int) -> Iterator[Submission]:
        try:
            archive = zipfile.ZipFile(packed)
        except BROKEN_ARCHIVE as error:
            yield Submission(file, problem=f"The zip cannot be unpacked ({error}).")
            return
        with archive:
            members = [each for each in archive.infolist() if not (each.is_dir() or is_litter(each.filename))]
            self._files += len(members)
            self._unpacked += sum(each.file_size for each in members if each.file_size <= MAX_BYTES)
            if not members or depth > MAX_DEPTH or self._files > MAX_FILES or self._unpacked > MAX_UNPACKED:
                limits = f"The limits are {MAX_FILES:,} files, 2 GB, and {MAX_DEPTH} zips inside one another."
                yield Submission(file, problem=f"The zip holds too much. {limits}" if members else "The zip is empty.")
                return
            for member in sorted(members, key=lambda each: each.filename):
                yield from self._in_member(f"{file}/{member.filename}", archive, member, depth)

    def _in_member(
        self, file: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo, depth: int
    ) -> Iterable[Submission]:
        if member.file_size > MAX_BYTES:
            return [Submission(file, problem="It is larger than the limit of 100 MB.")]
        try:
            content = archive.read(member)
        except BROKEN_ARCHIVE as error:
            cause = "it has a password" if member.flag_bits & 1 else error
            return [Submission(file, problem=f"It cannot be unpacked: {cause}.")]
        is_zip = file.lower().endswith(".zip")
        return self._in_zip(file, io.BytesIO(content), depth + 1) if is_zip else [self._read(file, content)]


def submissions(given: Iterable[Path], but: Collection[Path] = ()) -> list[Submission]:
    """One for every file, `but` the teacher's own."""
    files, own = dict[Path, str](), {path.resolve() for path in but}
    for path in given:
        if not path.exists():
            raise FileProblem(f"There is no “{path}”. Check the name and the folder.")
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            name = (file.relative_to(path) if path.is_dir() else file).as_posix()
            if file.is_file() and not is_litter(name) and own.isdisjoint((file.resolve(), file.resolve().parent)):
                files.setdefault(file.resolve(), name)
    if not files:
        raise FileProblem("There are no files there to mark.")
    if len(files) > MAX_FILES:
        raise FileProblem(f"There are more than {MAX_FILES:,} files there. Choose the folder that holds the answers.")
    search = _Search()
    return [found for path, name in files.items() for found in search.in_file(name, path)]
