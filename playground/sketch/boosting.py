"""The trees of a boosted model: the newest, the earlier ones, and the say of each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from playground.core import Areas, Array, Chart, Lines, Mark, Text, View
from playground.maths.trees import Trees, joined
from playground.plotting.progress import progress_chart
from playground.plotting.shapes import rectangles
from playground.sketch.cuts import clear_spot, cut_lines, own_boundary, shortened


def newest_learner(view: View, tree: Trees, kind: str) -> Iterator[Mark]:
    """A stump is its cut, with the vote of each side. A deeper tree is its boundary, over its cuts."""
    cuts, layer = cut_lines(tree, *tree.boxes(view.bounds)), "Newest tree"
    if len(tree.axis) > 3:
        yield Lines(cuts, "thin", layer=layer)
        yield own_boundary(view, tree, weight=0.8, layer=layer, legend=f"Newest {kind}")
        return
    yield Lines(cuts, "accent", layer=layer, legend=f"Newest {kind}")
    for cut in cuts:
        place, (yes, no) = clear_spot(view, cut), tree.value[1:].tolist()
        low, high = (shortened(view.data.classes[group]) for group in (yes, no))
        if tree.axis[0] == 0:
            yield Text(place, f"← {low}", "boxed", yes, side="left", layer=layer)
            yield Text(place, f"{high} →", "boxed", no, side="right", layer=layer)
        else:
            yield Text(place, f"↓ {low}", "boxed", yes, side="below", layer=layer)
            yield Text(place, f"↑ {high}", "boxed", no, side="above", layer=layer)


def earlier_cuts(view: View, trees: Sequence[Trees]) -> Lines:
    if not trees:
        return Lines(np.empty((0, 2)), "faint", layer="Earlier cuts")
    together = joined(trees)
    return Lines(cut_lines(together, *together.boxes(view.bounds)), "faint", layer="Earlier cuts")


def error_chart(view: View, kind: str) -> Chart:
    """The vote's error and each tree's own, under the error of a guess, with room above that for the legend."""
    curves = {"vote": "Whole vote", "newest": f"Each {kind}, weighted"}
    chart = progress_chart(view, "Training error", curves, x_label="round", layer="Error curve")
    guess, last = 1 - 1 / len(view.data.classes), max(view.steps[-1].iteration, 2)
    level = [
        Lines(np.array([[1, guess], [last, guess]]), "thin"),
        Text((last, guess), "guessing", "small", side="above"),
    ]
    highest = max(guess, *(step.metrics.get("vote", 0) for step in view.steps))
    return replace(chart, marks=[*level, *chart.marks], y_range=(-0.02, 1.3 * highest))


def says_chart(says: Sequence[float], so_far: int, verdicts: Array | None = None) -> Chart:
    """A bar for each round so far. With `verdicts`, it takes the colour of the class that its tree votes for."""
    top = 1.1 * max(filter(np.isfinite, says), default=1)
    rounds = np.arange(1, so_far + 1)
    bars = rectangles(rounds - 0.4, rounds + 0.4, 0, np.minimum(says[:so_far], top))
    if verdicts is None:
        marks = [Areas(bars[:-1], opacity=0.45), Areas(bars[-1:], "accent", opacity=0.9)]
    else:
        marks = [Areas(bars[verdicts == group], "fill", group, opacity=0.9) for group in np.unique(verdicts).tolist()]
    x_range = (0.4, len(says) + 0.6)
    return Chart("Say α", marks, x_label="round", x_range=x_range, y_range=(0, top), x_whole=True, layer="Says")
