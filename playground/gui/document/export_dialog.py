"""The export dialog, with a live preview."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QWidget

from playground.core import SURFACE, PlaygroundError
from playground.core.parameters import Number
from playground.draw.grid import Grid
from playground.engine.arithmetic import typed_number
from playground.engine.sweeps import sweepable
from playground.export import contents, lesson_pages, movies
from playground.export.options import BACKGROUNDS, INCHES, MAX_WORDS, PARTS, size_on_paper
from playground.export.renderer import Renderer
from playground.export.web import player, runtime
from playground.gui.document.exporter import Exporter, remember_options, sized_for
from playground.gui.preferences import recall, remember
from playground.gui.widgets import prompts
from playground.gui.widgets.basic import (
    Dropdown,
    Part,
    Segments,
    button,
    check_box,
    column,
    framed,
    label,
    row,
    scrolled,
    with_properties,
)
from playground.gui.widgets.fields import Entry, NumberField
from playground.gui.widgets.slices import Slices
from playground.interaction.state import State
from playground.lessons.following import Following

SIZES: dict[Any, str] = {
    (1920, 1080): "16:9, Full HD", (3840, 2160): "16:9, 4K", (7680, 4320): "16:9, 8K", (1280, 720): "16:9, small",
    (1920, 1440): "4:3", (1600, 1600): "Square", "8x6cm": "One column, 8 × 6 cm", "12x8cm": "Notes, 12 × 8 cm",
    "16x9cm": "A4 width, 16 × 9 cm", "6.5x4in": "Page width, 6.5 × 4 in", None: "Custom",
}  # fmt: skip
ONE_PICTURE: dict[Any, str] = {
    "png": "PNG picture",
    "svg": "SVG drawing",
    "pdf": "PDF drawing",
    "pptx": "PowerPoint slide",
}
MANY_PICTURES: dict[Any, str] = {
    "gif": "GIF animation", "mp4": "MP4 video", "html": "Web page of pictures",
    "pptx": "PowerPoint deck", "pdf": "PDF, a page a frame",
    "png": "Numbered PNGs", "svg": "Numbered SVGs",
}  # fmt: skip
FILMS = {kind: MANY_PICTURES[kind] for kind in ("gif", "mp4")}
LIVE = {"live": "Live web page"}
HOLDS_POINTS = "About 14 MB, in one file. A live page holds every point and label, also the sealed ones."
WORKSHEET = {"worksheet": "PDF worksheet, and its key"}
UNITS = {"px": "px", "cm": "cm", "in": "in"}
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
        self._lesson = held.lesson if isinstance(held := state.content.held, Following) else None
        self.options, self._sized_for = exporter.options(), "png"
        self._renderer, self.slices, self.preview = exporter.renderer(), Slices(self), Preview()

        contents: dict[Any, str] = {"step": "The picture on screen", "run": "The whole run"}
        swept = sweepable(state.algorithm, state.pane.params) if state.algorithm else {}
        for names in (*combinations(swept, 1), *combinations(list(swept)[:3], 2)):
            labels = " and ".join(swept[name].label for name in names)
            contents |= {f"{kind} {','.join(names)}": f"A {kind} of {labels}" for kind in ("grid", "sweep")}
        if len(self._scene.panes) > 1:
            contents["grid"] = "The panes as a grid"
        if state.algorithm and state.pane.offered_layers(state.algorithm).get(SURFACE.id):
            contents["orbit"] = "Once round the surface"
        for chart in state.pane_frame.charts if state.pane_frame else ():
            contents[f"chart {chart.key}"] = f"One chart: {chart.title or chart.key}"
        contents |= {"lesson": "The whole lesson"} if self._lesson else {}
        self.content, self.format = Dropdown("What to export", contents), Dropdown("Format")
        self.content.show_value("lesson" if state.content.building else "step")
        self.content.chosen.connect(self._choose_content)
        self.format.chosen.connect(self._choose_format)
        self.values = QLineEdit(placeholderText="Values: 1, 5, 25   or   1, 5; 0.1, 1")
        self.values.setAccessibleName("Values")
        self.values.textEdited.connect(self._refresh)
        self.sizes = Dropdown("Size", SIZES)
        self.sides = [Entry(name, partial(self._type_side, axis)) for axis, name in enumerate(("Width", "Height"))]
        self.sizes.chosen.connect(lambda size: self._change(size=size) if size else self.sides[0].setFocus())
        self.background = Segments("Background", {name: name.capitalize() for name in BACKGROUNDS}, per_row=2)
        self.background.chosen.connect(lambda name: self._change(background=name))
        self.text_size = NumberField(TEXT_SIZE)
        self.text_size.changed.connect(lambda factor, _: self._change(text_size=factor))
        self.unit = Dropdown("Unit", UNITS)
        self.unit.chosen.connect(self._choose_unit)
        self.on_paper = {
            key: Entry(name, partial(self._type_number, key))
            for key, name in (("font_size", "Type size"), ("dpi", "Resolution"))
        }
        type_size, resolution = self.on_paper.values()
        self._paper_row = framed(row(label("Type"), type_size, label("pt"), resolution, label("dpi")))
        self.words = {
            key: with_properties(QLineEdit(placeholderText=hint, maxLength=MAX_WORDS), accessibleName=name)
            for key, name, hint in (
                ("title_text", "Your title", "Your own title, with $x^2$ if you like"),
                ("caption_text", "Your caption", "Your own caption"),
            )
        }
        for key, field in self.words.items():
            field.textEdited.connect(partial(self._switch, key))
        self.boxes = {part: check_box(part.capitalize(), partial(self._switch, part)) for part in PARTS}
        self.boxes["embed_scene"] = check_box(
            "Keep the scene and its data inside",
            partial(self._switch, "embed_scene"),
            "Opening the picture then restores the playground. It holds every point and label, also those out of view.",
        )
        grid = QGridLayout()
        for place, part in enumerate(PARTS):
            grid.addWidget(self.boxes[part], *divmod(place, 2))
        self.reason = label(kind="muted", wrap=True)
        for entry in (*self.sides, *self.on_paper.values(), self.text_size.entry):
            entry.refused.connect(self.reason.setText)
        self.save = button("Save…", self._save, "primary")
        self.save.setDefault(True)
        self.copy = button("Copy", self._copy, tip="Copy the picture to the clipboard")
        size = row(self.sides[0], label("×"), self.sides[1], self.unit)
        parts: tuple[Part, ...] = (
            self.content, self.values, self.format, self.sizes, size, self._paper_row, self.text_size, self.background,
            *self.words.values(), grid, self.boxes["embed_scene"], None,
        )  # fmt: skip
        buttons = row(self.copy, None, button("Cancel", self.reject), self.save)
        controls = framed(column(scrolled(column(*parts, spacing=7), "paper"), self.reason, buttons, margins=(14, 12)))
        controls.setFixedWidth(round(310 * state.display.text_size))
        self.setLayout(row(framed(column(self.preview, margins=(16, 16)), "panel"), controls, spacing=0))
        self.resize(min(1120, parent.width() - 40), min(640, parent.height() - 40))
        self._refresh()

    def _switch(self, part: str, value: object) -> None:
        self._change(**{part: value})

    def _type_number(self, key: str, text: str) -> None:
        self._change(**{key: typed_number(text)})

    @property
    def _measures(self) -> tuple[float, float, str]:
        return size_on_paper(str(self.options.size)) or (*self.options.pixels, "px")

    def _resize(self, width: float, height: float, unit: str) -> None:
        self._change(
            size=(round(width), round(height)) if unit == "px" else f"{round(width, 2):g}x{round(height, 2):g}{unit}"
        )

    def _type_side(self, axis: int, text: str) -> None:
        (width, height, unit), typed = self._measures, typed_number(text)
        self._resize(*((width, typed) if axis else (typed, height)), unit)

    def _choose_unit(self, unit: str) -> None:
        factor = 1 if unit == "px" else 1 / self.options.dpi / INCHES[unit]
        self._resize(self.options.pixels[0] * factor, self.options.pixels[1] * factor, unit)

    def _choose_content(self, content: str) -> None:
        self.values.clear()
        self._change(chart=content.removeprefix("chart ") if content.startswith("chart ") else "")

    def _change(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        remember_options(self.options, self._sized_for)
        self._refresh()

    @property
    def _kind(self) -> str:
        return str(self.content.value).split()[0].replace("chart", "step")

    def _choose_format(self, suffix: str) -> None:
        remember(f"export/format of {self._kind}", suffix)
        self._refresh()

    def _refresh(self) -> None:
        formats = ONE_PICTURE if self._kind in ("step", "grid") else FILMS if self._kind == "orbit" else MANY_PICTURES
        formats = formats | (WORKSHEET if self._kind == "lesson" else {})
        formats |= LIVE if self.content.value in ("step", "lesson") else {}
        self.format.offer(formats)
        wanted = recall(f"export/format of {self._kind}", "pptx" if self._kind == "lesson" else "")
        self.format.show_value(wanted if wanted in formats else next(iter(formats)))
        if self.format.value != self._sized_for:
            self._sized_for = str(self.format.value)
            self.options = sized_for(self._sized_for, self.options)
        options = self.options
        self.values.setVisible(" " in str(self.content.value) and self._kind in ("grid", "sweep"))
        self.sizes.show_value(options.size if options.size in SIZES else None)
        for entry, side in zip(self.sides, self._measures, strict=False):
            entry.show_text(f"{side:g}")
        self.unit.show_value(self._measures[2])
        for key, entry in self.on_paper.items():
            entry.show_text(f"{getattr(options, key):g}")
        self._paper_row.setVisible(bool(options.inches))
        self.text_size.setVisible(not options.inches)
        self.background.show_value(options.background)
        self.text_size.show_value(options.text_size)
        for part, box in self.boxes.items():
            box.setChecked(getattr(options, part))
        self.boxes["embed_scene"].setEnabled(self.format.value in ("png", "pptx", "html"))
        self.copy.setEnabled(self._kind == "step")
        opaque = options.background == "transparent" and self.format.value in ("gif", "mp4")
        self.reason.setText("An animation cannot be transparent, so it will be light." if opaque else "")
        if self.format.value in LIVE:
            self.reason.setText(HOLDS_POINTS if runtime.is_installed() else runtime.MISSING)
        self.slices.start(self._previewing())

    def _pages(self, renderer: Renderer, previewing: bool = False) -> list[contents.Page]:
        if self._kind == "orbit":
            return contents.orbit(replace(self._scene, panes=(self._scene.panes[self._pane],)))[-previewing:]
        if self.content.value == "grid":
            return [replace(page, grid=Grid()) for page in contents.still(self._scene)]
        if self._kind in ("grid", "sweep"):
            names = str(self.content.value).split()[1]
            return contents.sweep(self._scene, names, self._typed_values(), self._pane, self._kind == "grid")
        if self._kind == "lesson" and self._lesson:
            return (lesson_pages.to_read if self.format.value == "html" else lesson_pages.stages)(self._lesson)
        return contents.whole_run(self._scene, renderer) if self._kind == "run" else contents.still(self._scene)

    def _typed_values(self) -> list[Any] | None:
        lists = [
            [typed_number(each) for each in re.split(r",\s+|\s+|,", part.strip())]
            for part in self.values.text().split(";")
            if part.strip()
        ]
        return None if not lists else lists if len(lists) > 1 else lists[0]

    def _previewing(self) -> Iterator[None]:
        """Every size has the same proportions, so a small picture shows what a large one will be."""
        renderer = self._renderer
        try:
            pages = contents.still(self._scene) if self._kind == "run" else self._pages(renderer, previewing=True)
        except PlaygroundError as problem:
            self.reason.setText(str(problem))
            return
        renderer.use(self.options.at_most(PREVIEW_SIDE, PREVIEW_SIDE))
        renderer.put_words((page := pages[0]).banner, page.aside)
        renderer.arrange(page.grid, page.scores)
        yield from renderer.fitting(page.scene)
        self._show(page)
        # Charts that take many fits may be minutes away, so they come in a second picture.
        yield from renderer.studying()
        self._show(page)
        if self.format.value == "html":
            frames = min(renderer.cache.step_count, contents.DEFAULT_FRAMES) if self._kind == "run" else len(pages)
            svg = player.small_svg(renderer, renderer.frame(page.step))
            self.reason.setText(
                f"About {(frames * len(player.packed(svg)) + 1.4 * len(svg)) / 1e6:.1f} MB, in one file."
            )

    def _show(self, page: contents.Page) -> None:
        try:
            self.preview.image = self._renderer.image(self._renderer.frame(page.step, page.table))
        except PlaygroundError as problem:  # a chart that is still being worked out, or is hidden
            self.reason.setText(str(problem))
        self.preview.update()

    def _copy(self) -> None:
        self.accept()
        self._exporter.copy(self.options)

    def _save(self) -> None:
        self.slices.stop()
        try:
            if self.format.value == "mp4":
                movies.require_av()
            if self.format.value in LIVE:
                self._save_live()
                return
            is_sheet = self.format.value in WORKSHEET
            path = prompts.file_to_save(self, "Export", self._stem, ".pdf" if is_sheet else f".{self.format.value}")
            if path and self._exporter.write(path, self._pages, self._renderer.cache, self.options, is_sheet):
                self.accept()
                return
            self._refresh()
        except PlaygroundError as error:
            self._refresh()
            self.reason.setText(str(error))

    def _save_live(self) -> None:
        runtime.require()
        if path := prompts.file_to_save(self, "Export", self._stem, ".html"):
            self._exporter.write_live(
                path, self._lesson if self._lesson and self._kind == "lesson" else self._scene, self.options
            )
            self.accept()

    def done(self, result: int) -> None:
        self.slices.stop()
        super().done(result)
