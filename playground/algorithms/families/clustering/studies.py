"""Charts that take many fits of a clusterer: its objective over k, and over restarts."""

from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.algorithms.families.clustering.fit import last_steps
from playground.core import Array, CannotFit, Chart, Dataset, Lines, Mark, Points, Step, Steps, Text, point_order

STARTS = 20
LARGEST_K = 20


@dataclass(frozen=True)
class Studies:
    fit: Callable[[Dataset, Any, np.random.Generator], Steps]
    check: Callable[[Dataset, Any], object]
    value: Callable[[Step, Dataset, Any], float | None]
    """What to chart of a last step, where lower is better. None leaves the fit out."""
    name: str
    thorough: Mapping[str, Any]
    """Parameters that find a good optimum, so that the curve over k is not one of luck."""
    max_points: int
    criterion: bool = False
    """The value is an information criterion: its lowest point picks k, and only its differences mean anything."""

    def over_k(self, data: Dataset, params: Any, rng: np.random.Generator) -> Iterator[Chart | None]:
        sample, note = self._sample(data, rng)
        ks, found = range(1, min(max(8, params.k + 4), LARGEST_K) + 1), []
        for k in ks:
            value = yield from self._result(sample, replace(params, k=k, **self.thorough), rng)
            found += [] if value is None else [(k, value)]
        curve = np.reshape(found, (-1, 2))
        marks: list[Mark] = [Lines(curve, "accent", weight=0.8), Points(curve, "dot")]
        marks.append(Points(curve[curve[:, 0] == params.k], "ring"))
        title = f"{self.name} over k" if self.criterion else f"Lowest {self.name} found for each k"
        if self.criterion and found:
            best = curve[curve[:, 1].argmin()]
            title = f"{self.name} is lowest at k = {best[0]:.0f}"
            marks.append(Points(best[None], "star"))
        yield self._chart("over-k", title, marks, curve, "clusters k" + note, len(ks))

    def over_restarts(self, data: Dataset, params: Any, rng: np.random.Generator) -> Iterator[Chart | None]:
        sample, note = self._sample(data, rng)
        by_hand, values = getattr(params, "init", "") == "manual", []
        single = replace(params, restarts=1, **({"init": "random"} if by_hand else {}))
        for _ in range(STARTS):
            value = yield from self._result(sample, single, rng)
            values += [] if value is None else [value]
        ends = np.c_[1 + np.arange(len(values)), sorted(values)]
        best = ends[:, 1] <= min(values, default=0) + self._slight(min(values, default=0))
        marks: list[Mark] = [Points(ends[~best], "dot", size=1.3), Points(ends[best], "star", size=0.7)]
        if by_hand and (own := (yield from self._result(sample, params, rng))) is not None:
            line = np.array([(0.5, own), (STARTS + 0.5, own)])
            marks.append(Lines(line, "dashed", legend="Your start"))
            ends = np.r_[ends, line]
        title = f"{best.sum()} of {STARTS} starts end within {'2' if self.criterion else '1%'} of the best {self.name}"
        left_out = f", {STARTS - len(values)} left out as failed" if len(values) < STARTS else ""
        yield self._chart("restarts", title, marks, ends, "starts, best first" + left_out + note, STARTS)

    def _slight(self, value: float) -> float:
        """A difference too small to matter."""
        return 2.0 if self.criterion else value / 100

    def _sample(self, data: Dataset, rng: np.random.Generator) -> tuple[Dataset, str]:
        if len(data) <= self.max_points:
            return data, ""
        return data.select(point_order(data.ids, rng)[: self.max_points]), f" (on {self.max_points:,} points)"

    def _result(self, data: Dataset, params: Any, rng: np.random.Generator) -> Generator[None, None, float | None]:
        try:
            self.check(data, params)
        except CannotFit:
            return None
        (end,) = yield from last_steps([self.fit(data, params, rng)])
        return self.value(end, data, params)

    def _chart(self, id: str, title: str, marks: list[Mark], values: Array, x_label: str, last: int) -> Chart:
        low, high = (values[:, 1].min(), values[:, 1].max()) if len(values) else (0.0, 1.0)
        if not len(values):
            marks = [Text(((1 + last) / 2, 0.5), "No start gave a proper fit")]
        # A floor on the range keeps slight differences from looking large.
        margin = max(0.15 * (high - low), 5 * self._slight(low)) or 1.0
        y_range = (low - margin if self.criterion else max(low - margin, -margin / 3), high + margin)
        return Chart(title, marks, x_label=x_label, x_whole=True, x_range=(0.5, last + 0.5), y_range=y_range, id=id)
