"""Makes an algorithm of any object with scikit-learn's `fit` and `predict`. scikit-learn itself is never imported."""

import copy
import inspect
import itertools
import re
import sys
import warnings
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import (
    REGIONS,
    Algorithm,
    Array,
    CannotFit,
    Dataset,
    PlaygroundError,
    Step,
    Steps,
    count,
    registry,
)
from playground.core.errors import PlaygroundWarning, unknown
from playground.core.tasks import CLASSIFY, CLUSTER, DENSITY, REGRESS, TRANSFORM, Task, task_named
from playground.plugins.estimator_models import (
    SCORERS,
    Detector,
    Fitted,
    Grouper,
    Regressor,
    Transformer,
    blamed,
    dense,
)
from playground.plugins.estimator_settings import params_of

TASKS: dict[str, Task] = {
    "classifier": CLASSIFY,
    "regressor": REGRESS,
    "clusterer": CLUSTER,
    "density_estimator": CLUSTER,
}
_MIXINS = {"ClassifierMixin": "classifier", "RegressorMixin": "regressor", "ClusterMixin": "clusterer"}
NEEDED: dict[Task, tuple[str, ...]] = {
    CLASSIFY: ("predict",),
    REGRESS: ("predict",),
    CLUSTER: ("fit",),
    TRANSFORM: ("transform",),
    DENSITY: SCORERS,
}
"""The tasks that an estimator can have, and the methods of which it then needs one."""


def _fitted(estimator: Any, task: Task, data: Dataset, by_name: bool) -> Fitted:
    width = 1 if task.predicts_y else 2
    columns = list(data.axes[:width]) if by_name else None
    points = Fitted(estimator, columns).given(data.points[:, :width])
    if task.predicts_y:
        estimator.fit(points, data.y.copy())
        return Regressor(estimator, columns)
    if task.fits_classes:
        estimator.fit(points, data.labels.copy())
        return Grouper(estimator, columns, len(data.classes), data.points)
    if task.finds_outliers:
        estimator.fit(points)
        return Detector(estimator, columns, data.points)
    if task.transforms:
        _fit_transformer(estimator, points, data.labels)
        return Transformer(estimator, columns, dense(estimator.transform(points[:1])).size)
    if hasattr(estimator, "fit_predict"):
        members = estimator.fit_predict(points)
    else:
        estimator.fit(points)
        members = estimator.labels_ if hasattr(estimator, "labels_") else estimator.predict(points)
    members = np.asarray(members, dtype=int).reshape(len(data))
    declared = (getattr(estimator, name, 0) or 0 for name in ("n_clusters", "n_components"))
    return Grouper(estimator, columns, max(1, int(members.max()) + 1, *declared), data.points, members)


def _fit_transformer(estimator: Any, points: Any, labels: Array) -> None:
    """A supervised one, such as SelectKBest, needs the labels though its signature does not insist on them."""
    known, parameters = labels >= 0, inspect.signature(estimator.fit).parameters
    if _arguments(estimator) == 1 and not ("y" in parameters and known.any()):
        estimator.fit(points)
    elif known.all():
        estimator.fit(points, labels.copy())
    else:
        try:
            estimator.fit(points)
        except (TypeError, ValueError):
            estimator.fit(points[known], labels[known])


def _arguments(estimator: Any) -> int:
    return sum(each.default is each.empty for each in inspect.signature(estimator.fit).parameters.values())


def _task_of(estimator: Any, data: Dataset | None) -> Task:
    kind = getattr(estimator, "_estimator_type", None)
    # A mixin's tags fail without BaseEstimator behind them, but its name still tells.
    kind = next((_MIXINS[each.__name__] for each in type(estimator).__mro__ if each.__name__ in _MIXINS), kind)
    with suppress(AttributeError):
        kind = estimator.__sklearn_tags__().estimator_type or kind
    if kind in TASKS:
        return TASKS[kind]
    if not (hasattr(estimator, "predict") or hasattr(estimator, "fit_predict")):
        for task in (TRANSFORM, DENSITY):
            if hasattr(estimator, NEEDED[task][0]):
                return task
    if _arguments(estimator) == 1:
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
    if task and task not in NEEDED:
        raise unknown("task for an estimator called", task, NEEDED)
    chosen = task_named(task) if task else _task_of(estimator, data)
    title = name or type(estimator).__name__
    if not any(hasattr(estimator, method) for method in NEEDED[chosen]):
        raise PlaygroundError(f"{title} has no {NEEDED[chosen][0]} method, so there is nothing to draw.")
    with blamed(estimator):
        original = copy.deepcopy(estimator)
    own = original.get_params() if hasattr(original, "get_params") and hasattr(original, "set_params") else {}
    unseeded = [key for key, value in own.items() if key.endswith("random_state") and value is None]

    def fit(data: Dataset, params: Any, rng: Generator) -> Steps:
        given = {key: value for key, value in vars(params).items() if value is not own[key]}
        changes = dict.fromkeys(unseeded, int(rng.integers(2**31))) | given
        _warn_of_recoded_labels(own | changes, data)

        def attempt(by_name: bool) -> Fitted:
            with blamed(original):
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
        answer = "transform" if chosen.transforms else "score_samples" if chosen.finds_outliers else "predict"
        getattr(model, answer)((data.x if chosen.predicts_y else data.points)[:500])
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
        layers=[REGIONS] if chosen.scores_positions else [],
        probabilities=chosen.scores_positions and hasattr(estimator, "predict_proba"),
        source=source,
    )
    registry.register(algorithm, while_in_use=True)
    return algorithm
