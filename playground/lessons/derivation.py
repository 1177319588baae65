"""A derivation: lines of mathematics with their reasons, and what each lights in the picture."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.core import Areas, Lines, Mark, Points
from playground.engine.frame import PaneFrame
from playground.engine.markup import with_figures

MAX_LINES = 20
_LIT = r"\lit{"
_POWER = re.compile("×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)")
_LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


@dataclass(frozen=True)
class Line:
    math: str
    """LaTeX, with no dollars. What stands in \\lit{…} takes the colour of what the line lights."""
    why: str = ""
    """Markup. Both may hold a live number, as {{id}}."""
    lights: tuple[str, ...] = ()
    """Layers' ids, legend entries and the headings of tables' columns."""
    step: int | None = None
    """To which it moves the timeline."""

    def formula(self, values: Mapping[str, str], accent: str = "") -> str:
        """As markup."""
        math = re.sub(r"\{\{([\w-]+)\}\}", lambda found: _in_latex(values.get(found[1]), found[0]), self.math)
        math = " ".join(math.replace(_LIT, rf"{{\color{{{accent}}} " if accent else "{").replace("$", "").split())
        return rf"$\displaystyle {math}{{}}$" if math else ""


def _in_latex(value: str | None, as_typed: str) -> str:
    if value is None:
        return as_typed if len(as_typed) <= len("{{xx}}") else r"{\dots}"
    text = _POWER.sub(lambda found: rf"\times 10^{{{found[1].translate(_LOWERED)}}}", re.sub(r"[\\{}$&#^_]", "", value))
    return "{" + text.replace("−", "-").replace(",", "{,}").replace("%", r"\%").replace(" ", r"\ ") + "}"


def as_markup(lines: Sequence[Line], values: Mapping[str, str], accent: str = "") -> str:
    """For a slide or a sheet. The last line's term takes the accent."""
    parts = (
        (line.formula(values, accent * (place == len(lines))), with_figures(line.why, values))
        for place, line in enumerate(lines, start=1)
    )
    return "\n".join(text for part in parts for text in part if text)


def _marks_to_light(frame: PaneFrame) -> list[Mark]:
    return list(filter(_halo, [*frame.marks, *(mark for chart in frame.charts for mark in chart.marks)]))


def lights_to_offer(frame: PaneFrame) -> dict[str, list[str]]:
    """Under their headings. A mark goes by one name, and a column that is headed by a point's number is left out."""
    columns = (name for table in frame.tables for name in table.columns if name and not name.isdigit())
    marks = filter(None, (mark.legend or mark.layer for mark in _marks_to_light(frame)))
    return {"Lights marks": list(dict.fromkeys(marks)), "Lights columns": list(dict.fromkeys(columns))}


def names_to_light(frame: PaneFrame) -> list[str]:
    names = [name for mark in _marks_to_light(frame) for name in (mark.layer, mark.legend)]
    return list(filter(None, dict.fromkeys([*names, *(name for table in frame.tables for name in table.columns)])))


def _halo(mark: Mark) -> Mark | None:
    if not np.size(getattr(mark, "xy", ())):
        return None
    match mark:
        case Lines():
            return Lines(mark.xy, "accent", weight=1.2 if mark.role == "main" else 0.8, arrow=mark.arrow)
        case Points():
            return Points(mark.xy, "active", size=1.25 if mark.role in ("centre", "star", "ring", "box") else 0.8)
        case Areas() if np.shape(mark.xy)[-1] == 2:
            return Areas(mark.xy, "accent", opacity=0.2)
    return None


def lit(frame: PaneFrame, names: Collection[str]) -> PaneFrame:
    """With the marks of those names drawn again in the accent colour."""

    def with_halos(marks: Iterable[Mark]) -> tuple[Mark, ...]:
        halos = (_halo(mark) for mark in marks if mark.layer in names or mark.legend in names)
        return (*marks, *filter(None, halos))

    charts = tuple(replace(chart, marks=with_halos(chart.marks)) for chart in frame.charts)
    return replace(frame, marks=with_halos(frame.marks), charts=charts)
