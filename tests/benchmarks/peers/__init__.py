"""What each algorithm is timed against. Every module here lists some in `PEERS`."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, field

from sklearn.base import is_classifier, is_regressor


@dataclass(frozen=True)
class Peer:
    algorithm: str
    library: str
    fit: Callable
    """From a Dataset to the peer's fitted model. It does the same work as ours does with `params`."""
    params: dict | Callable = field(default_factory=dict)
    """Ours, or a function of the Dataset that gives them. That function is not timed."""
    picture: Callable | None = None
    """From the peer's model and positions to its answers there: (m, 2) on the plane, or (m, 1) along a curve."""
    data: Callable | None = None
    """From a size to a Dataset, where the usual one for the task would not do."""


def scikit(algorithm, estimator, **params):
    """The peer for an ordinary classifier, regressor or clusterer."""

    def fit(data):
        if is_regressor(estimator):
            return estimator.fit(data.x[:, None], data.y)
        return estimator.fit(data.points, data.labels if is_classifier(estimator) else None)

    return Peer(algorithm, "scikit-learn", fit, params, getattr(type(estimator), "predict", None))


def every_peer():
    modules = (importlib.import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__))
    return [peer for module in modules for peer in module.PEERS]
