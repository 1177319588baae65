"""What both diagrams of the network share: their room, and the numbers on their links."""

from collections.abc import Iterator

import numpy as np

from playground.core import Array, Chart, Mark, Text, View, number
from playground.numerics.distances import squared_distances

SURROUND, LINE = (4, 32), 15
"""The pixels that the chart's margins and title take, and the height of a line of the key."""
LABEL = (46, 22)
"""The room of a link's number, in pixels."""
MAX_NUMBERED = 9
"""The most links of a layer that can each have a number."""


def short(value: float) -> str:
    return number(round(value, 2)) if 0.1 <= abs(value) < 100 else number(value, 2)


def room_of(view: View, least: float, key_lines: int) -> Array:
    return np.maximum(np.subtract(view.chart_size, SURROUND) - (2, LINE * key_lines), least)


def network_chart(title: str, marks: list[Mark], key: str, room: Array, key_lines: int) -> Chart:
    (across, up), below = room / 2, LINE * key_lines
    return Chart(
        title,
        [Text((0, -up - below / 2), key, "small"), *marks],
        x_range=(-across - 1, across + 1),
        y_range=(-up - below, up),
        equal=True,
        axes=False,
        place="beside",
        layer="network",
        id="network",
    )


def numbered(tails: Array, heads: Array, values: Array) -> Iterator[Text]:
    """Each number has a free place on its link, as far from the other links as need be. The longest choose first."""
    shares, taken, ways = np.linspace(0, 1, 31), np.empty((0, 2)), heads - tails
    spots = tails[:, None] + shares[:, None] * ways[:, None]
    top, bottom = tails[:, 1].min() - LABEL[1] / 2 + 2, heads[:, 1].max() + LABEL[1] / 2 - 2
    for link in np.argsort(-np.hypot(*ways.T), kind="stable").tolist():
        own, others = spots[link], np.delete(spots, link, axis=0).reshape(-1, 2)
        free = (
            (np.abs(own[:, None] - taken) >= LABEL).any(axis=2).all(axis=1) & (bottom <= own[:, 1]) & (own[:, 1] <= top)
        )
        clearance = np.sqrt(squared_distances(own, others).min(axis=1, initial=LABEL[1] ** 2))
        if free.any():
            taken = np.vstack([taken, own[np.where(free, clearance - np.abs(shares - 0.5), -np.inf).argmax()]])
            yield Text(taken[-1], short(values[link]), "boxed")
