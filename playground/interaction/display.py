"""How the window looks and what it has open. None of this is saved with a scene, or undone."""

from psygnal import Signal

from playground.draw.theme import LIGHT, Theme

MECHANISM, EVALUATE, CODE = "mechanism", "evaluate", "code"
"""Pages of the side column."""


class Display:
    changed = Signal()

    def __init__(self) -> None:
        self.theme, self.text_size, self.enlargement = LIGHT, 1.0, 1.0
        self.page, self.wants_side_panel = MECHANISM, True
        self.presenting = self.blank = False
        self.builds_afterwards: object = None
        """The document whose builder comes back when the presenting ends."""

    @property
    def scale(self) -> float:
        """Of all type and markers."""
        return self.text_size * self.enlargement

    @property
    def shows_side_panel(self) -> bool:
        """Code needs the room."""
        return self.wants_side_panel and not self.presenting and self.page != CODE

    def restyle(self, theme: Theme, text_size: float, enlargement: float) -> None:
        self.theme, self.text_size, self.enlargement = theme, text_size, enlargement
        self.changed.emit()

    def open_page(self, page: str) -> None:
        self.page = page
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
