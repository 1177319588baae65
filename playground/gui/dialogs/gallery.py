"""The galleries of datasets and lessons. One click opens a card."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QDialog, QLineEdit, QListView, QListWidget, QListWidgetItem, QWidget

from playground.draw.theme import DARK, Theme
from playground.engine.scene import Scene
from playground.export.options import PARTS, ExportOptions
from playground.export.renderer import Renderer
from playground.gui.dialogs.slices import Slices
from playground.gui.widgets import column, label, with_properties
from playground.library.datasets import DATASETS
from playground.library.lessons import lesson, lesson_ids
from playground.library.sources import of_dataset

THUMBNAIL = QSize(196, 122)


@dataclass(frozen=True)
class Card:
    id: str
    title: str
    note: str
    scene: Scene


def dataset_cards() -> list[Card]:
    return [
        Card(
            name,
            entry.name,
            entry.credit or f"Generated, with sliders for its {', '.join(entry.defaults)}.",
            replace(of_dataset(name).scene, hide_model=True),
        )
        for name, entry in DATASETS.items()
    ]


def lesson_cards() -> list[Card]:
    cards = []
    for place, name in enumerate(lesson_ids(), start=1):
        stage = lesson(name).stages[0]
        scene = replace(stage.scene, panes=stage.scene.panes[:1], hide_model=False, resample=False)
        cards.append(Card(name, f"{place}. {lesson(name).title}", stage.words, scene))
    return cards


class Gallery(QDialog):
    def __init__(self, parent: QWidget, title: str, cards: list[Card]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._cards = cards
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
        self.list.addItems([card.title for card in cards])
        self.note = label(kind="muted", wrap=True)
        for signal in (self.list.itemClicked, self.list.itemActivated):
            signal.connect(self.accept)
        self.search.returnPressed.connect(self.accept)
        self.list.itemEntered.connect(self._describe)
        self.list.currentItemChanged.connect(self._describe)
        self.setLayout(column(self.search, self.list, self.note, margins=(12, 10)))
        self.slices = Slices(self)
        self.resize(min(5 * (THUMBNAIL.width() + 20) + 48, parent.width() - 40), parent.height() - 70)

    def pick(self, theme: Theme) -> str | None:
        line = self.fontMetrics().lineSpacing()
        self.list.setGridSize(THUMBNAIL + QSize(20, 2 * line + 20))
        self.note.setFixedHeight(2 * line + 4)
        if theme is not self._theme:
            self._theme, self._missing = theme, list(range(len(self._cards)))
            blank = QPixmap(THUMBNAIL)
            blank.fill(QColor(theme.panel))
            for place in self._missing:
                self.list.item(place).setIcon(QIcon(blank))
                self.list.item(place).setSizeHint(self.list.gridSize() - QSize(6, 6))
        self.search.clear()
        self.search.setFocus()
        self.slices.start(self._paint_thumbnails(theme))
        accepted = self.exec()
        self.slices.stop()
        return self._cards[self.list.currentRow()].id if accepted and self.list.currentRow() >= 0 else None

    def _describe(self, item: QListWidgetItem | None) -> None:
        self.note.setText(self._cards[self.list.row(item)].note if item else "")

    def _filter(self, text: str) -> None:
        def matches(card: Card) -> bool:
            pane = card.scene.panes[0]
            known_as = f"{card.title} {card.id} {pane.algorithm} {pane.name}".casefold()
            return all(word in known_as for word in text.casefold().split())

        found = [place for place, card in enumerate(self._cards) if matches(card)]
        for place in range(len(self._cards)):
            self.list.item(place).setHidden(place not in found)
        self.list.setCurrentRow(found[0] if found and text else -1)

    def _paint_thumbnails(self, theme: Theme) -> Iterator[None]:
        size = THUMBNAIL * 2
        look = dict.fromkeys(PARTS, False)
        renderer = Renderer(
            ExportOptions((size.width(), size.height()), "dark" if theme is DARK else "light", 2, **look)
        )
        while self._missing:
            area = self.list.viewport().rect()
            # Those in sight come first.
            place = min(
                self._missing, key=lambda each: not self.list.visualItemRect(self.list.item(each)).intersects(area)
            )
            scene = self._cards[place].scene
            if scene.hide_model:
                renderer.cache.open(replace(scene, viewport=scene.shown_viewport))
            else:
                yield from renderer.fitting(scene)
            pixmap = QPixmap.fromImage(renderer.image(renderer.frame(None)))
            icon = QIcon(pixmap)
            icon.addPixmap(pixmap, QIcon.Mode.Selected)
            self.list.item(place).setIcon(icon)
            self._missing.remove(place)
            yield None
