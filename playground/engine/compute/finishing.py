"""What a scene does to its finished panes: it may hide their models, and twins need telling apart."""

from collections.abc import Sequence
from dataclasses import replace

from playground.core import Chart
from playground.engine.compose import BETWEEN_SETTINGS
from playground.engine.frame import PaneFrame

HIDDEN = "The model is hidden."


def hidden(pane: PaneFrame) -> PaneFrame:
    """Its charts keep their room, so that the model is revealed just where the class has guessed."""
    blanks = tuple(Chart("", (), axes=False, place=chart.place, id=chart.key) for chart in pane.charts)
    return PaneFrame(
        pane.title, pane.task, pane.settings, HIDDEN, charts=blanks, styled_ids=pane.styled_ids, in_use=pane.in_use,
        equation=pane.equation and " ",
    )  # fmt: skip


def told_apart(panes: Sequence[PaneFrame]) -> tuple[PaneFrame, ...]:
    """Panes of one algorithm are titled by the first settings that tell them apart."""

    def titled(pane: PaneFrame) -> PaneFrame:
        own = pane.settings.split(BETWEEN_SETTINGS)
        twins = [other.settings.split(BETWEEN_SETTINGS) for other in panes if other.title == pane.title]
        rivals, telling = [twin for twin in twins if twin != own and any(twin)], list[str]()
        for words in filter(None, own):
            if any(words not in rival for rival in rivals):
                rivals, telling = [rival for rival in rivals if words in rival], [*telling, words]
        if not telling:
            return pane
        return replace(pane, title=", ".join(telling if len(twins) == len(panes) else [pane.title, *telling]))

    return tuple(map(titled, panes))
