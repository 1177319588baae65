"""Everything that is on screen, as one immutable value."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from playground.core import Array, Bounds, Dataset, PlaygroundError, registry
from playground.core.algorithm import Algorithm
from playground.core.number_kinds import is_real, is_whole
from playground.core.parameters import applies
from playground.core.settings import with_defaults
from playground.core.true_curves import TrueCurve
from playground.engine.holdout import Holdout
from playground.engine.ink import MAX_INK, Ink, position
from playground.engine.markup import escaped, plain

MAX_PANES, MAX_PANELS = 4, 12
"""In the window, and in an exported grid."""
MAX_SEED = 2**32 - 1
CAMERA = (35.0, 25.0)


@dataclass(frozen=True)
class Pane:
    """One algorithm with its settings. Parameters and layers that are not named have their defaults."""

    algorithm: str
    params: Mapping[str, Any] = field(default_factory=dict)
    layers: Mapping[str, bool] = field(default_factory=dict)
    sweep: str = ""
    """The hyperparameter that the error is charted against. With none named, the first that can be."""
    automatic: frozenset[str] = frozenset()
    """Those of the `params` that were chosen to suit the points. Nobody set them, so they may be chosen again."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "automatic", frozenset(self.automatic) & frozenset(self.params))

    @property
    def own_params(self) -> dict[str, Any]:
        """Those that a person set."""
        return {name: value for name, value in self.params.items() if name not in self.automatic}

    def with_values(self, values: Mapping[str, Any], automatic: bool = False) -> "Pane":
        names = self.automatic.union(values) if automatic else self.automatic.difference(values)
        return replace(self, params={**self.params, **values}, automatic=names)

    def without(self, names: Container[str]) -> "Pane":
        return replace(self, params={name: value for name, value in self.params.items() if name not in names})

    @property
    def name(self) -> str:
        algorithm = registry.lookup(self.algorithm)
        return algorithm.name if algorithm else self.algorithm

    def offered_layers(self, algorithm: Algorithm) -> dict[str, bool]:
        """The ids of the layers that apply with these parameters, and whether each is on."""
        values = with_defaults(algorithm, self.params)
        chosen = {algorithm.layer_ids.get(key): on for key, on in self.layers.items()}
        offered = (layer for layer in algorithm.all_layers.values() if applies(layer.when, values))
        return {layer.id: chosen.get(layer.id, layer.on) for layer in offered}

    def with_layers(self, algorithm: Algorithm, wishes: Mapping[str, bool]) -> "Pane":
        """Each layer is kept under its id, whichever way it was named."""
        pairs = (*self.layers.items(), *wishes.items())
        return replace(self, layers={algorithm.layer_ids.get(key, key): on for key, on in pairs})


@dataclass(frozen=True)
class Viewport:
    """The part of the plane to show. With `equal`, a plot grows it along one axis to keep circles round."""

    bounds: Bounds
    equal: bool = True

    def __post_init__(self) -> None:
        for low, high in (self.bounds[:2], self.bounds[2:]):
            if not (-1e17 <= low < high <= 1e17 and high - low > max(1e-12 * abs(high), 1e-40)):
                raise PlaygroundError(f"A view cannot run from {low} to {high}.")

    @classmethod
    def around(cls, data: Dataset, panes: Sequence[Pane]) -> "Viewport":
        """Equal unless the units differ widely. In regression y is another quantity, so it takes less to differ."""
        bounds, algorithm = Bounds.around(data.points, margin=0.06), registry.lookup(panes[0].algorithm)
        widest = 2.2 if algorithm and algorithm.task.predicts_y else 4
        edges = list(bounds)
        for axis, scale in enumerate(data.scales):
            if isinstance(scale, tuple):
                edges[2 * axis : 2 * axis + 2] = min(edges[2 * axis], -0.5), max(edges[2 * axis + 1], len(scale) - 0.5)
        return cls(Bounds(*edges), equal=not any(data.scales) and 1 / widest <= bounds.width / bounds.height <= widest)

    def holding(self, points: Array, shown: Bounds) -> "Viewport":
        """Grown about its centre to take in those of the points that are in `shown`, but never past that."""
        strays = points[shown.contains(points) & ~self.bounds.contains(points)]
        if not len(strays):
            return self
        size = np.array([self.bounds.width, self.bounds.height])
        needed = 2.1 * np.abs(strays - self.bounds.centre).max(axis=0)
        factors = np.maximum(np.minimum(needed, (shown.width, shown.height)) / size, 1)
        return replace(self, bounds=self.bounds.scaled(*factors.tolist()))

    def on(self, width: float, height: float) -> Bounds:
        return self.bounds.with_aspect(width, height) if self.equal else self.bounds


@dataclass(frozen=True)
class Recipe:
    """A built-in dataset, with its settings."""

    dataset: str
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Scene:
    data: Dataset
    panes: tuple[Pane, ...]
    seed: int = 0
    test_share: float = 0.0
    remembered: Mapping[str, Pane] = field(default_factory=dict)
    """The settings of algorithms that are not on show, by id."""
    viewport: Viewport | None = None
    """None fits the data."""
    step: int | None = None
    """None is the finished fit."""
    probe: tuple[float, float] | None = None
    hide_model: bool = False
    disagreement: bool = False
    """Shade where the panes' classifiers differ."""
    resample: bool = False
    """Overlay the fits to bootstrap samples."""
    ink: tuple[Ink, ...] = ()
    enlarged: str = ""
    """The key of the chart that has changed places with the plot."""
    axis_markup: tuple[str, str] = ("", "")
    """The axes' names as their author typed them. The dataset has them as plain text."""
    ghost: "Scene | None" = None
    """Another scene, whose models are drawn faintly under these."""
    validation_share: float = 0.0
    stratify: bool = False
    fold: int | None = None
    sealed: bool = False
    """No score is shown for the test points."""
    positive: str = ""
    """The name of the positive class. With none, it is the second."""
    threshold: float | None = None
    """On that class's score. With none, the largest score wins."""
    true_curve: TrueCurve | None = None
    show_names: bool = False
    """Each point's name, or else its number, is drawn beside it."""
    camera: tuple[float, float] = CAMERA
    """The azimuth and the elevation, in degrees, from which a chart in three dimensions is seen."""
    table: str = ""
    """The id of the table that is drawn in the figure."""
    fractions: bool = False
    """Tables show a simple fraction as one."""
    hands: tuple[int, ...] = ()
    """How many in the hall went for each choice of the stage's question."""
    hide_headline: bool = False
    hide_equation: bool = False
    recipe: Recipe | None = field(default=None, compare=False)
    """Where the points came from. They may have been edited since."""

    def __post_init__(self) -> None:
        if not 1 <= len(self.panes) <= MAX_PANELS:
            raise PlaygroundError(f"A figure has 1 to {MAX_PANELS} panels, not {len(self.panes)}.")
        check_seed(self.seed)
        _ = self.holdout
        if self.threshold is not None and not (is_real(self.threshold) and np.isfinite(self.threshold)):
            raise PlaygroundError(f"A threshold is a number, not {self.threshold}.")
        vars(self).update(
            validation_share=float(self.validation_share),
            stratify=bool(self.stratify),
            fold=self.fold and int(self.fold),
            threshold=None if self.threshold is None else float(self.threshold),
        )
        if self.step is not None and (not is_whole(self.step) or self.step < 0):
            raise PlaygroundError(f"A step is a whole number from 0 up, not {self.step}.")
        # NumPy's numbers would not go into a file or a script.
        vars(self).update(
            seed=int(self.seed), test_share=float(self.test_share), step=None if self.step is None else int(self.step)
        )
        if self.probe is not None:
            object.__setattr__(self, "probe", position(self.probe, "The probe's point"))
        if self.camera is not CAMERA:
            object.__setattr__(self, "camera", _checked_camera(self.camera))
        if len(self.ink) > MAX_INK:
            raise PlaygroundError(f"A scene holds up to {MAX_INK:,} strokes and notes. Erase some.")

    @property
    def holdout(self) -> Holdout:
        return Holdout(self.test_share, self.validation_share, self.stratify, self.fold)

    def with_pane(self, index: int, **changes: Any) -> "Scene":
        return self.replacing(index, replace(self.panes[index], **changes))

    def replacing(self, index: int, pane: Pane) -> "Scene":
        return replace(self, panes=(*self.panes[:index], pane, *self.panes[index + 1 :]))

    @property
    def axis_titles(self) -> tuple[str, ...]:
        """The markup of each axis that still has the name that its author gave it, or else nothing."""
        return tuple(
            markup + escaped(name.removeprefix(plain(markup))) if markup and name.startswith(plain(markup)) else ""
            for markup, name in zip(self.axis_markup, self.data.axes, strict=True)
        )

    @property
    def shown_viewport(self) -> Viewport:
        return self.viewport or Viewport.around(self.data, self.panes)


def require_window_size(scene: Scene) -> None:
    if len(scene.panes) > MAX_PANES:
        raise PlaygroundError(f"A scene has 1 to {MAX_PANES} panes, not {len(scene.panes)}. Only a grid has more.")


def _checked_camera(camera: Any) -> tuple[float, float]:
    azimuth, elevation = position(camera, "The camera")
    if not 0 <= elevation <= 90:
        raise PlaygroundError(f"The camera's elevation is from 0 to 90 degrees, not {elevation:g}.")
    return azimuth % 360, elevation


def check_seed(seed: Any) -> None:
    if not is_whole(seed) or not 0 <= seed <= MAX_SEED:
        raise PlaygroundError(f"The seed must be a whole number from 0 to {MAX_SEED:,}, not {seed}.")
