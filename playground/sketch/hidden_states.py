"""A hidden Markov model on the canvas, one stage of its working at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from playground.core import (
    Areas,
    Array,
    Dataset,
    Drawing,
    Fact,
    Handle,
    InUse,
    Lines,
    Offer,
    Points,
    PointStyle,
    Text,
    View,
    number,
    percent,
)
from playground.core.parameters import as_tuples
from playground.maths.baum_welch import colour_order
from playground.maths.emissions import Gaussians, Symbols
from playground.maths.hand_set import sampled
from playground.maths.recursions import Answers, Hmm
from playground.numerics.distances import rounded
from playground.plotting.progress import progress_chart
from playground.plotting.shapes import ellipse, rectangles
from playground.sketch import hidden_workings as workings
from playground.sketch.belief_charts import comparison, emission_bars, over_time, stacked, trellis
from playground.sketch.order_placed import offer_time_order, order_placed
from playground.sketch.state_graph import graph_chart

Stage: TypeAlias = Literal["predict", "update", "smooth", "extend", "trace", "done"]
COMPARE, GRAPH = "Compare the answers", "State graph"
TRAIL = 8
"""How many of the latest moves are joined up."""


def named_after_classes(data: Dataset, params: Any) -> bool:
    """Symbols are not states, and learned states come in no set order."""
    by_hand = params.source == "manual" and params.states == len(data.classes)
    return params.emission == "gaussian" and (params.source == "labels" or by_hand)


def state_names(data: Dataset, params: Any) -> Sequence[str]:
    return data.classes if named_after_classes(data, params) else [f"S{k + 1}" for k in range(params.states)]


@dataclass(frozen=True, eq=False)
class Picture:
    view: View
    hmm: Hmm

    @property
    def names(self) -> Sequence[str]:
        return state_names(self.view.data, self.view.params)

    def stage(self, answers: Answers, stage: Stage, time: int) -> Drawing:
        now = None if stage == "done" else time
        # The chart over time comes first, which gives it the figure's whole width.
        if self.view.params.question == "viterbi":
            yield from self._paths(answers, stage, time)
        else:
            yield from self._beliefs(answers, stage, time)
        yield from self._model(now)
        yield from self._learning_curve()
        if now is not None:
            yield from self._trail(stage, now)
        if len(self.view.data):
            so_far = stage in ("predict", "update", "extend") and time < len(self.view.data) - (stage != "predict")
            seen = answers.beliefs.log_evidence[: time + (stage != "predict") if so_far else None]
            yield Fact("Log-likelihood" + " so far" * so_far, number(seen.sum(), 4))
        yield from self._compared(answers, time - 1 if stage in ("smooth", "trace") else now)
        if now is None or self.view.params.source != "manual":
            yield workings.parameters(self.hmm, self.names)

    def learning(self, shares: Array) -> Drawing:
        yield PointStyle(blend=shares.T.astype(float))
        length = len(self.view.data)
        yield over_time("Smoothed probability of each state", list(stacked(shares, 0, length)), length, None)
        yield from self._model(None)
        yield from self._learning_curve()
        if self.view.shows(COMPARE):
            yield comparison({"Smooth": shares.argmax(axis=0)} | self._truth(shares.argmax(axis=0)), None, COMPARE)
        if "log-likelihood" in self.view.step.metrics:
            yield Fact("Log-likelihood", number(self.view.step.metrics["log-likelihood"], 4))
        yield workings.parameters(self.hmm, self.names)

    def _learning_curve(self) -> Drawing:
        if self.view.params.source == "learn":
            yield progress_chart(self.view, "Log-likelihood", "log-likelihood", x_label="round", layer="Likelihood")

    def _beliefs(self, answers: Answers, stage: Stage, time: int) -> Drawing:
        beliefs, length = answers.beliefs, len(self.view.data)
        if self.view.params.question == "smooth":
            first = 0 if stage == "done" else time
            shares = np.c_[beliefs.filtered[:, :first], beliefs.smoothed[:, first:]]
            marks = [*stacked(shares[:, :first], 0, length, 0.35), *stacked(shares[:, first:], first, length)]
            title = "Smoothed probability of each state" + " (pale: only filtered)" * bool(first)
            yield PointStyle(blend=shares.T)
            yield over_time(title, marks, length, None if stage == "done" else time - 1)
            yield from [] if stage == "done" else [workings.smooth(answers, time)]
            return
        seen = length if stage == "done" else time + (stage == "update")
        marks = list(stacked(beliefs.filtered[:, :seen], 0, length))
        if stage == "predict":
            marks += stacked(beliefs.predicted[:, time : time + 1], time, length, 0.4)
            yield workings.predict(answers, time, self.names)
        elif stage == "update":
            yield workings.update(answers, time)
        unseen = np.arange(length) >= seen
        yield PointStyle(blend=np.where(unseen, 0, beliefs.filtered).T, faded=unseen)
        yield over_time("Filtered probability of each state", marks, length, None if stage == "done" else time)

    def _paths(self, answers: Answers, stage: Stage, time: int) -> Drawing:
        best, length = answers.best, len(self.view.data)
        first = time if stage == "trace" else 0
        path = best.up_to(time) if stage == "extend" else best.path[first:]
        groups = np.full(length, -1)
        groups[first : first + len(path)] = path
        yield PointStyle(groups=groups, faded=groups < 0)
        yield trellis(best, path, first, first + len(path) - 1, None if stage == "done" else time, self.names)
        if stage != "done":
            yield workings.extend(answers, time, self.names)

    def _trail(self, stage: Stage, time: int) -> Drawing:
        points = self.view.data.points
        latest = time - (stage == "predict")
        backwards = stage in ("smooth", "trace")
        recent = points[time : time + TRAIL + 1] if backwards else points[max(latest - TRAIL, 0) : latest + 1]
        yield Lines(recent, "plain", layer="Trail")
        yield Points(points[time : time + 1], "active", glide="now")

    def _model(self, time: int | None) -> Drawing:
        view, emissions, data = self.view, self.hmm.emissions, self.view.data
        entered = np.flatnonzero(data.class_counts if view.params.source == "labels" else np.ones(len(self.names)))
        if isinstance(emissions, Symbols):
            for state in entered.tolist():
                # An area of no size, for its place in the legend.
                yield Areas(np.tile(view.bounds.centre, (3, 1)), "fill", state, opacity=0.85, legend=self.names[state])
            yield emission_bars(emissions.table, data.classes, None if time is None else data.labels[time], "Emissions")
        else:
            yield from self._gaussians(emissions, entered)
        yield from order_placed(view)
        if view.shows(GRAPH):
            names = [self.names[state] for state in entered.tolist()]
            yield graph_chart(self.hmm.transitions[np.ix_(entered, entered)], names, entered, GRAPH)
        yield InUse({"states": len(self.names)})
        # Values left on "Auto" would follow the new points, and so no longer be the model that drew them.
        kept = self._by_hand() if view.params.source == "manual" else {}
        hmm, every_name = self.hmm, self.names
        yield Offer("Sample a new sequence", lambda whole, rng: sampled(hmm, every_name, whole, rng), kept)
        if view.params.source != "manual":
            yield Offer("Edit these parameters by hand", params=self._by_hand())
        if isinstance(emissions, Symbols) or view.params.observe == "y":
            yield from offer_time_order(data)

    def _gaussians(self, emissions: Gaussians, entered: Array) -> Drawing:
        view, means = self.view, self._places(emissions)
        for state in entered.tolist():
            for deviations in (2, 1):
                name = f"state {state} at {deviations}"
                if emissions.means.shape[1] == 2:
                    area = edge = ellipse(means[state], emissions.covariances[state], deviations)
                else:
                    low, high = means[state, 1] + deviations * emissions.deviations[state] * np.array([-1, 1])
                    area = rectangles(view.bounds.left, view.bounds.right, low, high)
                    # The edges of overlapping bands are a thicket, so only the mean gets a line.
                    level = np.c_[view.bounds[:2], means[[state, state], 1]]
                    edge = level if deviations == 1 else np.empty((0, 2))
                yield Areas(area, "fill", state, opacity=0.08, layer="Emissions", glide=f"area of {name}")
                yield Lines(edge, "plain" if deviations == 1 else "thin", state, layer="Emissions", glide=name)
        sets = {name: value for name, value in self._by_hand().items() if name != "means"}
        handle = Handle("means", {} if view.params.source == "manual" else sets) if len(entered) == len(means) else None
        yield Points(means[entered], "centre", entered, legend="State's mean", glide="means", handle=handle)
        for state in entered.tolist():
            yield Text(means[state] + (0, 9 * view.pixel[1]), self.names[state], "boxed", state, side="above")
        if view.params.source == "labels" and (narrow := [self.names[k] for k in entered if k in emissions.collapsed]):
            yield Fact("No width of its own, so one is assumed", ", ".join(narrow))

    def _places(self, emissions: Gaussians) -> Array:
        """Where the means are drawn. With y alone, x is free."""
        if emissions.means.shape[1] == 2:
            return emissions.means
        shown = self.view.bounds.scaled(0.94, 1)
        xs = self.view.params.means[:, 0] if self.view.params.source == "manual" else np.full(len(self.names), -np.inf)
        return np.c_[np.clip(xs, shown.left, shown.right), emissions.means]

    def _by_hand(self) -> dict[str, Any]:
        """The parameters that set this model by hand, as nearly as one round σ allows."""
        hmm = self.hmm
        arrays, values = {"start": hmm.start, "transitions": hmm.transitions}, {}
        if isinstance(hmm.emissions, Symbols):
            arrays["emissions"] = hmm.emissions.table
        else:
            arrays["means"] = self._places(hmm.emissions)
            manual = self.view.params.source == "manual"
            values["sigma"] = self.view.params.sigma if manual else rounded(hmm.emissions.deviations.mean())
        return {"source": "manual", "states": len(hmm.start), **values} | {
            name: as_tuples(array) for name, array in arrays.items()
        }

    def _truth(self, states: Array) -> dict[str, Array]:
        """The labels as states. Where states are not named after classes, they are paired off by overlap."""
        data, params = self.view.data, self.view.params
        if params.emission == "categorical" or np.count_nonzero(data.class_counts) < 2:
            return {}
        if named_after_classes(data, params):
            return {"Labels": data.labels}
        if len(data.classes) != len(self.names):
            return {}
        return {
            "Labels": np.where(data.labels < 0, -1, colour_order(states, data.labels, len(self.names))[data.labels])
        }

    def _compared(self, answers: Answers, time: int | None) -> Drawing:
        picked, length = answers.states, len(self.view.data)
        truth: Mapping[str, Array] = self.view.remember("true states", lambda: self._truth(picked["Smooth"]))
        if self.view.shows(COMPARE):
            yield comparison({**picked, **truth}, time, COMPARE)
        if truth:
            known = truth["Labels"] >= 0
            for method, states in picked.items():
                yield Fact(f"{method} matches labels", percent((states == truth["Labels"])[known].mean()))
        elif length:
            for method in ("Smooth", "Viterbi"):
                yield Fact(f"{method} matches filter", percent((picked[method] == picked["Filter"]).mean()))
