"""A Markov chain as a graph, with arrows as thick as their moves are likely."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from playground.core import Areas, Array, Bounds, Chart, Lines, Mark, Points, Text, View
from playground.plotting import circle, rectangles, segments, shortened

NODE_RADIUS, WALKER_DIAMETER = 20, 24
BEND = 0.13
"""How far an arrow bows, as a share of its length, so that the one coming back has its own lane."""
CROWDED, MAX_ARROWS = 20, 64
SHORTEST_ARROW, WANTED_ARROW = 130, 200
"""Pixels between two nodes: the fewest that leave room for both arrows' numbers, and a comfortable amount."""
LEAST_RING = 250
"""The pixels each way in which three or more states have room for their arrows' numbers."""
_ALONG = np.linspace(0, 1, 400)[:, None]


def probability(value: float) -> str:
    """A move that is merely rare must not look impossible, nor a likely one certain."""
    if value in (0, 1):
        return f"{value:.0f}"
    return "<0.01" if value < 0.005 else ">0.99" if value >= 0.995 else f"{value:.2f}"


def stated(name: str, value: float) -> str:
    written = probability(value)
    return f"P({shortened(name)}) " + (f"{written[0]} {written[1:]}" if written[0] in "<>" else f"= {written}")


@dataclass(frozen=True, eq=False)
class Graph:
    nodes: Array
    """(states, 2) in axis units."""
    pixel: Array
    """The width and height of a pixel. Shapes are laid out in pixels, so loops stay round on any axes."""
    names: Sequence[str]
    groups: Array
    size: float = 1.0

    def marks(self, transitions: Array, walked: Sequence[int] = ()) -> Iterator[Mark]:
        """`walked` ends with the walker's last move, to pick out. A crowded graph shows only some moves in full."""
        moves = sorted(np.argwhere(transitions > 0).tolist(), key=lambda move: -transitions[move[0], move[1]])
        taken = list(walked[-2:])
        in_full = moves[:CROWDED]
        if len(moves) > CROWDED and taken:
            in_full = [move for move in moves if move[0] == taken[-1] or move == taken]
        if rest := [self.arrow(*move) for move in moves[:MAX_ARROWS] if move not in in_full]:
            yield Lines(np.array(rest), "faint", arrow=True)
        if rest_straight := [move for move in moves[MAX_ARROWS:] if move not in in_full]:
            yield Lines(segments(*self.nodes[np.transpose(rest_straight)]), "faint", weight=0.5)
        numbers: list[Mark] = []
        for source, target in in_full:
            path, chance, group = self.arrow(source, target), transitions[source, target], int(self.groups[source])
            if [source, target] == taken:
                yield Lines(path, "main", weight=0.9 + 1.3 * chance, arrow=True)
            else:
                yield Lines(path, "plain", group, weight=0.7 + 2.6 * chance, arrow=True)
            spot = path[len(path) // 2 if source == target else len(path) * 2 // 5]
            numbers.append(Text(spot, probability(chance), "boxed", group))
        yield Points(self.nodes, "node", self.groups, size=self.size)
        for node, name, group in zip(self.nodes, self.names, self.groups.tolist(), strict=True):
            # Loops and arrows may leave on any side, so a long name lies across its node.
            yield Text(node, name, "strong") if len(name) <= 4 * self.size else Text(node, name, "boxed", group)
        yield from numbers

    def walker(self, state: int) -> Iterator[Mark]:
        rim = NODE_RADIUS * self.size
        halo = self.nodes[state] + circle((0, 0), rim + 16) * self.pixel
        yield Areas(halo, "accent", opacity=0.3, layer="walker", glide="walker's halo")
        size = 2 * (rim + 5) / WALKER_DIAMETER
        yield Points(self.nodes[[state]], "active", size=size, layer="walker", legend="Walker", glide="walker")

    def arrow(self, source: int, target: int) -> Array:
        """From rim to rim, in axis units."""
        places, rim = (self.nodes - self.nodes[source]) / self.pixel, NODE_RADIUS * self.size + 7
        if source == target:
            away = -places.mean(axis=0)
            angle = np.arctan2(away[1], away[0]) if len(places) > 1 else np.pi / 2
            turn = angle + np.pi * (1 - 2 * _ALONG[:, 0])
            path = rim * (1.5 * np.array([np.cos(angle), np.sin(angle)]) + 0.95 * np.c_[np.cos(turn), np.sin(turn)])
        else:
            end = places[target]
            path = _ALONG * end + 4 * BEND * _ALONG * (1 - _ALONG) * [-end[1], end[0]]
        clear = np.flatnonzero((np.hypot(*path.T) > rim) & (np.hypot(*(path - places[target]).T) > rim))
        first, last = clear[[0, -1]] if len(clear) else (0, 0)
        return self.nodes[source] + path[np.linspace(first, last, 31).astype(int)] * self.pixel


def ring(bounds: Bounds, pixel: Array, names: Sequence[str], groups: Array) -> Graph:
    """The states clockwise round the middle of the bounds, as large as leaves room for their loops."""
    states, room = len(names), np.array([bounds.width, bounds.height]) / pixel
    size = float(np.clip(room.min() / max(330, 32 * states), 0.6, 1.5))
    if states == 2:
        size = float(np.clip(min(room.max() / 400, room.min() / 110), size, max(size, 1)))
    # Two states lie along the longer side, the first at the left or the bottom.
    first = {2: np.pi if room[0] >= room[1] else -np.pi / 2, 4: 3 * np.pi / 4}.get(states, np.pi / 2)
    angles = first - 2 * np.pi * np.arange(states) / states
    places = np.c_[np.cos(angles), np.sin(angles)]
    places -= (places.min(axis=0) + places.max(axis=0)) / 2
    reach = np.maximum(room / 2 - _loop_reach(size), 20) / np.maximum(places.max(axis=0), 0.5)
    reach = np.minimum(reach, (1.5 if states <= 4 else 2.2) * reach.min() if states > 2 else 220)
    return Graph(bounds.centre + places * reach * pixel, pixel, names, groups, size)


def _loop_reach(size: float) -> float:
    """The pixels from a node's centre to the far side of the number on its loop."""
    return 2.45 * (NODE_RADIUS * size + 7) + 16


def on_canvas(view: View, names: Sequence[str], groups: Array, over_classes: bool, footer: float = 0) -> Graph:
    """The states lie as their classes do, if that leaves the arrows room. `footer` pixels are kept clear below."""
    pixel, data = np.array(view.pixel), view.data
    bounds = view.bounds._replace(bottom=view.bounds.bottom + min(footer * pixel[1], view.bounds.height / 4))
    if over_classes and 1 < len(groups) <= 6:
        middles = np.array([data.points[data.labels == group].mean(axis=0) for group in groups])
        box = Bounds.around(data.points)
        if _clearance((middles - box.centre) / (box.width, box.height)) > 0.2:
            nodes = _spread_out(middles, bounds, pixel)
            if _clearance(nodes / pixel) > SHORTEST_ARROW / 2 and _shortest(nodes / pixel) > SHORTEST_ARROW:
                return Graph(nodes, pixel, names, groups)
    return ring(bounds, pixel, names, groups)


def _spread_out(middles: Array, bounds: Bounds, pixel: Array) -> Array:
    """Pushed apart where they are close, and brought within the bounds with their loops."""
    centre, half = (middles.max(axis=0) + middles.min(axis=0)) / 2, np.ptp(middles, axis=0) / 2
    room = np.maximum(np.array([bounds.width, bounds.height]) / 2 - _loop_reach(1) * pixel, pixel)
    stretch = np.minimum(max(WANTED_ARROW / _shortest(middles / pixel), 1), room / np.maximum(half, pixel))
    spare = room - stretch * half
    return np.clip(centre, bounds.centre - spare, bounds.centre + spare) + stretch * (middles - centre)


def _shortest(places: Array) -> float:
    first, second = np.triu_indices(len(places), 1)
    return float(np.hypot(*(places[first] - places[second]).T).min())


def _clearance(places: Array) -> float:
    """The least distance from a node to an arrow between others, or to another node."""
    starts, ends, others = places[:, None, None], places[None, :, None], places[None, None]
    spans = ends - starts
    along = ((others - starts) * spans).sum(axis=-1) / np.maximum((spans**2).sum(axis=-1), 1e-12)
    gaps = np.linalg.norm(starts + np.clip(along, 0, 1)[..., None] * spans - others, axis=-1)
    source, target, other = np.indices(gaps.shape)
    return float(gaps[(other != source) & (other != target)].min())


def graph_chart(
    transitions: Array, names: Sequence[str], groups: Array, room: tuple[float, float], layer: str
) -> Chart:
    """Where a ring would be a tangle, the same numbers as a matrix."""
    width, height = room[0] - 4, room[1] - 32
    if len(names) > 2 and min(width, height) < LEAST_RING:
        box, title = Bounds(0, max(width, 120), 0, max(height, 60)), "Transitions, row to column"
        marks = list(_as_matrix(transitions, names, groups, box))
    else:
        box, title = Bounds(0, max(width, 240), 0, max(height, 90)), "Transitions"
        marks = list(ring(box, np.ones(2), names, groups).marks(transitions))
    return Chart(
        title, marks, x_range=box[:2], y_range=box[2:], equal=True, axes=False, place="beside", layer=layer, id=layer
    )


def _as_matrix(transitions: Array, names: Sequence[str], groups: Array, box: Bounds) -> Iterator[Mark]:
    """Each cell is tinted by its probability. Words are left out where they would not fit."""
    lines = len(names) + 1
    across, down = box.width / lines, min(box.height / lines, 32)
    xs, ys = across * (0.5 + np.arange(lines)), box.top - down * (0.5 + np.arange(lines))
    has_words = across >= 34 and down >= 13
    for row, (name, group, y) in enumerate(zip(names, groups.tolist(), ys[1:], strict=True)):
        if has_words:
            heading = shortened(name, int(across // 8))
            yield from (Text(at, heading, "strong", group) for at in ((xs[0], y), (xs[row + 1], ys[0])))
        for x, chance in zip(xs[1:], transitions[row].tolist(), strict=True):
            cell = rectangles(x - across / 2 + 1, x + across / 2 - 1, y - down / 2 + 1, y + down / 2 - 1)
            yield Areas(cell, "fill", group, opacity=0.05 + 0.45 * chance)
            if has_words:
                yield Text((x, y), probability(chance), "label")
