"""Play, step, scrub and speed."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QSizePolicy

from playground.gui.widgets.basic import Dropdown, Throttle, button, label, row
from playground.gui.widgets.fields import Slider
from playground.gui.widgets.icons import icon
from playground.gui.widgets.listening import listen
from playground.interaction.player import SPEEDS
from playground.interaction.session import Session


def _keeping_room(policy: QSizePolicy) -> QSizePolicy:
    policy.setRetainSizeWhenHidden(True)
    return policy


class Timeline(QFrame):
    def __init__(self, session: Session, compact: bool = False) -> None:
        super().__init__()
        state, player = self._state, self._player = session.state, session.player
        self._answering = session.answering
        self.back = button("", lambda: player.nudge(-1), "tool", "Step back (←)")
        self.play = button("", player.toggle, "play", "Play or pause (Space)")
        self.forward = button("", lambda: player.nudge(1), "tool", "Step forward (→)")
        self.play.setFixedSize(30, 30)
        self.play.setIconSize(QSize(20, 20))
        self.slider = Slider("Step")
        self.slider.moved.connect(lambda step, final: player.go(step, draft=not final))
        self.count = label(kind="muted")
        self.speed = Dropdown("Speed", {speed: f"{speed:g}×" for speed in SPEEDS})
        self.speed.show_value(player.speed)
        self.speed.chosen.connect(player.set_speed)
        layout = row(
            self.back,
            self.play,
            self.forward,
            self.slider,
            self.count,
            self.speed,
            margins=(0, 0) if compact else (14, 4),
            spacing=2 if compact else 6,
        )
        self.setLayout(layout)
        self._parts = [self.back, self.play, self.forward, self.slider, self.count, self.speed][: 4 if compact else 6]
        self.count.setHidden(compact)
        self.speed.setHidden(compact)
        for part in self._parts:
            # A model of one step has no timeline, but the plot keeps its size.
            part.setSizePolicy(_keeping_room(part.sizePolicy()))
        self._later = Throttle(state, self._refresh, 100)
        listen(self._on_frame, state.framed, session.answering.changed)
        listen(self._restyle, state.display.changed, player.toggled)
        self._restyle()

    def _on_frame(self) -> None:
        (self._later.ask if self._state.in_gesture else self._refresh)()

    def _restyle(self) -> None:
        theme = self._state.display.theme
        self.back.setIcon(icon("back", theme.ink))
        self.forward.setIcon(icon("forward", theme.ink))
        self.play.setIcon(icon("pause" if self._player.playing else "play", theme.paper))
        self.count.setFixedWidth(round(104 * self._state.display.scale))
        self._refresh()

    def _refresh(self) -> None:
        frame, steps = self._state.frame, self._player.steps
        # A warm fit has one step, but the fit that it stands in for has many.
        if frame is None or (frame.provisional and steps == 1):
            return
        for part in self._parts:
            part.setVisible(steps > 1)
        # How long the run is could be the answer.
        is_held = self._answering.holds_timeline
        if not self.slider.isSliderDown():
            self.slider.setRange(0, self._player.position + 1 if is_held else max(steps - 1, 1))
        self.slider.show_position(self._player.position if steps > 1 else 0)
        fitting = frame.provisional and frame.step == steps - 1
        self.count.setText("Fitting…" if fitting else f"Step {frame.step}" + f" of {steps - 1}" * (not is_held))
