"""From the values that a user gave to the `Params` that a fit gets."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from playground.core.algorithm import Algorithm
from playground.core.dataset import Dataset
from playground.core.errors import PlaygroundError, unknown
from playground.core.parameters import Grid, Parameter, Positions, allowed, applies, as_tuples
from playground.core.standardise import SETTING

Values = Mapping[str, Any]


def checked(algorithm: Algorithm, values: Values) -> dict[str, Any]:
    for name in values:
        if name not in algorithm.parameters:
            raise unknown(f"{algorithm.id} parameter", name, algorithm.parameters)
    return {name: algorithm.parameters[name].checked(value) for name, value in values.items()}


def with_defaults(algorithm: Algorithm, values: Values) -> dict[str, Any]:
    return {name: values.get(name, parameter.default) for name, parameter in algorithm.parameters.items()}


def as_measured(algorithm: Algorithm, values: Values, data: Dataset) -> Dataset:
    """The points as the fit gets them: in standard units, if it is asked to measure in those."""
    asked = algorithm.can_standardise and values.get(SETTING)
    if asked and applies(algorithm.parameters[SETTING].when, with_defaults(algorithm, values)):
        return data.in_standard_units()
    return data


def is_on_plot(parameter: Parameter) -> bool:
    """Then its value is in axis units, whatever the fit measures in."""
    return isinstance(parameter, Positions) and not parameter.in_chart


def resolve(algorithm: Algorithm, values: Values, data: Dataset) -> Any:
    """The `Params`, with automatic values worked out from `data`, and arrays adapted to the size it needs."""
    params, measured = algorithm.params(**checked(algorithm, values)), as_measured(algorithm, values, data)
    for name, parameter in algorithm.parameters.items():
        value = getattr(params, name)
        if isinstance(parameter, Grid) and parameter.auto:
            auto = np.array(parameter.auto(data if is_on_plot(parameter) else measured, params), dtype=float)
            value = auto if value is None else np.array(value)
            if value.shape != auto.shape:
                value = parameter.adapted(value, auto)
            value.setflags(write=False)
        elif value is None and parameter.auto:
            value = parameter.auto(measured, params)
        else:
            continue
        params = replace(params, **{name: value})
    return params


def suggested(algorithm: Algorithm, values: Values, data: Dataset) -> dict[str, Any]:
    """What `data` suggests for the widths and positions that are in use and not among the values."""
    params, found = resolve(algorithm, values, data), {}
    for name, parameter in algorithm.parameters.items():
        if parameter.settles and values.get(name) is None and applies(parameter.when, vars(params)):
            value = getattr(params, name)
            found[name] = as_tuples(value) if isinstance(parameter, Grid) else parameter.checked(value)
    return found


def implied(algorithm: Algorithm, values: Values) -> dict[str, Any]:
    """The values and what their arrays imply: three `centres` mean k = 3 and a manual start, unless told otherwise."""
    result = checked(algorithm, values)
    for name, value in list(result.items()):
        parameter = algorithm.parameters[name]
        if isinstance(parameter, Grid) and value is not None:
            if parameter.sized_by:
                result.setdefault(parameter.sized_by, len(value))
            for other, wanted in parameter.when.items():
                if algorithm.parameters[other].default not in allowed(wanted):
                    result.setdefault(other, next(iter(allowed(wanted))))
    return checked(algorithm, result)


def require_shapes(algorithm: Algorithm, values: Values, data: Dataset) -> None:
    """Refuse an array of the wrong size. The window adapts one, but in a script it is a mistake."""
    arrays = [name for name in values if isinstance(algorithm.parameters[name], Grid) and values[name] is not None]
    params = resolve(algorithm, values, data) if arrays else None
    for name in arrays:
        given, needed = (" × ".join(map(str, np.shape(array))) for array in (values[name], getattr(params, name)))
        if given != needed:
            raise PlaygroundError(f"“{name}” has {given} entries, but {needed} are needed here.")
