"""The parts of a picture that can be switched on and off."""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, TypeAlias

from numpy.random import Generator

from playground.core.dataset import Dataset
from playground.core.marks import Chart
from playground.core.parameters import When
from playground.core.wording import default_id

Study: TypeAlias = Callable[[Dataset, Any, Generator], Iterator[Chart | None]]
"""A chart that takes many fits, such as an elbow. It yields None between them, and the chart at the end."""


@dataclass(frozen=True)
class Layer:
    """A switch under "Show". A layer with a `study` is a chart that is computed after the picture."""

    name: str
    on: bool = True
    when: When = field(default_factory=dict)
    study: Study | None = None
    place: Literal["below", "beside"] = "below"
    """Where the study's chart goes."""
    _: KW_ONLY
    id: str = ""
    """What marks, scenes and scripts call it, however its name is reworded. They may give the name instead."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", self.id or default_id(self.name))


REGIONS = Layer("Regions", id="regions")
SURFACE = Layer("3-D surface", on=False, id="surface")
MISTAKES = Layer("Mistakes", id="mistakes")
ERROR_BY_STEP = Layer("Error by step", on=False, id="error-by-step")
ERROR_BY_SETTING = Layer("Error by hyperparameter", on=False, id="error-by-hyperparameter")
FOLDS = Layer("Folds", on=False, id="folds")
LEARNING_CURVE = Layer("Learning curve by size", on=False, id="learning-curve")
BIAS_VARIANCE = Layer("Bias² and variance", on=False, id="bias-variance")
ROC = Layer("ROC curve", on=False, id="roc")
PRECISION_RECALL = Layer("Precision–recall", on=False, id="precision-recall")
HISTOGRAM = Layer("Histogram of scores", on=False, id="score-histogram")
CONFUSION = Layer("Confusion matrix", on=False, id="confusion-matrix")
BY_THRESHOLD = (ROC, PRECISION_RECALL, HISTOGRAM, CONFUSION)
BY_REFITTING = (ERROR_BY_STEP, ERROR_BY_SETTING, FOLDS, LEARNING_CURVE)
EVALUATION = (*BY_THRESHOLD, *BY_REFITTING, BIAS_VARIANCE)
