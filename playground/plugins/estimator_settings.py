"""An estimator's hyperparameters. Any value is passed on, since the estimator itself says what it accepts."""

import inspect
import keyword
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, make_dataclass
from numbers import Integral, Real
from typing import Any

from playground.core.number_kinds import is_real
from playground.core.parameters import Flag, Number, Parameter

_PLUMBING = re.compile(r"random_state|verbose.*|n_jobs|warm_start|cache_size|copy.*|leaf_size")
_COUNT = re.compile(r"^(k|n|p|n_.*|num_.*)$|depth|nodes|iter|epochs|steps|degree|count|size|samples|features|neighbo")
_NO_NUMBER = re.compile(r"weights?$|estimator|model|func|callback|params|kwargs|init|priors?$|categories|seed|name")
"""These two judge by its name a parameter that is None, where its class does not say what else it may be."""


@dataclass(frozen=True, kw_only=True)
class _Any(Parameter):
    def checked(self, value: Any) -> Any:
        return value

    def describe(self) -> str:
        return "anything that the estimator accepts"


@dataclass(frozen=True, kw_only=True)
class _AnyFlag(_Any, Flag):
    pass


@dataclass(frozen=True, kw_only=True)
class _AnyNumber(_Any, Number):
    def checked(self, value: Any) -> Any:
        if not is_real(value) or isinstance(value, bool):
            return value
        # To max_features and its like, 1.0 is all and 1 is one.
        is_share = (
            isinstance(value, float) and value == 1 and re.search(r"(^|__)(max|min)_(features|samples)$", self.name)
        )
        return (
            int(value)
            if self.whole and float(value).is_integer() and not is_share
            else getattr(value, "item", lambda: value)()
        )


def _usual(owner: Any, key: str) -> Any:
    """The default that its class declares. SVC(C=10) has a whole C, but only by chance."""
    with suppress(KeyError, TypeError, ValueError):
        return inspect.signature(type(owner)).parameters[key.rpartition("__")[2]].default
    return None


def _unset_range(owner: Any, name: str) -> dict[str, Any] | None:
    """The numbers that may take the place of a default of None, if any may. scikit-learn's own classes list them."""
    allowed = getattr(owner, "_parameter_constraints", {}).get(name)
    if allowed is None:
        return None if _NO_NUMBER.search(name) else {"whole": bool(_COUNT.search(name))}
    ranges = [each for each in allowed if hasattr(each, "closed")] if isinstance(allowed, list) else []
    if not (ranges or (isinstance(allowed, list) and {Real, Integral} & set(filter(callable, allowed)))):
        return None
    is_whole = any(each.type is Integral for each in ranges) or Integral in allowed
    return {"whole": is_whole, **({"slider": (0.01, 1)} if not is_whole and ranges and ranges[0].right == 1 else {})}


def _parameter(key: str, value: Any, usual: Any, owner: Any) -> Parameter:
    name = key.rpartition("__")[2]
    words: dict[str, Any] = {"label": key, "help": f"The estimator's own {key}.", "default": value}
    unset = _unset_range(owner, name) if usual is None else None
    words |= {"none": "None"} if unset else {}
    if _PLUMBING.fullmatch(name):
        return _Any(has_control=False, **words)
    if isinstance(value, bool):
        return _AnyFlag(**words)
    if value is None and unset:
        ends = {"slider": (1, 20)} if unset["whole"] else {"slider": (0.001, 1000), "log": True}
        return _AnyNumber(low=0, high=10**9, **ends | unset, **words)
    if isinstance(value, int) and not isinstance(usual, float) and 0 < value <= 10**8:
        return _AnyNumber(low=0, high=10**9, whole=True, slider=(1, max(20, 4 * value)), **words)
    if isinstance(value, int | float) and 1e-27 < value < 1e27:
        return _AnyNumber(low=0, high=1e30, log=True, slider=(value / 1000, value * 1000), **words)
    return _Any(has_control=False, **words)


def params_of(estimator: Any, own: Mapping[str, Any]) -> type:
    """`own` is what its `get_params` gave. Numbers and switches get a control."""

    def declared(key: str) -> Any:
        owner = own.get(key.rpartition("__")[0], estimator)
        parameter = _parameter(key, own[key], _usual(owner, key), owner)
        return field(default_factory=lambda: own[key], metadata={"parameter": parameter})

    keys = [
        key for key in own if key.isidentifier() and not keyword.iskeyword(key) and key not in ("seed", "test_share")
    ]
    return make_dataclass("Params", [(key, Any, declared(key)) for key in keys], frozen=True, eq=False)
