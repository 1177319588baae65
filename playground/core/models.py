"""What a fitted model offers, by task, and how it is put into pictures and words.

Beyond its protocol, a model may have:

- `predict(points)`, where the answer is not simply the largest score; -1 is "no group"
- `predict_points(data)` and `score_points(data)`, where it knows more of a dataset's points than their position. A
  sequence model's `predict_points` gives each point's state.
- `decisions(xs, ys, field)`, where `predict` may overrule the scores: that grid of scores, changed so that the
  predicted group's is the largest
- `field(xs, ys)`, a faster `scores` for a regular grid; a density's has one group, its `score_samples`
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar

from playground.core.arrays import Array
from playground.core.dataset import Dataset
from playground.core.errors import Offer
from playground.core.marks import Chart, Mark, PointStyle
from playground.core.notes import Equation, Fact, InUse, Working
from playground.core.step import Step
from playground.core.table import Table

if TYPE_CHECKING:
    from playground.core.view import View

Item: TypeAlias = Mark | Chart | PointStyle | Fact | Equation | Working | InUse | Offer
Drawing: TypeAlias = Iterator[Item]
Worked: TypeAlias = Iterator[Table | Working]
Shown = TypeVar("Shown", contravariant=True)


class Classifier(Protocol):
    """It is fitted to labelled points only, of two or more classes that all have points."""

    def scores(self, points: Array, /) -> Array:
        """(m, 2) positions to (m, classes). The largest wins."""


class Regressor(Protocol):
    def predict(self, x: Array, /) -> Array:
        """(m,) x to (m,) y."""


class Clusterer(Protocol):
    def scores(self, points: Array, /) -> Array:
        """(m, 2) positions to (m, clusters). The largest wins."""


class Transformer(Protocol):
    def transform(self, points: Array, /) -> Array:
        """(m, 2) positions to (m, components)."""


class DensityModel(Protocol):
    @property
    def threshold(self) -> float:
        """A position that scores less is an outlier."""

    def score_samples(self, points: Array, /) -> Array:
        """(m, 2) positions to (m,). Higher is more usual."""


class SequenceModel(Protocol):
    """It answers about times, so it need not answer about positions."""


class Picture(Protocol[Shown]):
    """The functions of an algorithm's `picture.py`."""

    def caption(self, step: Step[Any], before: Step[Any] | None, data: Dataset, params: Any, /) -> str:
        """A sentence on what the step did. `before` is the step that the fit yielded last."""

    def draw(self, model: Shown, view: "View", /) -> Drawing: ...

    def probe(self, model: Shown, at: Array, view: "View", /) -> Drawing:
        """Marks and a `Working` for one position. A `Chart` from it replaces the chart with the same id."""

    def working(self, model: Shown, view: "View", /) -> Worked:
        """The step's tables, as on paper. It is called only while someone looks at them."""

    def summary(self, model: Shown, data: Dataset, params: Any, /) -> dict[str, Any]:
        """Facts in axis units, for scripts."""


class OwnPicture:
    """For a plug-in of one file: its steps bring their captions, and its models draw themselves."""

    def caption(self, step: Step[Any], before: Step[Any] | None, data: Dataset, params: Any, /) -> str:
        return step.caption

    def draw(self, model: Any, view: "View", /) -> Drawing:
        return model.draw(view)

    def probe(self, model: Any, at: Array, view: "View", /) -> Drawing:
        return model.probe(at, view) if hasattr(model, "probe") else iter(())

    def working(self, model: Any, view: "View", /) -> Worked:
        return model.working(view) if hasattr(model, "working") else iter(())

    def summary(self, model: Any, data: Dataset, params: Any, /) -> dict[str, Any]:
        return model.summary()
