"""What a chain's states are called."""

from collections.abc import Sequence
from typing import Any

from playground.core import names
from playground.core.parameters import When


def typed_names(when: When) -> Any:
    return names(when=when, label="States' names", help="What to call the states, such as Rain, Sun.")


def renamed(usual: Sequence[str], typed: Sequence[str]) -> list[str]:
    """The typed names, and the usual ones for any states beyond them. No two are alike."""
    result = list(typed[: len(usual)])
    for name in usual[len(result) :]:
        result.append(next(each for primes in range(len(usual)) if (each := name + "′" * primes) not in result))
    return result
