"""The export dialog, with a live preview."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from playground.core import PlaygroundError
from playground.core.parameters import Number
from playground.engine.sweeps import sweepable
from playground.export import contents, movies
from playground.export.options import BACKGROUNDS, MIN_SIDE, PARTS
from playground.export.renderer import Renderer
from playground.gui import prompts
from playground.gui.dialogs.slices import Slices
from playground.gui.exporting import Exporter, remember_options, remembered_options
from playground.gui.fields import Entry, NumberField, typed_number
from playground.gui.preferences import recall, remember
from playground.gui.state import State
from playground.gui.widgets import Dropdown, Segments, button, check_box, column, framed, label, row
from playground.lessons.lesson import Lesson

SIZES: dict[Any, str] = {
    (1920, 1080): "16:9, Full HD", (3840, 2160): "16:9, 4K", (7680, 4320): "16:9, 8K", (1280, 720): "16:9, small",
    (1920, 1440): "4:3", (1600, 1600): "Square", None: "Custom",
}  # fmt: skip
ONE_PICTURE: dict[Any, str] = {
    "png": "PNG picture",
    "svg": "SVG drawing",
    "pdf": "PDF drawing",
    "pptx": "PowerPoint slide",
}
MANY_PICTURES: dict[Any, str] = {
    "gif": "GIF animation", "mp4": "MP4 video", "pptx": "PowerPoint deck", "pdf": "PDF, a page a frame",
    "png": "Numbered PNGs", "svg": "Numbered SVGs",
}  # fmt: skip
TEXT_SIZE = Number(name="text size", label="Text size", help="Scales type, markers and lines.", low=0.5, high=2)
PREVIEW_SIDE = 1400


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Preview")
        self.image = QImage()
        self.setMinimumSize(420, 280)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        size = self.image.size().scaled(
            self.size().shrunkBy(self.contentsMargins()), Qt.AspectRatioMode.KeepAspectRatio
        )
        rect = QRectF(QPointF(self.width() - size.width(), self.height() - size.height()) / 2, size.toSizeF()).toRect()
        sharp = self.image.scaled(size * self.devicePixelRatioF(), mode=Qt.TransformationMode.SmoothTransformation)
        with QPainter(self) as painter:
            painter.fillRect(rect, QColor("white"))
            painter.fillRect(rect, QBrush(QColor("#c8ccd4"), Qt.BrushStyle.DiagCrossPattern))
            painter.drawImage(rect, sharp)


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, state: State, exporter: Exporter, stem: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self._scene, self._pane, self._exporter, self._stem = state.on_screen(), state.pane_index, exporter, stem
        self._lesson = held if isinstance(held := state.to_save(), Lesson) else None
        self.options = remembered_options()
        self._renderer, self.slices, self.preview = exporter.renderer(), Slices(self), Preview()

        contents: dict[Any, str] = {"step": "The picture on screen", "run": "The whole run"}
        for name, parameter in sweepable(state.algorithm, state.pane.params).items() if state.algorithm else ():
            contents[f"sweep {name}"] = f"A sweep of {parameter.label}"
        contents |= {"lesson": "The whole lesson"} if self._lesson else {}
        self.content, self.format = Dropdown("What to export", contents), Dropdown("Format")
        self.content.show_value("lesson" if state.content.building else "step")
        self.content.chosen.connect(self._refresh)
        self.format.chosen.connect(self._choose_format)
        self.sizes = Dropdown("Size", SIZES)
        self.sides = [Entry(name, partial(self._type_side, axis)) for axis, name in enumerate(("Width", "Height"))]
        self.sizes.chosen.connect(lambda size: self._change(size=size) if size else self.sides[0].setFocus())
        self.background = Segments("Background", {name: name.capitalize() for name in BACKGROUNDS})
        self.background.chosen.connect(lambda name: self._change(background=name))
        self.text_size = NumberField(TEXT_SIZE)
        self.text_size.changed.connect(lambda factor, _: self._change(text_size=factor))
        self.boxes = {part: check_box(part.capitalize(), partial(self._switch, part)) for part in PARTS}
        self.boxes["embed_scene"] = check_box(
            "Keep the scene and its data inside",
            partial(self._switch, "embed_scene"),
            "Opening the picture then restores the playground.",
        )
        grid = QGridLayout()
        for place, part in enumerate(PARTS):
            grid.addWidget(self.boxes[part], *divmod(place, 2))
        self.reason = label(kind="muted", wrap=True)
        for entry in (*self.sides, self.text_size.entry):
            entry.refused.connect(self.reason.setText)
        self.save = button("Save…", self._save, "primary")
        self.save.setDefault(True)
        self.copy = button("Copy", self._copy, tip="Copy the picture to the clipboard")
        controls = framed(
            column(
                label("WHAT", "section"),
                self.content,
                self.format,
                label("SIZE", "section"),
                self.sizes,
                row(self.sides[0], label("×"), self.sides[1]),
                label("LOOK", "section"),
                self.background,
                self.text_size,
                grid,
                self.boxes["embed_scene"],
                self.reason,
                None,
                row(self.copy, None, button("Cancel", self.reject), self.save),
                spacing=8,
                margins=(14, 12),
            )
        )
        controls.setFixedWidth(round(310 * state.text_size))
        self.setLayout(row(framed(column(self.preview, margins=(16, 16)), "panel"), controls, spacing=0))
        self.resize(min(1120, parent.width() - 40), 560)
        self._refresh()

    def _switch(self, part: str, on: bool) -> None:
        self._change(**{part: on})

    def _type_side(self, axis: int, text: str) -> None:
        size = list(self.options.size)
        size[axis] = round(typed_number(text))
        self._change(size=tuple(size))

    def _change(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        remember_options(self.options)
        self._refresh()

    @property
    def _kind(self) -> str:
        return str(self.content.value).split()[0]

    def _choose_format(self, suffix: str) -> None:
        remember(f"export/format of {self._kind}", suffix)
        self._refresh()

    def _refresh(self) -> None:
        options, formats = self.options, ONE_PICTURE if self._kind == "step" else MANY_PICTURES
        self.format.offer(formats)
        wanted = recall(f"export/format of {self._kind}", "pptx" if self._kind == "lesson" else "")
        self.format.show_value(wanted if wanted in formats else next(iter(formats)))
        self.sizes.show_value(options.size if options.size in SIZES else None)
        for entry, side in zip(self.sides, options.size, strict=True):
            entry.show_text(str(side))
        self.background.show_value(options.background)
        self.text_size.show_value(options.text_size)
        for part, box in self.boxes.items():
            box.setChecked(getattr(options, part))
        self.boxes["embed_scene"].setEnabled(self.format.value in ("png", "pptx"))
        self.copy.setEnabled(self._kind == "step")
        opaque = options.background == "transparent" and self.format.value in ("gif", "mp4")
        self.reason.setText("An animation cannot be transparent, so it will be light." if opaque else "")
        self.slices.start(self._previewing())

    def _pages(self, renderer: Renderer) -> list[contents.Page]:
        if self._kind == "sweep":
            return contents.sweep(self._scene, str(self.content.value).removeprefix("sweep "), pane=self._pane)
        if self._kind == "lesson" and self._lesson:
            return contents.stages(self._lesson)
        return contents.whole_run(self._scene, renderer) if self._kind == "run" else contents.still(self._scene)

    def _previewing(self) -> Iterator[None]:
        """Every size has the same proportions, so a small picture shows what a large one will be."""
        renderer, shrink = self._renderer, min(PREVIEW_SIDE / max(self.options.size), 1)
        width, height = (max(round(side * shrink), MIN_SIDE) for side in self.options.size)
        page = contents.still(self._scene)[0] if self._kind == "run" else self._pages(renderer)[0]
        renderer.use(replace(self.options, size=(width, height)))
        renderer.figure.banner = page.banner
        yield from renderer.fitting(page.scene)
        self._show(page)
        # Charts that take many fits may be minutes away, so they come in a second picture.
        yield from renderer.studying()
        self._show(page)

    def _show(self, page: contents.Page) -> None:
        self.preview.image = self._renderer.image(self._renderer.frame(page.step))
        self.preview.update()

    def _copy(self) -> None:
        self.accept()
        self._exporter.copy()

    def _save(self) -> None:
        self.slices.stop()
        try:
            if self.format.value == "mp4":
                movies.require_av()
            path = prompts.file_to_save(self, "Export", self._stem, f".{self.format.value}")
            if path and self._exporter.write(path, self._pages, self._renderer.cache):
                self.accept()
                return
            self._refresh()
        except PlaygroundError as error:
            self._refresh()
            self.reason.setText(str(error))

    def done(self, result: int) -> None:
        self.slices.stop()
        super().done(result)
