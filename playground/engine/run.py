"""A fit and the steps that it has taken so far."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playground.core import Algorithm, Array, CannotFit, Dataset, PlaygroundError, Step, Steps, registry
from playground.core.settings import as_measured, is_on_plot, resolve
from playground.core.view import grid_points, in_blocks
from playground.engine.holdout import Holdout
from playground.engine.scene import Pane, Scene, check_seed
from playground.engine.training import require_fittable, split

MAX_STEPS = 1000
PAIRS = 2_000_000
"""The most pairs of a query and a point that a model is asked about at once."""
MAX_STEP_POINTS = 10_000_000
"""A step may hold an array as long as the data, so large datasets keep fewer steps."""
ANSWERS = ("transform", "score_samples", "scores", "predict")
NO_SCORES = "does not score positions"


class _WordedLater(Step[Any]):
    @property
    def caption(self) -> str:
        word, *context = vars(self)["_wording"]
        return word(self, *context)


class Run:
    """The steps of one algorithm on one dataset. Predictions and the summary are those of the last step.

    Once it is done it never changes, so any thread may read it.
    """

    def __init__(
        self,
        algorithm: Algorithm,
        data: Dataset,
        values: Mapping[str, Any],
        seed: int = 0,
        test_share: float = 0.0,
        *,
        holdout: Holdout | None = None,
        parts: Array | None = None,
    ) -> None:
        """A `holdout` says more than a test share, and `parts` gives each point's part outright."""
        check_seed(seed)
        self.algorithm, self.data, self.values = algorithm, data, dict(values)
        self.seed, self.holdout = seed, holdout or Holdout(test_share)
        self.test_share = self.holdout.test_share
        parts = self.holdout.parts(data, seed, algorithm.task.fits_classes) if parts is None else parts
        self.split = split(algorithm, data, parts)
        self.fitted = as_measured(algorithm, values, self.split.train)
        """The training points as the algorithm gets them. Its models, and `params`, are in their units."""
        self.units = self.fitted.units
        self.params: Any = None
        self.steps: list[Step] = []
        self.done = False
        self.problem: PlaygroundError | None = None
        self.took_fast_path = False
        self._words_later = registry.is_built_in(algorithm.id)
        """A caption is then worded when it is read, which most never are."""
        self.earlier_model: Any = None
        """Set before it starts, this lets it take its algorithm's `warm` way."""
        self.is_warm = False
        """Then its steps may not be the scene's own, and it serves only during a drag."""
        self._generator: Steps | None = None
        self._newest: Step | None = None
        self._yielded = 0
        self._capacity = int(np.clip(MAX_STEP_POINTS // max(len(data), 1), 60, MAX_STEPS))
        self._stride = 1
        self._last_is_spare = False

    @property
    def identity(self) -> tuple[Any, ...]:
        return self.algorithm, self.data, self.values, self.seed, self.holdout

    @classmethod
    def of(cls, identity: tuple[Any, ...]) -> "Run":
        return cls(*identity[:-1], holdout=identity[-1])

    def advance(self, captioned: bool = True) -> None:
        """Take one step of the fit. A `CannotFit` ends the run and becomes its `problem`."""
        try:
            self._generator = self._generator or self._start()
            step = next(self._generator)
        except StopIteration:
            self.done = True
            if not self.steps:
                self.problem = CannotFit(f"{self.algorithm.name} gave no model: its fit ended without yielding a step.")
        except CannotFit as problem:
            self.fail(problem)
        else:
            if step is not None:
                self._keep(self._completed(step, captioned))

    def fail(self, problem: PlaygroundError) -> None:
        self.done, self.problem, self.steps = True, problem, []

    def _start(self) -> Steps:
        require_fittable(self.algorithm, self.data, self.split)
        train, params = self.fitted, resolve(self.algorithm, self.values, self.split.train)
        places = [name for name, parameter in self.algorithm.parameters.items() if is_on_plot(parameter)]
        self.params = replace(params, **{name: self.units.measured(getattr(params, name)) for name in places})
        self.algorithm.check(train, self.params)
        fit, rng = self.algorithm.fit_for(train, self.params), np.random.default_rng(self.seed)
        self.took_fast_path = fit is not self.algorithm.fit
        warm, earlier, self.earlier_model = self.algorithm.fast.warm, self.earlier_model, None
        if warm and earlier is not None and (steps := warm(train, self.params, rng, earlier)):
            self.is_warm = True
            return steps
        return fit(train, self.params, rng)

    def _completed(self, step: Step, captioned: bool) -> Step:
        """With its count and its caption. This is quicker than `replace`, and steps come in thousands."""
        # A step that is worded later holds the one before it, which must not outlive the thinning of a long run.
        is_worded_later = self._words_later and not step.caption and self._yielded < self._capacity
        done = object.__new__(_WordedLater if is_worded_later else Step)
        (parts := vars(done)).update(vars(step))
        parts["iteration"] = step.iteration if step.iteration >= 0 else self._yielded
        if is_worded_later:
            del parts["caption"]
            parts["_wording"] = self.algorithm.picture.caption, self._newest, self.fitted, self.params
        elif captioned and not step.caption:
            parts["caption"] = self.algorithm.picture.caption(done, self._newest, self.fitted, self.params)
        self._newest = done
        return done

    def _keep(self, step: Step) -> None:
        """Keep the opening steps, the newest, and evenly spaced ones between."""
        opening = self._capacity // 3
        if self._last_is_spare:
            self.steps.pop()
        if len(self.steps) >= self._capacity:
            # An odd factor keeps both halves of an alternating algorithm.
            self.steps[opening:] = self.steps[opening::3]
            self._stride *= 3
        self._last_is_spare = (self._yielded - opening) % self._stride != 0
        self.steps.append(step)
        self._yielded += 1

    def finish(self) -> "Run":
        while not self.done:
            self.advance()
        return self

    @property
    def model(self) -> Any:
        if self.problem:
            raise self.problem
        return self.steps[-1].model

    @property
    def summary(self) -> dict[str, Any]:
        """The final model's facts, in axis units."""
        facts = self.algorithm.picture.summary(self.model, self.fitted, self.params)
        converged = self.steps[-1].converged
        return ({} if converged is None else {"converged": converged}) | facts

    @property
    def scene(self) -> Scene:
        return Scene(self.data, (Pane(self.algorithm.id, self.values),), self.seed, **vars(self.holdout))

    def predict(self, queries: ArrayLike, step: int = -1) -> Array:
        """(m, 2) positions to class or cluster indices. For regression, (m,) x to (m,) y.

        A density gives 0, or -1 for an outlier.
        """
        model = self.model if step == -1 else self.steps[step].model
        if self.algorithm.task.predicts_y:
            return self.asked(model.predict, _numbers(queries, "x values", ()))
        points = _numbers(queries, "[x, y] rows", (2,))
        if self.algorithm.task.finds_outliers:
            return np.where(self.asked(model.score_samples, points) < model.threshold, -1, 0)
        if hasattr(model, "predict"):
            groups = self.asked(model.predict, points)
        else:
            groups = self.asked(self._offering(model, "scores").scores, points).argmax(axis=1)
        return groups if self.split.classes is None else np.where(groups < 0, -1, self.split.classes[groups])

    def predict_rows(self, part: Dataset, step: int = -1) -> Array:
        """As `predict`, for points of the dataset, of which a model may know more than the position."""
        model = self.model if step == -1 else self.steps[step].model
        if hasattr(model, "predict_points"):
            groups = model.predict_points(self.measured(part))
            return groups if self.split.classes is None else self.split.classes[groups]
        return self.predict(part.x if self.algorithm.task.predicts_y else part.points, step)

    def measured(self, part: Dataset) -> Dataset:
        """Points of the dataset, in the units of the fit."""
        is_plain = self.fitted is self.split.train
        return part if is_plain else part.changed(points=self.units.measured(part.points), rows=part.rows)

    def truth(self, part: Dataset) -> Array:
        """What `predict_rows` should give."""
        return part.y if self.algorithm.task.predicts_y else self.data.labels[part.rows]

    def scores(self, queries: ArrayLike) -> Array:
        """(m, 2) positions to (m, k) scores. The largest wins; they are probabilities where the model has them."""
        return self.for_every_class(self._answer("scores", NO_SCORES, queries))

    def transform(self, queries: ArrayLike) -> Array:
        """(m, 2) positions to (m, components), for the task `transform`."""
        return self._answer("transform", "does not transform positions", queries)

    def score_samples(self, queries: ArrayLike) -> Array:
        """(m, 2) positions to (m,) scores, for the task `density`. Higher is more usual."""
        return self._answer("score_samples", "does not say how usual a position is", queries)

    def _answer(self, method: str, refusal: str, queries: ArrayLike) -> Array:
        return self.asked(
            getattr(self._offering(self.model, method, refusal), method), _numbers(queries, "[x, y] rows", (2,))
        )

    def field(self, xs: ArrayLike, ys: ArrayLike) -> Array:
        """The scores on a regular grid, (len(ys), len(xs), k), by the fast path that the canvas uses."""
        axes = [_numbers(axis, "grid values", ()) for axis in (xs, ys)]
        if not all(len(axis) for axis in axes):
            raise PlaygroundError("A grid needs at least one x and one y.")
        # The fast paths rely on rising axes, but images are often laid out from the top down.
        across, up = (slice(None, None, -1 if axis[0] > axis[-1] else 1) for axis in axes)
        model = self.model if self.algorithm.task.finds_outliers else self._offering(self.model, "scores")
        scores = self.field_of(model, axes[0][across], axes[1][up])
        return self.for_every_class(scores[up, across])

    def field_of(self, model: Any, xs: Array, ys: Array) -> Array:
        return self.measured_field(model, *self.units.measured_grid(xs, ys))

    def measured_field(self, model: Any, xs: Array, ys: Array) -> Array:
        """On a grid that is in the units of the fit."""
        if self.algorithm.fast.field:
            return self.algorithm.fast.field(model, xs, ys)
        if hasattr(model, "field"):
            return model.field(xs, ys)
        answer = model.score_samples if self.algorithm.task.finds_outliers else model.scores
        return self._in_blocks(answer, grid_points(xs, ys)).reshape(len(ys), len(xs), -1)

    def asked(self, answer: Callable[[Array], Array], queries: Array) -> Array:
        """A model's answers to queries in axis units."""
        return self._in_blocks(answer, self.units.measured(queries))

    def _in_blocks(self, answer: Callable[[Array], Array], queries: Array) -> Array:
        # A fast model copes with any number, and may have work to do for each call.
        size = max(PAIRS // max(len(self.split.train), 1), 2048)
        return in_blocks(answer, queries, max(size, 65_536) if self.took_fast_path else size)

    def _offering(self, model: Any, method: str, refusal: str = NO_SCORES) -> Any:
        if not hasattr(model, method):
            remedy = next((f"{name}(…)" for name in ANSWERS if hasattr(model, name)), "summary")
            raise PlaygroundError(f"{self.algorithm.name} {refusal}. Use {remedy}.")
        return model

    def for_every_class(self, scores: Array) -> Array:
        """A class with no training points still has its column, and never wins."""
        present = self.split.classes
        if present is None or len(present) == len(self.data.classes):
            return scores
        full = np.full((*scores.shape[:-1], len(self.data.classes)), 0.0 if self.algorithm.probabilities else -np.inf)
        full[..., present] = scores
        return full

    def __repr__(self) -> str:
        return f"<Run of {self.algorithm.id}: {self.steps[-1].caption if self.steps else self.problem}>"


def _numbers(values: ArrayLike, what: str, row_shape: tuple[int, ...]) -> Array:
    try:
        array = np.array(values, dtype=float, ndmin=1 + len(row_shape))
    except (TypeError, ValueError) as error:
        raise PlaygroundError(f"Give the {what} as numbers.") from error
    if not row_shape and array.shape[1:] == (1,):
        array = array[:, 0]
    if array.shape[1:] != row_shape or not np.isfinite(array).all():
        raise PlaygroundError(f"Give a list of finite {what}; these have the shape {array.shape}.")
    return array
