"""The order of a sequence's points, which their positions do not show."""

import numpy as np

from playground.core import Drawing, Layer, Lines, Text, View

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
