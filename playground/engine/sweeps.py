"""The values that a numeric hyperparameter takes along its slider, in a sweep and in an error curve."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from playground.core import Algorithm, Dataset
from playground.core.parameters import Number, applies
from playground.core.settings import as_measured, resolve, with_defaults

NOTCHES = 400


def sweepable(algorithm: Algorithm, values: Mapping[str, Any]) -> dict[str, Number]:
    current = with_defaults(algorithm, values)
    return {
        name: parameter
        for name, parameter in algorithm.parameters.items()
        if isinstance(parameter, Number) and applies(parameter.when, current)
    }


def slider_ends(algorithm: Algorithm, name: str, values: Mapping[str, Any], data: Dataset) -> tuple[float, float]:
    parameter = algorithm.parameters[name]
    assert isinstance(parameter, Number)
    if parameter.slider is None:
        return parameter.low, parameter.high
    unit = 1.0
    if parameter.unit:
        unit = parameter.unit(as_measured(algorithm, values, data), resolve(algorithm, values, data))
    elif parameter.auto:
        unit = getattr(resolve(algorithm, {**values, name: None}, data), name)
    return max(parameter.slider[0] * unit, parameter.low), min(parameter.slider[1] * unit, parameter.high)


def spaced(parameter: Number, low: float, high: float, size: int) -> list[float]:
    """Up to `size` round values from one end to the other, evenly spaced as on the slider."""
    space = np.geomspace if parameter.log and min(low, high) > 0 else np.linspace
    return list(dict.fromkeys(tidy(parameter, value) for value in space(low, high, size)))


def slider_stops(parameter: Number, low: float, high: float) -> list[float]:
    if parameter.log and low > 0:
        powers = np.arange(math.ceil(40 * math.log10(low)), math.floor(40 * math.log10(high)) + 1) / 40
        values = [0.0] * (parameter.low == 0) + [low, *(float(f"{10**power:.2g}") for power in powers), high]
    else:
        values = np.linspace(low, high, (NOTCHES if parameter.whole else 100) + 1).tolist()
    return sorted({tidy(parameter, value) for value in values})


def tidy(parameter: Number, value: float) -> float:
    """The nearest allowed value that a person could have typed."""
    near = round(value) if parameter.whole else float(f"{value:.3g}")
    return parameter.checked(min(max(near, parameter.low), parameter.high))


def thinned(total: int, most: int) -> list[int]:
    """Every step of the opening, where most happens, then ever longer strides to the last."""
    if total <= most:
        return list(range(total))
    opening = most // 2
    later = opening + np.arange(most - opening) + np.geomspace(1, total - most + 1, most - opening) - 1
    return [*range(opening), *np.round(later[:-1]).astype(int).tolist(), total - 1]
