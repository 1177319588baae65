"""Joins the state to the compute thread."""

import time
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from playground.core import Dataset
from playground.engine.compute.faults import Halted
from playground.engine.compute.policy import Request
from playground.engine.compute.worker import Worker
from playground.engine.frame import Frame, PaneFrame
from playground.engine.scene import CAMERA, Scene
from playground.gui.widgets.listening import listen
from playground.interaction.display import CODE, EVALUATE, WORKING
from playground.interaction.state import State
from playground.plugins import loading

REST = 70
"""Milliseconds without a movement, after which a draft is drawn again sharply."""
WATCH, NOTICEABLE = 150, 0.7
"""Milliseconds between looks at the thread, and the seconds after which a fit is said to be running."""
LAST_GOOD = "Your code ran into an error. This is the last picture that worked."


def _bridged(before: Frame | None, frame: Frame) -> Frame:
    """A fit that has no step to show yet leaves the last picture up, under its own caption, so nothing flickers."""
    if before is None or not frame.provisional or len(before.panes) != len(frame.panes):
        return frame
    panes = (
        replace(old, caption=new.caption, facts=(), workings=())
        if new.styled_ids is None and not (new.problem or old.problem)
        else new
        for old, new in zip(before.panes, frame.panes, strict=True)
    )
    return replace(frame, panes=tuple(panes))


def _is_users_error(scene: Scene, place: int, pane: PaneFrame) -> bool:
    return pane.fault is not None and scene.panes[place].algorithm in loading.FILES


class Compute(QObject):
    busy_changed = Signal(bool)
    _ready = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._last: Request | None = None
        self._era, self._oldest_wanted = 0, 0
        self._reported: list[BaseException | None] = []
        self._rest = QTimer(self, singleShot=True, interval=REST)
        self._rest.timeout.connect(self._sharpen)
        self._ready.connect(self._collect, Qt.ConnectionType.QueuedConnection)
        self.worker = Worker(self._ready.emit)
        self._good: dict[int, tuple[Dataset, PaneFrame]] = {}
        self._waiting_since: float | None = None
        self._busy = False
        self._watch = QTimer(self, interval=WATCH)
        self._watch.timeout.connect(self._look_in)

    def serve(self, state: State) -> None:
        """Call after the canvas has connected, so that a request carries the canvas's newest grids."""
        self._state, self._era = state, state.era
        listen(self._request, state.changed, state.moved, state.grids_changed, state.display.changed)
        self._request()

    @property
    def settled(self) -> bool:
        return self.worker.idle and not (self._rest.isActive() or self._busy)

    def _request(self) -> None:
        state, last = self._state, self._last
        if not state.grids:
            return
        serial = last.serial if last else 0
        diagnosed, traced = (state.pane_index if state.display.page == page else None for page in (EVALUATE, CODE))
        scene, worked = replace(state.snapshot(), ink=(), camera=CAMERA), state.display.page == WORKING
        wanted = Request(serial, scene, state.grids, state.draft, diagnosed, traced, worked, state.display.house.letter)
        if wanted == last and state.era == self._era:
            return
        if state.era != self._era:
            self._era, self._oldest_wanted = state.era, serial + 1
        self._last = replace(wanted, serial=serial + 1)
        self.worker.submit(self._last)
        self._waiting_since = self._waiting_since or time.monotonic()
        if not self._watch.isActive():
            self._watch.start()
        (self._rest.start if state.draft else self._rest.stop)()

    def _look_in(self) -> None:
        self.worker.give_up_if_stuck()
        if self.worker.idle:
            self._waiting_since = None
            self._watch.stop()
        waited = time.monotonic() - self._waiting_since if self._waiting_since else 0
        if (busy := max(waited, self.worker.silence) > NOTICEABLE) != self._busy:
            self._busy = busy
            self.busy_changed.emit(busy)

    def _with_last_good(self, frame: Frame) -> Frame:
        """Only on the same points: on others it would be a falsehood."""
        panes = list(frame.panes)
        for place, pane in enumerate(panes):
            data, good = self._good.get(place, (None, pane))
            if pane.styled_ids is not None:
                self._good[place] = frame.scene.data, pane
            elif isinstance(pane.fault, Halted):
                continue
            elif _is_users_error(frame.scene, place, pane) and data is frame.scene.data and good.task == pane.task:
                panes[place] = replace(good, caption=LAST_GOOD, fault=pane.fault, printed=pane.printed, code_lines=None)
        return replace(frame, panes=tuple(panes))

    def _sharpen(self) -> None:
        if not self.worker.idle:
            self._rest.start()
            return
        self._state.come_to_rest()

    def _collect(self) -> None:
        if (result := self.worker.take()) is None:
            return
        request, outcome = result
        if isinstance(outcome, BaseException):
            self._state.messages.report(outcome)
            # The last good picture would be a falsehood about these points.
            broken = PaneFrame(
                "", problem="This fit ran into a fault. Your points are safe: change a setting, or undo."
            )
            outcome = Frame(request.scene, (broken,) * len(request.scene.panes))
        for place, pane in enumerate(outcome.panes):
            if not pane.fault or pane.fault in self._reported:
                continue
            if not _is_users_error(outcome.scene, place, pane):
                self._state.messages.report(pane.fault)
            elif self._state.display.page != CODE:
                show = partial(self._state.display.open_page, CODE)
                brief = getattr(pane.fault, "brief", f"Your code raised {type(pane.fault).__name__}.")
                self._state.messages.say(brief, {"Show the line": show})
        self._reported = [pane.fault for pane in outcome.panes]
        if request.serial >= self._oldest_wanted and self._state.era == self._era:
            self._waiting_since = self._waiting_since if outcome.provisional and not request.draft else None
            self._state.show_frame(_bridged(self._state.frame, self._with_last_good(outcome)))
