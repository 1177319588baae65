"""Markov chain: the next state depends on the present one alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import SEQUENCE
from playground.core import (
    Algorithm, Array, CannotFit, Dataset, Drawing, Fact, Formula, InUse, Layer, Lines, Offer, PointStyle, Step, Steps,
    View, Working, choice, count, integer, probabilities,
)  # fmt: skip
from playground.core.parameters import as_tuples
from playground.maths.chains import Structure, count_moves, distance, long_run, row_shares, settles, structure_of, walk
from playground.sketch import chain_charts as charts
from playground.sketch.hidden_workings import inflow
from playground.sketch.order_placed import ORDER, order_placed
from playground.plotting.shapes import segments
from playground.sketch.state_graph import Graph, on_canvas

BY_HAND = {"source": "manual"}
CLOSE = 0.001
"""Within this total variation of its limit, the distribution has converged."""
FEWEST_MOVES, MOST_MOVES = 30, 300


def state_groups(data: Dataset, params: "Params") -> Array:
    """The class that each state takes its colour from. A class with no points is no state of a counted chain."""
    counted = params.source == "labels" and data.class_counts.any()
    return np.flatnonzero(data.class_counts) if counted else np.arange(params.states)


def state_names(data: Dataset, params: "Params") -> Sequence[str]:
    groups = state_groups(data, params)
    named = groups[-1] < len(data.classes) if params.source == "labels" else len(groups) == len(data.classes)
    return [(data.classes if named else ascii_uppercase)[group] for group in groups]


def lazy_ring(data: Dataset, params: "Params") -> Array:
    """A chain to start editing from: it mostly stays, so its distribution takes a dozen moves to settle."""
    same = np.eye(params.states)
    stay = np.resize([0.85, 0.75, 0.65, 0.8], params.states)[:, None]
    return (stay * same + (0.95 - stay) * np.roll(same, 1, axis=1) + 0.05 * np.roll(same, -1, axis=1)).round(12)


def first_state(data: Dataset, params: "Params") -> Array:
    groups, labels = state_groups(data, params), data.labels[data.labels >= 0]
    return groups == (labels[0] if params.source == "labels" and len(labels) else 0)


@dataclass(frozen=True)
class Params:
    source: str = choice(
        {"labels": "From labels", "manual": "By hand"},
        label="Transitions",
        help="Count the moves between the labels, in the order placed, or edit the matrix yourself.",
    )
    states: int = integer(3, low=1, high=20, when=BY_HAND, label="States", help="How many states there are.")
    transitions: Array = probabilities(
        lazy_ring, rows=state_names, columns=state_names, sized_by="states", when=BY_HAND,
        label="From row to column", help="The probability of each next state.",
    )  # fmt: skip
    start: Array = probabilities(
        first_state, columns=state_names, sized_by="states", label="Start", help="The distribution of the first state."
    )
    moves: int | None = integer(
        None, low=1, high=900, log=True, none="Auto",
        label="Moves", help="How long to follow the chain. Auto goes on until it converges, from 30 to 300 moves.",
    )  # fmt: skip


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    chain = chain_of(data, params)
    visited = walk(params.start, chain.transitions, rng.random(1 + (params.moves or MOST_MOVES)))
    distribution, move = params.start, 0
    yield Step(Model(chain, distribution, visited[:1]), opening(chain))
    while True:
        distribution, move = distribution @ chain.transitions, move + 1
        model, gap = Model(chain, distribution, visited[: move + 1]), distance(distribution, chain.limit)
        settled = move >= FEWEST_MOVES and (gap < CLOSE or not chain.settles)
        if move == len(visited) - 1 or (settled and params.moves is None):
            yield Step(model, verdict(chain, move, gap), converged=chain.settles and gap < CLOSE)
            return
        before, now = chain.names[visited[move - 1]], chain.names[visited[move]]
        walked = f"stays in {now}" if before == now else f"goes from {before} to {now}"
        yield Step(model, f"Move {move}: the walker {walked}. The distribution is {gap:.3f} from stationary.")


@dataclass(frozen=True)
class Chain:
    transitions: Array
    counts: Array | None
    names: Sequence[str]
    groups: Array
    structure: Structure
    limit: Array
    """The stationary distribution. If there are many, the one that this start leads to."""
    settles: bool

    @property
    def unique(self) -> bool:
        return len(self.structure.closed) == 1


def chain_of(data: Dataset, params: Params) -> Chain:
    groups, transitions, counts = state_groups(data, params), params.transitions, None
    if params.source == "labels":
        counts = count_moves(data.labels, len(data.classes))
        if not counts.any():
            mend = Offer("Edit the chain by hand", params=BY_HAND)
            raise CannotFit("There are no moves to count. Add two labelled points in a row, or edit by hand.", mend)
        counts = counts[np.ix_(groups, groups)]
        transitions = row_shares(counts, otherwise=np.eye(len(groups)))
    limit, settling = long_run(params.start, transitions), settles(params.start, transitions)
    return Chain(transitions, counts, state_names(data, params), groups, structure_of(transitions), limit, settling)


def opening(chain: Chain) -> str:
    if chain.counts is None:
        return "The walker's first state is drawn from the start distribution."
    return f"Count {count(chain.counts.sum(), 'move')} between the labels, and divide each row by its total."


def verdict(chain: Chain, moves: int, gap: float) -> str:
    if not chain.settles:
        cycle = f"with period {chain.structure.period}" if chain.structure.period else "in its periodic classes"
        return f"It never converges from this start: the distribution keeps rotating, {cycle}."
    if gap >= CLOSE:
        return f"Not converged after {count(moves, 'move')}: the distribution is still {gap:.3f} from stationary."
    which = "the one stationary distribution" if chain.unique else "one of many stationary distributions"
    return f"Converged: after {count(moves, 'move')} it is within {CLOSE} of {which}."


@dataclass(frozen=True)
class Model:
    chain: Chain
    distribution: Array
    visited: Array
    """The walker's states so far."""

    def summary(self) -> dict[str, Any]:
        chain, structure = self.chain, self.chain.structure
        return {
            "states": list(chain.names), "transitions": chain.transitions, "distribution": self.distribution,
            "stationary": chain.limit, "unique": chain.unique, "irreducible": structure.irreducible,
            "period": structure.period, "periods": structure.periods,
        }  # fmt: skip

    def graph(self, view: View) -> Graph:
        chain, footer = self.chain, charts.FOOTER * view.shows("Properties")
        return on_canvas(view, chain.names, chain.groups, over_classes=chain.counts is not None, footer=footer)

    def draw(self, view: View) -> Drawing:
        chain, graph, visited = self.chain, self.graph(view), self.visited
        yield PointStyle(faded=np.ones(len(view.data), dtype=bool))
        yield from graph.marks(chain.transitions, visited[-2:].tolist() if view.shows("Walker") else ())
        yield from graph.walker(visited[-1])
        yield from order_placed(view)

        visits = np.bincount(visited, minlength=len(chain.names)) / len(visited)
        limit_name = "Stationary π" if chain.unique else "π from this start"
        history = np.array([step.model.distribution for step in view.history])
        yield charts.distribution_curves(history, chain.limit, view.steps[-1].iteration, chain.groups)
        yield charts.distribution_bars(self.distribution, chain.limit, limit_name, visits, chain.names, chain.groups)
        yield InUse({"moves": view.params.moves or view.steps[-1].iteration})
        yield from charts.properties(chain.structure, chain.names, view)
        if chain.counts is not None and len(unleft := np.flatnonzero(chain.counts.sum(axis=1) == 0)):
            yield Fact("No move seen, so assumed to stay", ", ".join(chain.names[state] for state in unleft.tolist()))

        columns = {"Now": self.distribution, "Stationary": chain.limit, "Walker": visits}
        lines: list[Any] = [charts.shares_table(columns, chain.groups)]
        if view.index:
            top = int(self.distribution.argmax())
            lines.append(f"{chain.names[top]}: {inflow(history[-2], chain.transitions, top)}")
        yield Working(f"After {count(len(visited) - 1, 'move')}", lines)
        if chain.counts is not None:
            yield Working("Moves counted", [charts.counts_table(chain.counts, chain.names, chain.groups)])
            copied = {"states": len(chain.names), "transitions": as_tuples(chain.transitions)}
            yield Offer("Edit this chain by hand", params=BY_HAND | copied | {"start": as_tuples(view.params.start)})

    def probe(self, at: Array, view: View) -> Drawing:
        chain, graph = self.chain, self.graph(view)
        state = int(np.hypot(*((graph.nodes - at) / graph.pixel).T).argmin())
        name = chain.names[state]
        yield Lines(segments(at, graph.nodes[state]), "dashed")
        lines = [f"Next move: {inflow(self.distribution, chain.transitions, state)}"]
        lines.append(f"Stationary: {inflow(chain.limit, chain.transitions, state)}")
        if any(state in members for members in chain.structure.closed):
            lines.append(f"From {name}, the walker is sure to return. Its period is {chain.structure.periods[state]}.")
        else:
            lines.append(f"{name} is transient: sooner or later the walker leaves for good.")
        yield Working(f"Probability of {name}", lines)


ALGORITHM = Algorithm(
    id="markov",
    name="Markov chain",
    task=SEQUENCE,
    order=10,
    params=Params,
    fit=fit,
    for_symbols={"source": "labels"},
    idea="A walker picks its next state by the arrows out of its present one, whatever came before. The bars give the "
    "probability of finding it in each state. If every state leads to every other and the period is 1, they settle on "
    "the same stationary distribution from any start.",
    formulas=[
        Formula(r"p_{t+1}(k) = \sum_j p_t(j)\, P_{jk}"),
        Formula(r"\pi P = \pi"),
        Formula(r"P_{jk} = n_{jk} \,/\, \sum_l n_{jl}", {"source": "labels"}),
    ],
    things_to_try=[
        "Set one state's chance of staying to 1: a walker that gets there is trapped.",
        "Make a pure cycle A → B → C → A: the bars rotate for ever. Then give one state a self-loop.",
        "Trap the walker in two different states: now the limit depends on the start.",
    ],
    layers=[
        Layer("Walker"),
        Layer("Properties"),
        Layer("Distribution"),
        Layer("Walker's share", on=False),
        Layer("Move by move"),
        Layer(ORDER, on=False),
    ],
    min_points=0,
)
