"""What is said about a hidden Markov model's steps."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from playground.algorithms.sequence.hmm.params import Params, state_names
from playground.core import Array, Dataset, Step, count, number


def caption(step: Step[Any], before: Step[Any] | None, data: Dataset, params: Params) -> str:
    if params.learns:
        return _learning(step, state_names(data, params), params.source == "refine")
    tab, t, row, names = step.model.tab, step.model.t, step.model.log_row, state_names(data, params)
    if not tab.T:
        return "No observations yet: click to add them in order, or sample a sequence."
    if step.kind == "predict":
        k, cause = row.argmax(), "the transitions give" if t else "the start gives"
        belief = np.exp(row[k])
        return f"Predict: before observation {t + 1:,}, {cause} state {names[k]} a belief of {belief:.2f}."
    if step.kind == "update":
        return f"Update: observation {t + 1:,} {_moved(tab.log_p[t], row, names)}."
    if step.kind == "smooth" and t == tab.T - 1:
        return "Filter to the end first. There, nothing later can change the belief."
    if step.kind == "smooth":
        return f"Look back to time {t + 1:,}: hindsight {_moved(tab.log_q[t], row, names)}."
    if step.kind == "extend":
        leader = names[row.argmax()]
        return f"Time {t + 1:,}: keep only the best path into each state. The one into state {leader} leads."
    if step.kind == "trace":
        return f"Trace back: at time {t + 1:,} the winner is in state {names[tab.path[t]]}."
    if params.question == "smooth":
        changed = np.count_nonzero(tab.states["smooth"] != tab.states["filter"])
        return f"Hindsight changes the likeliest state at {changed:,} of {tab.T:,} times."
    switches = count(int(np.count_nonzero(np.diff(tab.path))), "switch", "switches")
    return f"The likeliest path through {count(tab.T, 'observation')} has {switches}."


def _moved(log_before: Array, log_after: Array, names: Sequence[str]) -> str:
    """What became of the belief in the state that ends up likeliest."""
    state = int(log_after.argmax())
    old, new = f"{np.exp(log_before[state]):.2f}", f"{np.exp(log_after[state]):.2f}"
    belief = f"the belief in state {names[state]}"
    return f"leaves {belief} at {new}" if old == new else f"moves {belief} from {old} to {new}"


def _learning(step: Step[Any], names: Sequence[str], is_typed: bool) -> str:
    score = number(step.metrics["log-likelihood"], 5)
    if step.kind == "expect":
        return f"E step {step.iteration + 1}: forward and backward passes give the states' responsibilities."
    if step.kind == "done":
        outcome = f"{'Converged' if step.converged else 'Not converged'} after {count(step.iteration, 'round')}"
        if narrow := step.model.tab.hmm.emissions.collapsed:
            return f"{outcome}, but state {names[narrow[0]]} has collapsed to no width. Try fewer states, or restarts."
        return f"{outcome}: the log-likelihood is {score}."
    if step.iteration:
        return f"M step {step.iteration}: refit the transitions and emissions. The log-likelihood is now {score}."
    if not (ends := step.model.ends):
        return "Start from the parameters set by hand." if is_typed else "Start from a random guess at the parameters."
    low, high = number(min(ends), 4), number(max(ends), 4)
    return f"Start from the best of {len(ends)} random guesses, whose log-likelihoods end between {low} and {high}."
