"""The galleries of algorithms, datasets and lessons. One click opens a card."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QDialog, QLineEdit, QListView, QListWidget, QListWidgetItem, QWidget

from playground.core import PlaygroundError, registry
from playground.core.tasks import TASKS
from playground.draw.theme import Theme
from playground.engine.markup import plain, with_figures
from playground.engine.scene import Scene
from playground.files import progress
from playground.gui.document.opener import Opener
from playground.gui.document.recent import OWN_LESSONS, recent_files
from playground.gui.preferences import home
from playground.gui.widgets.basic import column, label, with_properties
from playground.gui.widgets.prompts import place_before_the_user
from playground.gui.widgets.slices import Slices
from playground.gui.widgets.thumbnails import Thumbnails
from playground.interaction.commands.model import choose_algorithm
from playground.interaction.session import Session
from playground.lessons.lesson import Lesson
from playground.library.datasets import DATASETS
from playground.library.lessons import lesson, lesson_ids
from playground.library.sources import Source, of_dataset, of_example

OWN = "Your lessons"
THUMBNAIL = QSize(172, 108)


@dataclass(frozen=True)
class Card:
    id: str
    title: str
    note: str
    scene: Scene
    section: str = ""
    lesson: Lesson | None = None


def algorithm_cards() -> list[Card]:
    return [
        Card(each.id, each.name, each.idea, replace(of_example(each).scene, probe=None), each.task.name)
        for each in registry.algorithms()
    ]


def dataset_cards() -> list[Card]:
    return [
        Card(
            name,
            entry.name,
            entry.credit or f"Generated, with sliders for its {', '.join(entry.defaults)}.",
            replace(of_dataset(name).scene, hide_model=True),
            entry.task.name,
        )
        for name, entry in sorted(DATASETS.items(), key=lambda pair: TASKS.index(pair[1].task))
    ]


def _lesson_card(key: str, title: str, found: Lesson, section: str) -> Card:
    stage = found.stages[0]
    scene = replace(stage.scene, panes=stage.scene.panes[:1], hide_model=False, step=None)
    return Card(key, title, plain(found.aim or with_figures(stage.words, {})), scene, section, found)


@lru_cache(maxsize=OWN_LESSONS)
def _own_card(path: Path, changed_at: int) -> Card | None:
    found = Source(path).open().lesson
    return _lesson_card(str(path), plain(found.title) or path.stem, found, OWN) if found else None


def lesson_cards() -> list[Card]:
    """The user's own come first: those that they have opened or saved, and that are still there."""
    cards = []
    for path in recent_files("lessons"):
        with suppress(OSError, PlaygroundError):
            cards.append(_own_card(path, path.stat().st_mtime_ns))
    course = enumerate(lesson_ids(), start=1)
    cards += [
        _lesson_card(name, f"{place}. {plain(lesson(name).title)}", lesson(name), lesson(name).chapter or "The course")
        for place, name in course
    ]
    return list(filter(None, cards))


class Gallery(QDialog):
    def __init__(self, parent: QWidget, title: str, cards: list[Card]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.cards = cards
        self._theme: Theme | None = None
        self._missing: list[int] = []
        self.search = with_properties(
            QLineEdit(placeholderText="Type to search", clearButtonEnabled=True), accessibleName="Search"
        )
        self.search.textChanged.connect(self._filter)
        self.list = with_properties(
            QListWidget(), accessibleName=title, viewMode=QListView.ViewMode.IconMode, wordWrap=True, mouseTracking=True
        )
        self.list.setMovement(QListView.Movement.Static)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.list.verticalScrollBar().setSingleStep(24)
        self.list.setIconSize(THUMBNAIL)
        self._items, self._headings = list[QListWidgetItem](), dict[str, QListWidgetItem]()
        for card in cards:
            if card.section and card.section not in self._headings:
                heading = self._headings[card.section] = QListWidgetItem(card.section, self.list)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
            self._items.append(QListWidgetItem(card.title, self.list))
        self.note = label(kind="muted", wrap=True)
        for signal in (self.list.itemClicked, self.list.itemActivated):
            signal.connect(lambda item: self.accept() if item in self._items else None)
        self.search.returnPressed.connect(self.accept)
        self.list.itemEntered.connect(self._describe)
        self.list.currentItemChanged.connect(self._describe)
        self.setLayout(column(self.search, self.list, self.note, margins=(12, 10)))
        self.slices = Slices(self)
        self.resize(min(6 * (THUMBNAIL.width() + 18) + 48, parent.width() - 40), parent.height() - 70)

    def pick(self, theme: Theme) -> str | None:
        line = self.fontMetrics().lineSpacing()
        self.note.setFixedHeight(2 * line + 4)
        if theme is not self._theme:
            self._theme, self._missing = theme, list(range(len(self.cards)))
            blank = QPixmap(THUMBNAIL)
            blank.fill(QColor(theme.panel))
            for item in self._items:
                item.setIcon(QIcon(blank))
        for card, item in zip(self.cards, self._items, strict=True):
            done = progress.in_words(card.lesson, progress.kept(home(), card.lesson)) if card.lesson else ""
            item.setText(f"{card.title}\n{done}".strip())
            item.setSizeHint(THUMBNAIL + QSize(16, (3 if card.lesson else 2) * line + 12))
        self.search.clear()
        self.search.setFocus()
        self.slices.start(self._paint_thumbnails(theme))
        accepted = self.exec()
        self.slices.stop()
        chosen = self._card(self.list.currentItem())
        return chosen.id if accepted and chosen else None

    def resizeEvent(self, event: object) -> None:
        for heading in self._headings.values():
            heading.setSizeHint(QSize(self.width() - 60, self.fontMetrics().lineSpacing() + 14))

    def _card(self, item: QListWidgetItem | None) -> Card | None:
        return next((card for card, each in zip(self.cards, self._items, strict=True) if each is item), None)

    def _describe(self, item: QListWidgetItem | None) -> None:
        self.note.setText(card.note if (card := self._card(item)) else "")

    def _filter(self, text: str) -> None:
        def matches(card: Card) -> bool:
            pane = card.scene.panes[0]
            known_as = f"{card.title} {card.id} {card.section} {pane.algorithm} {pane.name}".casefold()
            return all(word in known_as for word in text.casefold().split())

        found = [place for place, card in enumerate(self.cards) if matches(card)]
        for place, item in enumerate(self._items):
            item.setHidden(place not in found)
        for section, heading in self._headings.items():
            heading.setHidden(all(self.cards[place].section != section for place in found))
        # Enter opens the card whose name was typed, though others hold that word too.
        found.sort(key=lambda place: text.casefold() not in (self.cards[place].title.casefold(), self.cards[place].id))
        self.list.setCurrentRow(self.list.row(self._items[found[0]]) if found and text else -1)

    def _paint_thumbnails(self, theme: Theme) -> Iterator[None]:
        thumbnails = Thumbnails(THUMBNAIL.width(), THUMBNAIL.height(), theme)
        while self._missing:
            area = self.list.viewport().rect()
            # Those in sight come first.
            place = min(self._missing, key=lambda at: not self.list.visualItemRect(self._items[at]).intersects(area))
            self._items[place].setIcon((yield from thumbnails.icon_of(self.cards[place].scene)))
            self._missing.remove(place)
            yield None


class Galleries:
    """Each is kept, with its pictures, until its cards change."""

    def __init__(self, window: QWidget, session: Session, opener: Opener) -> None:
        self._window, self._state, self._documents, self._opener = window, session.state, session.documents, opener
        self._made: dict[str, Gallery] = {}

    def _pick(self, title: str, cards: list[Card]) -> str | None:
        self._state.commit()
        if (old := self._made.get(title)) is None or old.cards != cards:
            self._made[title] = Gallery(self._window, title, cards)
            if old:
                old.deleteLater()
        place_before_the_user(self._made[title])
        return self._made[title].pick(self._state.display.theme)

    def algorithms(self) -> None:
        if name := self._pick("Algorithms", algorithm_cards()):
            choose_algorithm(self._state, name)

    def datasets(self) -> None:
        if name := self._pick("Datasets", dataset_cards()):
            self._documents.open_dataset(name)

    def lessons(self) -> None:
        name = self._pick("Lessons", lesson_cards())
        if name in lesson_ids():
            self._documents.open_lesson(lesson(name))
        elif name:
            self._opener.open(Source(Path(name)))
