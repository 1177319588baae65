"""A model that measures in standard deviations draws itself in them too. This brings its picture back to the axes."""

from dataclasses import replace

import numpy as np

from playground.core import STANDARDISE, Areas, Bounds, Contours, Lines, Offer, Points, Regions, Shade, Text, View
from playground.core.models import Item
from playground.core.settings import is_on_plot
from playground.core.standardise import MEASURE_IN_DEVIATIONS
from playground.engine.run import Run


def measured_view(view: View, run: Run) -> View:
    if run.fitted is run.split.train:
        return view
    units = run.units
    (left, bottom), (right, top) = units.measured(_corners(view.bounds)).tolist()
    xs, ys = units.measured_grid(view.xs, view.ys)
    pixel = view.pixel[0] / units.deviation[0], view.pixel[1] / units.deviation[1]
    bounds = Bounds(left, right, bottom, top)
    return replace(view, data=run.fitted, bounds=bounds, xs=xs, ys=ys, pixel=pixel, field_of=run.measured_field)


def _corners(bounds: Bounds) -> np.ndarray:
    return np.reshape(bounds, (2, 2)).T


def on_axes(item: Item, run: Run) -> Item:
    if isinstance(item, Offer):
        return offer_on_axes(item, run)
    if run.fitted is run.split.train:
        return item
    match item:
        case Points() | Lines() | Areas() | Text():
            return replace(item, xy=run.units.on_axes(np.asarray(item.xy)))
        case Regions() | Contours():
            xs, ys = run.units.grid_on_axes(item.xs, item.ys)
            return replace(item, xs=xs, ys=ys)
        case Shade():
            return replace(item, bounds=Bounds(*run.units.on_axes(_corners(item.bounds)).T.ravel().tolist()))
    return item


def offer_on_axes(offer: Offer, run: Run) -> Offer:
    """A model that can measure in deviations need not have the points themselves changed."""
    if not run.algorithm.can_standardise:
        return offer
    if offer is STANDARDISE:
        return MEASURE_IN_DEVIATIONS
    places = {
        name: run.units.on_axes(np.array(value)).tolist()
        for name, value in offer.params.items()
        if is_on_plot(run.algorithm.parameters[name]) and value is not None
    }
    return replace(offer, params={**offer.params, **places})
