"""Text that is not Unicode does not say what it is. One encoding is taken, and the user is shown the others."""

import codecs
import io
import logging
import re
from contextlib import suppress
from dataclasses import replace

from playground.core.errors import FileProblem
from playground.files.tables.reading import Choices, Doubt
from playground.files.tables.table import Table

WESTERN = "windows-1252"
COMMON = {
    WESTERN: "Western", "cp1250": "Central European", "cp1251": "Cyrillic", "gbk": "Chinese", "big5": "Taiwanese",
    "cp932": "Japanese", "cp949": "Korean", "mac_roman": "Old Mac",
}  # fmt: skip
REMEDY = "Name its encoding (--encoding, or encoding= in Python), or save it as CSV (UTF-8)."
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # `encoding_of` gives its own message


def _readings(content: bytes) -> Choices:
    """The first line that is not plain ASCII, which is usually the header, in each encoding that can read it."""
    found = re.search(rb"[\x80-\xff][^\r\n]{0,200}", content)
    choices = {}
    if found and b"\0" not in content[:400]:
        line = re.split(rb"[\r\n]", content[max(found.start() - 12, 0) : found.start()])[-1] + found[0]
        for encoding, name in COMMON.items():
            with suppress(UnicodeError):
                text = codecs.getincrementaldecoder(encoding)().decode(line)
                choices[f"{name}: {' '.join(text.split())[:32]}"] = {"encoding": encoding}
    return choices


def encoding_of(source: str, content: bytes, named: str | None) -> str:
    """The one that was named, or else that of a byte-order mark, UTF-8 or Windows-1252."""
    from bs4 import UnicodeDammit

    if not content:
        raise FileProblem(f"“{source}” is empty.")
    try:
        wanted = [] if named is None else [io.TextIOWrapper(io.BytesIO(), codecs.lookup(named).name).encoding]
    except (LookupError, TypeError, ValueError):
        raise FileProblem(f"There is no encoding “{named}”. Give one such as cp1250, shift_jis or utf-16.") from None
    decoded = UnicodeDammit(content, known_definite_encodings=wanted, user_encodings=["utf-8", WESTERN])
    found = decoded.original_encoding or "utf-8"
    allowed = wanted or ["utf-8", WESTERN, decoded.detector.sniffed_encoding or ""]
    is_binary = (decoded.unicode_markup or "")[:400].count("\0") > 8
    if found not in allowed or decoded.contains_replacement_characters or is_binary:
        cause = f"“{source}” is not a table that can be read as {named or 'UTF-8 or Windows-1252'}."
        choices = _readings(content)
        raise Doubt(cause, REMEDY, choices) if choices else FileProblem(f"{cause} {REMEDY}")
    return found


def with_note_of_encoding(table: Table, content: bytes) -> Table:
    if table.encoding != WESTERN:
        return table
    note = f"“{table.source}” is not Unicode, and was read as Windows-1252. If it looks wrong, choose its encoding."
    others = {words: change for words, change in _readings(content).items() if change["encoding"] != WESTERN}
    return replace(table, notes=(*table.notes, note), choices={**table.choices, **others})
