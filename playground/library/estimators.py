"""Makes an algorithm of any object with scikit-learn's `fit` and `predict`. scikit-learn itself is never imported."""

import copy
import inspect
import itertools
import re
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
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
    number,
    registry,
)
from playground.core.errors import PlaygroundWarning, unknown
from playground.core.tasks import CLASSIFY, CLUSTER, REGRESS, Task, task_named
from playground.library.estimator_settings import params_of

TASKS: dict[str, Task] = {
    "classifier": CLASSIFY,
    "regressor": REGRESS,
    "clusterer": CLUSTER,
    "density_estimator": CLUSTER,
}


@contextmanager
def _blamed(estimator: Any) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise CannotFit(
            f"{type(estimator).__name__} raised {type(error).__name__}: {str(error)[:300].rstrip('.')}."
        ) from error


@dataclass(frozen=True, eq=False)
class Fitted:
    estimator: Any
    columns: Sequence[str] | None
    """The names of a DataFrame's columns, if that is what it takes."""

    def given(self, points: Array) -> Any:
        return (
            points.copy()
            if self.columns is None
            else sys.modules["pandas"].DataFrame(points.copy(), columns=self.columns)
        )

    def ask(self, method: str, points: Array, widths: Sequence[int], finite: bool = True) -> Array:
        """Its answer as (len(points), one of the widths)."""
        with _blamed(self.estimator):
            answer = np.asarray(getattr(self.estimator, method)(self.given(points)))
        who = f"{type(self.estimator).__name__}.{method}"
        if answer.shape not in [(len(points), width) for width in widths] + [(len(points),)] * (1 in widths):
            due = " or ".join(f"({len(points)},{f' {width}' * (width > 1)})" for width in widths)
            raise CannotFit(
                f"{who} gave the shape {answer.shape} for {count(len(points), 'point')}, where {due} was due."
            )
        try:
            numbers = answer.astype(float).reshape(len(points), -1) if len(points) else np.empty((0, widths[0]))
        except (TypeError, ValueError):
            raise CannotFit(f"{who} gave “{str(answer.flat[0])[:40]}”, where a number was due.") from None
        if finite and not np.isfinite(numbers).all():
            row = int(np.argmin(np.isfinite(numbers).all(axis=1)))
            kind, place = "NaN" if np.isnan(numbers[row]).any() else "infinity", ", ".join(map(number, points[row]))
            raise CannotFit(f"{who} gave {kind} at ({place}). Look for an overflow, or a division by 0.")
        return numbers


@dataclass(frozen=True, eq=False)
class Regressor(Fitted):
    def predict(self, x: Array) -> Array:
        return self.ask("predict", x[:, None], [1])[:, 0]

    def summary(self) -> dict[str, Any]:
        return {"estimator": self.estimator}

    def draw(self, view: View) -> Drawing:
        # It need not have an answer far from the points: a logarithm has none below 0.
        heights = self.ask("predict", view.xs[:, None], [1], finite=False)[:, 0]
        yield Lines(np.c_[view.xs, np.where(np.isfinite(heights), heights, np.nan)], "main")

    def probe(self, at: Array, view: View) -> Drawing:
        yield Working(f"At x = {number(at[0])}", [f"It predicts y = {number(self.predict(at[:1])[0])}."])


@dataclass(frozen=True, eq=False)
class Grouper(Fitted):
    """A classifier, or a clusterer whose `members` are the fitted points' clusters."""

    groups: int
    points: Array
    members: Array | None = None

    def predict(self, points: Array) -> Array:
        if self.members is not None and not hasattr(self.estimator, "predict"):
            from scipy.spatial import KDTree

            return self.members[KDTree(self.points).query(points)[1]]
        answer = self._answer(points)
        return answer.argmax(axis=1) if answer.ndim == 2 else answer

    def _answer(self, points: Array) -> Array:
        """What `predict` says: (m,) groups, or (m, groups) probabilities."""
        answer = self.ask("predict", points, sorted({1, self.groups}))
        lowest, are_shares = 0 if self.members is None else -1, bool(((answer >= 0) & (answer <= 1)).all())
        if (
            answer.shape[1] == 1
            and (answer == answer.round()).all()
            and ((answer >= lowest) & (answer < self.groups)).all()
        ):
            return answer[:, 0].astype(int)
        if are_shares and (answer.shape[1] > 1 or self.groups == 2):
            return answer if answer.shape[1] > 1 else np.c_[1 - answer, answer]
        stray = answer.flat[int(np.argmax((answer != answer.round()) | (answer < lowest) | (answer >= self.groups)))]
        raise CannotFit(
            f"{type(self.estimator).__name__}.predict gave {number(stray)}. "
            f"It must give the numbers that fit was given, 0 to {self.groups - 1}, or each one's probability."
        )

    @cached_property
    def has_probabilities(self) -> bool:
        return _has_probabilities(self.estimator) or (
            hasattr(self.estimator, "predict") and self._answer(self.points[:500]).ndim == 2
        )

    def scores(self, points: Array) -> Array:
        if _has_probabilities(self.estimator):
            shares = self.ask("predict_proba", points, [self.groups, 1][: 1 + (self.groups == 2)])
            return shares if shares.shape[1] == self.groups else np.c_[1 - shares, shares]
        if self.members is None and self.groups == 2 and hasattr(self.estimator, "decision_function"):
            return self.ask("decision_function", points, [1]) * [-0.5, 0.5]
        answer = self._answer(points) if hasattr(self.estimator, "predict") else self.predict(points)
        return answer if answer.ndim == 2 else (answer[:, None] == np.arange(self.groups)).astype(float)

    def summary(self) -> dict[str, Any]:
        return {"estimator": self.estimator}

    def draw(self, view: View) -> Drawing:
        # One that cannot place new points has no regions, and drawing some would put words in its mouth.
        if view.shows(REGIONS.id) and hasattr(self.estimator, "predict"):
            yield view.regions("smooth" if self.has_probabilities else "flat")
        if self.members is not None:
            yield PointStyle(groups=self.members)
            yield Fact.of("clusters", "Clusters", len(set(self.members.tolist()) - {-1}))

    def probe(self, at: Array, view: View) -> Drawing:
        if not hasattr(self.estimator, "predict"):
            yield Working("At the probe", ["This clusterer has no answer for a new point."])
            return
        names = view.data.classes if self.members is None else [f"cluster {group + 1}" for group in range(self.groups)]
        lines: list[str | Table] = [f"It predicts {[*names, 'no cluster'][self.predict(at[None])[0]]}."]
        if self.has_probabilities:
            rows = [[name, f"{share:.3f}"] for name, share in zip(names, self.scores(at[None])[0], strict=True)]
            lines.append(Table(["", "probability"], rows, range(self.groups)))
        yield Working("At the probe", lines)


def _has_probabilities(estimator: Any) -> bool:
    # An SVC's probabilities come from a second model, and their winner need not be what it predicts.
    return hasattr(estimator, "predict_proba") and getattr(estimator, "probability", None) is not True


def _fitted(estimator: Any, task: Task, data: Dataset, by_name: bool) -> Regressor | Grouper:
    width = 1 if task.predicts_y else 2
    columns = list(data.axes[:width]) if by_name else None
    points = Fitted(estimator, columns).given(data.points[:, :width])
    if task.predicts_y:
        estimator.fit(points, data.y.copy())
        return Regressor(estimator, columns)
    if task.fits_classes:
        estimator.fit(points, data.labels.copy())
        return Grouper(estimator, columns, len(data.classes), data.points)
    if hasattr(estimator, "fit_predict"):
        members = estimator.fit_predict(points)
    else:
        estimator.fit(points)
        members = estimator.labels_ if hasattr(estimator, "labels_") else estimator.predict(points)
    members = np.asarray(members, dtype=int).reshape(len(data))
    declared = (getattr(estimator, name, 0) or 0 for name in ("n_clusters", "n_components"))
    return Grouper(estimator, columns, max(1, int(members.max()) + 1, *declared), data.points, members)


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


def _warn_of_recoded_labels(settings: Mapping[str, Any], data: Dataset) -> None:
    """The estimator knows the classes only as 0, 1, 2…"""
    for key, weights in settings.items():
        named = (
            Dataset(classes=list(weights)).classes if key.endswith("class_weight") and isinstance(weights, dict) else ()
        )
        if moved := [name for name in named if name in data.classes and name != str(data.classes.index(name))]:
            codes = ", ".join(f"{place} for “{name}”" for place, name in enumerate(data.classes))
            message = f"{key} names the label “{moved[0]}”, but the estimator is given {codes}. Use those numbers."
            warnings.warn(message, PlaygroundWarning, stacklevel=2)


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
    unseeded = [key for key, value in own.items() if key.endswith("random_state") and value is None]

    def fit(data: Dataset, params: Any, rng: Generator) -> Steps:
        given = {key: value for key, value in vars(params).items() if value is not own[key]}
        changes = dict.fromkeys(unseeded, int(rng.integers(2**31))) | given
        _warn_of_recoded_labels(own | changes, data)

        def attempt(by_name: bool) -> Regressor | Grouper:
            with _blamed(original):
                fresh = copy.deepcopy(original)
                if changes:
                    fresh.set_params(**copy.deepcopy(changes))
                return _fitted(fresh, chosen, data, by_name)

        try:
            model = attempt(by_name=False)
        except CannotFit as problem:
            # Most models want an array. One that picks its columns by name says so only by failing.
            if "pandas" not in sys.modules:
                raise
            try:
                model = attempt(by_name=True)
            except CannotFit as second:
                is_about_names = re.search("column|dataframe", str(problem), re.IGNORECASE)
                raise (second if is_about_names else problem) from problem.__cause__
        model.predict((data.x if chosen.predicts_y else data.points)[:500])
        return iter([Step(model, f"{title}, fitted to {count(len(data), 'point')}.")])

    source = ""
    with suppress(TypeError, OSError):  # a class typed at the prompt has no file
        source = inspect.getsourcefile(type(estimator)) or ""
    ids = (f"{registry.OWN}{title}{f'-{place}' * (place > 1)}" for place in itertools.count(1))
    algorithm = Algorithm(
        id=next(each for each in ids if registry.lookup(each) is None),
        name=title,
        task=chosen,
        params=params_of(original, own),
        fit=fit,
        idea=(inspect.getdoc(type(estimator)) or "Your own model.").partition("\n\n")[0].replace("\n", " "),
        layers=[] if chosen.predicts_y else [REGIONS],
        probabilities=_has_probabilities(estimator),
        source=source,
    )
    registry.register(algorithm, while_in_use=True)
    return algorithm
