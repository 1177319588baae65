"""The checks that every algorithm must pass, built in or not. Each takes an `Algorithm` and asserts."""

import traceback
from collections.abc import Callable

from playground.conformance import sense, soundness
from playground.core import Algorithm

CHECKS: list[Callable[[Algorithm], None]] = [
    check for module in (soundness, sense) for name, check in vars(module).items() if name.startswith("check_")
]


def report(algorithm: Algorithm) -> bool:
    """Print how each check went, and return whether all passed."""
    failures = 0
    for check in CHECKS:
        try:
            check(algorithm)
            print(f"passed  {check.__name__}")
        except (Exception, SystemExit):
            failures += 1
            print(f"FAILED  {check.__name__}\n{traceback.format_exc(limit=-3)}")
    return not failures
