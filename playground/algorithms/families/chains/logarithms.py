"""Numbers for a table, from their logarithms."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from playground.core import Array

LARGEST_LOG = 700
"""Beyond this, a number overflows or loses its digits."""
IN_LOGS = "These numbers are too small or too large for a computer, so they are logarithms: products become sums."


def needs_logs(*logs: Array) -> bool:
    return any(bool((np.isfinite(each) & (np.abs(each) > LARGEST_LOG)).any()) for each in logs)


def from_logs(columns: Mapping[str, Array], as_logs: bool | None = None) -> tuple[dict[str, Any], list[str]]:
    """The numbers themselves if all can be held. Otherwise the logarithms, headed so, and a sentence that says why."""
    if needs_logs(*columns.values()) if as_logs is None else as_logs:
        return {f"ln {heading}": logs for heading, logs in columns.items()}, [IN_LOGS]
    return {heading: np.exp(logs) for heading, logs in columns.items()}, []
