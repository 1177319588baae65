"""A Markov chain in pictures and words."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from playground.algorithms.families.chains.picture import SHARE_TICKS, order_placed
from playground.algorithms.families.chains.state_graph import Graph, on_canvas, stated
from playground.algorithms.sequence.markov.params import BY_HAND, Params, state_groups, state_names
from playground.algorithms.sequence.markov.fit import CLOSE, Chain, Walk, distance
from playground.algorithms.sequence.markov.structure import Structure, structure_of
from playground.algorithms.sequence.markov.matrix import matrix_chart
from playground.algorithms.sequence.markov.working import into_state, stationary
from playground.algorithms.sequence.markov.working import working as working
from playground.core import (
    Areas, Array, Chart, Dataset, Drawing, Equation, Fact, InUse, Lines, Mark, Offer, Points, PointStyle, Step, Table,
    Text, View, Working, count, number,
)  # fmt: skip
from playground.core.parameters import as_tuples
from playground.plotting import rectangles, segments

MOST_IN_EQUATION = 6
HEADROOM = 1.04
FOOTER = 22
"""The height in pixels of the line of properties."""


def caption(step: Step[Walk], before: Step[Walk] | None, data: Dataset, params: Params) -> str:
    chain, gap = step.model.chain, distance(step.model.distribution, step.model.chain.pi)
    if step.kind == "end":
        return _verdict(chain, step.iteration, gap)
    if step.kind == "move":
        source, target = (state_names(data, params)[state] for state in step.model.visited[-2:])
        walked = f"stays in {target}" if source == target else f"goes from {source} to {target}"
        return f"Move {step.iteration}: the walker {walked}. The distribution is {gap:.3f} from stationary."
    if chain.n is None:
        return "The walker's first state is drawn from the start distribution."
    return f"Count {count(chain.n.sum(), 'move')} between the labels, and divide each row by its total."


def _verdict(chain: Chain, moves: int, gap: float) -> str:
    structure = structure_of(chain.P)
    if not chain.settles:
        cycle = f"with period {structure.period}" if structure.period else "in its periodic classes"
        return f"It never converges from this start: the distribution keeps rotating, {cycle}."
    if gap >= CLOSE:
        return f"Not converged after {count(moves, 'move')}: the distribution is still {gap:.3f} from stationary."
    which = "the one stationary distribution" if structure.unique else "one of many stationary distributions"
    return f"Converged: after {count(moves, 'move')} the probabilities have settled on {which}."


def summary(model: Walk, data: Dataset, params: Params) -> dict[str, Any]:
    chain, structure = model.chain, structure_of(model.chain.P)
    return {
        "states": list(state_names(data, params)), "transitions": chain.P, "distribution": model.distribution,
        "stationary": chain.pi, "unique": structure.unique, "irreducible": structure.irreducible,
        "period": structure.period, "periods": structure.periods,
    }  # fmt: skip


def _graph(chain: Chain, view: View) -> tuple[Graph, Structure]:
    names, groups = state_names(view.data, view.params), state_groups(view.data, view.params)
    graph = on_canvas(view, names, groups, over_classes=chain.n is not None, footer=FOOTER * view.shows("properties"))
    return graph, view.remember("structure", lambda: structure_of(chain.P))


def draw(model: Walk, view: View) -> Drawing:
    chain, visited = model.chain, model.visited
    graph, structure = _graph(chain, view)
    yield PointStyle(faded=np.ones(len(view.data), dtype=bool))
    walked = visited[-2:].tolist() if view.shows("walker") else ()
    yield from graph.marks(chain.P, walked)
    yield from graph.walker(visited[-1])
    yield from order_placed(view)

    visits = np.bincount(visited, minlength=len(graph.names)) / len(visited)
    limit_name = "Stationary π" if structure.unique else "π from this start"
    history = np.array([step.model.distribution for step in view.history])
    yield _distribution_curves(history, chain.pi, view.steps[-1].iteration, graph.groups)
    yield _distribution_bars(model.distribution, chain.pi, limit_name, visits, graph.names, graph.groups)
    if view.shows("matrix"):
        yield matrix_chart(chain.P, chain.n, graph.names, graph.groups, walked, view.chart_size[1])
    if len(chain.P) <= MOST_IN_EQUATION:
        yield Equation(f"πP = π for π = ({', '.join(map(number, stationary(model)))})")
    yield InUse({"moves": view.params.moves or view.steps[-1].iteration})
    gap = distance(model.distribution, chain.pi)
    yield Fact("Gap to stationary", f"{gap:.3f}", id="gap", number=gap)
    yield from _properties(structure, graph.names, view)
    if chain.n is not None and len(unleft := np.flatnonzero(chain.n.sum(axis=1) == 0)):
        yield Fact("No move seen, so assumed to stay", ", ".join(np.take(graph.names, unleft)), id="never-left")

    if chain.n is not None:
        copied = {"states": len(graph.names), "transitions": as_tuples(chain.P), "start": as_tuples(view.params.start)}
        yield Offer("Edit this chain by hand", params=BY_HAND | copied, id="edit-by-hand")


def probe(model: Walk, at: Array, view: View) -> Drawing:
    graph, structure = _graph(model.chain, view)
    state = int(np.hypot(*((graph.nodes - at) / graph.pixel).T).argmin())
    name = graph.names[state]
    yield Lines(segments(at, graph.nodes[state]), "dashed")
    table = into_state(model, state, view)
    lines: list[str | Table] = [table, f"The sums are the probability of {name} after the next move, and under π."]
    if any(state in members for members in structure.closed):
        lines.append(f"From {name}, the walker is sure to return. Its period is {structure.periods[state]}.")
    else:
        lines.append(f"{name} is transient: sooner or later the walker leaves for good.")
    yield Working(table.title, lines, answer=f"Now {stated(name, model.distribution[state])}")


def _properties(structure: Structure, names: Sequence[str], view: View) -> Drawing:
    """As facts, and in short along the foot of the canvas, which is all that a slide shows."""
    if structure.irreducible:
        yield Fact("Irreducible", "Yes", id="irreducible")
    else:
        source, target = np.argwhere(~structure.reaches)[0]
        yield Fact("Irreducible", f"No: {names[source]} never leads to {names[target]}", id="irreducible")
    period, closed = structure.period, len(structure.closed)
    periods = ", ".join(map(str, sorted(set(structure.periods) - {0})))
    text = {None: f"Differs by state: {periods}", 1: "1 (aperiodic)"}.get(period, periods)
    yield Fact("Period", text, id="period", number=period)
    yield Fact("Stationary π", "Unique" if closed == 1 else f"Not unique: {closed} closed classes", id="stationary")
    verdicts = (
        "Irreducible" if structure.irreducible else "Reducible",
        {None: "periods differ", 1: "aperiodic"}.get(period, f"period {period}"),
        "stationary π is unique" if closed == 1 else "stationary π is not unique",
    )
    foot = (view.bounds.centre[0], view.bounds.bottom)
    yield Text(foot, "  ·  ".join(verdicts), "strong", side="above", layer="properties")


def _distribution_bars(
    now: Array, limit: Array, limit_name: str, visits: Array, names: Sequence[str], groups: Array
) -> Chart:
    places = np.arange(len(now))
    marks: list[Mark] = [
        Areas(rectangles(place - 0.32, place + 0.32, 0, now[place]), "fill", group, opacity=0.85, glide=f"bar {place}")
        for place, group in enumerate(groups.tolist())
    ]
    marks.append(Lines(segments(np.c_[places - 0.44, limit], np.c_[places + 0.44, limit]), "main", legend=limit_name))
    marks.append(
        Points(np.c_[places, visits], "ring", size=0.6, legend="Walker's share", layer="walker-share", glide="visits")
    )
    return Chart(
        "Probability of each state", marks, x_range=(-0.6, len(now) - 0.4), y_range=(0, HEADROOM),
        x_ticks=dict(enumerate(names)), y_ticks=SHARE_TICKS, layer="distribution",
    )  # fmt: skip


def _distribution_curves(history: Array, limit: Array, last: int, groups: Array) -> Chart:
    """`history` is (moves so far + 1, states)."""
    moves, marks = np.arange(len(history)), list[Mark]()
    for state, group in enumerate(groups.tolist()):
        marks.append(Lines(segments((0, limit[state]), (last, limit[state])), "dashed", group, weight=0.8))
        curve = np.c_[moves, history[:, state]]
        marks.append(Lines(curve, "accent" if last * len(groups) < 1000 else "thin", group, weight=0.8))
    marks.append(Points(np.c_[np.full(len(groups), moves[-1]), history[-1]], "dot", groups, size=1.3, glide="now"))
    return Chart(
        "Move by move", marks, x_label="moves", x_range=(0, 1.02 * max(last, 1)), y_range=(1 - HEADROOM, HEADROOM),
        x_whole=True, y_ticks=SHARE_TICKS, layer="over-time", id="over-time",
    )  # fmt: skip
