"""How a fit's time and memory grow from 2,000 points to 20,000, or to the algorithm's limit."""

import tracemalloc
from functools import partial

import playground
from tests.benchmarks.common import chosen, data_for, heading, line, seconds


def cost(name, data):
    fit = partial(playground.fit, name, data)
    time = min(seconds(fit) for _ in range(2))
    tracemalloc.start()
    fit()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return time, peak


def main(ids):
    heading("Algorithm", "2,000 points: ms", "MB", "Larger size", "ms", "MB")
    for algorithm in chosen(ids):
        size = min(20_000, algorithm.max_points)
        small, large = (cost(algorithm.id, data_for(algorithm.task, each)) for each in (2000, size))
        line(
            f"`{algorithm.id}`",
            f"{1000 * small[0]:.0f}",
            f"{small[1] / 1e6:.1f}",
            f"{size:,}",
            f"{1000 * large[0]:.0f}",
            f"{large[1] / 1e6:.1f}",
        )
    heading("100,000 points", "Fit: ms")
    for name in ("kmeans", "logistic"):
        line(f"`{name}`", f"{1000 * cost(name, data_for('classify', 100_000))[0]:.0f}")
