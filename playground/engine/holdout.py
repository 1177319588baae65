"""Which points are for training, which for validation, and which for the test."""

from dataclasses import dataclass

import numpy as np

from playground.core import Array, Dataset, PlaygroundError, point_order
from playground.core.number_kinds import is_real, is_whole

TRAINING, VALIDATION, TEST = 0, 1, 2
FOLDS = 5
MAX_SHARE = 0.9


def _places(data: Dataset, seed: int) -> Array:
    """Each id has its own place on a circle, so an edit moves no other point in or out.

    Golden-ratio spacing keeps a share close to the one asked for even among twenty points, as independent draws
    would not.
    """
    return (np.random.default_rng([seed, 2]).random() + data.ids * 0.6180339887498949) % 1


def folds_of(data: Dataset, seed: int, stratify: bool) -> Array:
    order = point_order(data.ids, np.random.default_rng([seed, 3]))
    return np.argsort(order[np.argsort(data.labels[order], kind="stable")] if stratify else order) % FOLDS


@dataclass(frozen=True)
class Holdout:
    test_share: float = 0.0
    validation_share: float = 0.0
    stratify: bool = False
    """Each class gives the same share of its points."""
    fold: int | None = None
    """From 1. That fold of cross-validation is the validation points."""

    def __post_init__(self) -> None:
        for name, share in (("test", self.test_share), ("validation", self.validation_share)):
            if not is_real(share) or not 0 <= share <= MAX_SHARE:
                raise PlaygroundError(f"The {name} share must be a number from 0 to {MAX_SHARE}, not {share}.")
        if self.test_share + self.validation_share > MAX_SHARE + 1e-9:
            raise PlaygroundError(f"The test and validation shares together may hold out at most {MAX_SHARE}.")
        if self.fold is not None and not (is_whole(self.fold) and 1 <= self.fold <= FOLDS):
            raise PlaygroundError(f"A fold is a whole number from 1 to {FOLDS}, not {self.fold}.")

    @property
    def holds_any(self) -> bool:
        return bool(self.test_share or self.validation_share or self.fold)

    def parts(self, data: Dataset, seed: int, labelled_only: bool) -> Array:
        """TRAINING, VALIDATION or TEST for each point."""
        parts = np.zeros(len(data), dtype=np.int8)
        if not self.holds_any:
            return parts
        places = _places(data, seed)
        for label in np.unique(data.labels) if self.stratify else ():
            own = data.labels == label
            places[own] = (np.argsort(np.argsort(places[own])) + 0.5) / own.sum()
        parts[places < self.test_share] = TEST
        if self.fold is None:
            parts[(parts != TEST) & (places < self.test_share + self.validation_share)] = VALIDATION
        else:
            pool = np.flatnonzero((parts != TEST) & ((data.labels >= 0) | (not labelled_only)))
            parts[pool[folds_of(data.select(pool), seed, self.stratify) == self.fold - 1]] = VALIDATION
        return parts
