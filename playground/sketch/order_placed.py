"""The order of a sequence's points, which their positions do not show."""

import numpy as np

from playground.core import Dataset, Drawing, Lines, Offer, Text, View

ORDER = "Order placed"
MAX_JOINED, MAX_NUMBERED = 5000, 100


def order_placed(view: View) -> Drawing:
    """The points joined up in order, and numbered if few are in view."""
    if not view.shows(ORDER):
        return
    points, (left, right, bottom, top) = view.data.points, view.bounds
    yield Lines(points[:MAX_JOINED], "faint", layer=ORDER)
    visible = np.flatnonzero(((points >= (left, bottom)) & (points <= (right, top))).all(axis=1))
    for time in visible.tolist() if len(visible) <= MAX_NUMBERED else ():
        yield Text(points[time], f"{time + 1:,}", "small", side="right", layer=ORDER)


def offer_time_order(data: Dataset) -> Drawing:
    """A point clicked into the middle of a time series still comes last, until the rows are sorted."""
    if (np.diff(data.x) < 0).any():
        yield Offer("Put the points in order of x", lambda whole, rng: whole.select(np.argsort(whole.x, kind="stable")))
