"""Which points an algorithm is given."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from playground.core import Algorithm, Array, CannotFit, Dataset, Offer, count, point_order
from playground.engine.holdout import TEST, TRAINING, VALIDATION


@dataclass(frozen=True, eq=False)
class Split:
    train: Dataset
    validation: Dataset
    test: Dataset
    """Its labels, like the validation points', index the whole dataset's classes."""
    classes: Array | None
    """For a classifier, the whole dataset's index of each class in `train`."""

    @property
    def parts(self) -> dict[str, Dataset]:
        named = {"training": self.train, "validation": self.validation, "test": self.test}
        return {name: part for name, part in named.items() if len(part)}

    def pool(self, data: Dataset) -> Dataset:
        """What cross-validation cuts into folds, so that the test points choose nothing."""
        return data.select(np.union1d(self.train.rows, self.validation.rows).astype(int))


def split(algorithm: Algorithm, data: Dataset, parts: Array) -> Split:
    usable = data.labels >= 0 if algorithm.task.fits_classes else np.ones(len(data), dtype=bool)
    parts = parts * bool(algorithm.task.scoring)
    whole = data.changed()  # numbers the rows afresh
    if usable.all() and (parts == TRAINING).all():
        train, validation = whole, whole.select(~usable)
        test = validation
    else:
        train, validation, test = (whole.select(usable & (parts == part)) for part in (TRAINING, VALIDATION, TEST))
    if not algorithm.task.fits_classes:
        return Split(train, validation, test, None)
    present = np.flatnonzero(train.class_counts)
    if len(present) == len(data.classes):
        return Split(train, validation, test, present)
    names = [data.classes[index] for index in present]
    return Split(
        train.changed(labels=np.searchsorted(present, train.labels), classes=names, rows=train.rows),
        validation,
        test,
        present,
    )


def require_fittable(algorithm: Algorithm, data: Dataset, parts: Split) -> None:
    train = parts.train
    tested = " Or lower the test share." if len(parts.test) else " Or hold out fewer." * bool(len(parts.validation))
    if not len(data) and algorithm.min_points:
        raise CannotFit("There are no points yet. Click on the canvas to add some.")
    if algorithm.task.fits_classes and not (data.labels >= 0).any():
        raise CannotFit("A classifier needs labels. Add points of two classes, or select some and give them a class.")
    if algorithm.task.fits_classes and len(train.classes) < 2:
        raise CannotFit(f"Add a point of a second class.{tested}")
    if len(train) < algorithm.min_points:
        raise CannotFit(f"{algorithm.name} needs {count(algorithm.min_points, 'point')} or more. Add some.{tested}")
    if len(train) > (limit := algorithm.max_points):
        raise CannotFit(
            f"{algorithm.name} takes up to {limit:,} points, and there are {len(train):,}. Take a sample.",
            Offer(f"Keep a sample of {limit:,}", partial(_sampled, limit), id="sample"),
        )


def _sampled(size: int, data: Dataset, rng: np.random.Generator) -> Dataset:
    return sample(data, size, rng)


def sample(data: Dataset, size: int, rng: np.random.Generator) -> Dataset:
    """Some of the points, in their order."""
    return data.select(np.sort(point_order(data.ids, rng)[:size]))
