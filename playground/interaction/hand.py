"""What the user holds: a tool and a class. Taking another changes nothing in the scene."""

from dataclasses import dataclass

from psygnal import Signal


@dataclass(frozen=True)
class Tool:
    name: str
    key: str
    hint: str


TOOLS = {
    "add": Tool(
        "Add", "A", "Click to add a point, drag one to move it, right-click to remove it. Keys 1, 2, 3… pick the class."
    ),
    "spray": Tool("Spray", "S", "Drag to spray points of the current class."),
    "select": Tool("Select", "V", "Drag a box round points, then move them, press a class's number, or press Delete."),
    "erase": Tool("Erase", "E", "Drag over points or ink to remove them. A stroke that starts on ink takes only ink."),
    "probe": Tool("Probe", "P", "Click or drag anywhere to see how the model answers there. Esc removes the probe."),
    "pen": Tool("Pen", "D", "Drag to draw over the plot. C changes the colour. Erase or a right-click takes ink away."),
    "arrow": Tool("Arrow", "W", "Drag from the arrow's tail to its tip."),
    "note": Tool("Note", "N", "Click and type, or first drag to what the note is about. Drag a note to move it."),
    "pointer": Tool("Pointer", "L", "A bright dot for the hall to follow. It edits nothing."),
    "pan": Tool("Pan", "H", "Drag to move the view. With any tool, the wheel zooms and the right button pans."),
}
INK_TOOLS = ("pen", "arrow", "note")


class Hand:
    changed = Signal()

    def __init__(self, tool: str) -> None:
        self.tool, self.label, self.pen, self.snaps = tool, 0, 0, False

    def take_tool(self, tool: str) -> None:
        self.tool = tool
        self.changed.emit()

    def take_class(self, label: int) -> None:
        self.label = label
        self.changed.emit()

    def take_pen(self, pen: int) -> None:
        self.pen = pen
        self.changed.emit()

    def toggle_snapping(self) -> None:
        self.snaps = not self.snaps
        self.changed.emit()
