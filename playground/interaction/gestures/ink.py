"""Drawing and writing over the plot."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from playground.core import Array
from playground.draw.geometry import Plot
from playground.draw.ink import touches
from playground.draw.surface import Ruler
from playground.engine.ink import MAX_NOTE, Ink, Note, Stroke
from playground.interaction.gestures.reach import CLICK, Gesture, place_at, travel
from playground.interaction.state import State

PEN_STEP = 2.5
"""Logical pixels between the points of a stroke."""


def _show(state: State, index: int, ink: Ink | None) -> None:
    """Put it at that place among the scene's ink, as a part of the gesture in hand."""
    before = state.scene.ink
    state.preview(replace(state.scene, ink=(*before[:index], *filter(None, [ink]), *before[index + 1 :])), draft=False)


class NoteDraft:
    """A note that is being typed. It appears on the plot meanwhile."""

    def __init__(self, state: State, index: int, note: Note, pixel: Array) -> None:
        self._state, self._index, self.note, self.pixel = state, index, note, pixel
        self._ink, self._is_writing, self._is_changed = state.scene.ink, False, False

    def write(self, text: str) -> None:
        self._is_writing = self._is_changed = True
        try:
            self._state.cancel()
            _show(self._state, self._index, replace(self.note, text=text[:MAX_NOTE]) if text.strip() else None)
        finally:
            self._is_writing, self._ink = False, self._state.scene.ink

    @property
    def is_overtaken(self) -> bool:
        """By something else, such as a save, an undo or another stage."""
        state = self._state
        return not self._is_writing and (state.scene.ink != self._ink or (self._is_changed and not state.in_gesture))


@dataclass(frozen=True)
class InkGestures:
    state: State
    plot: Plot
    ruler: Ruler
    open_note: Callable[[NoteDraft], None]

    def pen(self, start: Array) -> Gesture:
        path, last, index = [place_at(self.plot, start)], start, len(self.state.scene.ink)
        while (position := (yield)) is not None:
            if travel(last, position) >= PEN_STEP:
                path.append(place_at(self.plot, last := position))
                _show(self.state, index, Stroke(tuple(path), pen=self.state.hand.pen))

    def arrow(self, start: Array) -> Gesture:
        index = len(self.state.scene.ink)
        while (position := (yield)) is not None:
            if travel(start, position) > 2 * CLICK:
                _show(
                    self.state,
                    index,
                    Stroke((place_at(self.plot, start), place_at(self.plot, position)), True, self.state.hand.pen),
                )

    def note(self, start: Array) -> Gesture:
        """A click starts a note or opens one. A drag from a note moves it, and one from elsewhere aims its arrow."""
        ink = self.state.scene.ink
        held = [
            (at, each)
            for at, each in enumerate(ink)
            if isinstance(each, Note) and touches(self.ruler, each, self.plot, start, 0)
        ]
        index, note = held[-1] if held else (len(ink), Note("", place_at(self.plot, start), pen=self.state.hand.pen))
        place, dragged = self.plot.to_pixels(note.at), False
        while (position := (yield)) is not None:
            if dragged := dragged or travel(start, position) > CLICK:
                note = (
                    replace(note, at=place_at(self.plot, place + position - start))
                    if held
                    else replace(note, points_to=place_at(self.plot, position))
                )
                _show(self.state, index, note)
        if not (held and dragged):
            self.state.cancel()
            self.open_note(NoteDraft(self.state, index, note, place))
