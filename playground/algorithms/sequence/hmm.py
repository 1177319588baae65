"""Hidden Markov model: the points, in the order placed, are noisy observations of a state that cannot be seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import SEQUENCE
from playground.core import (
    Algorithm, Array, CannotFit, Dataset, Drawing, Formula, Layer, Offer, PlaygroundError, Step, Steps, View, choice,
    count, integer, number, positions, probabilities, width,
)  # fmt: skip
from playground.maths import hand_set
from playground.maths.baum_welch import baum_welch, best_start, counted, random_start
from playground.maths.chains import sticky
from playground.maths.emissions import Gaussians, Symbols
from playground.maths.recursions import Answers, Hmm, Impossible, answer, viterbi
from playground.sketch.belief_charts import OVER_TIME
from playground.sketch.hidden_captions import explained, measured, moved, opening, times, verdict
from playground.sketch.hidden_states import COMPARE, GRAPH, Picture, Stage, state_names
from playground.sketch.hidden_workings import next_beliefs, next_observation
from playground.sketch.order_placed import ORDER

BY_HAND = {"source": "manual"}
GAUSSIAN, CATEGORICAL = {"emission": "gaussian"}, {"emission": "categorical"}


@dataclass(frozen=True)
class Params:
    question: str = choice(
        {"filter": "Filter", "smooth": "Smooth", "viterbi": "Viterbi"},
        label="Question",
        help="Each state given the observations so far, or given all of them, or the one likeliest path.",
    )
    source: str = choice(
        {"manual": "By hand", "labels": "Labels", "learn": "Learn"},
        label="Parameters",
        help="Set them yourself, count them with the labels as the true states, or learn them by Baum-Welch.",
    )
    emission: str = choice(
        {"gaussian": "Position", "categorical": "Symbol"},
        label="A state emits",
        help="A position from a Gaussian, or a symbol: the point's label.",
    )
    observe: str = choice(
        {"both": "x and y", "y": "y alone"}, when=GAUSSIAN, label="Observe", help="Use y alone for a time series."
    )
    states: int = integer(
        None, low=1, high=20, auto=hand_set.suggested_states, none="Auto", when={"source": ("manual", "learn")},
        label="States", help="How many hidden states there are.",
    )  # fmt: skip
    transitions: Array = probabilities(
        lambda data, params: sticky(params.states), rows=state_names, columns=state_names, sized_by="states",
        when=BY_HAND, label="Transitions, row to column", help="The probability of each next state.",
    )  # fmt: skip
    start: Array = probabilities(
        lambda data, params: np.full(params.states, 1 / params.states), columns=state_names, sized_by="states",
        when=BY_HAND, label="Start", help="The distribution of the first state.",
    )  # fmt: skip
    means: Array = positions(
        hand_set.suggested_means, sized_by="states", settles=True, when=BY_HAND | GAUSSIAN,
        label="Means", help="Drag them on the canvas.",
    )  # fmt: skip
    sigma: float = width(
        hand_set.suggested_sigma, when=BY_HAND | GAUSSIAN, label="Noise σ", help="Every state's standard deviation."
    )
    emissions: Array = probabilities(
        hand_set.suggested_emissions, rows=state_names, columns=lambda data, params: data.classes or ("symbol",),
        sized_by="states", when=BY_HAND | CATEGORICAL, label="Emissions", help="Each state's chance of each symbol.",
    )  # fmt: skip
    restarts: int = integer(
        1, low=1, high=50, when={"source": "learn"},
        label="Restarts", help="Learn from this many random starts, and show the run that ends highest.",
    )  # fmt: skip


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    observed, names = observations(data, params), state_names(data, params)
    if params.source == "learn":
        yield from learn(data, observed, params, rng)
        return
    hmm = counted(data, observed) if params.source == "labels" else by_hand(params)
    try:
        answers = yield from answer(hmm, observed)
    except Impossible as impossible:
        raise explained(impossible.time, data, params) from None
    if not len(data):
        yield Step(Model(answers, "done"), "No observations yet: click to add them in order, or sample a sequence.")
    else:
        yield from {"filter": filtering, "smooth": smoothing, "viterbi": decoding}[params.question](answers, names)


def filtering(answers: Answers, names: Sequence[str]) -> Iterator[Step]:
    for t in times(answers):
        predicted = answers.beliefs.predicted[:, t].tolist()  # Σⱼ Pⱼₖ qₜ₋₁(j)
        k = predicted.index(max(predicted))
        cause = "the transitions give" if t else "the start gives"
        caption = f"Predict: before observation {t + 1:,}, {cause} state {names[k]} a belief of {predicted[k]:.2f}."
        yield Step(Model(answers, "predict", t), caption)

        updated = answers.beliefs.filtered[:, t].tolist()  # qₜ(k) ∝ p(xₜ | k) × predicted
        change = moved(predicted, updated, names)
        yield Step(Model(answers, "update", t), f"Update: observation {t + 1:,} {change}.")


def smoothing(answers: Answers, names: Sequence[str]) -> Iterator[Step]:
    last, *earlier = reversed(times(answers))
    yield Step(Model(answers, "smooth", last), "Filter to the end first. There, nothing later can change the belief.")
    for t in earlier:
        smoothed = answers.beliefs.smoothed[:, t].tolist()  # γₜ(k) ∝ qₜ(k) βₜ(k)
        change = moved(answers.beliefs.filtered[:, t].tolist(), smoothed, names)
        yield Step(Model(answers, "smooth", t), f"Look back to time {t + 1:,}: hindsight {change}.")
    changed = int((answers.states["Smooth"] != answers.states["Filter"]).sum())
    yield Step(Model(answers, "done"), f"Hindsight changes the likeliest state at {changed:,} of {last + 1:,} times.")


def decoding(answers: Answers, names: Sequence[str]) -> Iterator[Step]:
    path = answers.best.path
    for t in times(answers):
        leader = names[int(answers.best.log_scores[:, t].argmax())]  # δₜ(k) = p(xₜ | k) maxⱼ Pⱼₖ δₜ₋₁(j)
        caption = f"Time {t + 1:,}: keep only the best path into each state. The one into state {leader} leads."
        yield Step(Model(answers, "extend", t), caption)
    for t in reversed(times(answers)):
        yield Step(
            Model(answers, "trace", t), f"Trace back: at time {t + 1:,} the winner is in state {names[path[t]]}."
        )
    switches = count(int(np.count_nonzero(np.diff(path))), "switch", "switches")
    yield Step(Model(answers, "done"), f"The likeliest path through {count(len(path), 'observation')} has {switches}.")


def learn(data: Dataset, observed: Array, params: Params, rng: Generator) -> Steps:
    starts = []
    for _ in range(params.restarts):
        starts.append(random_start(data, observed, params.states, rng))
        yield None
    start, ends = yield from best_start(starts, observed)
    shares = np.zeros((params.states, len(data)), dtype=np.float16)  # only to be drawn, so kept small
    for now in baum_welch(start, observed):
        if now is None:
            yield None
            continue
        score = number(now.beliefs.log_likelihood, 5)
        refit = f"M step {now.number}: refit the transitions and emissions. The log-likelihood is now {score}."
        yield measured(Learning(now.hmm, shares), refit if now.number else opening(ends), now)
        if now.last:
            answers = Answers(now.hmm, now.beliefs, (yield from viterbi(now.hmm, now.beliefs.log_emitted)))
            yield measured(Model(answers, "done"), verdict(now), now, converged=now.converged)
            return
        shares = now.beliefs.smoothed.astype(np.float16)
        caption = f"E step {now.number + 1}: forward and backward passes share each observation among the states."
        yield measured(Learning(now.hmm, shares), caption, now)


def observations(data: Dataset, params: Params) -> Array:
    labelled = data.class_counts.any()
    if params.source != "manual" and not len(data):
        raise CannotFit("There are no observations to fit. Click to add some.", Offer("Set by hand", params=BY_HAND))
    if params.emission == "gaussian":
        if params.source == "labels" and not labelled:
            mend = Offer("Learn without labels", params={"source": "learn"})
            raise CannotFit("No point has a label to serve as its state. Label some, or learn the parameters.", mend)
        return data.points[:, hand_set.observed_axes(params)]
    if not (labelled or (data.classes and not len(data))):
        mend = Offer("Observe positions", params=GAUSSIAN)
        raise CannotFit("A point's label is its symbol, and none has one. Label them, or observe positions.", mend)
    if params.source == "labels":
        mend = Offer("Learn the parameters", params={"source": "learn"})
        raise CannotFit("The labels are the symbols, so they cannot be the states too. Learn, or set by hand.", mend)
    return data.labels


def by_hand(params: Params) -> Hmm:
    gaussians = Gaussians.round(params.means[:, hand_set.observed_axes(params)], params.sigma)
    return Hmm(
        params.start, params.transitions, gaussians if params.emission == "gaussian" else Symbols(params.emissions)
    )


@dataclass(frozen=True)
class Model:
    answers: Answers
    stage: Stage
    time: int = 0

    @property
    def forecast(self) -> Array:
        """The belief about the state of the next observation to be seen."""
        beliefs = self.answers.beliefs
        coming = self.time + (self.stage != "predict")
        forwards = self.stage in ("predict", "update", "extend") and coming < beliefs.predicted.shape[1]
        return beliefs.predicted[:, coming] if forwards else self.answers.forecast

    def scores(self, points: Array) -> Array:
        """The belief in each state, if each of the points were the next observation."""
        if isinstance(self.answers.hmm.emissions, Symbols):
            raise PlaygroundError("States that emit symbols do not score positions. Use summary.")
        return next_beliefs(self.forecast, self.answers.hmm.emissions, points)[1].T

    def summary(self) -> dict[str, Any]:
        hmm, beliefs = self.answers.hmm, self.answers.beliefs
        emitted = {"emissions": hmm.emissions.table} if isinstance(hmm.emissions, Symbols) else vars(hmm.emissions)
        return {
            "filtered": beliefs.filtered.T, "smoothed": beliefs.smoothed.T, "viterbi": self.answers.best.path,
            "log_likelihood": beliefs.log_likelihood, "start": hmm.start, "transitions": hmm.transitions, **emitted,
        }  # fmt: skip

    def draw(self, view: View) -> Drawing:
        yield from Picture(view, self.answers.hmm).stage(self.answers, self.stage, self.time)

    def probe(self, at: Array, view: View) -> Drawing:
        yield next_observation(self.answers.hmm, self.forecast, at, view.data.classes)


@dataclass(frozen=True)
class Learning:
    hmm: Hmm
    shares: Array

    def draw(self, view: View) -> Drawing:
        yield from Picture(view, self.hmm).learning(self.shares)


ALGORITHM = Algorithm(
    id="hmm",
    name="Hidden Markov model",
    task=SEQUENCE,
    order=20,
    params=Params,
    fit=fit,
    for_symbols={"emission": "categorical", "source": "manual"},
    idea="A hidden state moves as a Markov chain, and each point is a noisy sign of it. Predict with the transitions, "
    "then weigh each state by how well it explains the new observation. Smoothing also uses what came later, and "
    "Viterbi finds the one likeliest path.",
    formulas=[
        Formula(r"q_t(k) \propto p(x_t \mid k) \sum_j P_{jk}\, q_{t-1}(j)", {"question": ("filter", "smooth")}),
        Formula(r"\gamma_t(k) \propto q_t(k)\, \beta_t(k)", {"question": "smooth"}),
        Formula(r"\beta_{t-1}(j) = \sum_k P_{jk}\, p(x_t \mid k)\, \beta_t(k)", {"question": "smooth"}),
        Formula(r"\delta_t(k) = p(x_t \mid k) \max_j P_{jk}\, \delta_{t-1}(j)", {"question": "viterbi"}),
        Formula(r"P_{jk} \propto \sum_t p(s_t = j, s_{t+1} = k \mid x)", {"source": "learn"}),
    ],
    things_to_try=[
        "With parameters set by hand, drag one observation: the filter changes only from that time on.",
        "Make every row of the transitions the same: the filter loses its memory.",
        "Raise σ and show “Compare the answers”: they differ most around the switches.",
        "Sample a new sequence, then choose Learn: does Baum-Welch find the model that drew it?",
    ],
    layers=[
        Layer("Emissions"),
        Layer("Trail", when={"source": ("manual", "labels")}),
        Layer(ORDER, on=False),
        Layer(OVER_TIME),
        Layer("Likelihood", when={"source": "learn"}),
        Layer(COMPARE, on=False),
        Layer(GRAPH, on=False),
    ],
    probabilities=True,
    min_points=0,
)
