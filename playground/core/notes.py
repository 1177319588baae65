"""What a model says in words and numbers, beside the picture."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Any

from playground.core import wording
from playground.core.table import Table


@dataclass(frozen=True)
class Fact:
    """A figure in the side panel: "Support vectors", "17"."""

    label: str
    value: str
    _: KW_ONLY
    id: str = ""
    """What lessons and code call it, however its label is reworded."""
    number: float | None = None
    """The value before it was rounded and worded, if it is one number."""
    listed: bool = True
    """If not, it is shown only where a lesson asks for it."""

    def __post_init__(self) -> None:
        if not self.id:
            object.__setattr__(self, "id", wording.default_id(self.label))

    @classmethod
    def of(cls, id: str, label: str, number: Any, digits: int = 3, listed: bool = True) -> "Fact":
        """A count, or a measurement to so many digits."""
        text = f"{number:,}" if isinstance(number, Integral) else wording.number(number, digits)
        return cls(label, text, id=id, number=float(number), listed=listed)

    @classmethod
    def share(cls, id: str, label: str, share: float) -> "Fact":
        return cls(label, wording.percent(share), id=id, number=float(share))


@dataclass(frozen=True)
class Equation:
    """The fitted model with its numbers, as one short line: "h(x) = 0.275 + 0.55x". It stands above the plot."""

    text: str


@dataclass(frozen=True)
class Working:
    """A calculation with its real numbers, as sentences and tables: of this step, or of the prediction at the probe."""

    title: str
    lines: Sequence[str | Table]
    _: KW_ONLY
    answer: str = ""
    """A probe's result in a few characters, for beside the crosshair. Without one, the model's prediction is shown."""


@dataclass(frozen=True)
class InUse:
    """The values that the fit chose for parameters left on "Auto", for the form to show."""

    values: Mapping[str, Any]
