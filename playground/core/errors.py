"""Everything that a user can mend is a `PlaygroundError` whose sentence names the cause and the remedy."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from playground.core.wording import default_id


@dataclass(frozen=True)
class Offer:
    """A button that edits the scene: the mend for a fit that failed, or "Add 50 sampled points".

    `edit(data, rng)` gets the whole dataset on the canvas and returns the new one. `params` are set as well.
    """

    label: str
    edit: Callable[[Any, Any], Any] | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    id: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", self.id or default_id(self.label))


class PlaygroundError(Exception):
    """Something that the user can mend."""


class CannotFit(PlaygroundError):
    """The algorithm cannot fit these points. The sentence appears on the canvas, with the mend as a button."""

    def __init__(self, message: str, mend: Offer | None = None) -> None:
        super().__init__(message)
        self.mend = mend


class FileProblem(PlaygroundError):
    """A file cannot be read or written."""


class PlaygroundWarning(UserWarning):
    """Something was left out or assumed."""


def unknown(kind: str, name: object, known: Iterable[str]) -> PlaygroundError:
    """The error for a name that is not among the known ones."""
    names = list(known)
    close = get_close_matches(str(name), names, n=1)
    guess = f" Did you mean “{close[0]}”?" if close else ""
    listed = ", ".join(names[:60]) + (", …" if len(names) > 60 else "")
    return PlaygroundError(f"There is no {kind} “{name}”.{guess} Choose from: {listed or 'none'}.")
