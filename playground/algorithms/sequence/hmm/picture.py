"""A hidden Markov model on the canvas, one step of its working at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from functools import partial

import numpy as np

from playground.algorithms.families.chains.picture import order_placed
from playground.algorithms.families.chains.state_graph import graph_chart, stated
from playground.algorithms.sequence.hmm.diagram import chain_chart, times_in_sight
from playground.algorithms.sequence.hmm.sheet import Sheet
from playground.algorithms.sequence.hmm.params import Params, named_after_classes, state_colours, state_names
from playground.algorithms.sequence.hmm.captions import caption as caption
from playground.algorithms.sequence.hmm.charts import (
    TimeAxis, comparison, emission_bars, emission_bells, over_time, stacked, trellis,
)  # fmt: skip
from playground.algorithms.sequence.hmm.fast import path_up_to
from playground.algorithms.sequence.hmm.fit import predict
from playground.algorithms.sequence.hmm.model import Gaussians, Hmm, Symbols
from playground.algorithms.sequence.hmm.sampling import sampled
from playground.algorithms.sequence.hmm.starts import colour_order
from playground.algorithms.sequence.hmm.trellis import Round, Trellis
from playground.algorithms.sequence.hmm.working import next_symbol
from playground.algorithms.sequence.hmm.working import working as working
from playground.core import (
    Areas, Array, Dataset, Drawing, Fact, Handle, InUse, Lines, Offer, Points, PointStyle, Text, View,
)  # fmt: skip
from playground.core.parameters import as_tuples
from playground.numerics.distances import rounded
from playground.plotting import ellipse, progress_chart, rectangles

TRAIL = 8
"""How many of the latest moves are joined up."""


def summary(model: Any, data: Dataset, params: Params) -> dict[str, Any]:
    tab, hmm = model.answers(), model.tab.hmm
    emitted = {"emissions": hmm.emissions.table} if isinstance(hmm.emissions, Symbols) else vars(hmm.emissions)
    return {
        "filtered": np.exp(tab.log_q), "smoothed": np.exp(tab.log_gamma), "viterbi": tab.path,
        "log_likelihood": float(tab.log_evidence.sum()), "start": hmm.start, "transitions": hmm.P, **emitted,
    }  # fmt: skip


def draw(model: Any, view: View) -> Drawing:
    if isinstance(model, Round):
        return StepPicture(view, model.hmm).learning(model.gamma.T)
    return StepPicture(view, model.tab.hmm).answering(view.remember("answers", model.answers), view.step.kind, model.t)


def probe(model: Any, at: Array, view: View) -> Drawing:
    if isinstance(model, Round):
        return
    tab, emissions = view.remember("answers", model.answers), model.tab.hmm.emissions
    log_p = _forecast(tab, view.step.kind, model.t)
    if isinstance(emissions, Symbols):
        yield next_symbol(emissions, np.exp(log_p), Sheet(view))
    else:
        emitted, updated = emissions.log_likelihoods(at[None])[0], emissions.beliefs(log_p, at[None])[0]
        worked = Sheet(view).bayes("If the probe were observed next", log_p, emitted, updated)
        name = state_names(view.data, view.params)[updated.argmax()]
        yield replace(worked, answer=f"If seen next, {stated(name, updated.max())}")


def _forecast(tab: Trellis, kind: str, t: int) -> Array:
    """The log belief about the state of the next observation that this step has yet to see."""
    coming = t + (kind != "predict")
    if kind in ("predict", "update", "extend") and coming < tab.T:
        return tab.log_p[coming]
    return predict(tab.log_q[-1], tab.log_P) if tab.T else tab.log_start


def deviations_of(emissions: Gaussians) -> Array:
    """Each state's root-mean-square deviation along an axis."""
    return np.sqrt(np.diagonal(emissions.covariances, axis1=1, axis2=2).mean(axis=1))


def _is_time(x: Array) -> bool:
    return len(x) >= 10 and bool((np.diff(x) > 0).all())


def _in_order_of_x(data: Dataset, rng: np.random.Generator) -> Dataset:
    return data.select(np.argsort(data.x, kind="stable"))


@dataclass(frozen=True, eq=False)
class StepPicture:
    view: View
    hmm: Hmm

    @property
    def names(self) -> Sequence[str]:
        return state_names(self.view.data, self.view.params)

    @property
    def colours(self) -> Array:
        return state_colours(self.view.data, self.view.params)

    @property
    def axis(self) -> TimeAxis:
        return self.view.remember("time axis", lambda: TimeAxis.of(self.view.data))

    def answering(self, tab: Trellis, kind: str, time: int) -> Drawing:
        now = None if kind == "done" else time
        if self.view.params.question == "viterbi":
            yield from self._paths(tab, kind, time)
        else:
            yield from self._beliefs(tab, kind, time)
        yield from self._model(now)
        yield from self._learning_curve()
        if now is not None:
            yield from self._trail(kind, now)
        if len(self.view.data):
            so_far = kind in ("predict", "update", "extend") and time < len(self.view.data) - (kind != "predict")
            seen = tab.log_evidence[: time + (kind != "predict") if so_far else None]
            yield Fact.of("log-likelihood", "Log-likelihood" + " so far" * so_far, seen.sum(), 4)
        yield from self._compared(tab, time - 1 if kind in ("smooth", "trace") else now)

    def learning(self, shares: Array) -> Drawing:
        yield over_time(
            "Smoothed probability of each state", list(stacked(shares, 0, self.axis, self.colours)), self.axis, None
        )
        yield from self._believed(shares.astype(float), None)
        yield from self._model(None)
        yield from self._learning_curve()
        if self.view.shows("compare"):
            yield comparison(
                {"Smooth": shares.argmax(axis=0)} | self._truth(shares.argmax(axis=0)), None, self.axis, self.colours
            )
        yield Fact.of("log-likelihood", "Log-likelihood", self.view.step.metrics["log-likelihood"], 4)

    def _learning_curve(self) -> Drawing:
        if self.view.params.learns:
            yield progress_chart(self.view, "Log-likelihood", "log-likelihood", x_label="round", layer="likelihood")

    def _beliefs(self, tab: Trellis, kind: str, time: int) -> Drawing:
        axis, filtered = self.axis, self.view.remember("filtered", lambda: np.exp(tab.log_q.T))
        if self.view.params.question == "smooth":
            first = 0 if kind == "done" else time
            shares = np.c_[filtered[:, :first], np.exp(tab.log_gamma[first:].T)]
            marks = list(stacked(shares[:, :first], 0, axis, self.colours, 0.35))
            marks += stacked(shares[:, first:], first, axis, self.colours)
            title = "Smoothed probability of each state" + " (pale: only filtered)" * bool(first)
            yield over_time(title, marks, axis, None if kind == "done" else time - 1)
            yield from self._believed(shares, None if kind == "done" else time)
            return
        seen = tab.T if kind == "done" else time + (kind == "update")
        marks = list(stacked(filtered[:, :seen], 0, axis, self.colours))
        if kind == "predict":
            marks += stacked(np.exp(tab.log_p[time, :, None]), time, axis, self.colours, 0.4)
        unseen = np.arange(tab.T) >= seen
        yield over_time("Filtered probability of each state", marks, axis, None if kind == "done" else time)
        yield from self._believed(np.where(unseen, 0, filtered), None if kind == "done" else time, unseen)

    def _believed(self, shares: Array, now: int | None, unseen: Array | None = None) -> Drawing:
        """(states, times) probabilities, on the points and along the chain. All 0 means that there is no belief yet."""
        if isinstance(self.hmm.emissions, Symbols):
            # A mixture of two states' colours could pass for a symbol's, so a point takes the likeliest state's.
            groups = np.where(shares.any(axis=0), self.colours[shares.argmax(axis=0)], -1)
            yield PointStyle(groups=groups, faded=unseen)
        else:
            yield PointStyle(blend=shares.T, faded=unseen)
        if self.view.shows("chain"):
            times = times_in_sight(self.view, now)
            near = shares[:, times.start : times.stop]
            states = np.where(near.any(axis=0), near.argmax(axis=0), -1)
            yield chain_chart(self.view, times, now, states, near.max(axis=0), self.names, self.colours)

    def _paths(self, tab: Trellis, kind: str, time: int) -> Drawing:
        first = time if kind == "trace" else 0
        path = path_up_to(tab, time) if kind == "extend" else tab.path[first:]
        groups = np.full(tab.T, -1)
        groups[first : first + len(path)] = path
        now, colours = None if kind == "done" else time, self.colours
        yield PointStyle(groups=np.where(groups < 0, -1, colours[groups]), faded=groups < 0)
        yield trellis(tab, path, first, now, self.names, self.axis, colours)
        if self.view.shows("chain"):
            times = times_in_sight(self.view, now)
            yield chain_chart(self.view, times, now, groups[times.start : times.stop], None, self.names, colours)

    def _trail(self, kind: str, time: int) -> Drawing:
        points = self.view.data.points
        latest = time - (kind == "predict")
        backwards = kind in ("smooth", "trace")
        recent = points[time : time + TRAIL + 1] if backwards else points[max(latest - TRAIL, 0) : latest + 1]
        yield Lines(recent, "plain", layer="trail")
        yield Points(points[time : time + 1], "active", glide="now")

    def _model(self, time: int | None) -> Drawing:
        view, emissions, data = self.view, self.hmm.emissions, self.view.data
        entered = np.flatnonzero(data.class_counts if view.params.source == "labels" else np.ones(len(self.names)))
        if isinstance(emissions, Symbols):
            for name, colour in zip(self.names, self.colours.tolist(), strict=True):
                # An area of no size, for its place in the legend.
                yield Areas(np.tile(view.bounds.centre, (3, 1)), "fill", colour, opacity=0.85, legend=f"State {name}")
            yield emission_bars(
                emissions.table, data.classes, None if time is None else data.labels[time], self.colours
            )
        else:
            yield from self._gaussians(emissions, entered)
            if emissions.means.shape[1] == 1 and view.shows("emissions"):
                seen = None if time is None or view.step.kind == "predict" else data.y[time]
                means, deviations = emissions.means[entered, 0], deviations_of(emissions)[entered]
                yield emission_bells(means, deviations, entered, seen, data.axes[1])
        yield from order_placed(view)
        if view.shows("state-graph"):
            names = [self.names[state] for state in entered.tolist()]
            yield graph_chart(
                self.hmm.P[np.ix_(entered, entered)], names, self.colours[entered], view.chart_size, "state-graph"
            )
        yield InUse({"states": len(self.names)})
        if not isinstance(emissions, Symbols) and view.params.observe == "both" and _is_time(data.x):
            yield Offer("x looks like time: observe y alone", params={"observe": "y"}, id="observe-y")
        # Values left on "Auto" would follow the new points, and so no longer be the model that drew them.
        kept = self._by_hand() if view.params.source == "manual" else {}
        yield Offer("Sample a new sequence", partial(sampled, self.hmm, self.names), kept, id="sample")
        if view.params.source != "manual":
            yield Offer("Edit these parameters by hand", params=self._by_hand(), id="edit-by-hand")
        # A point clicked into the middle of a time series still comes last, until the rows are sorted.
        if (isinstance(emissions, Symbols) or view.params.observe == "y") and (np.diff(data.x) < 0).any():
            yield Offer("Put the points in order of x", _in_order_of_x, id="order-by-x")

    def _gaussians(self, emissions: Gaussians, entered: Array) -> Drawing:
        view, means = self.view, self._places(emissions)
        for state in entered.tolist():
            for deviations in (2, 1):
                name = f"state {state} at {deviations}"
                if emissions.means.shape[1] == 2:
                    area = edge = ellipse(means[state], emissions.covariances[state], deviations)
                else:
                    low, high = means[state, 1] + deviations * deviations_of(emissions)[state] * np.array([-1, 1])
                    area = rectangles(view.bounds.left, view.bounds.right, low, high)
                    # The edges of overlapping bands are a thicket, so only the mean gets a line.
                    level = np.c_[view.bounds[:2], means[[state, state], 1]]
                    edge = level if deviations == 1 else np.empty((0, 2))
                yield Areas(area, "fill", state, opacity=0.08, layer="emissions", glide=f"area of {name}")
                yield Lines(edge, "plain" if deviations == 1 else "thin", state, layer="emissions", glide=name)
        sets = {name: value for name, value in self._by_hand().items() if name != "means"}
        handle = Handle("means", {} if view.params.source == "manual" else sets) if len(entered) == len(means) else None
        yield Points(means[entered], "centre", entered, legend="State's mean", glide="means", handle=handle)
        for state in entered.tolist():
            yield Text(means[state] + (0, 9 * view.pixel[1]), self.names[state], "boxed", state, side="above")
        if view.params.source == "labels" and (narrow := [self.names[k] for k in entered if k in emissions.collapsed]):
            yield Fact("No width of its own, so one is assumed", ", ".join(narrow), id="assumed-width")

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
        arrays, values = {"start": hmm.start, "transitions": hmm.P}, {}
        if isinstance(hmm.emissions, Symbols):
            arrays["emissions"] = hmm.emissions.table
        else:
            arrays["means"] = self._places(hmm.emissions)
            manual = self.view.params.source == "manual"
            values["sigma"] = self.view.params.sigma if manual else rounded(deviations_of(hmm.emissions).mean())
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

    def _compared(self, tab: Trellis, time: int | None) -> Drawing:
        picked = {question.title(): states for question, states in tab.states.items()}
        truth: Mapping[str, Array] = self.view.remember("true states", lambda: self._truth(picked["Smooth"]))
        if self.view.shows("compare"):
            yield comparison({**picked, **truth}, time, self.axis, self.colours)
        if truth:
            known = truth["Labels"] >= 0
            for method, states in picked.items():
                share = (states == truth["Labels"])[known].mean()
                yield Fact.share(f"{method.lower()}-matches-labels", f"{method} matches labels", share)
        elif tab.T:
            for method in ("Smooth", "Viterbi"):
                share = (picked[method] == picked["Filter"]).mean()
                yield Fact.share(f"{method.lower()}-matches-filter", f"{method} matches filter", share)
