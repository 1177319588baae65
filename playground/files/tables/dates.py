"""Dates as tables hold them."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from functools import lru_cache

import numpy as np

from playground.core import Array
from playground.core.scales import MONTHS, WEEKDAYS, decimal_years, place_among

_TIME = re.compile(
    r"(?:T|,?\s+)(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*([AP]M)?\s*(?:Z|UTC|GMT)?(?:([-+]\d\d):?(\d\d)?)?$",
    re.IGNORECASE,
)
_DAY, _NAME, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<name>[a-z]{3,9})", r"(?P<year>\d{4}|\d\d)"
_GAP = r"[-/., ]+"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        r"(?P<year>\d{4})[-/M](?P<month>\d\d?)",
        r"(?P<year>\d{4})年(?P<month>\d\d?)月(?:(?P<day>\d\d?)日)?",
        rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",
        rf"(?P<first>\d\d?)(?P<mark>[-/])(?P<second>\d\d?)(?P=mark){_YEAR}",
        r"(?P<month>\d\d?)[-/](?P<year>\d{4})",
        rf"{_DAY}{_GAP}{_NAME}{_GAP}{_YEAR}",
        r"(?P<day>\d\d)(?P<name>[a-z]{3})(?P<year>\d{4})",
        rf"{_NAME}{_GAP}{_DAY}{_GAP}{_YEAR}",
        rf"{_NAME}{_GAP}{_YEAR}",
        rf"(?P<year>\d{{4}}){_GAP}{_NAME}(?:{_GAP}{_DAY})?",
        r"(?P<year>\d{4})[- ]?Q(?P<quarter>[1-4])",
        r"Q(?P<quarter>[1-4])[-/ ]?(?P<year>\d{4})",
    )
]
FIRST_SHORT_YEAR = 69
"""As POSIX reads two digits: 69 is 1969, and 68 is 2068."""


def _parts(cell: str) -> tuple[dict[str, str], re.Match[str] | None] | None:
    if not 5 <= len(cell) <= 50:
        return None
    time = _TIME.search(cell)
    first, _, rest = (text := cell[: time.start()] if time else cell).partition(" ")
    text = rest if rest and place_among(WEEKDAYS, first.rstrip(",")) is not None else text
    found = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    return found and ({name: part for name, part in found.groupdict().items() if part}, time)


@lru_cache(maxsize=4096)
def parse_date(cell: str, order: str) -> datetime | None:
    """`order` settles a date such as 03/04/2020. A time with an offset is put into UTC."""
    if (found := _parts(cell)) is None:
        return None
    parts, time = found
    if "first" in parts:
        parts["day"], parts["month"] = (parts["first"], parts["second"])[:: 1 if order == "day-first" else -1]
    year = int(parts["year"])
    year += 0 if len(parts["year"]) > 2 else 1900 if year >= FIRST_SHORT_YEAR else 2000
    if "name" in parts and (place := place_among(MONTHS, parts["name"])) is not None:
        parts["month"] = str(place + 1)
    month = 3 * int(parts["quarter"]) - 2 if "quarter" in parts else int(parts.get("month", 0))
    try:
        return datetime(year, month, int(parts.get("day", 1))) + (_since_midnight(time) if time else timedelta())
    except (ValueError, OverflowError):
        return None


def _since_midnight(time: re.Match[str]) -> timedelta:
    hours, minutes, seconds, half, zone_hours, zone_minutes = time.groups("")
    if int(hours) > 24 or int(minutes) > 59:
        raise ValueError(time[0])
    hour = int(hours) % 12 + 12 * (half.upper() == "PM") if half else int(hours)
    zone = timedelta(hours=int(zone_hours or 0), minutes=int(f"{zone_hours[:1]}{zone_minutes or 0}"))
    return timedelta(hours=hour, minutes=int(minutes), seconds=float(seconds or 0)) - zone


def is_date(cell: str) -> bool:
    return bool(parse_date(cell, "day-first") or parse_date(cell, "month-first"))


def has_short_year(cell: str) -> bool:
    return bool(found := _parts(cell)) and len(found[0]["year"]) == 2  # type: ignore[index]


def date_order(cells: Iterable[str]) -> tuple[str | None, str]:
    """The order that the cells prove, or None with a cell that is in doubt. With none in doubt, either will do."""
    proved, doubtful = set[str](), ""
    for cell in cells:
        one, other = parse_date(cell, "day-first"), parse_date(cell, "month-first")
        if one != other and one and other:
            doubtful = doubtful or cell
        elif one != other:
            proved.add("day-first" if one else "month-first")
            last = cell
    if len(proved) == 1:
        return proved.pop(), ""
    return (None, doubtful or last) if doubtful or proved else ("day-first", "")


def parse_dates(cells: Sequence[str], order: str) -> Array:
    """Decimal years, with NaN for a cell that is no date."""
    return decimal_years(np.array([parse_date(cell, order) for cell in cells], dtype="datetime64[us]"))
