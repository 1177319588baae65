"""The two shapes of a hidden Markov model's tables: a row for each state, or a row for each time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from playground.algorithms.families.chains.logarithms import from_logs
from playground.algorithms.families.chains.working import by_state
from playground.algorithms.sequence.hmm.params import named_after_classes, state_names
from playground.core import Array, Table, View, Working


@dataclass(frozen=True, eq=False)
class Sheet:
    view: View

    @cached_property
    def names(self) -> Sequence[str]:
        return state_names(self.view.data, self.view.params)

    @property
    def markers(self) -> range | None:
        """None where the markers' shapes stand for something else, such as the symbols."""
        data, params = self.view.data, self.view.params
        return range(len(self.names)) if named_after_classes(data, params) or not data.classes else None

    def each(self, pattern: str, values: Array) -> dict[str, Any]:
        return by_state(pattern, self.names, values)

    def states(self, id: str, title: str, columns: Mapping[str, Any], *rules: str, **more: Any) -> Working:
        table = Table.of(id, title, {"State": list(self.names), **columns}, groups=self.markers, **more)
        return Working(title, [table, *rules])

    def times(self, id: str, title: str, rows: range, columns: Mapping[str, Any], *rules: str, **more: Any) -> Working:
        """The columns hold just these rows."""
        at = slice(rows.start, rows.stop)
        given = {"t": range(rows.start + 1, rows.stop + 1)} | {name: seen[at] for name, seen in self._observed.items()}
        table = Table.of(id, title, {**given, **columns}, points=self.view.data.ids[at], given=len(given), **more)
        return Working(title, [table, *rules])

    @property
    def _observed(self) -> dict[str, Array]:
        """A position would take two columns, so it is left to the row's point."""
        data, params = self.view.data, self.view.params
        if params.emission == "categorical":
            return {"Seen": self.view.remember("symbols", lambda: np.array([*data.classes, ""], object)[data.labels])}
        return {"Seen": data.y} if params.observe == "y" else {}

    def bayes(self, title: str, log_p: Array, log_b: Array, q: Array) -> Working:
        products, note = from_logs({"b": log_b, "(p × b)": log_p + log_b})
        (_, b), (_, product) = products.items()
        columns = products if note else {"b": b, "p × b": product}
        total = ("Sum", 1, "", "" if note else product.sum(), 1)
        rule = "Multiply the predicted p by the likelihood b. Divide by the sum, to get the filtered q."
        return self.states("update", title, {"p": np.exp(log_p), **columns, "q": q}, rule, *note, total=total)
