"""What k-means, k-medoids and EM share."""

from typing import Any

import numpy as np

from playground.core import Array, Bounds, CannotFit, Dataset, Offer


def require_places(points: Array, k: int, kind: str = "different points") -> None:
    """Each cluster needs a place of its own to start from."""
    if len(set(map(tuple, points[: 4 * k].tolist()))) >= k:
        return
    if (places := len(np.unique(points[:, 0] + 1j * points[:, 1]))) >= k:
        return
    raise CannotFit(
        f"k = {k} needs {k} {kind}, but there {'is' if places == 1 else 'are'} only {places}. Add points, or lower k.",
        Offer(f"Set k to {places}", params={"k": places}, id="lower-k"),
    )


def ring_of_starts(data: Dataset, params: Any) -> Array:
    """Places for the user to drag from. Only a start by hand has a use for them."""
    if params.init != "manual":
        return np.zeros((params.k, 2))
    box, angles = Bounds.around(data.points), 2 * np.pi * np.arange(params.k) / params.k
    return box.centre + np.array([box.width * np.cos(angles), box.height * np.sin(angles)]).T / 4
