"""The front of a live page. The worker hands it events as JSON, and posts what it gives back."""

import json
import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from playground.core import PlaygroundError, registry
from playground.draw.description import description
from playground.draw.layers import Painting
from playground.draw.layout import Style
from playground.draw.theme import DARK, LIGHT
from playground.engine.run import Run
from playground.engine.scene import Scene
from playground.files.lesson_records import read_house_style
from playground.files.scenes import SCENE_SUFFIX, from_json, to_json
from playground.interaction.commands.stages import open_stage
from playground.interaction.front import Result
from playground.interaction.messages import Actions
from playground.interaction.session import Session
from playground.lessons.lesson import Lesson
from playground.library.datasets import DATASETS, dataset
from playground.library.sources import Opened, of_example, of_lesson
from playground.web.computing import Computing
from playground.web.inputs import Inputs
from playground.web.lesson_view import LessonView
from playground.web.links import link_to, linked
from playground.web.model_view import ModelView
from playground.web.surface import CanvasLayer, CanvasSurface
from playground.web.tree import Controls, Node, element

SHARP_CELL = 2.5
REST, PANELS_FOLLOW, POINTS_WAIT = 0.12, 0.25, 0.04
"""Seconds: until a draft is drawn sharply, between the panels' updates in a drag, and that points wait for a fit."""
LARGEST_RESUMED = 20_000
"""Points. A larger scene takes too long to write out after every edit."""


class Page:
    def __init__(self, given: str, measure: Callable[[str, int, bool], float], home: str = "/tmp/playground") -> None:
        start = json.loads(given)
        self.ruler, self.home = CanvasSurface(measure), Path(home)
        self._kept: dict[str, str] = {name: text for name, text in start["kept"].items() if Path(name).name == name}
        (self.home / "progress").mkdir(parents=True, exist_ok=True)
        for name, text in self._kept.items():
            (self.home / "progress" / name).write_text(text, "utf-8")
        self._layers: list[CanvasLayer] = []
        self._timers: list[tuple[float, Callable[[], object]]] = []
        self._sent: dict[str, list[Node]] = {}
        self._news: dict[str, Any] = {}
        self._notice: tuple[str, Actions] = ("", {})
        self._is_in_site, self._may_keep = start["site"], start["mayKeep"]
        self._changed_at = self._panels_at = self._unshown_since = 0.0
        self._is_stale, self._resumable = True, tuple[object, ...]()
        opened = self._opened(start)
        self.session = session = Session(opened, self, self._new_layer)
        self.state, self._controls, self._inputs = session.state, Controls(), Inputs(session)
        self.state.display.restyle(replace(DARK if start["dark"] else LIGHT, least_scale=0.92), 1, 1)
        self.state.display.set_house(read_house_style(start["house"]))
        self.computing, self.lesson = Computing(self.state), LessonView(session, self._controls, self._hand_in)
        self.lesson.next_page = tuple(start["next"])
        self._model = ModelView(
            session, self._controls, start["names"], {key: each.name for key, each in DATASETS.items()}
        )
        self.state.messages.said.connect(self._say)
        self.state.messages.remarked.connect(self._say)
        self.state.document_changed.connect(self._clear_notice)
        self.state.announce_opening(opened)
        if resumed := start.get("resume"):
            open_stage(self.state, resumed["stage"])
            scene = from_json("The scene", resumed["scene"], dataset)
            assert isinstance(scene, Scene)
            self.state.edit(scene)
            self.computing.stops_next = True
        else:
            self._go_on_from_the_last_answer()

    def _go_on_from_the_last_answer(self) -> None:
        stages, sheet = self.state.lesson.stages if self.state.lesson else (), self.session.answering.sheet
        done = [at for at, stage in enumerate(stages) if stage.question and stage.question.id in sheet.answers]
        if done and not sheet.finished:
            answer = sheet.answers[question.id] if (question := stages[done[-1]].question) else None
            open_stage(self.state, min(done[-1] + bool(answer and answer.seemed_right), len(stages) - 1))
            self._say("Your answers so far have been kept.")

    def _opened(self, start: dict[str, Any]) -> Opened:
        try:
            text = linked(start["link"]) if start["link"] else start["document"]
            found = from_json("The link" if start["link"] else "This page", text, dataset) if text else None
            if isinstance(found, Scene) or (isinstance(found, Lesson) and not start["link"]):
                return of_lesson(found) if isinstance(found, Lesson) else Opened(found, is_left_over=True)
        except PlaygroundError as problem:
            self._notice = str(problem), {}
        return of_example(registry.find("svm"))

    # What the interaction asks of a front.

    @property
    def finished_runs(self) -> list[Run]:
        return self.computing.cache.finished

    def later(self, milliseconds: float, action: Callable[[], object]) -> None:
        self._timers.append((time.monotonic() + milliseconds / 1000, action))

    def wait_for(self, words: str, work: Callable[[], Result]) -> Result:
        return work()

    def choice(self, question: str, answers: Sequence[str]) -> str | None:
        """A page cannot wait for an answer. What it gives up can be had back with Undo."""
        return answers[-1]

    def file_to_save(self, title: str, stem: str, suffix: str) -> Path | None:
        return self.home / ("".join(sign if sign.isalnum() or sign in " -" else "_" for sign in stem) + suffix)

    def _new_layer(self, paint: Painting) -> CanvasLayer:
        self._layers.append(CanvasLayer(paint))
        return self._layers[-1]

    def _say(self, sentence: str, actions: Actions | None = None) -> None:
        self._notice = sentence, actions or {}

    def _clear_notice(self) -> None:
        self._notice = "", {}

    def _hand_in(self) -> None:
        if not self.session.answering.sheet.name:
            raise PlaygroundError("Type your name first, so that your teacher knows whose answers these are.")
        if path := self.session.documents.save_answers():
            self._news["download"] = path.name, path.read_text("utf-8")

    def _download_scene(self) -> None:
        self._news["download"] = f"scene{SCENE_SUFFIX}", to_json(self.state.on_screen())

    def _share(self) -> None:
        self._news["link"] = link_to(replace(self.state.on_screen(), remembered={}))

    # What the worker calls.

    def handle(self, events: str) -> None:
        for kind, *parts in json.loads(events):
            self._attempt(partial(self._handle, kind, parts))

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            self.state.messages.attempt(action)
        except Exception:
            self._news["fault"] = traceback.format_exc()
            self._say("Something went wrong, but your points and your answers are safe.")
        self._is_stale, self._changed_at = True, time.monotonic()

    def _handle(self, kind: str, parts: list[Any]) -> None:
        if kind == "size":
            self.session.figure.size = max(parts[0], 120), max(parts[1], 120)
        elif kind == "point":
            self._inputs.point(*parts)
        elif kind == "zoom":
            self.session.mouse.zoom_at(parts[:2], parts[2])
        elif kind == "key":
            self._inputs.key(*parts)
        elif kind == "stop":
            self.computing.stop()
        elif action := self._controls.actions.get(parts[0]):
            if kind == "click":
                self._clear_notice()
            action(parts[1])

    def work(self) -> float:
        """Does a slice of what is due. Returns the seconds until more is, or -1 if nothing will be."""
        now, state = time.monotonic(), self.state
        due, self._timers = (
            [each for each in self._timers if each[0] <= now],
            [each for each in self._timers if each[0] > now],
        )
        for _, action in due:
            self._attempt(action)
        if state.draft and not self.computing.is_busy and now - self._changed_at > REST:
            self._attempt(state.come_to_rest)
        if self._is_stale and not (state.draft and state.frame):
            self._lay_out()
        self.computing.ask()
        self._unshown_since = (self._unshown_since or now) * self._is_stale
        has_frame = self.computing.work()
        is_waiting = state.draft and self.computing.is_busy and time.monotonic() - self._unshown_since < POINTS_WAIT
        if has_frame or (self._is_stale and not is_waiting):
            self._news["frames"] = int(has_frame)
            self._show()
        waits = [when - time.monotonic() for when, _ in self._timers] + [REST] * state.draft
        return 0 if self.computing.is_busy else max(min(waits), 0) if waits else -1

    def _lay_out(self) -> None:
        figure = self.session.figure
        figure.style = Style(self.state.display.theme)
        self.session.show(self.state.frame, SHARP_CELL)

    def _show(self) -> None:
        state, now = self.state, time.monotonic()
        self._is_stale, self._unshown_since = False, 0.0
        self._lay_out()
        self.computing.ask()
        layers = {place: layer.record(self.ruler) for place, layer in enumerate(self._layers) if layer.is_stale}
        self._news |= {"layers": layers, "size": self.session.figure.size}
        if not state.draft or now - self._panels_at > PANELS_FOLLOW:
            self._panels_at = now
            self._show_panels()
        if not state.draft:
            self._keep()

    def _show_panels(self) -> None:
        lesson, model, frame, controls = self.lesson, self._model, self.state.frame, self._controls
        sentence, actions = self._notice
        buttons = (controls.button(f"notice {words}", words, action) for words, action in actions.items())
        close = controls.button("close", "×", self._clear_notice, aria_label="Close", kind="flat")
        is_unkept = self.state.lesson and self.state.lesson.questions and not self._may_keep
        regions = {
            "words": lesson.words(),
            "work": lesson.work(),
            "task": lesson.task(),
            "navigation": lesson.navigation(),
            "tools": model.tools(),
            "timeline": model.timeline(),
            "pinned": model.pinned(),
            "side": model.side(),
            "notice": [element("span", sentence), *buttons, close] if sentence else [],
            "files": [
                controls.button("download", "Download the scene", self._download_scene, kind="flat"),
                controls.button("share", "Share a link", self._share, kind="flat", hidden=not self._is_in_site),
                element(
                    "p",
                    "This browser will not keep your answers if you leave the page." * bool(is_unkept),
                    kind="small",
                ),
            ],
        }
        self._news["regions"] = {name: nodes for name, nodes in regions.items() if nodes != self._sent.get(name)}
        self._sent = regions
        if frame:
            layouts = [pane.layout for pane in self.session.figure.panes]
            self._news["about"] = {
                "picture": description(frame),
                "charts": any(pane.charts for pane in frame.panes),
                "plots": [rect for layout in layouts for rect in (layout.plot.grown(8), *layout.charts)],
            }
        self._news["place"] = [self.state.stage_index, lesson.is_at_recap, self.session.reading.shown]

    def _keep(self) -> None:
        files = {path.name: path.read_text("utf-8") for path in (self.home / "progress").iterdir()}
        self._news["keep"], self._kept = dict(files.items() - self._kept.items()), files
        if (now := (self.state.place, self.state.scene)) != self._resumable and len(self.state.data) <= LARGEST_RESUMED:
            self._resumable, self._news["resume"] = (
                now,
                {"stage": self.state.stage_index, "scene": to_json(self.state.scene)},
            )

    def take(self) -> tuple[str, bytes]:
        """What is new, as JSON, and the arrays that its layers point into."""
        news, self._news = self._news, {}
        is_settled = bool(self.state.frame) and not (self.computing.is_busy or self.state.draft)
        news |= {"busy": self.computing.is_busy, "settled": is_settled, "ready": self.state.frame is not None}
        return json.dumps(news, default=float, allow_nan=False), self.ruler.take()
