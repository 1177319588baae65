"""Generated datasets. Each takes `(size, noise, classes, rng)` and returns points and class numbers, or None."""

import numpy as np
from numpy.random import Generator

from playground.core import Array
from playground.core.true_curves import CURVES, X_RANGE

Sample = tuple[Array, Array | None]
SIGMA_PER_NOISE = {"line": 2.5, "sine": 1.5, "steps": 1}


def _in_turn(size: int, classes: int) -> Array:
    return np.arange(size) % classes


def _around(angles: Array) -> Array:
    return np.c_[np.cos(angles), np.sin(angles)]


def _centres(classes: int) -> Array:
    radius = 0 if classes == 1 else max(2.4, 0.62 * classes)
    return radius * _around(np.pi * (1.15 - 2 * np.arange(classes) / classes))


def _scatter(size: int, rng: Generator) -> Array:
    """Drawn from a stream of its own, so that raising the size adds points and moves none."""
    return rng.spawn(1)[0].normal(size=(size, 2))


def blobs(size: int, noise: float, classes: int, rng: Generator) -> Sample:
    labels = _in_turn(size, classes)
    return _centres(classes)[labels] + (0.2 + 2 * noise) * _scatter(size, rng), labels


def moons(size: int, noise: float, classes: int, rng: Generator) -> Sample:
    labels = _in_turn(size, classes)
    arcs = _around(np.pi * rng.random(size))
    side, shift = np.where(labels % 2, -1, 1), labels - (classes - 1) / 2
    points = 2.4 * np.c_[arcs[:, 0] + shift * (1 if classes == 2 else 1.25), side * (arcs[:, 1] - 0.25)]
    return points + 1.3 * noise * _scatter(size, rng), labels


def rings(size: int, noise: float, classes: int, rng: Generator) -> Sample:
    labels = _in_turn(size, classes)
    return (1 + 2 * labels)[:, None] * _around(2 * np.pi * rng.random(size)) + noise * _scatter(size, rng), labels


def xor(size: int, noise: float, classes: int, rng: Generator) -> Sample:
    sectors = _in_turn(size, 2 * classes)
    along, out = rng.random((size, 2)).T
    points = (1 + 3 * np.sqrt(out))[:, None] * _around(np.pi * (sectors + 0.15 + 0.7 * along) / classes)
    return points + noise * _scatter(size, rng), sectors % classes


def spirals(size: int, noise: float, classes: int, rng: Generator) -> Sample:
    labels, along = _in_turn(size, classes), np.sqrt(rng.random(size))
    points = (0.3 + 4 * along)[:, None] * _around(2 * np.pi * (1.25 * along + labels / classes))
    return points + 0.5 * noise * _scatter(size, rng), labels


def tilted(size: int, noise: float, classes: int, rng: Generator) -> Sample:
    labels = _in_turn(size, classes)
    local = _scatter(size, rng) * [1.9, 0.1 + noise] + np.c_[0 * labels, 1.5 * (labels - (classes - 1) / 2)]
    return local @ np.array([[1, 1], [-1, 1]]) / np.sqrt(2), labels


def unequal(size: int, noise: float, classes: int, rng: Generator) -> Sample:
    labels = _in_turn(size, classes)
    widths = np.array([[0.5, 0.5], [1.3, 2.2], [1.8, 0.4]])[labels % 3]
    return 0.7 * _centres(classes)[labels] + (0.4 + 2 * noise) * widths * _scatter(size, rng), labels


def imbalanced(size: int, noise: float, classes: int, rng: Generator) -> Sample:
    rows = np.arange(size)
    labels = np.where(rows % 10 == 1, 1 + rows // 10 % max(classes - 1, 1), 0) % classes
    return 0.6 * _centres(classes)[labels] + (0.4 + 2 * noise) * _scatter(size, rng), labels


def outliers(size: int, noise: float, classes: int, rng: Generator) -> Sample:
    points, labels = blobs(size, noise, classes, rng)
    points[12::25] = 7 * _around(2 * np.pi * rng.random(len(points[12::25])))
    return points, labels


def _about(name: str, size: int, noise: float, rng: Generator) -> Sample:
    x = rng.uniform(*X_RANGE, size)
    return np.c_[x, CURVES[name](x) + SIGMA_PER_NOISE[name] * noise * _scatter(size, rng)[:, 0]], None


def line(size: int, noise: float, classes: int, rng: Generator) -> Sample:
    return _about("line", size, noise, rng)


def sine(size: int, noise: float, classes: int, rng: Generator) -> Sample:
    return _about("sine", size, noise, rng)


def steps(size: int, noise: float, classes: int, rng: Generator) -> Sample:
    return _about("steps", size, noise, rng)


def counts(size: int, noise: float, classes: int, rng: Generator) -> Sample:
    x = rng.uniform(0, 10, size)
    return np.c_[x, rng.spawn(1)[0].poisson(np.exp(-0.3 + 0.27 * x))], None


def word_counts(size: int, noise: float, classes: int, rng: Generator) -> Sample:
    labels, lengths = _in_turn(size, classes), 3 + rng.poisson(7, size)
    shares = 0.5 + 0.4 * (1 - noise) * np.linspace(-1, 1, classes)[labels]
    first = rng.spawn(1)[0].binomial(lengths, shares)
    return np.c_[first, lengths - first], labels


def correlated(size: int, noise: float, classes: int, rng: Generator) -> Sample:
    along, across = _around(np.radians([30, 120]))
    return _scatter(size, rng) @ [2 * along, (0.1 + 1.9 * noise) * across], None


def sources(size: int, noise: float, classes: int, rng: Generator) -> Sample:
    """Two uniform signals, each heard by both microphones."""
    return rng.uniform(-1, 1, (size, 2)) @ [[3, 0.8], [1.4, 2.4]] + noise * _scatter(size, rng), None


def track(size: int, noise: float, classes: int, rng: Generator) -> Sample:
    time = np.arange(size)
    return np.c_[0.3 * time - 6, 2.5 * np.sin(time / 6)] + noise * _scatter(size, rng), None


def sticky(size: int, noise: float, classes: int, rng: Generator) -> Sample:
    switches, targets = rng.random((size, 2)).T
    states = np.cumsum((switches < 0.12) * (1 + (targets * (classes - 1)).astype(int))) % classes
    return _centres(classes)[states] + (0.3 + 2.5 * noise) * _scatter(size, rng), states
