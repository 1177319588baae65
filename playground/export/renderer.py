"""Takes pictures of scenes, with no window."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import wait
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import takewhile

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from playground.core import Table
from playground.draw.figure import ASIDE, WIDE_ASIDE, Banner, Figure
from playground.draw.grid import Grid
from playground.draw.layout import Style
from playground.draw.theme import DARK, LIGHT, PRINT, in_house_style
from playground.engine.compose import SampleGrid
from playground.engine.compute.run_cache import RunCache
from playground.engine.compute.threads import in_a_thread
from playground.engine.frame import Frame
from playground.engine.scene import Scene
from playground.engine.worked.step import as_working, table_chart
from playground.export.options import PARTS, ExportOptions
from playground.qt.surface import RULER, painting

THEMES = {"light": LIGHT, "transparent": LIGHT, "dark": DARK, "print": PRINT}


class Renderer:
    def __init__(
        self,
        options: ExportOptions,
        cache: RunCache | None = None,
        pulse: Callable[[], None] = lambda: None,
        threaded: bool = False,
    ) -> None:
        """`pulse` is called often during a fit, and may raise to cancel it. A window's renderer is `threaded`."""
        self.cache, self._pulse, self._threaded = cache or RunCache(), pulse, threaded
        self.figure = Figure(RULER)
        self.use(options)

    def use(self, options: ExportOptions) -> None:
        self.options = options
        self.figure.size = options.logical_size
        theme, on_paper = in_house_style(THEMES[options.background], options.house), options.inches is not None
        parts = {part: getattr(options, part) and not getattr(options, f"{part}_text", "") for part in PARTS}
        self.figure.style = Style(
            replace(theme, least_scale=0.83) if on_paper else theme,
            options.background == "transparent",
            on_paper=on_paper,
            only_chart=options.chart,
            equation=options.caption if options.equation is None else options.equation,
            **parts,
        )

    def fitting(self, scene: Scene) -> Generator[None, None, None]:
        """The fits alone, without the studies that follow them."""
        self.cache.letter = self.options.house.letter
        self.cache.open(replace(scene, viewport=scene.shown_viewport))
        if not all(run.done for run in self.cache.fitted) or scene.ghost:
            yield from self._through(self.cache.fitting())

    def studying(self) -> Generator[None, None, None]:
        return self._through(self.cache.studying())

    def _through(self, work: Iterator[object]) -> Generator[None, None, None]:
        if not self._threaded:
            yield from (None for _ in work)
            return
        dropped = threading.Event()
        outcome = in_a_thread(lambda: deque(takewhile(lambda _: not dropped.is_set(), work), maxlen=0))
        try:
            while True:
                yield None
                if wait([outcome], timeout=0.015).done:
                    break
            outcome.result()
        finally:
            if not outcome.done():
                dropped.set()
                if not wait([outcome], timeout=0.1).done:
                    self.cache.halt()
                # A fit that was broken off cannot be taken up again.
                self.cache = RunCache(self.cache.finished)

    def fit(self, scene: Scene) -> None:
        for stage in (partial(self.fitting, scene), self.studying):
            with closing(stage()) as work:
                for _ in work:
                    self._pulse()

    def put_words(self, banner: Banner, aside: str = "", wide: bool = False) -> None:
        """The user's own title and caption take the place of the page's."""
        options, self.figure.aside_share = self.options, WIDE_ASIDE if wide else ASIDE
        title, words = options.title_text * options.title, options.caption_text * options.caption
        self.figure.banner, self.figure.aside = Banner(title or banner.title, words or banner.words), aside

    def arrange(self, grid: Grid | None = None, scores: Sequence[str] | None = (), rise: float = 1.0) -> None:
        self.figure.grid, self.figure.scores, self.figure.rise = grid, scores, rise

    def frame(self, step: int | None, table: Table | None = None) -> Frame:
        """The charts decide the plot's shape, and that decides what is visible, so a rough frame comes first."""

        def composed(grids: Sequence[SampleGrid]) -> Frame:
            frame = self.cache.frame(grids, step)
            charts = (table_chart([as_working(table)], table.id, frame.scene.fractions),) if table else None
            return replace(frame, panes=(replace(frame.panes[0], charts=charts), *frame.panes[1:])) if charts else frame

        self.show(composed([SampleGrid(self.cache.scene.shown_viewport.bounds, cell=50)]))
        return composed(self.figure.grids(cell=min(max(2 / self.options.scale, 0.75), 3)))

    def show(self, frame: Frame) -> None:
        self.figure.show(frame.scene, frame.panes)

    def image(self, frame: Frame) -> QImage:
        self.show(frame)
        image = QImage(*self.options.pixels, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        with painting(image, self.options.scale, vector=True) as surface:
            self.figure.paint(surface)
        return image

    def picture(self, scene: Scene) -> QImage:
        self.put_words(Banner())
        self.arrange()
        self.fit(scene)
        return self.image(self.frame(scene.step))
