"""The closed set of things that a model can ask to have drawn.

A mark has coordinates in axis units, a role, a group and a layer. The theme turns role and group into pens and
colours. A group is a class, cluster or state number; without one a mark is drawn in neutral ink.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, TypeAlias

from playground.core.arrays import Array
from playground.core.bounds import Bounds
from playground.core.table import Table

PointRole: TypeAlias = Literal[
    "data",  # the group's own shape and colour, like a point of the dataset
    "hollow",  # the same in outline, as a test point is drawn
    "held",  # the same, pale inside a dark edge, as a validation point is drawn
    "sample",  # the same, small and pale: a point that the model has made up
    "dot",  # a small disc: a vertex of a path, the playhead on a curve
    "ring",  # a circle round a point: a support vector, a neighbour
    "box",  # a square round a point: a second kind of ringed point
    "active",  # a heavy ring in the accent colour: the point that this step is about
    "mistake",  # a small cross at a point's shoulder
    "centre",  # a fat plus: a centroid or a mean
    "star",  # an optimum
    "grip",  # a round knob to drag
    "node",  # a disc 40 pixels wide, to hold a short text
]
LineRole: TypeAlias = Literal[
    "main",  # the answer: a boundary, a fitted curve
    "accent",  # what this step changed; in the accent colour unless it has a group
    "plain",
    "dashed",  # a margin, a threshold
    "thin",  # hairlines, cheap in thousands: spokes, residuals, contours
    "faint",  # a paler hairline
    "ghost",  # an earlier or alternative answer
]
AreaRole: TypeAlias = Literal["fill", "outlined", "hatched", "accent"]
TextRole: TypeAlias = Literal["label", "small", "strong", "boxed"]

THRESHOLD = "threshold"


@dataclass(frozen=True)
class Handle:
    """Makes points draggable. The `positions` parameter becomes the mark's points, and `sets` is applied too."""

    parameter: str
    sets: Mapping[str, Any] = field(default_factory=dict)
    stops: Array | None = field(default=None, compare=False)
    """For the scene's `THRESHOLD`: rows of x, y and the value at that place."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    layer: str = ""
    """The id of the declared layer that shows it. With none, it is always shown."""
    legend: str = ""
    """Its entry in the legend."""
    hint: str = ""
    """What the mouse can do with it, such as "drag it". The legend adds it on screen, and not in exports."""
    glide: str = ""
    """Between steps, it moves smoothly from the mark of the same name and shape. For points, lines and areas."""


@dataclass(frozen=True, eq=False)
class Points(Mark):
    xy: Array
    """(m, 2)"""
    role: PointRole = "dot"
    group: int | Array | None = None
    _: KW_ONLY
    size: float | Array = 1.0
    """A multiple of the role's usual diameter."""
    handle: Handle | None = None


@dataclass(frozen=True, eq=False)
class Lines(Mark):
    xy: Array
    """One path (m, 2), broken wherever a row is NaN, or many paths of one length (paths, m, 2)."""
    role: LineRole = "plain"
    group: int | None = None
    _: KW_ONLY
    weight: float = 1.0
    """A multiple of the role's usual width."""
    arrow: bool = False


@dataclass(frozen=True, eq=False)
class Areas(Mark):
    xy: Array
    """Polygons, laid out as for `Lines`. A polygon inside another, wound the other way, is a hole."""
    role: AreaRole = "fill"
    group: int | None = None
    _: KW_ONLY
    opacity: float = 0.15


@dataclass(frozen=True, eq=False)
class Text(Mark):
    """Plain text, which may hold line breaks. One that would overlap an earlier one is left out."""

    xy: Sequence[float] | Array
    text: str
    role: TextRole = "label"
    group: int | None = None
    _: KW_ONLY
    side: Literal["centre", "above", "below", "left", "right"] = "centre"
    upright: bool = False
    """One line that reads upwards, and ends just below its place, as a dendrogram's leaves do."""


@dataclass(frozen=True, eq=False)
class Regions(Mark):
    """Where each group's score is the largest, with the boundaries between them, traced as sharp polygons.

    `flat` is one tint a group. `vote` adds crisp steps as the winner's lead grows, for shares of a vote. `smooth`
    deepens the tint with the lead. A lead of `full_lead` gets the deepest tint.
    """

    xs: Array
    ys: Array
    scores: Array
    """(len(ys), len(xs), groups)"""
    shading: Literal["flat", "vote", "smooth"] = "flat"
    _: KW_ONLY
    boundary: LineRole | None = "main"
    full_lead: float = 1.0
    leads: Array | None = None
    """(len(ys), len(xs)). What `smooth` deepens with, if not the winner's lead in `scores`."""


@dataclass(frozen=True, eq=False)
class Contours(Mark):
    xs: Array
    ys: Array
    values: Array
    """(len(ys), len(xs)). NaN hides a cell."""
    levels: Sequence[float] | Array
    role: LineRole = "thin"
    group: int | None = None


@dataclass(frozen=True, eq=False)
class Shade(Mark):
    """Smooth shading. It is the only mark that is an image in a vector file, so a plot holds at most one."""

    bounds: Bounds
    """From the first sample to the last."""
    strength: Array
    """(rows, columns) in 0 to 1, the bottom row first."""
    group: int | Array | None = None


@dataclass(frozen=True, eq=False)
class Chart:
    """A small plot beside the data, made of the same marks, and exported with it.

    Yield the same charts at every step of a run, with fixed ranges, so that nothing jumps during playback.
    """

    title: str
    marks: Sequence[Mark]
    _: KW_ONLY
    x_label: str = ""
    y_label: str = ""
    x_range: tuple[float, float] | None = None
    """Without one, the range holds the marks."""
    y_range: tuple[float, float] | None = None
    x_log: bool = False
    """Coordinates and ranges stay in their own units; only the spacing is logarithmic."""
    y_log: bool = False
    x_ticks: Mapping[float, str] | None = None
    y_ticks: Mapping[float, str] | None = None
    x_whole: bool = False
    """Tick whole numbers only."""
    equal: bool = False
    axes: bool = True
    """False for a diagram."""
    place: Literal["below", "beside", "strip"] = "below"
    """Charts go in a column by the plot. `beside` is a map or a diagram, which comes first and gets more height.

    A `strip` goes under the plot and takes the plot's own x range, so it suits data whose x is time.
    """
    layer: str = ""
    id: str = ""
    """Names it from step to step, and to the probe. Without one, its title does."""

    @property
    def key(self) -> str:
        return self.id or self.title


@dataclass(frozen=True, eq=False)
class Mesh(Mark):
    """A surface in a `Chart3D`, whose faces lie between neighbouring vertices. Keep it to about 600 faces."""

    xyz: Array
    """(rows, columns, 3). A face with a NaN corner is left out."""
    group: int | Array | None = None
    """One for all, or (rows − 1, columns − 1) for each face. Without one, it has the accent colour."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Chart3D(Chart):
    """A chart that can be turned. Its ranges make a box, and its marks should stay inside that.

    Beside a `Mesh`, it holds `Points`, `Lines` and `Text` with three coordinates, and at most one `Areas` with three,
    which is the cutting plane. Marks with two coordinates, `Regions` and `Contours` too, lie on the floor of the box.
    With `equal`, the floor keeps the shape of the ranges.
    """

    z_label: str = ""
    z_range: tuple[float, float] | None = None
    place: Literal["below", "beside", "strip"] = "beside"
    layer: str = "surface"
    id: str = "surface"


@dataclass(frozen=True, eq=False, kw_only=True)
class TableChart(Chart):
    """A table that the user has put in the figure."""

    table: Table
    fractions: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class PointStyle:
    """How the fitted points themselves look. Each array has one row a point. A labelled point keeps its shape."""

    groups: Array | None = None
    """The group whose colour each takes, or -1 for none."""
    blend: Array | None = None
    """(n, groups) shares, to mix the colours instead."""
    sizes: Array | None = None
    """Multiples of the usual diameter."""
    faded: Array | None = None
    """A mask of the points that take no part in this step."""
    layer: str = ""
