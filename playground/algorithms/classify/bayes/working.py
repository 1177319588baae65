"""Bayes by counting, as it is worked on paper."""

from typing import Any

import numpy as np

from playground.algorithms.classify.bayes.fit import Bayes
from playground.algorithms.families.components.working import explained
from playground.algorithms.families.generative.fit import most_probable, posterior
from playground.algorithms.families.generative.working import bin_names, class_table, priors_working
from playground.core import Array, Dataset, Table, View, Worked, Working, count, number


def working(model: Bayes, view: View) -> Worked:
    data = view.data
    unmarked = [None] * (len(model.across) * len(model.up))
    if view.step.kind == "priors":
        logs = model.log_joint().reshape(-1, len(model.prior))
        winners, shares = most_probable(logs), np.sort(posterior(logs))
        names = np.array([*data.classes, "Undecided"], dtype=object)[winners]
        names[(winners >= 0) & (shares[:, -1] == shares[:, -2])] = "Tie"
        columns = _columns(model, data, "p(x, {})", model.prior * model.p) | {"Winner": names}
        table = Table.of("products", "Prior × likelihood", columns, groups=unmarked, given=2)
        yield explained(table, "p(x, c) = p(c) p(x | c). In each cell, the largest product wins.")
        yield priors_working(model.prior, data)
    total = ("Sum", "", *data.class_counts.tolist())
    yield Table.of(
        "counts", "The counts", _columns(model, data, "n({})", model.counts), groups=unmarked, given=2, total=total
    )
    table = Table.of(
        "likelihoods", "The likelihoods", _columns(model, data, "p(x | {})", model.p), groups=unmarked, given=2
    )
    yield explained(table, _rule(model, view.params.smoothing))


def _columns(model: Bayes, data: Dataset, heading: str, cells: Array) -> dict[str, Any]:
    """A row for each cell, and a column for each class."""
    across, up = (bin_names(bins, scale) for bins, scale in zip((model.across, model.up), data.scales, strict=True))
    by_class = {heading.format(name): cells[..., group].ravel() for group, name in enumerate(data.classes)}
    return {"x₁": across * len(up), "x₂": [name for name in up for _ in across], **by_class}


def _rule(model: Bayes, s: float) -> str:
    if not s:
        return "p(x | c) is the class's count in the cell, divided by its number of points n."
    cells = count(len(model.across) * len(model.up), "cell")
    return f"p(x | c) = (count + {number(s)}) / (n + {number(s)} × {cells}), for a class of n points."


def counts_at(model: Bayes, at: Array, view: View) -> Working:
    here, s = model.cell(at), view.params.smoothing
    smoothed = {"Count + s": model.counts[here] + s} if s else {}
    totals = view.data.class_counts + s * len(model.across) * len(model.up)
    columns = {"Count": model.counts[here], **smoothed, "Total": totals, "p(x | c)": model.p[here]}
    return explained(class_table("cell", "The probe's cell", view.data, columns), _rule(model, s))
