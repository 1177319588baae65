"""What an axis's numbers stand for: themselves, dates, or categories."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Literal, TypeAlias

import numpy as np

from playground.core.arrays import Array
from playground.core.wording import number

DATES: Literal["dates"] = "dates"
Scale: TypeAlias = Literal["dates"] | tuple[str, ...] | None
"""Dates are decimal years. Categories are named, and stand at 0, 1, 2…"""
MAX_CATEGORIES = 50
MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
)  # fmt: skip
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def decimal_years(moments: Array) -> Array:
    """NumPy's datetimes as the year and the share of it that has passed. NaT becomes NaN."""
    moments = moments.astype("datetime64[us]")
    start = moments.astype("datetime64[Y]")
    year = start.astype("datetime64[us]")
    length = (start + np.timedelta64(1, "Y")).astype("datetime64[us]") - year
    return 1970 + start.astype(float) + (moments - year) / length


def moment_of(year: float) -> datetime | None:
    """To the second. None beyond the calendar."""
    if not 1 <= year < 9999:
        return None
    start, end = datetime(int(year), 1, 1), datetime(int(year) + 1, 1, 1)
    return start + timedelta(seconds=round((end - start).total_seconds() * (year % 1)))


def place_among(names: tuple[str, ...], word: str) -> int | None:
    """Of a month or a weekday, in full or cut short."""
    word = word.casefold().rstrip(".")
    return next((place for place, name in enumerate(names) if len(word) > 2 and name.startswith(word)), None)


def in_order(categories: Iterable[str]) -> tuple[str, ...]:
    """Months and weekdays as in the calendar; others by the alphabet, with their numbers by value."""
    names = set(categories)
    for calendar in (MONTHS, WEEKDAYS):
        if None not in (places := {name: place_among(calendar, name) for name in names}).values():
            return tuple(sorted(names, key=lambda name: (places[name], name)))

    def parts(name: str) -> list[str]:
        return [*(part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.casefold())), name]

    return tuple(sorted(names, key=parts))


def worded(value: float, scale: Scale, digits: int = 4) -> str:
    """A place on an axis as a person would say it."""
    if isinstance(scale, tuple) and value == round(value) and 0 <= value < len(scale):
        return scale[round(value)]
    if scale == DATES and (moment := moment_of(value)):
        return moment.isoformat(" ").removesuffix(" 00:00:00")
    return number(value, digits)
