"""What is said about a hidden Markov model's steps, and which of them are shown."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from playground.core import Array, CannotFit, Dataset, Offer, Step, count, number
from playground.core.parameters import as_tuples
from playground.maths.baum_welch import Round
from playground.maths.recursions import Answers

MAX_TIMES = 300


def times(answers: Answers) -> list[int]:
    """Every time of a short sequence. Of a long one, the opening ones and evenly spaced others up to the last."""
    length, opening = len(answers.best.path), MAX_TIMES // 3
    if length <= MAX_TIMES:
        return list(range(length))
    return [*range(opening), *np.linspace(opening, length - 1, MAX_TIMES - opening).round().astype(int).tolist()]


def moved(before: list[float], after: list[float], names: Sequence[str]) -> str:
    """What became of the belief in the state that ends up likeliest."""
    state = after.index(max(after))
    old, new = f"{before[state]:.2f}", f"{after[state]:.2f}"
    belief = f"the belief in state {names[state]}"
    return f"leaves {belief} at {new}" if old == new else f"moves {belief} from {old} to {new}"


def measured(model: Any, caption: str, now: Round, converged: bool | None = None) -> Step:
    metrics = {"log-likelihood": now.beliefs.log_likelihood}
    return Step(model, caption, iteration=now.number, metrics=metrics, converged=converged)


def opening(ends: list[float]) -> str:
    if not ends:
        return "Start from a random guess at the parameters."
    low, high = number(min(ends), 4), number(max(ends), 4)
    return f"Start from the best of {len(ends)} random guesses, whose log-likelihoods end between {low} and {high}."


def verdict(last: Round) -> str:
    outcome = f"{'Converged' if last.converged else 'Not converged'} after {count(last.number, 'round')}"
    if collapsed := last.hmm.emissions.collapsed:
        return f"{outcome}, but state S{collapsed[0] + 1} has collapsed to no width. Try fewer states, or restarts."
    return f"{outcome}: the log-likelihood is {number(last.beliefs.log_likelihood, 5)}."


def explained(time: int, data: Dataset, params: Any) -> CannotFit:
    """Only a symbol can be impossible: a Gaussian gives every position some density."""
    symbol = data.labels[time]
    emitted = params.emissions[:, symbol].any()
    cause = "no state that can be reached by then emits it" if emitted else "no state emits it"
    names = ("start", "transitions", "emissions") if emitted else ("emissions",)
    return CannotFit(
        f"Observation {time + 1:,}, “{data.classes[symbol]}”, is impossible: {cause}. Change it, or raise a zero.",
        Offer("Give the zeros a small chance", params={name: _without_zeros(getattr(params, name)) for name in names}),
    )


def _without_zeros(probabilities: Array) -> tuple[Any, ...]:
    zeros = probabilities == 0
    return as_tuples(np.where(zeros, 0.01, probabilities * (1 - 0.01 * zeros.sum(axis=-1, keepdims=True))))
