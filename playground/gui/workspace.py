"""The canvas with what is laid over it: the timeline under the plot, and the side column round the charts."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from PySide6.QtCore import QEvent, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QTabBar, QWidget

from playground.draw.figure import Banner
from playground.draw.layout import LEAST_CHART, TALLEST, Room, how_many_fit
from playground.draw.rect import Rect
from playground.gui.canvas.view import Canvas
from playground.gui.code.panel import Code
from playground.gui.lesson.card import StageWork
from playground.gui.panels.form import Form
from playground.gui.panels.mechanism import Details, Scores
from playground.gui.panels.notice import Floating
from playground.gui.panels.timeline import Timeline
from playground.gui.preferences import recall, remember
from playground.gui.present.controls import Pinned, PresenterBar
from playground.gui.widgets.basic import BY_TAB, button, column, framed, scrolled, with_properties
from playground.gui.widgets.listening import listen
from playground.interaction.display import MECHANISM, WORKING
from playground.interaction.session import Session
from playground.interaction.shown.settings import pinned_settings
from playground.qt.surface import RULER

TABS = {MECHANISM: "Mechanism", WORKING: "Working", "explain": "Explain", "evaluate": "Evaluate", "code": "Code"}
NARROWEST, USUAL_SHARE, WIDEST_SHARE = 326, 0.33, 0.66
"""Of the side column."""
PRESENTED_SHARE, READING_SHARE = 0.29, 0.4
QUESTION_SHARE, BESIDE_TABLES = 0.78, 0.58
"""Of the column's height, at most."""


class Divider(QFrame):
    dragged = Signal(int)
    released = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        with_properties(self, objectName="divider", accessibleName="Edge of the side column")
        self.setCursor(Qt.CursorShape.SplitHCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.dragged.emit(self.mapToParent(event.position().toPoint()).x())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit()


class Workspace(QWidget):
    def __init__(self, session: Session, canvas: Canvas, pages: Mapping[str, Callable[[], QWidget]]) -> None:
        """A page is made when it is first shown."""
        super().__init__()
        state = session.state
        self._state, self._session, self.canvas, self._makers = state, session, canvas, pages
        self.pages: dict[str, QWidget] = {}
        self.tabs = with_properties(
            QTabBar(usesScrollButtons=False, expanding=False), accessibleName="Side column", focusPolicy=BY_TAB
        )
        for text in TABS.values():
            self.tabs.addTab(text)
        self.tabs.currentChanged.connect(self._on_tab)
        self.scores, self.details, self.timeline = Scores(state), Details(session), Timeline(session)
        self._head = framed(column(self.tabs, self.scores, margins=(14, 2), spacing=6), "paper")
        self.work, self.controls = StageWork(session), Form(state, pinned_settings, across=True)
        self.question, self._work_place = self.work.question, column(None, margins=(8, 4))
        self._presented = scrolled(self._work_place, "paper")
        self._more = button("More charts", self._turn_charts, "flat", "The column cannot hold them all at once")
        self._first_chart, self._charts_shown = 0, 1
        self._chart_keys: list[str] = []
        for part in (canvas, self._head, self.details, self.timeline, self.controls, self._presented, self._more):
            part.setParent(self)
        self.pinned: Pinned | None = None
        self.bar: PresenterBar | None = None
        self.has_console = False
        """The bar is on another screen."""
        self.divider = Divider(self)
        self.divider.dragged.connect(self._widen)
        self.divider.released.connect(lambda: remember("column share", str(self._share)))
        self._share: float = USUAL_SHARE
        with suppress(ValueError):
            self._share = min(max(0.0, float(recall("column share", str(USUAL_SHARE)))), WIDEST_SHARE)
        self._details_height, self._arranged_for = 0, tuple[object, ...]()
        self.setMinimumSize(480, 300)
        listen(self.arrange, state.display.changed, state.document_changed)
        self._later = QTimer(self, singleShot=True, interval=0)
        self._later.timeout.connect(self.arrange)
        listen(self._arrange_work, session.reading.changed, session.answering.changed)
        listen(self._arrange_if_needed, state.changed, state.framed)
        self.details.resized.connect(self._arrange_if_needed)

    def _arrange_work(self) -> None:
        if self._state.display.presenting and not self._state.draft:
            self._later.start()

    def _on_tab(self, index: int) -> None:
        self._state.display.open_page(list(TABS)[index])

    def _widen(self, edge: int) -> None:
        self._share = min(max(1 - edge / self.width(), 0.0), WIDEST_SHARE)
        self.arrange()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self.arrange()
        return super().event(event)

    def page(self, name: str) -> QWidget:
        if name not in self.pages:
            self.pages[name] = self._makers[name]()
            self.pages[name].setParent(self)
        return self.pages[name]

    def _chart_places(self) -> list[str]:
        frame = self._state.pane_frame
        return [chart.place for chart in frame.charts if chart.place != "strip"] if frame else []

    def _turn_charts(self) -> None:
        self._first_chart += self._charts_shown
        self.arrange()

    def _follow_new_chart(self) -> None:
        """One that has just been switched on comes into sight."""
        frame = self._state.pane_frame
        charts = sorted(frame.charts if frame else (), key=lambda chart: chart.place != "beside")
        if frame and (keys := [chart.key for chart in charts if chart.place != "strip"]) != self._chart_keys:
            new = [place for place, key in enumerate(keys) if key not in self._chart_keys]
            is_added = len(new) == 1 and len(keys) > len(self._chart_keys)
            self._first_chart, self._chart_keys = new[0] if is_added and new[0] >= self._charts_shown else 0, keys

    def _arrange_if_needed(self) -> None:
        state = self._state
        self._follow_new_chart()
        wanted = (len(state.scene.panes), self._chart_places(), state.probe is None, self._first_chart)
        if wanted != self._arranged_for or (not state.draft and self.details.wanted_height != self._details_height):
            self._arranged_for = wanted
            self.arrange()

    def _column_width(self, page: QWidget | None) -> int:
        state, width, stage = self._state, self.width(), self._state.stage
        if isinstance(page, Code):
            return min(page.wanted_width, width - 320)
        is_needed = stage and state.display.presenting and (stage.question or stage.derivation or stage.controls)
        if page is None and len(state.scene.panes) > 1 and not is_needed:
            return 0
        share = self._share
        if state.display.presenting:
            share = max(
                share + PRESENTED_SHARE - USUAL_SHARE,
                READING_SHARE
                if state.display.page in (WORKING, "explain", "evaluate") or (stage and stage.derivation)
                else 0,
            )
        return min(max(round(share * width), round(NARROWEST * state.display.text_size)), round(WIDEST_SHARE * width))

    def _banner(self) -> tuple[Banner, int]:
        """It is as tall at every stage, so that the plot stays put."""
        state, zoom = self._state, self.canvas.zoom
        if not (state.display.presenting and state.lesson and state.stage):
            return Banner(), 0
        tallest = max(
            Banner(stage.title, stage.words).height(RULER, self.width() / zoom) for stage in state.lesson.stages
        )
        return Banner(state.stage.title, state.stage.words), round(tallest * zoom)

    def arrange(self) -> None:
        state, width, height = self._state, self.width(), self.height()
        if state.display.presenting and self.pinned is None:
            self.pinned, self.bar = Pinned(state), PresenterBar(self._session)
            self.pinned.setParent(self)
            self.bar.setParent(self)
        page = None if state.display.page == MECHANISM else self.page(state.display.page)
        banner, top = self._banner()
        places: dict[QWidget, QRect] = {self.canvas: self.rect()}
        if self.bar and state.display.presenting and not self.has_console:
            height -= self.bar.sizeHint().height() + 6
            places[self.bar] = QRect(10, height, width - 20, self.bar.sizeHint().height())
        side = QRect(left := width - self._column_width(page), top, width - left, height - top)
        panes = QRect(0, top, left, height - top)
        if not state.display.presenting:
            places[self.timeline] = QRect(0, 0, left, self.timeline.sizeHint().height())
            places[self.timeline].moveBottom(height - 1)
            panes.setBottom(places[self.timeline].top() - 1)
            if state.lesson and not state.content.building and state.algorithm and pinned_settings(state):
                self.controls.show()
                tall = min(self.controls.sizeHint().height(), height // 3)
                places[self.controls] = QRect(0, panes.bottom() - tall, min(left, 900), tall)
                panes.setBottom(panes.bottom() - tall)
        charts = self._fill_column(side, page, places) if side.width() else QRect()
        for part in (
            self._head,
            self.details,
            self.timeline,
            self.divider,
            self.pinned,
            self.bar,
            self.controls,
            self._presented,
            self._more,
            *self.pages.values(),
        ):
            if part and part not in places:
                part.hide()
        for part, rect in places.items():
            part.setGeometry(rect)
            part.show()
        for part in (self.divider, *self.findChildren(Floating, options=Qt.FindChildOption.FindDirectChildrenOnly)):
            part.raise_()

        def logical(rect: QRect) -> Rect:
            return Rect(*(round(edge / self.canvas.zoom) for edge in rect.getRect()))  # type: ignore[attr-defined]

        shares = isinstance(page, Code)
        room = Room(
            logical(QRect(0, 0, width, top)),
            logical(panes),
            None if shares else logical(charts),
            shares,
            self._first_chart,
        )
        self.canvas.use(room, banner)

    def _fill_column(self, side: QRect, page: QWidget | None, places: dict[QWidget, QRect]) -> QRect:
        """Returns what is left for the charts."""
        state, rest = self._state, side.adjusted(1, 0, 0, 0)
        self.tabs.blockSignals(True)
        self.tabs.setCurrentIndex(list(TABS).index(state.display.page) if state.display.page in TABS else 0)
        self.tabs.blockSignals(False)
        self.scores.setVisible(state.display.page in (MECHANISM, WORKING))
        if not isinstance(page, Code) and not (state.display.presenting and page):
            places[self.divider] = QRect(side.left() - 3, side.top(), 7, side.height())
        has_work = state.stage and (state.stage.question or state.stage.derivation)
        if has_work and state.display.presenting and state.display.page in (MECHANISM, WORKING):
            if self._work_place.indexOf(self.work) < 0:
                self._work_place.insertWidget(0, self.work)
            self._work_place.activate()
            tall = self._work_place.totalHeightForWidth(rest.width() - 10) + 4
            places[self._presented] = card = QRect(rest)
            card.setHeight(min(tall, round((BESIDE_TABLES if page else QUESTION_SHARE) * rest.height())))
            rest.setTop(card.bottom() + 4)
        if head := (None if page else self.pinned) if state.display.presenting else self._head:
            head.ensurePolished()
            tall = head.heightForWidth(rest.width()) if head.hasHeightForWidth() else head.sizeHint().height()
            # Squeezed controls are worse than none, and the bar can call them up.
            if tall <= rest.height() or not (has_work and state.display.presenting):
                places[head] = QRect(rest.left(), rest.top(), rest.width(), min(tall, rest.height()))
                rest.setTop(rest.top() + tall)
        if page:
            places[page] = rest
            return QRect()
        inner = rest.adjusted(2, 0, -14, -2)
        natural = round(sum(TALLEST[place] for place in self._chart_places()) * inner.width())
        # While the mouse is held, the calculation may grow but never shrinks, so that the charts do not bob.
        wanted = self.details.wanted_height
        self._details_height = max(wanted, self._details_height) if state.draft else wanted
        most = 0.3 if state.display.presenting else 0.45
        inner.setHeight(max(min(natural, rest.height() - min(self._details_height, round(most * rest.height()))), 0))
        zoom, used = self.canvas.zoom, inner.height()
        if used < min(natural, LEAST_CHART * zoom):
            # The main chart comes before the working.
            inner.setHeight(used := min(rest.height(), round(1.2 * LEAST_CHART * zoom)))
            inner.setHeight(used := used if used >= 0.8 * LEAST_CHART * zoom else 0)
        if used and (kinds := self._chart_places()):
            tall = self._more.sizeHint().height()
            if how_many_fit(Rect(0, 0, inner.width() / zoom, used / zoom), kinds) < len(kinds):
                inner.setHeight(used - tall)
                places[self._more] = QRect(inner.left(), inner.bottom(), inner.width(), tall)
            self._charts_shown = how_many_fit(Rect(0, 0, inner.width() / zoom, inner.height() / zoom), kinds)
        places[self.details] = rest.adjusted(0, used, 0, 0)
        return inner
