"""Model Playground: see how machine-learning algorithms work on 2-D data."""

from playground.api import fit
from playground.core import CannotFit, Dataset, PlaygroundError
from playground.engine.run import Run

__all__ = ["CannotFit", "Dataset", "PlaygroundError", "Run", "fit"]
