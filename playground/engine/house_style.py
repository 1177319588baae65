"""A teacher's own look: colours, the size of the markers, the limits of a new plot, and the coefficients' letter."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from playground.core import Bounds, Chart, Fact, Mark, PlaygroundError, Table, Text, Working
from playground.core.dataset import MAX_CLASSES, Dataset
from playground.core.marks import TableChart
from playground.core.number_kinds import is_real
from playground.engine.frame import PaneFrame
from playground.engine.ink import PENS
from playground.engine.scene import Viewport

LETTERS = {"": "Each algorithm's own", "θ": "θ", "β": "β", "w": "w"}
_SPELT = {"theta": "θ", "beta": "β"}
_IN_LATEX = {"θ": r"\theta", "β": r"\beta", "w": "w"}
_PATTERNS = {"θ": r"θ|\\theta(?![a-z])", "β": r"β|\\beta(?![a-z])", "w": r"(?<![A-Za-z\\])w(?![A-Za-z]{2}|[aeio])"}
ANY_LETTER = re.compile("|".join([r"\{(?:\\theta|\\beta|w)\}", *_PATTERNS.values()]))
MOST_LETTERED_ROWS = 500


@dataclass(frozen=True)
class HouseStyle:
    colours: tuple[str, ...] = ()
    """Of the first classes or clusters, as #rrggbb."""
    pens: tuple[str, ...] = ()
    marker_size: float = 1.0
    letter: str = ""
    limits: tuple[float, ...] = ()
    """Of a new, empty plot: left, right, bottom and top."""

    def __post_init__(self) -> None:
        letter = _SPELT.get(self.letter, self.letter)
        if letter not in LETTERS:
            raise PlaygroundError(f"The coefficients' letter is θ, β or w, not {str(self.letter)[:20]}.")
        if not (is_real(self.marker_size) and 0.5 <= self.marker_size <= 2.5):
            raise PlaygroundError(f"The marker size is a factor from 0.5 to 2.5, not {self.marker_size}.")
        if len(self.limits) not in (0, 4) or not all(map(is_real, self.limits)):
            raise PlaygroundError("The limits are four numbers: left, right, bottom and top.")
        colours, pens = _colours(self.colours, MAX_CLASSES), _colours(self.pens, PENS)
        vars(self).update(colours=colours, pens=pens, letter=letter, limits=tuple(map(float, self.limits)))
        _ = self.viewport

    @property
    def viewport(self) -> Viewport | None:
        return Viewport(Bounds(*self.limits), equal=False) if self.limits else None


def _colours(given: Any, most: int) -> tuple[str, ...]:
    is_list = isinstance(given, list | tuple) and len(given) <= most
    if not is_list or not all(
        isinstance(each, str) and re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", each) for each in given
    ):
        raise PlaygroundError(f"Give a list of up to {most} colours such as #0072b2, not {str(given)[:80]}.")
    return tuple((each if len(each) == 7 else re.sub(r"\w", r"\g<0>\g<0>", each)).lower() for each in given)


class Lettering:
    """Swaps an algorithm's own letter with the one that is wanted, so that no letter gains two meanings."""

    def __init__(self, own: str, wanted: str, data: Dataset | None = None) -> None:
        self._swaps = {own: wanted, wanted: own} if wanted and wanted != own else {}
        names = (
            (*data.classes, *data.axes, *list(data.name_by_id.values())[:200])
            if data is not None and self._swaps
            else ()
        )
        letters = "|".join(f"(?P<l{ord(letter)}>{_PATTERNS[letter]})" for letter in self._swaps)
        # The user's own names are matched first, and kept as they are.
        kept = [re.escape(name) for name in sorted(names, key=len, reverse=True) if re.search(letters, name)]
        self._pattern = re.compile("|".join([*kept, letters]))

    def __bool__(self) -> bool:
        return bool(self._swaps)

    def text(self, text: str, latex: bool = False) -> str:
        def swapped(found: re.Match[str]) -> str:
            if not found.lastgroup:
                return found[0]
            letter = self._swaps[chr(int(found.lastgroup[1:]))]
            return f"{{{_IN_LATEX[letter]}}}" if latex else letter

        return self._pattern.sub(swapped, text) if self._swaps else text

    def markup(self, text: str) -> str:
        return "".join(self.text(part, bool(place % 2)) for place, part in enumerate(re.split(r"(\$[^$\n]+\$)", text)))

    def _fields(self, thing: Any, *names: str) -> Any:
        return replace(thing, **{name: self.text(getattr(thing, name)) for name in names if hasattr(thing, name)})

    def _marks(self, marks: Iterable[Mark]) -> tuple[Mark, ...]:
        return tuple(self._fields(mark, "legend", *["text"] * isinstance(mark, Text)) for mark in marks)

    def _chart(self, chart: Chart) -> Chart:
        lettered = self._fields(replace(chart, id=chart.key), "title", "x_label", "y_label", "z_label")
        ticks = {
            axis: {at: self.text(words) for at, words in given.items()}
            for axis in ("x_ticks", "y_ticks")
            if (given := getattr(chart, axis))
        }
        more = {"table": self.table(chart.table)} if isinstance(chart, TableChart) else {}
        return replace(lettered, marks=self._marks(chart.marks), **ticks, **more)

    def table(self, table: Table) -> Table:
        rows = table.rows
        if len(rows) <= MOST_LETTERED_ROWS:
            rows = [[self.text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
        return replace(table, columns=list(map(self.text, table.columns)), rows=rows, title=self.text(table.title))

    def working(self, working: Working) -> Working:
        lines = [self.table(line) if isinstance(line, Table) else self.text(line) for line in working.lines]
        return replace(self._fields(working, "title", "answer"), lines=lines)

    def _facts(self, facts: Iterable[Fact]) -> tuple[Fact, ...]:
        return tuple(self._fields(fact, "label", "value") for fact in facts)

    def pane(self, pane: PaneFrame) -> PaneFrame:
        if not self:
            return pane
        return replace(
            self._fields(pane, "title", "settings", "caption", "equation", "probe_answer"),
            marks=self._marks(pane.marks),
            charts=tuple(map(self._chart, pane.charts)),
            workings=tuple(map(self.working, pane.workings)),
            facts=self._facts(pane.facts),
            main_facts=self._facts(pane.main_facts),
        )
