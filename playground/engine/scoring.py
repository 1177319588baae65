"""How well a step's model does: the facts and marks that every algorithm of a task shares."""

import numpy as np

from playground.core import Array, Dataset, Drawing, Fact, Points, PointStyle, number, percent
from playground.engine.run import Run


def wrong(run: Run, part: Dataset, step: int = -1) -> Array:
    return run.predict_rows(part, step) != run.data.labels[part.rows]


def error(run: Run, part: Dataset, step: int = -1) -> float:
    """The share misclassified, or for regression the RMSE."""
    if run.algorithm.task == "classify":
        return float(wrong(run, part, step).mean())
    with np.errstate(over="ignore", invalid="ignore"):
        return float(np.sqrt(np.mean((run.predict(part.x, step) - part.y) ** 2)))


def scored(run: Run, step: int) -> Drawing:
    parts = list(run.split.parts.items())
    if run.algorithm.task == "classify":
        masks = [wrong(run, part, step) for _, part in parts]
        for (name, _), mask in zip(parts, masks, strict=True):
            yield Fact(f"{name} accuracy", percent(1 - mask.mean()))
        missed = np.concatenate([part.points[mask] for (_, part), mask in zip(parts, masks, strict=True)])
        yield Points(missed, "mistake", layer="Mistakes", legend="Mistake")
    elif run.algorithm.task == "regress":
        for name, part in parts:
            rmse, deviation = error(run, part, step), float(part.y.std())
            if np.isfinite(rmse):
                yield Fact(f"{name} RMSE", number(rmse, 4))
                if np.ptp(part.y) > 0 and rmse < 1e100 * deviation:
                    yield Fact(f"{name} R²", number(round(1 - (rmse / deviation) ** 2, 10), 4))


def agreement(data: Dataset, style: PointStyle | None) -> Drawing:
    """How far the colours of a clustering agree with the labels, where there are any."""
    if style is None:
        return
    groups = style.groups if style.blend is None else style.blend.argmax(axis=1)
    labelled = data.labels >= 0
    if groups is not None and (groups >= 0).any() and np.count_nonzero(data.class_counts) > 1:
        index = adjusted_rand_index(data.labels[labelled], groups[labelled].astype(int) + 1)
        yield Fact("Agreement with the labels (adjusted Rand index)", number(round(index, 3)))


def adjusted_rand_index(first: Array, second: Array) -> float:
    """1 where two groupings are the same, about 0 where they are unrelated."""

    def pairs(codes: Array) -> float:
        sizes = np.bincount(codes).astype(float)
        return float((sizes * (sizes - 1)).sum() / 2)

    both, in_first, in_second = pairs(first * (second.max() + 1) + second), pairs(first), pairs(second)
    expected = in_first * in_second / max(len(first) * (len(first) - 1) / 2, 1)
    most = (in_first + in_second) / 2
    return 1.0 if most == expected else (both - expected) / (most - expected)


def facts(run: Run) -> list[Fact]:
    """The finished fit's scores."""
    return [item for item in scored(run, -1) if isinstance(item, Fact)]
