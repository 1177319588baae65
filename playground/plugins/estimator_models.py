"""A user's fitted estimator, as a model of each task: its answers are checked, and it is drawn."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from playground.core import (
    REGIONS,
    Array,
    CannotFit,
    Chart,
    Contours,
    Drawing,
    Fact,
    Lines,
    Points,
    PointStyle,
    Table,
    View,
    Working,
    count,
    grid_points,
    number,
)
from playground.core.marks import LineRole
from playground.core.view import in_blocks

SCORERS = ("score_samples", "decision_function")
OUTLIERS = 0.05


@contextmanager
def blamed(estimator: Any) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise CannotFit(
            f"{type(estimator).__name__} raised {type(error).__name__}: {str(error)[:300].rstrip('.')}."
        ) from error


def dense(answer: Any) -> Array:
    return np.asarray(answer.toarray() if hasattr(answer, "toarray") else answer)


@dataclass(frozen=True, eq=False)
class Fitted:
    estimator: Any
    columns: Sequence[str] | None
    """The names of a DataFrame's columns, if that is what it takes."""

    def summary(self) -> dict[str, Any]:
        return {"estimator": self.estimator}

    def given(self, points: Array) -> Any:
        return (
            points.copy()
            if self.columns is None
            else sys.modules["pandas"].DataFrame(points.copy(), columns=self.columns)
        )

    def ask(self, method: str, points: Array, widths: Sequence[int], finite: bool = True) -> Array:
        """Its answer as (len(points), one of the widths)."""
        with blamed(self.estimator):
            answer = dense(getattr(self.estimator, method)(self.given(points)))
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
    def has_shares(self) -> bool:
        return hasattr(self.estimator, "predict_proba") or (
            hasattr(self.estimator, "predict") and self._answer(self.points[:500]).ndim == 2
        )

    @property
    def _has_margin(self) -> bool:
        return self.members is None and self.groups == 2 and hasattr(self.estimator, "decision_function")

    def scores(self, points: Array) -> Array:
        if hasattr(self.estimator, "predict_proba"):
            shares = self.ask("predict_proba", points, [self.groups, 1][: 1 + (self.groups == 2)])
            return shares if shares.shape[1] == self.groups else np.c_[1 - shares, shares]
        if self._has_margin:
            return self.ask("decision_function", points, [1]) * [-0.5, 0.5]
        answer = self._answer(points) if hasattr(self.estimator, "predict") else self.predict(points)
        return answer if answer.ndim == 2 else (answer[:, None] == np.arange(self.groups)).astype(float)

    def decisions(self, xs: Array, ys: Array, field: Array) -> Array:
        """`predict` has the last word. Scores are kept where they can be, as they make a boundary smooth."""
        if not (hasattr(self.estimator, "predict_proba") or self._has_margin):
            return field
        winners = in_blocks(self.predict, grid_points(xs, ys)).reshape(field.shape[:2])
        if not (overruled := winners != field.argmax(axis=2)).any():
            return field
        if self.groups == 2 and (shifted := _at_own_threshold(field, winners)) is not None:
            return shifted
        return np.where(_with_neighbours(overruled)[..., None], winners[..., None] == np.arange(self.groups), field)

    def _leads(self, view: View) -> Array | None:
        """How much more probable the predicted group is than any other, where that need not be the likeliest."""
        if view.decisions is view.field:
            return None
        wins = view.decisions.argmax(axis=2)[..., None] == np.arange(self.groups)
        return np.where(wins, view.field, 0).max(axis=2) - np.where(wins, 0, view.field).max(axis=2)

    def draw(self, view: View) -> Drawing:
        # One that cannot place new points has no regions, and drawing some would put words in its mouth.
        if view.shows(REGIONS.id) and hasattr(self.estimator, "predict"):
            yield view.regions("smooth", leads=self._leads(view)) if self.has_shares else view.regions()
        if self.members is not None:
            yield PointStyle(groups=self.members)
            yield Fact.of("clusters", "Clusters", len(set(self.members.tolist()) - {-1}))

    def probe(self, at: Array, view: View) -> Drawing:
        if not hasattr(self.estimator, "predict"):
            yield Working("At the probe", ["This clusterer has no answer for a new point."])
            return
        names = view.data.classes if self.members is None else [f"cluster {group + 1}" for group in range(self.groups)]
        lines: list[str | Table] = [f"It predicts {[*names, 'no cluster'][self.predict(at[None])[0]]}."]
        if self.has_shares:
            rows = [[name, f"{share:.3f}"] for name, share in zip(names, self.scores(at[None])[0], strict=True)]
            lines.append(Table(["", "probability"], rows, range(self.groups)))
        yield Working("At the probe", lines)


@dataclass(frozen=True, eq=False)
class Transformer(Fitted):
    components: int

    def transform(self, points: Array) -> Array:
        return self.ask("transform", points, [self.components])

    def draw(self, view: View) -> Drawing:
        for place in range(min(self.components, 2)):
            values = view.remember(("levels", place), partial(self._levels, view.data.points, place))
            xs, ys = (np.linspace(axis[0], axis[-1], len(axis) // 4) for axis in (view.xs, view.ys))
            # It need not have an answer far from the points: a logarithm has none below 0.
            with suppress(CannotFit):
                grid = self.ask("transform", grid_points(xs, ys), [self.components], finite=False)[:, place]
                role: LineRole = "dashed" if place else "thin"
                yield Contours(xs, ys, grid.reshape(len(ys), -1), values, role, legend=f"Equal component {place + 1}")
        yield self._chart(view)

    def _levels(self, points: Array, place: int) -> Array:
        values = self.transform(points)[:, place]
        return np.unique(np.linspace(values.min(), values.max(), 7))

    def _chart(self, view: View, *marks: Points) -> Chart:
        dots = Points(self._plotted(view.data.points[:5000]), "sample", view.data.labels[:5000])
        second = "component 2" * (self.components > 1)
        return Chart("The transformed points", [dots, *marks], x_label="component 1", y_label=second, place="beside")

    def _plotted(self, points: Array) -> Array:
        return np.c_[self.transform(points), np.zeros(len(points))][:, :2]

    def probe(self, at: Array, view: View) -> Drawing:
        yield self._chart(view, Points(self._plotted(at[None]), "active"))
        yield Working("At the probe", [f"It becomes ({', '.join(map(number, self.transform(at[None])[0, :10]))})."])


@dataclass(frozen=True, eq=False)
class Detector(Fitted):
    points: Array

    def score_samples(self, points: Array) -> Array:
        method = next(name for name in SCORERS if hasattr(self.estimator, name))
        return np.nan_to_num(self.ask(method, points, [1], finite=False)[:, 0], nan=-1e300, neginf=-1e300)

    @cached_property
    def threshold(self) -> float:
        """Its own, as scikit-learn's detectors define it. A bare density flags its least usual points."""
        if not hasattr(self.estimator, "score_samples"):
            return 0.0
        own = getattr(self.estimator, "offset_", None)
        if own is None and hasattr(self.estimator, "decision_function"):
            # A pipeline hides its detector's offset, which is the difference between the two scores.
            own = self.score_samples(self.points[:1]) - self.ask("decision_function", self.points[:1], [1])[0]
        return float(np.quantile(self.score_samples(self.points), OUTLIERS) if own is None else np.ravel(own)[0])

    def draw(self, view: View) -> Drawing:
        scores = view.remember("scores", partial(self.score_samples, view.data.points))
        yield Contours(view.xs, view.ys, view.field[..., 0], np.unique(np.quantile(scores, [0.25, 0.5, 0.75])))
        yield Contours(view.xs, view.ys, view.field[..., 0], [self.threshold], "main", legend="Threshold")
        yield Points(view.data.points[scores < self.threshold], "box", legend="Outlier")
        yield Fact.of("outliers", "Outliers", int(np.sum(scores < self.threshold)))

    def probe(self, at: Array, view: View) -> Drawing:
        score, limit = number(self.score_samples(at[None])[0]), number(self.threshold)
        yield Working("At the probe", [f"It scores {score}. Anything under {limit} is an outlier."])


def _at_own_threshold(field: Array, winners: Array) -> Array | None:
    """Two groups' scores, shifted to tie where the winner changes, if one threshold on them parts the winners."""
    lead = field[..., 1] - field[..., 0]
    below, above = lead[winners == 0], lead[winners == 1]
    if not (below.size and above.size and below.max() < above.min()):
        return None
    return np.dstack([np.full(lead.shape, (below.max() + above.min()) / 2), lead])


def _with_neighbours(mask: Array) -> Array:
    padded = np.pad(mask, 1)
    return mask | padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]
