"""What the user has said about how to read a table, and the questions that only they can answer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from playground.core.errors import FileProblem, unknown
from playground.core.number_kinds import is_whole

Choices: TypeAlias = Mapping[str, Mapping[str, Any]]
"""Changes to the reading, by the words that offer them."""
Progress: TypeAlias = Callable[[float], None]
"""It is told the share that has been read, and may raise to cancel."""
DATE_ORDERS = {"day-first": "Day first", "month-first": "Month first"}


@dataclass(frozen=True, kw_only=True)
class Reading:
    """None leaves a thing to be worked out from the file."""

    x: str | None = None
    y: str | None = None
    label: str | None = None
    """Empty for none."""
    names: str | None = None
    """The column of the points' names. Empty for none."""
    member: str | None = None
    """The file to read, of those in a zip, or the sheet of a workbook."""
    labels: Path | None = None
    """A second file, with a label for each row."""
    decimal: str | None = None
    dates: str | None = None
    encoding: str | None = None
    header: int | None = None
    """The header's row, from 1. With 0 there is none."""
    row_names: bool | None = None
    """Whether the first cell of each row is a name with no heading, as R writes it."""
    sample: int | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise FileProblem(f"The decimal mark is “.” or “,”, not “{self.decimal}”.")
        if self.dates not in (None, *DATE_ORDERS):
            raise unknown("order of dates called", self.dates, DATE_ORDERS)
        if self.header is not None and not (is_whole(self.header) and self.header >= 0):
            raise FileProblem(f"The header is a row's number from 1, or 0 for none, not {self.header}.")


class Doubt(FileProblem):
    """The file can be read in several ways, or only in part. The window offers them as buttons."""

    def __init__(self, cause: str, remedy: str, choices: Choices) -> None:
        super().__init__(f"{cause} {remedy}")
        self.cause, self.choices = cause, choices
