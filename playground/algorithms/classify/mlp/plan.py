"""What the settings mean for training: its rate, its dropout and its end."""

from numpy.random import Generator

from playground.algorithms.classify.mlp.params import Params
from playground.core import Array, point_uniforms

SMALL_LOSS = 0.01
PATIENCE = 20  # epochs


def automatic_rate(params: Params, n: int) -> float:
    """Smaller for a deep network, and for small batches, which are noisy."""
    if params.start == "manual":
        return 0.1
    alpha = 0.15 if params.solver == "adam" else 1.0
    alpha *= (2 if params.activation == "sigmoid" else 1) / params.layers**1.3
    alpha *= min(1, params.batch_size / min(n, 500)) ** 0.5
    return float(f"{alpha:.2g}")


def dropout_masks(ids: Array, params: Params, rng: Generator) -> list[Array]:
    """0 where a unit is silenced. The rest are scaled up to make up for it."""
    p, layers = params.dropout, params.layers if params.dropout else 0
    draws = (point_uniforms(ids, rng, params.units).T for _ in range(layers))
    return [(p <= each) / (1 - p) for each in draws]


def has_settled(losses: list[float], gradient: Array) -> bool:
    """A flat loss alone may only mean a tiny rate, so the gradient counts."""
    flat = len(losses) > PATIENCE and max(losses) - min(losses) < 1e-4
    return losses[-1] < SMALL_LOSS or bool(flat and gradient @ gradient < 1e-6)
