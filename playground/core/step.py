"""What a fit yields."""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Generic, TypeAlias, TypeVar

Model = TypeVar("Model", covariant=True)


@dataclass(frozen=True, eq=False)
class Step(Generic[Model]):
    """One place on the timeline: a model that is never changed again, and what was just done."""

    model: Model
    caption: str = ""
    """A sentence. Without one, the algorithm's picture words it."""
    _: KW_ONLY
    kind: str = ""
    """Which part of the algorithm this was, such as "assign" or "move"."""
    iteration: int = -1
    """The algorithm's own count. If left out, the number of steps that came before."""
    metrics: Mapping[str, float] = field(default_factory=dict)
    """Numbers to chart over the run, such as the loss."""
    converged: bool | None = None
    """On the last step of a fit that could fail to converge, whether it did. The caption says so too."""


Steps: TypeAlias = Iterator[Step[Model] | None]
"""A fit yields None to say "I can be dropped here" without adding a step. It should yield every 20 ms or so."""


def worth_showing(iteration: int) -> bool:
    """True for the first 64 iterations, then for 32 in each doubling: thins a long loop before it builds models."""
    return iteration % (1 << max(0, iteration.bit_length() - 6)) == 0
