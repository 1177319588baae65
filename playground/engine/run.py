"""A fit and the steps that it has taken so far."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playground.core import Algorithm, Array, CannotFit, Dataset, PlaygroundError, Step, Steps
from playground.core.settings import resolve
from playground.core.view import field_of
from playground.engine.scene import Pane, Scene, check_split, held_out_points
from playground.engine.training import require_fittable, split

MAX_STEPS = 1000
MAX_STEP_POINTS = 10_000_000
"""A step may hold an array as long as the data, so large datasets keep fewer steps."""


class Run:
    """The steps of one algorithm on one dataset. Predictions and the summary are those of the last step."""

    def __init__(
        self,
        algorithm: Algorithm,
        data: Dataset,
        values: Mapping[str, Any],
        seed: int = 0,
        test_share: float = 0.0,
        held_out: Array | None = None,
    ) -> None:
        check_split(seed, test_share)
        self.algorithm, self.data, self.values = algorithm, data, dict(values)
        self.seed, self.test_share = seed, test_share
        self.split = split(algorithm, data, held_out_points(data, test_share, seed) if held_out is None else held_out)
        self.params: Any = None
        self.steps: list[Step] = []
        self.done = False
        self.problem: PlaygroundError | None = None
        self.memory: dict[Hashable, Any] = {}
        self._generator: Steps | None = None
        self._yielded = 0
        self._capacity = int(np.clip(MAX_STEP_POINTS // max(len(data), 1), 60, MAX_STEPS))
        self._stride = 1
        self._last_is_spare = False

    def advance(self) -> None:
        """Take one step of the fit. A `CannotFit` ends the run and becomes its `problem`."""
        try:
            if self._generator is None:
                require_fittable(self.algorithm, self.data, self.split)
                self.params = resolve(self.algorithm, self.values, self.split.train)
                self._generator = self.algorithm.fit(self.split.train, self.params, np.random.default_rng(self.seed))
            step = next(self._generator)
        except StopIteration:
            self.done = True
        except CannotFit as problem:
            self.done, self.problem, self.steps = True, problem, []
        else:
            if step is not None:
                iteration = step.iteration if step.iteration >= 0 else self._yielded
                # Quicker than `replace`, and a fit may yield thousands of steps.
                parts: dict[str, Any] = vars(step) | {"iteration": iteration, "line": _current_line(self._generator)}
                self._keep(Step(**parts))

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
        converged = self.model and self.steps[-1].converged
        return ({} if converged is None else {"converged": converged}) | self.model.summary()

    @property
    def scene(self) -> Scene:
        return Scene(self.data, (Pane(self.algorithm.id, self.values),), self.seed, self.test_share)

    def predict(self, queries: ArrayLike, step: int = -1) -> Array:
        """(m, 2) positions to class or cluster indices. For regression, (m,) x to (m,) y."""
        model = self.model if step == -1 else self.steps[step].model
        if self.algorithm.task == "regress":
            return model.predict(_numbers(queries, "x values", ()))
        points = _numbers(queries, "[x, y] rows", (2,))
        groups = (
            model.predict(points) if hasattr(model, "predict") else self._scorer(model).scores(points).argmax(axis=1)
        )
        return groups if self.split.classes is None else np.where(groups < 0, -1, self.split.classes[groups])

    def predict_rows(self, part: Dataset, step: int = -1) -> Array:
        """As `predict`, for points of the dataset, of which a model may know more than the position."""
        model = self.model if step == -1 else self.steps[step].model
        if hasattr(model, "predict_points") and self.split.classes is not None:
            return self.split.classes[model.predict_points(part)]
        return self.predict(part.points, step)

    def scores(self, queries: ArrayLike) -> Array:
        """(m, 2) positions to (m, k) scores. The largest wins; they are probabilities where the model has them."""
        return self._for_every_class(self._scorer(self.model).scores(_numbers(queries, "[x, y] rows", (2,))))

    def field(self, xs: ArrayLike, ys: ArrayLike) -> Array:
        """The scores on a regular grid, (len(ys), len(xs), k), by the fast path that the canvas uses."""
        axes = [_numbers(axis, "grid values", ()) for axis in (xs, ys)]
        if not all(len(axis) for axis in axes):
            raise PlaygroundError("A grid needs at least one x and one y.")
        # The fast paths rely on rising axes, but images are often laid out from the top down.
        across, up = (slice(None, None, -1 if axis[0] > axis[-1] else 1) for axis in axes)
        scores = field_of(self._scorer(self.model), axes[0][across], axes[1][up])
        return self._for_every_class(scores[up, across])

    def _scorer(self, model: Any) -> Any:
        if not hasattr(model, "scores"):
            remedy = "predict(x)" if self.algorithm.task == "regress" else "summary"
            raise PlaygroundError(f"{self.algorithm.name} does not score positions. Use {remedy}.")
        return model

    def _for_every_class(self, scores: Array) -> Array:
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


def _current_line(generator: Any) -> int:
    """Where a generator is paused, following `yield from` as long as that stays in the same file."""
    frame, line = getattr(generator, "gi_frame", None), 0
    source = frame.f_code.co_filename if frame else ""
    while frame is not None:
        if frame.f_code.co_filename == source:
            line = frame.f_lineno
        generator = generator.gi_yieldfrom
        frame = getattr(generator, "gi_frame", None)
    return line
