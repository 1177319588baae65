"""What a model says in words and numbers, beside the picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Fact:
    """A tile in the side panel: "Support vectors", "17". A long value gets a whole row."""

    label: str
    value: str


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    groups: Sequence[int | None] | None = None
    """A group's marker in front of each row."""


@dataclass(frozen=True)
class Working:
    """A calculation with its real numbers, as plain text: of this step, or of the prediction at the probe."""

    title: str
    lines: Sequence[str | Table]


@dataclass(frozen=True)
class InUse:
    """The values that the fit chose for parameters left on "Auto", for the form to show."""

    values: Mapping[str, Any]
