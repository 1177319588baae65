"""During a drag, a vote is taken again only where a point has moved into or out of its reach."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.knn.fast import Indexed, indexed, own_votes, stored
from playground.algorithms.classify.knn.fit import TOUCHING, Neighbours, Space, distances
from playground.algorithms.classify.knn.params import Params
from playground.core import Array, Dataset, Steps

MOST_MOVED = 10


class Votes(NamedTuple):
    places: Array
    """Positions as complex numbers, so that they can be sorted and looked up."""
    shares: Array
    reaches: Array


@dataclass(frozen=True, kw_only=True)
class Dragged(Indexed):
    own: Array  # as `own_votes` gives them
    standing: Votes  # those of the model before that still hold, in order of place
    taken: list[Votes]  # this model's, for the next

    def scores(self, positions: Array) -> Array:
        places, known = positions[:, 0] + 1j * positions[:, 1], self.standing
        rows = known.places.searchsorted(places)
        new = np.flatnonzero(known.places[rows] != places)
        shares, reaches = known.shares.take(rows, axis=0), known.reaches[rows]
        shares[new], reaches[new] = self.shares_and_reaches(positions[new])
        self.taken.append(Votes(places, shares.copy(), reaches))
        return shares


def fit(data: Dataset, params: Params, rng: Generator, before: Any) -> Steps[Neighbours]:
    space = Space(data, params.noise_dimensions, rng)
    model, moves = indexed(Neighbours(space.X, data.labels, params, space)), _moves(before, space, params)
    # It comes after every position, so that a look-up always lands on a row.
    standing = [Votes(np.array([np.inf + 0j]), np.zeros((1, space.classes)), np.zeros(1))]

    def disturbed(moves: Array, positions: Array, reaches: Array) -> Array:
        gaps = distances(np.asfortranarray(moves), np.asfortranarray(positions), params.metric)
        return (gaps <= reaches + TOUCHING * (space.scale + before.space.scale)).any(axis=0)

    if moves is None:
        own = yield from own_votes(model, np.arange(len(data)))
    else:
        own = before.own.copy()
        rows = np.flatnonzero(disturbed(moves, data.points, own["reach"]))
        own[rows] = yield from own_votes(model, rows)
        for votes in before.taken:
            kept = ~disturbed(moves, np.array([votes.places.real, votes.places.imag]).T, votes.reaches)
            standing.append(Votes(*(part.compress(kept, axis=0) for part in votes)))
    places, shares, reaches = map(np.concatenate, zip(*standing, strict=True))
    order = places.argsort(kind="stable")
    known = Votes(places[order], shares.take(order, axis=0), reaches[order])
    yield stored(Dragged(**vars(model), own=own, standing=known, taken=[]), own)


def _moves(before: Any, space: Space, params: Params) -> Array | None:
    """Where a few points were and are now, if nothing else has changed."""
    if not isinstance(before, Dragged) or space.hidden:
        return None
    old, new = before.space.data, space.data
    if (before.params, before.space.seed, old.classes) != (params, space.seed, new.classes):
        return None
    if not (np.array_equal(old.ids, new.ids) and np.array_equal(old.labels, new.labels)):
        return None
    moved = np.flatnonzero((old.x != new.x) | (old.y != new.y))
    return np.concatenate([old.points[moved], new.points[moved]]) if len(moved) <= MOST_MOVED else None
