"""The order of a sequence's points, which their positions do not show, and the sum behind a move."""

import numpy as np

from playground.core import Array, Drawing, Layer, Lines, Text, View, number

ORDER = Layer("Order placed", on=False, id="order-placed")
SHARE_TICKS = {0.0: "0", 0.5: "0.5", 1.0: "1"}
MAX_JOINED, MAX_NUMBERED = 5000, 100


def order_placed(view: View) -> Drawing:
    """The points joined up in order, and numbered if few are in view."""
    if not view.shows(ORDER.id):
        return
    points, (left, right, bottom, top) = view.data.points, view.bounds
    yield Lines(points[:MAX_JOINED], "faint", layer=ORDER.id)
    visible = np.flatnonzero(((points >= (left, bottom)) & (points <= (right, top))).all(axis=1))
    for time in visible.tolist() if len(visible) <= MAX_NUMBERED else ():
        yield Text(points[time], f"{time + 1:,}", "small", side="right", layer=ORDER.id)


def inflow(before: Array, transitions: Array, state: int) -> str:
    """Σⱼ p(j) Pⱼₖ written out, its largest terms first."""
    flows = before * transitions[:, state]
    sources = [source for source in np.argsort(-flows, kind="stable") if flows[source] > 0]
    terms = [f"{before[source]:.3f} × {number(transitions[source, state])}" for source in sources[:4]]
    return f"{' + '.join(terms + ['…'] * (len(sources) > 4))} = {flows.sum():.3f}" if terms else "nothing flows in"
