"""What `playground list` and `playground fit` print."""

import json
import math
from typing import Any

import numpy as np

from playground.core import Algorithm, registry
from playground.core.parameters import Choice, Number, Parameter, allowed
from playground.engine.evaluation.measures import evaluate
from playground.engine.evaluation.scoring import facts
from playground.engine.markup import plain
from playground.engine.run import Run
from playground.library.datasets import DATASETS
from playground.library.lessons import lesson, lesson_ids


def default_text(parameter: Parameter) -> str:
    if parameter.default is None:
        return parameter.none.lower() or "from the data"
    return f"{parameter.default:g}" if isinstance(parameter, Number) else str(parameter.default).lower()


def _parameter_record(parameter: Parameter) -> dict[str, Any]:
    record = {name: getattr(parameter, name) for name in ("name", "label", "help", "default")}
    record |= {
        "accepts": parameter.describe(),
        "when": {name: list(allowed(wanted)) for name, wanted in parameter.when.items()},
    }
    if isinstance(parameter, Number):
        record |= {"low": parameter.low, "high": parameter.high}
    return record | ({"options": list(parameter.options)} if isinstance(parameter, Choice) else {})


def _algorithm_record(algorithm: Algorithm) -> dict[str, Any]:
    return {
        **{name: getattr(algorithm, name) for name in ("id", "name", "task", "max_points")},
        "parameters": [_parameter_record(parameter) for parameter in algorithm.parameters.values()],
        "layers": list(algorithm.all_layers),
        "layer_ids": [layer.id for layer in algorithm.all_layers.values()],
        "source": algorithm.source_file,
    }


def catalogue_json() -> str:
    record = {
        "algorithms": [_algorithm_record(algorithm) for algorithm in registry.algorithms()],
        "datasets": [
            {name: getattr(entry, name) for name in ("id", "name", "task", "credit")} for entry in DATASETS.values()
        ],
        "lessons": [
            {
                "id": name,
                "title": plain(each.title),
                "chapter": each.chapter,
                "stages": len(each.stages),
                "questions": len(each.questions),
            }
            for name, each in zip(lesson_ids(), map(lesson, lesson_ids()), strict=True)
        ],
    }
    return json.dumps(record, indent=2)


def catalogue_text() -> str:
    lines = ["Algorithms"]
    for algorithm in registry.algorithms():
        lines.append(f"  {algorithm.id}: {algorithm.name} ({algorithm.task})")
        lines += [
            f"      {name:18}{parameter.describe()} [{default_text(parameter)}]"
            for name, parameter in algorithm.parameters.items()
        ]
    lines += ["", "Datasets", *(f"  {entry.id:20}{entry.name}" for entry in DATASETS.values())]
    lines += ["", "Lessons", *(f"  {name:32}{plain(lesson(name).title)}" for name in lesson_ids())]
    return "\n".join(lines)


def _plain(value: Any) -> Any:
    """JSON has no arrays of NumPy's, and no infinity."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(entry) for entry in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def summary_json(run: Run, sealed: bool) -> str:
    parts = [name for name in ("train", "validation", *["test"] * (not sealed)) if len(getattr(run.split, name))]
    scores = {"evaluation": {name: evaluate(run, name) for name in parts}} if run.algorithm.task.scoring else {}
    return json.dumps(_plain(run.summary | scores))


def summary_text(run: Run, sealed: bool) -> str:
    lines = [f"{run.algorithm.name} on {len(run.split.train):,} points", run.steps[-1].caption]
    lines += [f"{fact.label}: {fact.value}" for fact in facts(run, sealed)]
    with np.printoptions(precision=6, threshold=200, linewidth=110):
        for name, value in run.summary.items():
            lines.append(f"{name}:\n{value}" if "\n" in str(value) else f"{name}: {value}")
    return "\n".join(lines)
