"""A model's scores on one part of the points, with one class as the positive one and a threshold on its score."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core import Array, Dataset, PlaygroundError
from playground.core.errors import unknown
from playground.core.number_kinds import is_real
from playground.engine.run import Run

LARGEST = 1e300


@dataclass(frozen=True)
class Judging:
    """How a scene has its fits judged."""

    sealed: bool = False
    positive: str = ""
    threshold: float | None = None

    def parts(self, run: Run) -> dict[str, Dataset]:
        return {name: part for name, part in run.split.parts.items() if not (self.sealed and name == "test")}

    def part(self, run: Run) -> tuple[str, Dataset]:
        """For the curves and the confusion matrix. A threshold is a setting, so validation comes first."""
        parts = self.parts(run)
        return next((name, parts[name]) for name in ("validation", "test", "training") if name in parts)

    def positive_class(self, run: Run) -> int:
        """The second that the model knows, unless another is named."""
        assert run.split.classes is not None
        named = [each for each in run.split.classes.tolist() if run.data.classes[each] == self.positive]
        return int(named[0] if named else run.split.classes[1])

    def predicted(self, run: Run, part: Dataset, step: int) -> Array:
        if self.threshold is None or not run.algorithm.task.fits_classes:
            return run.predict_rows(part, step)
        return self.decided(run, scores_of(run, part, step))

    def decided(self, run: Run, scores: Array) -> Array:
        """Positive where its score reaches the threshold, and otherwise the best of the other classes."""
        positive, others = self.positive_class(run), scores.copy()
        others[:, positive] = -np.inf
        others[:, np.setdiff1d(np.arange(scores.shape[1]), run.split.classes)] = -np.inf  # type: ignore[arg-type]
        return np.where(scores[:, positive] >= self.threshold, positive, others.argmax(axis=1))


def scores_of(run: Run, part: Dataset, step: int = -1) -> Array:
    """A column for each class of the dataset."""
    model = run.steps[step].model
    own = (
        model.score_points(run.measured(part))
        if hasattr(model, "score_points")
        else run.asked(model.scores, part.points)
    )
    return np.clip(run.for_every_class(own).astype(float), -LARGEST, LARGEST)


def evidence_for(run: Run, part: Dataset, step: int, positive: int, scores: Array) -> Array:
    """It ranks as the class's score does, and still does where probabilities have rounded to 0 or 1."""
    model, classes = run.steps[step].model, run.split.classes
    if not (hasattr(model, "logits") and classes is not None and positive in classes):
        return scores[:, positive]
    logits, column = np.clip(run.asked(model.logits, part.points), -LARGEST, LARGEST), classes.tolist().index(positive)
    return logits[:, column] - np.logaddexp.reduce(np.delete(logits, column, axis=1), axis=1)


def ranking(is_positive: Array, evidence: Array) -> tuple[Array, Array, Array]:
    """As the threshold falls: the last row let in, the true positives and the false. Tied points come in together."""
    order = np.argsort(-evidence, kind="stable")
    ends = np.r_[np.flatnonzero(np.diff(evidence[order])), len(order) - 1]
    hits = np.cumsum(is_positive[order])[ends]
    return order[ends], hits, ends + 1 - hits


def roc_curve(is_positive: Array, evidence: Array) -> Array:
    _, hits, alarms = ranking(is_positive, evidence)
    return np.c_[np.r_[0, alarms] / (~is_positive).sum(), np.r_[0, hits] / is_positive.sum()]


def auc(is_positive: Array, evidence: Array) -> float:
    if is_positive.all() or not is_positive.any():
        return float("nan")
    return float(np.trapezoid(*roc_curve(is_positive, evidence).T[::-1]))


def rates(is_positive: Array, is_called: Array) -> dict[str, float]:
    """A rate with nothing to count is 0."""
    hits, called, positives = int((is_positive & is_called).sum()), int(is_called.sum()), int(is_positive.sum())
    return {
        "precision": hits / max(called, 1),
        "recall": hits / max(positives, 1),
        "f1": 2 * hits / max(called + positives, 1),
    }


def confusion(run: Run, truth: Array, predicted: Array) -> Array:
    """Counts of (true class, predicted class), with a last column for "undecided"."""
    counts = np.zeros((len(run.data.classes), len(run.data.classes) + 1), dtype=int)
    np.add.at(counts, (truth, predicted), 1)
    return counts


def evaluate(run: Run, name: str, positive: Any = None, threshold: float | None = None) -> dict[str, Any]:
    task, parts = (
        run.algorithm.task,
        {"train": run.split.train, "validation": run.split.validation, "test": run.split.test},
    )
    if task.scoring is None:
        raise PlaygroundError(f"{run.algorithm.name} predicts no labels or values to evaluate. Use summary.")
    if (part := parts.get("train" if name == "training" else name)) is None:
        raise unknown("part", name, parts)
    if not len(part):
        raise PlaygroundError(f"There are no {name} points. Fit with a larger {name}_share.")
    truth = run.truth(part)
    if not task.fits_classes:
        if positive is not None or threshold is not None:
            raise PlaygroundError("Only a classifier has a positive class and a threshold.")
        rmse = task.scoring.error(run.predict_rows(part), truth)
        return {"rmse": rmse, "r2": 1 - rmse * rmse / float(truth.var()) if np.ptp(truth) else float("nan")}

    known = run.split.train.classes
    if positive is not None and (positive := Dataset([[0, 0]], [positive]).classes[:1] or ("",))[0] not in known:
        raise unknown("class", positive[0], known)
    if threshold is not None and not (is_real(threshold) and np.isfinite(threshold)):
        raise PlaygroundError(f"A threshold is a number, not {threshold}.")
    if threshold is not None and positive is None and len(known) > 2:
        raise PlaygroundError(f"A threshold needs a positive class. Choose from: {', '.join(known)}.")
    judging = Judging(positive=positive[0] if positive else "", threshold=threshold)
    predicted, scores = judging.predicted(run, part, -1), scores_of(run, part)
    one_class = positive is not None or len(known) == 2
    classes = [judging.positive_class(run)] if one_class else np.union1d(truth, predicted[predicted >= 0]).tolist()
    each = [
        rates(truth == at, predicted == at) | {"auc": auc(truth == at, evidence_for(run, part, -1, at, scores))}
        for at in classes
    ]
    means = {key: float(np.mean([own[key] for own in each])) for key in each[0]}
    return {
        "accuracy": float(np.mean(predicted == truth)),
        "confusion": confusion(run, truth, predicted)[:, :-1],
    } | means
