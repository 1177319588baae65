"""Model Playground: see how machine-learning algorithms work on 2-D data."""

from playground.api import fit, render
from playground.core import CannotFit, Dataset, PlaygroundError
from playground.engine.run import Run
from playground.library.datasets import dataset

__all__ = ["CannotFit", "Dataset", "PlaygroundError", "Run", "dataset", "fit", "render"]
