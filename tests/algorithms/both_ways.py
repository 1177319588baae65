"""The finished runs of the plain code and of the fast path, whatever the size of the data."""

from dataclasses import replace

from playground.core import FastPath
from playground.engine.run import Run


def both_ways(algorithm, data, values, seed=0):
    ways = FastPath(), replace(algorithm.fast, needed=lambda data, params: True)
    return tuple(Run(replace(algorithm, fast=way), data, values, seed).finish() for way in ways)
