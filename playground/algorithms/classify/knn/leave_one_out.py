"""The vote at each training point, with and without the point itself."""

from collections.abc import Generator
from typing import Any

import numpy as np

from playground.core import Array


def leave_one_out(model: Any, block: int = 0) -> Generator[None, None, tuple[float, Array]]:
    """The accuracy when no point votes for itself, and each point's predicted class when it does."""
    queries, k, block = model.space.of_points(model.space.data), model.params.k, block or model.space.block
    predicted, left_out = [], []
    for start in range(0, len(queries), block):
        distances, rows = model.nearest(queries[start : start + block], min(k + 1, len(queries)))
        others = rows != start + np.arange(len(rows))[:, None]
        others[others.all(axis=1), -1] = False  # Among many duplicates, a point may not be its own neighbour.
        predicted.append(model.votes(distances[:, :k], rows[:, :k]).argmax(axis=1))
        left_out.append(model.votes(*(part[others].reshape(len(rows), -1) for part in (distances, rows))).argmax(1))
        yield None
    return float(np.mean(np.concatenate(left_out) == model.y)), np.concatenate(predicted)
