"""What a learner is told about the function that they are asked to write."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Exercise:
    """It is about an algorithm's `key_function`, which must be pure and take only arrays, numbers and texts."""

    arguments: Mapping[str, str]
    """For each argument, its shape and its meaning: "(n, 2): the points"."""
    returns: str
    """In the same form. For several results, one line each."""
    example: Mapping[str, Any]
    """Arguments that are small enough to work through by hand. A list stands for an array."""
