"""Priors, bins and Bayes' rule, as they are worked on paper."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from playground.algorithms.families.components.working import explained
from playground.algorithms.families.generative.fit import Bins, log, posterior
from playground.core import Array, Cell, Dataset, Table, Working, denoised, number
from playground.core.scales import Scale
from playground.core.wording import from_log


def class_table(id: str, title: str, data: Dataset, columns: Mapping[str, Any], **more: Any) -> Table:
    """A row a class, behind the class's marker."""
    return Table.of(id, title, {"Class": data.classes, **columns}, groups=range(len(data.classes)), **more)


def are_counted(priors: Array, data: Dataset) -> bool:
    return bool(np.allclose(priors, data.class_counts / len(data), rtol=1e-9, atol=0))


def priors_working(priors: Array, data: Dataset) -> Working:
    counted, columns = are_counted(priors, data), {"n": data.class_counts, "Prior": priors}
    table = class_table("priors", "The priors", data, columns, total=("Sum", len(data), 1), given=1 if counted else 3)
    rule = f"A class's prior is its number of points n, divided by {len(data):,}."
    return explained(table, rule if counted else "These priors were set by hand.")


def bin_names(bins: Bins, scale: Scale) -> list[str]:
    """The categories that each bin holds, or else its interval."""
    if isinstance(scale, tuple):
        homes = bins.index(np.arange(len(scale)))
        return [", ".join(np.array(scale)[homes == each]) or "none" for each in range(len(bins))]
    cuts = edge_names(bins)
    if not cuts:
        return ["any"]
    return [f"< {cuts[0]}", *(f"[{low}, {high})" for low, high in pairwise(cuts)), f"≥ {cuts[-1]}"]


def edge_names(bins: Bins) -> list[str]:
    """Of the inner edges, with the digits that it takes to tell narrow bins apart."""
    size, width = np.abs(bins.edges).max(), np.ptp(bins.edges) / len(bins)
    digits = min(3 + int(math.log10(max(size / width, 1))), 15) if width else 4
    return [number(edge, digits).replace(",", "") for edge in denoised(bins.edges)[1:-1]]


def from_logs(logs: Array) -> list[Cell]:
    """The numbers with these logarithms. One that is beyond floating point is written out as text."""
    return [math.exp(each) if abs(each) < 700 or each == -math.inf else from_log(each) for each in logs.tolist()]


def posterior_table(title: str, data: Dataset, priors: Array, log_factors: Mapping[str, Array]) -> Table:
    """`log_factors` are those of the likelihood, by heading."""
    logs = log(priors) + sum(log_factors.values())
    evidence, possible = np.logaddexp.reduce(logs), np.isfinite(logs).any()
    shares: Sequence[Cell] = ["0 / 0"] * len(logs)
    if possible:
        tiny = from_logs(logs - evidence)
        shares = [share if share > 1e-300 else each for share, each in zip(posterior(logs).tolist(), tiny, strict=True)]
    factors = {heading: from_logs(each) for heading, each in log_factors.items()}
    columns = {"Prior": priors, **factors, "Product": from_logs(logs), "Posterior": shares}
    total = ("Sum", "", *[""] * len(factors), *from_logs(np.array([evidence])), 1 if possible else "")
    return class_table("posterior", title, data, columns, total=total)
