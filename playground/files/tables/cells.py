"""What the text of a cell means: a number, a gap or a label."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np

from playground.core import Array

Row = list[str]
NO_LABEL = frozenset(("", "?", "na", "n/a", "#n/a", "nan", "null", "<na>"))
NO_NUMBER = NO_LABEL | {"-", "–", "—", ".", "..", "none", "inf", "-inf", "#div/0!", "#value!", "#num!", "#ref!"}

_DRESSING = str.maketrans({"−": "-", "–": "-", "－": "-", "．": ".", **dict.fromkeys("$€£¥%")})
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ \u00a0\u202f'’](?=\d{3}(?!\d))")
_PATTERNS = {
    point: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+)(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][-+]?\d+)?"
    )
    for point, group in (".,", ",.")
}
_FORMULA_STARTS = tuple("=+-@\t\r'")


def parse_number(cell: str, decimal: str) -> float:
    """NaN if it is not a number with that decimal mark."""
    bare = _SPACED_THOUSANDS.sub("", cell.translate(_DRESSING).strip())
    if bare.startswith("(") and bare.endswith(")"):
        bare = f"-{bare[1:-1]}"
    if not _PATTERNS[decimal].fullmatch(bare):
        return math.nan
    value = float(bare.replace("," if decimal == "." else ".", "").replace(",", "."))
    return value if math.isfinite(value) else math.nan


def is_number(cell: str) -> bool:
    return not (math.isnan(parse_number(cell, ".")) and math.isnan(parse_number(cell, ",")))


def is_gap(cell: str) -> bool:
    return cell.lower() in NO_NUMBER


def parse_column(cells: Sequence[str], decimal: str) -> Array:
    if decimal == "." and "_" not in "".join(cells):
        try:
            values = np.array(cells, dtype=float)
            return np.where(np.isfinite(values), values, np.nan)
        except ValueError:
            pass
    known = {cell: parse_number(cell, decimal) for cell in set(cells)}
    return np.array([known[cell] for cell in cells], dtype=float)


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that most of the telling cells need. 1,234 tells nothing."""
    votes = 0
    for cell in cells:
        if "," in cell or "." in cell:
            votes += math.isnan(parse_number(cell, ",")) - math.isnan(parse_number(cell, "."))
    return "." if votes > 0 else "," if votes < 0 else None


def without_formula(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running it."""
    is_risky = text.lstrip().startswith(_FORMULA_STARTS) and not re.fullmatch(r"-(\d+(\.\d+)?)?", text)
    return f"'{text}" if is_risky else text


def as_text(text: str) -> str:
    """A name that is neither run as a formula nor read back as a gap."""
    return f"'{text}" if text and text.lower() in (*NO_LABEL, "-") else without_formula(text)


def as_heading(name: str) -> str:
    """A heading that looks like a number would be read back as a point."""
    return f"'{name}" if is_number(name) else as_text(name)


def from_heading(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and is_number(cell[1:]) else from_text(cell)


def from_text(cell: str) -> str:
    """Undoes `as_text`."""
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell
