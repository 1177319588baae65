"""Model Playground: see how machine-learning algorithms work on 2-D data."""

from playground.api.fitting import Run, fit, load, load_plugin, save, show
from playground.api.rendering import render
from playground.core.dataset import Dataset
from playground.core.errors import CannotFit, FileProblem, PlaygroundError, PlaygroundWarning
from playground.engine.ink import Note, Stroke
from playground.library.datasets import dataset
from playground.plugins.copies import copy_of
from playground.plugins.estimators import adapt

__all__ = [
    "CannotFit", "Dataset", "FileProblem", "Note", "PlaygroundError", "PlaygroundWarning", "Run", "Stroke", "adapt",
    "copy_of", "dataset", "fit", "load", "load_plugin", "render", "save", "show",
]  # fmt: skip
