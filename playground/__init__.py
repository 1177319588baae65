"""Model Playground: see how machine-learning algorithms work on 2-D data."""

from playground.api import Run, fit, load, render, save, show
from playground.core.dataset import Dataset
from playground.core.errors import CannotFit, FileProblem, PlaygroundError, PlaygroundWarning
from playground.library.datasets import dataset

__all__ = [
    "CannotFit", "Dataset", "FileProblem", "PlaygroundError", "PlaygroundWarning", "Run", "dataset", "fit", "load",
    "render", "save", "show",
]  # fmt: skip
