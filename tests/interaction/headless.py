"""A front with no window: it measures text by counting letters, fits at once, and answers questions from a list."""

import textwrap
from contextlib import contextmanager
from types import SimpleNamespace

from playground.engine.compute.run_cache import RunCache
from playground.interaction.session import Session


class Recorder:
    """A Surface that keeps what it is asked to paint."""

    vector = False

    def __init__(self):
        self.calls = []

    def __getattr__(self, operation):
        return lambda *given, **named: self.calls.append((operation, *given))

    def width(self, text, size, bold=False):
        return 0.55 * size * max(map(len, text.split("\n")))

    def elided(self, text, width, size, bold=False):
        return text[: max(int(width / (0.55 * size)), 0)]

    def wrapped(self, text, width, size, bold=False):
        return textwrap.wrap(text, max(int(width / (0.55 * size)), 1))

    def block(self, markup, width, size, bold=False, align=0.0):
        height = 1.3 * size * len(self.wrapped(markup, width, size))
        return SimpleNamespace(width=min(self.width(markup, size), width), height=height)

    @contextmanager
    def clipped(self, *given, **named):
        yield

    moved = clipped

    @property
    def words(self):
        return [call[3] for call in self.calls if call[0] == "text"]


class Headless:
    def __init__(self, opened, home):
        self.ruler, self.home, self._cache = Recorder(), home, RunCache()
        self.replies, self.questions, self.said, self._waiting = [], [], [], []
        self.session = session = Session(opened, self)
        self.state, self.answering, self.documents = session.state, session.answering, session.documents
        self.state.messages.said.connect(lambda sentence, _: self.said.append(sentence))
        self.state.announce_opening(opened)
        self.settle()

    @property
    def finished_runs(self):
        return self._cache.finished

    def later(self, milliseconds, action):
        self._waiting.append(action)

    def wait_for(self, words, work):
        return work()

    def choice(self, question, answers):
        self.questions.append(question)
        reply = self.replies.pop(0)
        assert reply is None or reply in answers
        return reply

    def file_to_save(self, title, stem, suffix):
        return self.home / f"{stem}{suffix}"

    def settle(self):
        self.session.show(self.state.frame, cell=12)
        self._cache.open(self.state.snapshot())
        self._cache.finish()
        self.state.show_frame(self._cache.frame(self.state.grids, self.state.step))
        self.session.show(self.state.frame, cell=12)
        return self.state.pane_frame

    def let_time_pass(self):
        while self._waiting:
            self._waiting.pop(0)()
        self.settle()

    def at(self, place):
        return self.session.figure.panes[0].plot.to_pixels(place)

    def drag(self, start, end, release=True, **options):
        mouse, start, end = self.session.mouse, self.at(start), self.at(end)
        mouse.press(start, **options)
        for share in (0.25, 0.5, 0.75, 1):
            mouse.move(start + share * (end - start))
        if release:
            mouse.release()
        self.settle()

    def click(self, place, **options):
        self.drag(place, place, **options)

    def painted(self):
        self.session.figure.paint(surface := Recorder())
        return surface
