"""Each fit, alone and with its picture, against a compiled peer."""

import warnings

import numpy as np

import playground
from playground.core import Bounds, grid_points, registry
from tests.benchmarks.common import data_for, heading, line, seconds
from tests.benchmarks.peers import every_peer

SIZE, ROUNDS, CELLS = 1000, 5, 512


def ratio(ours, theirs):
    """They take turns, after one untimed turn each. Returns our milliseconds, and how many times as fast that is."""
    times = np.median([(seconds(ours), seconds(theirs)) for _ in range(ROUNDS + 1)][1:], axis=0)
    return 1000 * times[0], times[1] / times[0]


def compare(peer):
    task = registry.find(peer.algorithm).task
    data = peer.data(SIZE) if peer.data else data_for(task, SIZE)
    params, bounds = peer.params(data) if callable(peer.params) else peer.params, Bounds.around(data.points)
    xs, ys = np.linspace(*bounds[:2], CELLS), np.linspace(*bounds[2:], CELLS)
    places = xs[:, None] if task == "regress" else grid_points(xs, ys)

    def fit():
        return playground.fit(peer.algorithm, data, **params)

    def picture():
        return fit().predict(xs) if task == "regress" else fit().field(xs, ys)

    alone = ratio(fit, lambda: peer.fit(data))
    return *alone, *(ratio(picture, lambda: peer.picture(peer.fit(data), places)) if peer.picture else (np.nan, np.nan))


def main(ids):
    warnings.simplefilter("ignore")
    heading("Algorithm", "Peer", "Fit: ms", "Times as fast", "With its picture: ms", "Times as fast")
    ratios = []
    for peer in (each for each in every_peer() if not ids or each.algorithm in ids):
        figures = compare(peer)
        line(f"`{peer.algorithm}`", peer.library, *("" if np.isnan(each) else f"{each:.3g}" for each in figures))
        ratios.append(figures[1::2])
    alone, pictured = np.exp(np.nanmean(np.log(ratios), axis=0))
    line("Geometric mean", "", "", f"{alone:.3g}", "", f"{pictured:.3g}")
