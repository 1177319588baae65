"""Reads typed values out of JSON objects. A ValueError says what is wrong."""

import json
import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from playground.core.errors import FileProblem, PlaygroundError, unknown

VERSION = 3


@contextmanager
def reading(source: str) -> Iterator[None]:
    try:
        yield
    except FileProblem:
        raise
    except PlaygroundError as error:
        raise FileProblem(f"“{source}” cannot be opened. {error}") from error
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise FileProblem(f"“{source}” is damaged: {error}. Open another copy of it.") from error


def _refuse_constant(name: str) -> None:
    raise ValueError(f"it holds {name} in place of a number")


def parsed(text: str | bytes) -> dict[str, Any]:
    record = json.loads(text, parse_constant=_refuse_constant)
    return record if isinstance(record, dict) else {}


def version_of(source: str, record: dict[str, Any]) -> int:
    if (version := typed(record, "version", int)) > VERSION:
        raise FileProblem(
            f"“{source}” was saved by a newer Model Playground (format {version}; this one reads up to {VERSION}). "
            "Update the playground to open it."
        )
    return int(version)


def typed(record: Any, key: str, kind: Any, *default: Any) -> Any:
    if not isinstance(record, dict):
        raise ValueError(f"an object with “{key}” was expected")
    if record.get(key) is None:
        if not default:
            raise ValueError(f"“{key}” is missing")
        return default[0]
    if not isinstance(record[key], kind) or (isinstance(record[key], bool) and kind is not bool):
        raise ValueError(f"“{key}” is of the wrong kind")
    return record[key]


def finite(record: Any, key: str, *default: float | None) -> Any:
    if (value := typed(record, key, int | float, *default)) is not None and not math.isfinite(value):
        raise ValueError(f"“{key}” is too large")
    return value


def one_of(record: Any, key: str, options: Collection[str], *default: str) -> str:
    if (value := typed(record, key, str, *default)) not in (*options, *default):
        raise unknown(key, value, options)
    return str(value)


def texts(record: dict[str, Any], key: str, default: list[str]) -> list[str]:
    found = typed(record, key, list, default)
    if not all(isinstance(text, str) for text in found):
        raise ValueError(f"“{key}” must be a list of texts")
    return list(found)


def whole_numbers(record: dict[str, Any], key: str, default: list[int]) -> list[int]:
    values = typed(record, key, list, default)
    if not all(type(value) is int for value in values):
        raise ValueError(f"“{key}” must be a list of whole numbers")
    return list(values)
