"""An estimator's hyperparameters. Any value is passed on, since the estimator itself says what it accepts."""

import inspect
import keyword
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, make_dataclass
from typing import Any

from playground.core.numbers import is_real
from playground.core.parameters import Flag, Number, Parameter

_PLUMBING = re.compile(r"random_state|verbose.*|n_jobs|warm_start|cache_size|copy.*|leaf_size")
_COUNT = re.compile(r"max_depth|max_leaf_nodes|n_components|n_clusters")
"""Whole numbers that are None unless they are set."""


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


def _usual(estimator: Any, own: Mapping[str, Any], key: str) -> Any:
    """The default that its class declares. SVC(C=10) has a whole C, but only by chance."""
    owner, _, name = key.rpartition("__")
    with suppress(KeyError, TypeError, ValueError):
        return inspect.signature(type(own[owner] if owner else estimator)).parameters[name].default
    return None


def _parameter(key: str, value: Any, usual: Any) -> Parameter:
    name = key.rpartition("__")[2]
    words: dict[str, Any] = {"label": key, "help": f"The estimator's own {key}.", "default": value}
    words |= {"none": "None"} if usual is None and (value is None or _COUNT.fullmatch(name)) else {}
    if _PLUMBING.fullmatch(name):
        return _Any(has_control=False, **words)
    if isinstance(value, bool):
        return _AnyFlag(**words)
    is_whole = isinstance(value, int) and not isinstance(usual, float)
    if (is_whole and 0 < value <= 10**8) or (value is None and _COUNT.fullmatch(name)):
        return _AnyNumber(low=0, high=10**9, whole=True, slider=(1, max(20, 4 * (value or 0))), **words)
    if isinstance(value, int | float) and 1e-27 < value < 1e27:
        return _AnyNumber(low=0, high=1e30, log=True, slider=(value / 1000, value * 1000), **words)
    return _Any(has_control=False, **words)


def params_of(estimator: Any, own: Mapping[str, Any]) -> type:
    """`own` is what its `get_params` gave. Numbers and switches get a control."""

    def declared(key: str) -> Any:
        parameter = _parameter(key, own[key], _usual(estimator, own, key))
        return field(default_factory=lambda: own[key], metadata={"parameter": parameter})

    keys = [
        key for key in own if key.isidentifier() and not keyword.iskeyword(key) and key not in ("seed", "test_share")
    ]
    return make_dataclass("Params", [(key, Any, declared(key)) for key in keys], frozen=True, eq=False)
