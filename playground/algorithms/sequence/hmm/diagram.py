"""A few times of a hidden Markov model as a chain: the hidden states above, and what each emitted below."""

from collections.abc import Sequence

import numpy as np

from playground.algorithms.families.chains.state_graph import NODE_RADIUS, probability
from playground.core import Areas, Array, Chart, Lines, Mark, Points, Text, View, number, subscript
from playground.plotting import rectangles, segments, shortened

PITCH, MARGIN, HALF_BOX = 82, 46, np.array([30, 13])
"""In pixels: the least distance between two times, the room for the rows' names, and an observation's box."""


def times_in_sight(view: View, now: int | None) -> range:
    """They end at the step's time while a pass goes forwards, and start there while it goes back."""
    length = len(view.data)
    fitting = min(max(int((view.chart_size[0] - MARGIN) // PITCH), 3), length)
    first = length if now is None else now if view.step.kind in ("smooth", "trace") else now - fitting + 1
    first = min(max(first, 0), length - fitting)
    return range(first, first + fitting)


def chain_chart(
    view: View, times: range, now: int | None, states: Array, shares: Array | None, names: Sequence[str], colours: Array
) -> Chart:
    """`states` holds the answer at each of the times, or -1 while there is none, and `shares` its probability."""
    width, height = max(view.chart_size[0] - 4, 280), min(max(view.chart_size[1] - 32, 150), 230)
    xs = MARGIN + (width - MARGIN) * (np.arange(len(times)) + 0.5) / max(len(times), 1)
    top, foot, rim = height - 48, 38, NODE_RADIUS + 5
    hidden, seen = (np.c_[xs, np.full(len(xs), y)] for y in (top, foot))
    (left, bottom), (right, lid) = (seen - HALF_BOX).T, (seen + HALF_BOX).T
    marks: list[Mark] = [
        Lines(segments(np.add(hidden[:-1], (rim, 0)), hidden[1:] - (rim, 0)), "plain", arrow=True),
        Lines(segments(hidden - (0, rim), np.c_[xs, lid + 3]), "plain", arrow=True),
        Areas(rectangles(left, right, bottom, lid), "outlined", opacity=0.15),
        Points(hidden, "node", np.where(states < 0, -1, colours[states])),
        Text((0, top), "Hidden", "small"),
        Text((0, foot), "Seen", "small"),
    ]
    for place, (t, state) in enumerate(zip(times, states.tolist(), strict=True)):
        name = "?" if state < 0 else shortened(names[state], 9)
        marks += [
            Text(hidden[place], name, "strong")
            if len(name) <= 4
            else Text(hidden[place], name, "boxed", colours[state]),
            Text(seen[place], _observation(view, t)),
            Text((xs[place], bottom[place]), f"t = {t + 1:,}", "strong" if t == now else "small", side="below"),
        ]
        if shares is not None and state >= 0:
            marks.append(Text((xs[place], top + NODE_RADIUS), probability(shares[place]), side="above"))
    title = (
        "The best path, over what was seen" if shares is None else "Each time's likeliest state, and its probability"
    )
    return Chart(
        title, marks, x_range=(0, width), y_range=(0, height), equal=True, axes=False, place="beside", layer="chain",
        id="chain",
    )  # fmt: skip


def _observation(view: View, t: int) -> str:
    data, params = view.data, view.params
    if params.emission == "categorical":
        return shortened(data.classes[data.labels[t]], 8) if data.labels[t] >= 0 else "none"
    return number(data.y[t]) if params.observe == "y" else f"x{subscript(t + 1)}"
