"""The data and the tables that the benchmarks share."""

import time

import numpy as np

import playground
from playground.core import registry


def chosen(ids):
    return [each for each in registry.algorithms() if not ids or each.id in ids]


def data_for(task, size):
    """Noisy two-class moons, except where the task needs a curve or a sequence."""
    if task == "regress":
        return playground.dataset("sine", size=size)
    return (
        playground.dataset("sticky", size=size)
        if task == "sequence"
        else playground.dataset("moons", size=size, noise=0.5)
    )


def seconds(work):
    """Of the processor's time, which other programs disturb less than they do the clock."""
    start = time.process_time()
    work()
    return time.process_time() - start


def milliseconds(values, percentile=50):
    return f"{1000 * np.percentile(values, percentile):.0f}"


def heading(*columns):
    print()
    line(*columns)
    line(*["---"] * len(columns))


def line(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
