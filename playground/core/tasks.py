"""The tasks: what each one's models offer, how they are scored, and what the engine adds to their pictures."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, Self

import numpy as np

from playground.core.arrays import Array
from playground.core.errors import unknown
from playground.core.layers import BIAS_VARIANCE, BY_REFITTING, BY_THRESHOLD, MISTAKES, Layer
from playground.core.models import Classifier, Clusterer, DensityModel, Regressor, SequenceModel, Shown, Transformer
from playground.core.notes import Fact
from playground.core.wording import number


@dataclass(frozen=True)
class Scoring:
    """How predictions are set against the truth."""

    error_name: str
    error: Callable[[Array, Array], float]
    """`(predicted, truth)`"""
    power: int
    """The errors of several folds combine as the mean of this power."""
    facts: Callable[[str, float, Array], Iterator[Fact]]
    """`(part, error, truth)`, where the part is "training", "validation" or "test"."""
    main: tuple[str, ...]
    """The ids of the facts that set the parts against each other."""


def _share_wrong(predicted: Array, truth: Array) -> float:
    return float(np.mean(predicted != truth))


def _accuracy(part: str, error: float, truth: Array) -> Iterator[Fact]:
    yield Fact.share(f"{part}-accuracy", f"{part.capitalize()} accuracy", 1 - error)


def _rmse(predicted: Array, truth: Array) -> float:
    with np.errstate(over="ignore", invalid="ignore"):
        return float(np.sqrt(np.mean((predicted - truth) ** 2)))


def _rmse_and_r2(part: str, rmse: float, truth: Array) -> Iterator[Fact]:
    if not np.isfinite(rmse):
        return
    is_rounding = rmse < 1e-12 * np.ptp(truth)
    yield Fact(f"{part.capitalize()} RMSE", number(0 if is_rounding else rmse, 4), id=f"{part}-rmse", number=rmse)
    if np.ptp(truth) > 0 and rmse < 1e100 * (deviation := float(truth.std())):
        r2 = 1 - (rmse / deviation) ** 2
        yield Fact(f"{part.capitalize()} R²", number(round(r2, 10), 4), id=f"{part}-r2", number=r2)


@dataclass(frozen=True, eq=False, repr=False)
class Task(str, Generic[Shown]):
    """It is also the text of its id, which is how plug-ins, scripts and files name it."""

    id: str
    _: KW_ONLY
    dataset: str
    """The built-in dataset that suits it."""
    first_algorithm: str
    fits_classes: bool = False
    """Its models are given the labelled points only, and their groups are the classes."""
    predicts_y: bool = False
    """Its models draw a curve. They take x alone, and labels play no part."""
    scores_positions: bool = False
    finds_groups: bool = False
    """Its models make groups of their own, which the engine sets against the labels."""
    finds_outliers: bool = False
    """Its models score how usual a position is, and predict 0, or -1 for an outlier."""
    transforms: bool = False
    """Its models give a position new coordinates, and predict nothing."""
    reads_order: bool = False
    """The order of the rows is time, so they cannot be resampled."""
    scoring: Scoring | None = None
    """With one, points can be held out to test on."""
    layers: Sequence[Layer] = ()

    def __new__(cls, id: str, **_: Any) -> Self:
        return super().__new__(cls, id)

    @property
    def name(self) -> str:
        return self.id.capitalize()

    @property
    def takes_cloud(self) -> bool:
        """Both axes are features, and the rows have no order."""
        return not (self.predicts_y or self.reads_order)

    @property
    def has_outline(self) -> bool:
        """One line, a curve or a boundary, can stand for a model: as a ghost, or as a fit to a resample."""
        return self.predicts_y or self.scores_positions or self.finds_outliers


CLASSIFY: Task[Classifier] = Task(
    "classify",
    dataset="moons",
    first_algorithm="svm",
    fits_classes=True,
    scores_positions=True,
    scoring=Scoring(
        "error rate", _share_wrong, 1, _accuracy, ("training-accuracy", "validation-accuracy", "test-accuracy")
    ),
    layers=(MISTAKES, *BY_REFITTING, *BY_THRESHOLD),
)
REGRESS: Task[Regressor] = Task(
    "regress",
    dataset="sine",
    first_algorithm="linear",
    predicts_y=True,
    scoring=Scoring("RMSE", _rmse, 2, _rmse_and_r2, ("training-rmse", "validation-rmse", "test-rmse")),
    layers=(*BY_REFITTING, BIAS_VARIANCE),
)
CLUSTER: Task[Clusterer] = Task(
    "cluster", dataset="blobs", first_algorithm="kmeans", scores_positions=True, finds_groups=True
)
TRANSFORM: Task[Transformer] = Task("transform", dataset="correlated", first_algorithm="pca", transforms=True)
DENSITY: Task[DensityModel] = Task("density", dataset="outliers", first_algorithm="kde", finds_outliers=True)
SEQUENCE: Task[SequenceModel] = Task("sequence", dataset="sticky", first_algorithm="hmm", reads_order=True)
TASKS: tuple[Task[Any], ...] = (CLASSIFY, REGRESS, CLUSTER, TRANSFORM, DENSITY, SEQUENCE)


def task_named(name: str) -> Task[Any]:
    if name not in TASKS:
        raise unknown("task", name, TASKS)
    return next(task for task in TASKS if task == name)
