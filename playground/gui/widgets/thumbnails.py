"""Small pictures of scenes, for the galleries and a lesson's stages."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QIcon, QPixmap

from playground.core import registry
from playground.draw.theme import DARK, Theme
from playground.engine.scene import Scene
from playground.export.options import PARTS, ExportOptions
from playground.export.renderer import Renderer

DENSITY = 2


class Thumbnails:
    def __init__(self, width: int, height: int, theme: Theme) -> None:
        size, background = (DENSITY * width, DENSITY * height), "dark" if theme is DARK else "light"
        bare: dict[str, Any] = dict.fromkeys(PARTS, False)
        self._renderer = Renderer(ExportOptions(size, background, 2, **bare))

    def of(self, scene: Scene) -> Generator[None, None, QPixmap]:
        """It yields while the scene is being fitted."""
        renderer, scene = self._renderer, replace(scene, resample=False, viewport=scene.shown_viewport)
        # A user's code might never return.
        if scene.hide_model or not all(registry.is_built_in(pane.algorithm) for pane in scene.panes):
            renderer.cache.open(replace(scene, hide_model=True))
        else:
            yield from renderer.fitting(scene)
        # The galleries keep well over a hundred, so each holds no more pixels than a screen can show.
        density = min(max(screen.devicePixelRatio() for screen in QGuiApplication.screens()), DENSITY)
        image = renderer.image(renderer.frame(scene.step))
        width = round(image.width() * density / DENSITY)
        pixmap = QPixmap.fromImage(image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation))
        pixmap.setDevicePixelRatio(density)
        return pixmap

    def icon_of(self, scene: Scene) -> Generator[None, None, QIcon]:
        """It keeps its colours when it is selected."""
        icon = QIcon(pixmap := (yield from self.of(scene)))
        icon.addPixmap(pixmap, QIcon.Mode.Selected)
        return icon
