"""How the window looks and what it has open. None of this is saved with a scene, or undone."""

from psygnal import Signal

from playground.draw.theme import LIGHT, Theme, in_house_style
from playground.engine.house_style import HouseStyle

MECHANISM, WORKING, EVALUATE, CODE, CONTROLS = "mechanism", "working", "evaluate", "code", "controls"
"""Pages of the side column."""


class Display:
    changed = Signal()

    def __init__(self) -> None:
        self._theme, self.text_size, self.enlargement = LIGHT, 1.0, 1.0
        self.own_house = HouseStyle()
        self._lent_house: HouseStyle | None = None
        self.page, self.wants_side_panel = MECHANISM, True
        self.presenting = self.blank = self.shows_points = False
        self.builds_afterwards: object = None
        """The document whose builder comes back when the presenting ends."""

    @property
    def house(self) -> HouseStyle:
        return self._lent_house or self.own_house

    @property
    def theme(self) -> Theme:
        return in_house_style(self._theme, self.house)

    def set_house(self, house: HouseStyle) -> None:
        self.own_house = house
        self.changed.emit()

    def lend_house(self, house: HouseStyle | None) -> None:
        """A lesson's, for as long as it is open."""
        if house != self._lent_house:
            self._lent_house = house
            self.changed.emit()

    @property
    def scale(self) -> float:
        """Of all type and markers."""
        return self.text_size * self.enlargement

    @property
    def shows_side_panel(self) -> bool:
        """Code needs the room."""
        return self.wants_side_panel and not self.presenting and self.page != CODE

    def restyle(self, theme: Theme, text_size: float, enlargement: float) -> None:
        self._theme, self.text_size, self.enlargement = theme, text_size, enlargement
        self.changed.emit()

    def open_page(self, page: str) -> None:
        self.page = page
        self.changed.emit()

    def show_points(self, on: bool) -> None:
        """Their table."""
        self.shows_points = on
        self.changed.emit()

    def toggle_side_panel(self) -> None:
        self.wants_side_panel = not self.shows_side_panel
        self.open_page(MECHANISM if self.page == CODE else self.page)

    def set_presenting(self, on: bool, builds_afterwards: object = None) -> None:
        self.presenting, self.builds_afterwards, self.blank = on, builds_afterwards, False
        self.open_page(MECHANISM)

    def set_blank(self, blank: bool) -> None:
        self.blank = blank
        self.changed.emit()
