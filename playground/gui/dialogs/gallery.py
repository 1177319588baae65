"""The galleries of algorithms, datasets and lessons. One click opens a card."""

import re
from collections.abc import Iterator

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QDialog, QLineEdit, QListView, QListWidget, QListWidgetItem, QWidget

from playground.core import count
from playground.draw.theme import Theme
from playground.engine.markup import plain
from playground.files import progress
from playground.gui.dialogs.cards import Card, algorithm_cards, dataset_cards, lesson_cards, words_of
from playground.gui.document.opener import Opener
from playground.gui.widgets.basic import button, column, label, row, with_properties
from playground.gui.widgets.prompts import place_before_the_user
from playground.gui.widgets.slices import Slices
from playground.gui.widgets.thumbnails import Thumbnails
from playground.interaction.commands.model import choose_algorithm
from playground.interaction.session import Session
from playground.lessons.course import Entry
from playground.lessons.revising import tally
from playground.library.sources import Source
from playground.qt.places import home

REVIEWING = "review"
THUMBNAIL = QSize(172, 108)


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
        self.review, self._texts = button("", lambda: self.done(2), "primary"), dict[int, str]()
        self.setLayout(column(row(self.search, self.review), self.list, self.note, margins=(12, 10)))
        self.slices = Slices(self)
        self.resize(min(6 * (THUMBNAIL.width() + 18) + 48, parent.width() - 40), parent.height() - 70)

    def pick(self, theme: Theme, missed: int = 0) -> str | None:
        self.review.setText(f"Review {count(missed, 'missed question')}")
        self.review.setVisible(bool(missed))
        line = self.fontMetrics().lineSpacing()
        self.note.setFixedHeight(2 * line + 4)
        if theme is not self._theme:
            self._theme, self._missing = theme, list(range(len(self.cards)))
            blank = QPixmap(THUMBNAIL)
            blank.fill(QColor(theme.panel))
            for item in self._items:
                item.setIcon(QIcon(blank))
        work = {card.id: (card.lesson, progress.kept(home(), card.lesson)) for card in self.cards if card.lesson}
        for section, heading in self._headings.items():
            chapter = tally(work[card.id] for card in self.cards if card.section == section and card.id in work)
            heading.setText(f"{section}     {chapter}".strip())
        for card, item in zip(self.cards, self._items, strict=True):
            done = progress.in_words(*work[card.id]) if card.id in work else ""
            item.setText(f"{card.title}\n{done}".strip())
            item.setSizeHint(THUMBNAIL + QSize(16, (3 if card.lesson else 2) * line + 12))
        self.search.clear()
        self.search.setFocus()
        self.slices.start(self._paint_thumbnails(theme))
        accepted = self.exec()
        self.slices.stop()
        chosen = self._card(self.list.currentItem())
        return REVIEWING if accepted == 2 else chosen.id if accepted and chosen else None

    def resizeEvent(self, event: object) -> None:
        for heading in self._headings.values():
            heading.setSizeHint(QSize(self.width() - 60, self.fontMetrics().lineSpacing() + 14))

    def _card(self, item: QListWidgetItem | None) -> Card | None:
        return next((card for card, each in zip(self.cards, self._items, strict=True) if each is item), None)

    def _describe(self, item: QListWidgetItem | None) -> None:
        self.note.setText(card.note if (card := self._card(item)) else "")

    def _filter(self, text: str) -> None:
        def is_named(card: Card) -> bool:
            pane = card.scene.panes[0]
            known_as = f"{card.title} {card.id} {card.section} {pane.algorithm} {pane.name}".casefold()
            return all(word in known_as for word in text.casefold().split())

        def mentions(place: int) -> bool:
            if place not in self._texts:
                self._texts[place] = " ".join(map(plain, words_of(self.cards[place]))).casefold()
            return all(re.search(rf"(?<!\w){re.escape(word)}", self._texts[place]) for word in text.casefold().split())

        found = [place for place, card in enumerate(self.cards) if is_named(card)]
        found += [place for place in range(len(self.cards)) if place not in found and mentions(place)]
        for place, item in enumerate(self._items):
            item.setHidden(place not in found)
        for section, heading in self._headings.items():
            heading.setHidden(all(self.cards[place].section != section for place in found))
        # Enter opens the card whose name was typed, though others hold that word too.
        found.sort(key=lambda place: text.casefold() not in (self.cards[place].title.casefold(), self.cards[place].id))
        self.list.setCurrentRow(self.list.row(self._items[found[0]]) if found and text else -1)
        if not found:
            self.note.setText(f"Nothing here mentions “{text.strip()}”.")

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

    def _pick(self, title: str, cards: list[Card], missed: int = 0, asking: str = "") -> str | None:
        self._state.commit()
        if (old := self._made.get(title)) is None or old.cards != cards:
            self._made[title] = Gallery(self._window, title, cards)
            if old:
                old.deleteLater()
        place_before_the_user(self._made[title])
        self._made[title].setWindowTitle(asking or title)
        return self._made[title].pick(self._state.display.theme, missed)

    def algorithms(self) -> None:
        if name := self._pick("Algorithms", algorithm_cards()):
            choose_algorithm(self._state, name)

    def datasets(self) -> None:
        if name := self._pick("Datasets", dataset_cards()):
            self._documents.open_dataset(name)

    def lessons(self) -> None:
        cards = {card.id: card for card in lesson_cards(self._state.content.course)}
        lessons = list({card.lesson.id: card.lesson for card in cards.values() if card.lesson}.values())
        name = self._pick("Lessons", list(cards.values()), len(self._documents.missed(lessons)))
        if name == REVIEWING:
            self._documents.review(lessons)
        elif (card := cards.get(name or "")) and card.entry is not None:
            self._documents.open_entry(card.entry)
        elif card and card.path:
            self._opener.open(Source(card.path))
        elif card and card.lesson:
            self._documents.open_lesson(card.lesson)

    def pick_lesson(self, asking: str) -> Entry | None:
        cards = {card.id: card for card in lesson_cards(self._state.content.course) if card.lesson}
        card = cards.get(self._pick("Lessons", list(cards.values()), asking=asking) or "")
        if not (card and card.lesson):
            return None
        return Entry("", card.lesson, "" if card.path or card.entry is not None else card.id)
