"""Makes an algorithm of any object with scikit-learn's `fit` and `predict`. scikit-learn itself is never imported."""

import copy
import inspect
import itertools
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, make_dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import (
    REGIONS,
    Algorithm,
    Array,
    CannotFit,
    Dataset,
    Drawing,
    Fact,
    Lines,
    PlaygroundError,
    PointStyle,
    Step,
    Steps,
    Table,
    View,
    Working,
    count,
    flag,
    integer,
    number,
    real,
    registry,
)
from playground.core.errors import unknown
from playground.core.tasks import CLASSIFY, CLUSTER, REGRESS, Task, task_named

TASKS: dict[str, Task] = {
    "classifier": CLASSIFY,
    "regressor": REGRESS,
    "clusterer": CLUSTER,
    "density_estimator": CLUSTER,
}
_PLUMBING = {
    "random_state", "verbose", "verbose_interval", "n_jobs", "warm_start", "cache_size", "copy", "copy_x", "copy_X",
    "leaf_size", "seed", "test_share",
}  # fmt: skip


@contextmanager
def _blamed(estimator: Any) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise CannotFit(
            f"{type(estimator).__name__} raised {type(error).__name__}: {str(error)[:300].rstrip('.')}."
        ) from error


@dataclass(frozen=True, eq=False)
class Regressor:
    estimator: Any

    def predict(self, x: Array) -> Array:
        with _blamed(self.estimator):
            return np.asarray(self.estimator.predict(x[:, None].copy()), dtype=float).reshape(len(x))

    def summary(self) -> dict[str, Any]:
        return {"estimator": self.estimator}

    def draw(self, view: View) -> Drawing:
        yield Lines(np.c_[view.xs, self.predict(view.xs)], "main")

    def probe(self, at: Array, view: View) -> Drawing:
        yield Working(f"At x = {number(at[0])}", [f"It predicts y = {number(self.predict(at[:1])[0])}."])


@dataclass(frozen=True, eq=False)
class Grouper:
    """A classifier, or a clusterer whose `members` are the fitted points' clusters."""

    estimator: Any
    groups: int
    points: Array
    members: Array | None = None

    def predict(self, points: Array) -> Array:
        if self.members is not None and not hasattr(self.estimator, "predict"):
            from scipy.spatial import KDTree

            return self.members[KDTree(self.points).query(points)[1]]
        with _blamed(self.estimator):
            groups = np.asarray(self.estimator.predict(points.copy())).reshape(len(points)).astype(int)
            if groups.max(initial=0) >= self.groups or groups.min(initial=0) < (0 if self.members is None else -1):
                raise ValueError(f"predict must give the numbers that fit was given, 0 to {self.groups - 1}")
            return groups

    def scores(self, points: Array) -> Array:
        if _has_probabilities(self.estimator):
            with _blamed(self.estimator):
                return np.asarray(self.estimator.predict_proba(points.copy()), dtype=float).reshape(
                    len(points), self.groups
                )
        if self.members is None and self.groups == 2 and hasattr(self.estimator, "decision_function"):
            with _blamed(self.estimator):
                return np.outer(self.estimator.decision_function(points.copy()), [-0.5, 0.5])
        return (self.predict(points)[:, None] == np.arange(self.groups)).astype(float)

    def summary(self) -> dict[str, Any]:
        return {"estimator": self.estimator}

    def draw(self, view: View) -> Drawing:
        # One that cannot place new points has no regions, and drawing some would put words in its mouth.
        if view.shows(REGIONS.id) and hasattr(self.estimator, "predict"):
            yield view.regions("smooth" if _has_probabilities(self.estimator) else "flat")
        if self.members is not None:
            yield PointStyle(groups=self.members)
            yield Fact.of("clusters", "Clusters", len(set(self.members.tolist()) - {-1}))

    def probe(self, at: Array, view: View) -> Drawing:
        if not hasattr(self.estimator, "predict"):
            yield Working("At the probe", ["This clusterer has no answer for a new point."])
            return
        names = view.data.classes if self.members is None else [f"cluster {group + 1}" for group in range(self.groups)]
        lines: list[str | Table] = [f"It predicts {[*names, 'no cluster'][self.predict(at[None])[0]]}."]
        if _has_probabilities(self.estimator):
            rows = [[name, f"{share:.3f}"] for name, share in zip(names, self.scores(at[None])[0], strict=True)]
            lines.append(Table(["", "probability"], rows, range(self.groups)))
        yield Working("At the probe", lines)


def _has_probabilities(estimator: Any) -> bool:
    # An SVC's probabilities come from a second model, and their winner need not be what it predicts.
    return hasattr(estimator, "predict_proba") and getattr(estimator, "probability", None) is not True


def _fitted(estimator: Any, task: Task, data: Dataset) -> Regressor | Grouper:
    points = data.points.copy()
    if task.predicts_y:
        estimator.fit(points[:, :1], points[:, 1])
        return Regressor(estimator)
    if task.fits_classes:
        estimator.fit(points, data.labels.copy())
        return Grouper(estimator, len(data.classes), data.points)
    if hasattr(estimator, "fit_predict"):
        members = estimator.fit_predict(points)
    else:
        estimator.fit(points)
        members = estimator.labels_ if hasattr(estimator, "labels_") else estimator.predict(points)
    members = np.asarray(members, dtype=int).reshape(len(data))
    declared = (getattr(estimator, name, 0) or 0 for name in ("n_clusters", "n_components"))
    return Grouper(estimator, max(1, int(members.max()) + 1, *declared), data.points, members)


def _task_of(estimator: Any, data: Dataset | None) -> Task:
    kind = getattr(estimator, "_estimator_type", None)
    if hasattr(estimator, "__sklearn_tags__"):
        kind = estimator.__sklearn_tags__().estimator_type
    if kind in TASKS:
        return TASKS[kind]
    required = [each for each in inspect.signature(estimator.fit).parameters.values() if each.default is each.empty]
    if len(required) == 1:
        return CLUSTER
    labelled = data is None or np.count_nonzero(data.class_counts) > 1
    return CLASSIFY if labelled or hasattr(estimator, "predict_proba") else REGRESS


def _declared(name: str, value: Any) -> Any:
    """A control for a number or a switch. The estimator itself says what is out of range."""
    words = {"label": name, "help": f"The estimator's own {name}."}
    if isinstance(value, bool):
        return flag(value, **words)
    if isinstance(value, int) and 0 < value <= 10**8:
        return integer(value, low=0, high=10**9, slider=(1, max(20, 4 * value)), **words)
    if isinstance(value, float) and 1e-27 < value < 1e27:
        return real(value, low=0, high=1e30, log=True, slider=(value / 1000, value * 1000), **words)
    return None


def adapt(estimator: Any, task: str | None = None, name: str = "", data: Dataset | None = None) -> Algorithm:
    """The estimator is copied for each fit, and never changed. `data` settles the task of one that does not say."""
    if isinstance(estimator, type) or not callable(getattr(estimator, "fit", None)):
        raise PlaygroundError(
            "Give an algorithm's id, such as “svm”, or an object with fit and predict, such as SVC()."
        )
    if task and task not in TASKS.values():
        raise unknown("task for an estimator called", task, dict.fromkeys(TASKS.values()))
    chosen = task_named(task) if task else _task_of(estimator, data)
    title = name or type(estimator).__name__
    if not chosen.finds_groups and not hasattr(estimator, "predict"):
        raise PlaygroundError(f"{title} has no predict method, so there is nothing to draw.")
    with _blamed(estimator):
        original = copy.deepcopy(estimator)
    own = original.get_params() if hasattr(original, "get_params") and hasattr(original, "set_params") else {}
    declared = {
        key: _declared(key, value)
        for key, value in own.items()
        if key.isidentifier() and key.rpartition("__")[2] not in _PLUMBING
    }
    unseeded = [key for key, value in own.items() if key.endswith("random_state") and value is None]

    def fit(data: Dataset, params: Any, rng: Generator) -> Steps:
        with _blamed(original):
            fresh = copy.deepcopy(original)
            if changes := vars(params) | dict.fromkeys(unseeded, int(rng.integers(2**31))):
                fresh.set_params(**changes)
            model = _fitted(fresh, chosen, data)
        model.predict(data.x[:1] if chosen.predicts_y else data.points[:1])
        return iter([Step(model, f"{title}, fitted to {count(len(data), 'point')}.")])

    source = ""
    with suppress(TypeError, OSError):  # a class typed at the prompt has no file
        source = inspect.getsourcefile(type(estimator)) or ""
    ids = (f"{registry.OWN}{title}{f'-{place}' * (place > 1)}" for place in itertools.count(1))
    algorithm = Algorithm(
        id=next(each for each in ids if registry.lookup(each) is None),
        name=title,
        task=chosen,
        params=make_dataclass("Params", [(key, Any, field) for key, field in declared.items() if field], frozen=True),
        fit=fit,
        idea=(inspect.getdoc(type(estimator)) or "Your own model.").partition("\n\n")[0].replace("\n", " "),
        layers=[] if chosen.predicts_y else [REGIONS],
        probabilities=_has_probabilities(estimator),
        source=source,
    )
    registry.register(algorithm, while_in_use=True)
    return algorithm
