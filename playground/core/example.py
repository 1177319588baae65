"""The scene that an algorithm opens on."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from playground.core.dataset import Dataset


@dataclass(frozen=True)
class Example:
    """Points and settings that show what the algorithm is for. They change none of its defaults."""

    data: str | Callable[[], Dataset]
    """A built-in dataset's id, or a function that makes the points."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Of the built-in dataset."""
    _: KW_ONLY
    params: Mapping[str, Any] = field(default_factory=dict)
    layers: Mapping[str, bool] = field(default_factory=dict)
    probe: tuple[float, float] | None = None
    equal: bool | None = None
    """Whether the axes share a scale, if the points' spans should not decide."""
