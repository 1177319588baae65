"""A Markov chain, as it is worked on paper."""

import numpy as np

from playground.algorithms.families.chains.working import by_state, matrix_table
from playground.algorithms.sequence.markov.fit import Walk
from playground.algorithms.sequence.markov.params import state_groups, state_names
from playground.core import Array, Table, View, Worked, Working, denoised
from playground.core.table import RUN


def working(model: Walk, view: View) -> Worked:
    chain, names, groups = model.chain, state_names(view.data, view.params), state_groups(view.data, view.params)
    if moves := len(model.visited) - 1:
        # A long run keeps only some of its steps.
        last = view.steps[max(view.index - 1, 0)].model
        before = last.distribution @ np.linalg.matrix_power(chain.P, moves - len(last.visited))
        title = f"Move {moves:,}"
        table = _flows("move", title, before, chain.P, {"p": model.distribution}, view)
        yield Working(
            title, [table, "From j, state k gets p(j) × Pⱼₖ, with the p before the move. The new p is the sum."]
        )
    if view.step.kind != "move":
        if chain.n is not None:
            table = matrix_table("counts", "Moves counted", names, chain.n, groups=groups)
            yield Working(table.title, [table, "Each pair of neighbouring labels is one move."])
        given = 1 if chain.n is not None else 1 + len(names)
        table = matrix_table("transitions", "The transition matrix P", names, chain.P, groups=groups, given=given)
        rules = ["Each count is divided by its row's sum."] if chain.n is not None else []
        if chain.n is not None and not chain.n.sum(axis=1).all():
            rules.append("A state with no move out is assumed to stay.")
        yield Working(table.title, [table, *rules])
        pi = stationary(model)
        table = _flows("stationary", "Stationary: πP = π", pi, chain.P, {"πP": pi @ chain.P, "π": pi}, view)
        yield Working(table.title, [table, "From j, state k gets π(j) × Pⱼₖ. The sum is π(k) again."])

    walks = [step.model for step in view.history]
    shares = by_state("p({})", names, np.array([walk.distribution for walk in walks]))
    columns = {"Move": [len(walk.visited) - 1 for walk in walks], **shares}
    columns["Walker"] = [names[walk.visited[-1]] for walk in walks]
    yield Table.of(RUN, "The run so far", columns, active=[view.index])


def stationary(model: Walk) -> Array:
    """A transient state has exactly 0."""
    return denoised(model.chain.pi, 1e-200)


def _flows(id: str, title: str, before: Array, P: Array, results: dict[str, Array], view: View) -> Table:
    names, groups = state_names(view.data, view.params), state_groups(view.data, view.params)
    columns = {"State": list(names), **by_state("from {}", names, P.T * before), **results}
    total = ("Sum", *before.tolist(), *(float(each.sum()) for each in results.values()))
    return Table.of(id, title, columns, groups=groups, total=total)


def into_state(model: Walk, state: int, view: View) -> Table:
    """What one state gets in the next move, and in the stationary distribution."""
    names, p, into, pi = (
        state_names(view.data, view.params),
        model.distribution,
        model.chain.P[:, state],
        stationary(model),
    )
    columns = {"From": list(names), "P": into, "p": p, "p × P": p * into, "π": pi, "π × P": pi * into}
    total = ("Sum", "", 1, float(np.dot(p, into)), 1, float(np.dot(pi, into)))
    groups = state_groups(view.data, view.params)
    return Table.of("inflow", f"Probability of {names[state]}", columns, groups=groups, total=total, given=2)
