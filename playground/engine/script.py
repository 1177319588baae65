"""A short script that reproduces a scene through the public API."""

import re
import textwrap
from dataclasses import astuple, replace

from playground.core import Array, registry
from playground.core.parameters import Grid, applies
from playground.core.settings import resolve
from playground.engine.automatic import training_points
from playground.engine.scene import Pane, Scene


def _listed(values: Array) -> str:
    entries = ", ".join(repr(value).replace(" ", "") for value in values.tolist())
    return f"[\n{textwrap.indent(textwrap.fill(entries, 110, break_on_hyphens=False), '    ')}\n]"


def _fit(scene: Scene, pane: Pane) -> str:
    given = {**pane.params, "seed": scene.seed} | {name: value for name, value in vars(scene.holdout).items() if value}
    # The names of a missing plug-in's parameters are only a file's word, and must not become code.
    arguments = [f"{name}={value!r}" for name, value in given.items() if name.isidentifier()]
    # An estimator's id lasts only as long as its window, so the script has a name for its owner to fill.
    own = pane.algorithm.startswith(registry.OWN)
    model = "your_" + re.sub(r"\W", "_", pane.algorithm.removeprefix(registry.OWN)) if own else repr(pane.algorithm)
    return f"playground.fit({', '.join([model, 'data', *arguments])})"


def _as_fitted(scene: Scene, index: int) -> Pane:
    """The window adapts an array to a new size and keeps the settings of hidden controls. A script may do neither."""
    pane = scene.panes[index]
    if (algorithm := registry.lookup(pane.algorithm)) is None:
        return pane
    params = resolve(algorithm, pane.params, training_points(scene, index))
    values = {}
    for name, value in pane.params.items():
        parameter = algorithm.parameters[name]
        if isinstance(parameter, Grid) and value is not None:
            if applies(parameter.when, vars(params)):
                values[name] = getattr(params, name).tolist()
        else:
            values[name] = value
    return replace(pane, params=values)


def as_python(scene: Scene) -> str:
    data, view = scene.data, scene.shown_viewport
    arrays = {"points": data.points, "labels": data.labels}
    # Random draws follow the ids, so they are needed once a point has been removed or moved in the order.
    renumbered = data.ids.tolist() != list(range(len(data)))
    arrays |= {"ids": data.ids} if renumbered else {}
    options = {
        "view": tuple(map(float, view.bounds)),
        "equal": view.equal,
        "step": scene.step,
        "probe": scene.probe,
        "notes": list(scene.ink) or None,
        "enlarged": scene.enlarged or None,
        "axis_markup": scene.axis_markup if any(scene.axis_titles) else None,
        "layers": [dict(pane.layers) for pane in scene.panes] if any(pane.layers for pane in scene.panes) else None,
        "positive": scene.positive or None,
        "threshold": scene.threshold,
        "true_curve": scene.true_curve and astuple(scene.true_curve),
        **{
            name: True
            for name in ("disagreement", "resample", "hide_model", "sealed", "show_names")
            if getattr(scene, name)
        },
    }
    others = ", ids" * renumbered + f", scales={data.scales!r}" * any(data.scales)
    others += f", names={data.names!r}" if data.name_by_id else ""
    lines = [
        "import playground" + "\nfrom playground import Note, Stroke" * bool(scene.ink),
        "",
        *(f"{name} = {_listed(values)}" for name, values in arrays.items()),
        f"data = playground.Dataset.indexed(points, labels, {data.classes!r}, {data.axes!r}{others})",
        "runs = [",
        *(f"    {_fit(scene, _as_fitted(scene, index))}," for index in range(len(scene.panes))),
        "]",
        "playground.render(",
        '    runs,\n    "figure.png",',
        *(f"    {name}={value!r}," for name, value in options.items() if value is not None),
        ")",
    ]
    return "\n".join(lines) + "\n"
