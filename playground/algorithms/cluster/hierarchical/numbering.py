"""From merges in any order to the plain fit's table, in which the first rows win a tie."""

from collections.abc import Iterator

import numpy as np

from playground.algorithms.cluster.hierarchical.rounds import Merges, NotInRounds
from playground.core import Array
from playground.numerics import squared_distances

MOST_TIED = 30


def numbered(X: Array, merges: Merges, method: str) -> tuple[Array, Array]:
    """Z, and the `ends` of its merges. Each cluster goes by the row that it has in the plain fit."""
    n, rows = len(X), list[int]()
    parent, node, size = list(range(n)), list(range(n)), [1] * n
    for made, (i, j) in enumerate(_in_turn(X, merges, method, parent), n):
        a, b = parent[i], parent[j]
        while a != parent[a] or b != parent[b]:
            a, b = parent[a], parent[b]
        if size[a] < size[b] or (size[a] == size[b] and b < a):
            a, b = b, a
        size[a] += size[b]
        rows += node[a], node[b], size[a], i, j
        parent[b], node[a] = a, made
    table = np.fromiter(rows, int, len(rows)).reshape(-1, 5)
    return np.c_[table[:, :2], merges.heights, table[:, 2]], table[:, 3:]


def _root(row: int, parent: list[int]) -> int:
    while row != parent[row]:
        row = parent[row]
    return row


def _in_turn(X: Array, merges: Merges, method: str, parent: list[int]) -> Iterator[list[int]]:
    """The ends of each merge. The caller brings `parent` up to date in between."""

    def roots(pair: list[int]) -> list[int]:
        return sorted(_root(end, parent) for end in pair)

    ends, done = merges.ends.tolist(), 0
    is_tied = np.r_[False, np.diff(merges.heights) == 0, False]
    for first, last in np.flatnonzero(np.diff(is_tied)).reshape(-1, 2).tolist():
        yield from ends[done:first]
        tied, done = ends[first : last + 1], last + 1
        touched = [root for pair in tied for root in roots(pair)]
        if len(set(touched)) == len(touched):
            yield from sorted(tied, key=roots)
            continue
        if method != "single" or len(tied) > MOST_TIED:
            raise NotInRounds
        # A spanning tree leaves out any equal link that closes a loop.
        tied = _links_between(X, parent, set(touched), merges.heights[first])
        while tied := [pair for pair in tied if len(set(roots(pair))) == 2]:
            yield min(tied, key=roots)
    yield from ends[done:]


def _links_between(X: Array, parent: list[int], roots: set[int], length: float) -> list[list[int]]:
    clusters = np.array(parent)
    for _ in range(len(X).bit_length().bit_length()):
        clusters = clusters[clusters]
    members, links = [np.flatnonzero(clusters == root) for root in roots], []
    for place, A in enumerate(members[:-1], 1):
        B = np.concatenate(members[place:])
        rows, columns = np.nonzero(np.sqrt(squared_distances(X[A], X[B])) == length)
        links += np.c_[A[rows], B[columns]].tolist()
    return links
