"""The model's part of the page: the tools, the timeline, the settings, the scores and the tables."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from playground.core import Table, Working, count, number, registry
from playground.core.parameters import (
    Choice,
    Flag,
    Grid,
    Names,
    Number,
    Parameter,
    Probabilities,
    applies,
    with_probability,
)
from playground.core.settings import resolve, with_defaults
from playground.core.table import cell_text
from playground.draw.charts.table import rows_to_show
from playground.engine.arithmetic import typed_number
from playground.engine.automatic import training_points
from playground.engine.sweeps import slider_ends, slider_stops
from playground.interaction.commands import model, points, view
from playground.interaction.commands.point_table import CLASS, X, Y, cell_of, set_cells
from playground.interaction.display import CONTROLS, MECHANISM, WORKING
from playground.interaction.hand import TOOLS
from playground.interaction.session import Session
from playground.interaction.shown import figures, settings
from playground.web.tree import Controls, Node, element, rich

PAGE_TOOLS = ("add", "select", "erase", "probe", "pen", "pan")
POINTS, EXPLAIN = "points", "explain"
TABS = {MECHANISM: "Scores", WORKING: "Working", CONTROLS: "Settings", POINTS: "Points", EXPLAIN: "Explain"}
MOST_ROWS = 60


class ModelView:
    def __init__(self, session: Session, controls: Controls, names: dict[str, str], datasets: dict[str, str]) -> None:
        """The algorithms' `names` come with the page, since loading all of them would slow its start."""
        self._session, self._state, self._controls = session, session.state, controls
        self._names, self._datasets, self._new_point = names, datasets, ["", ""]

    def tools(self) -> list[Node]:
        state, controls, hand = self._state, self._controls, self._state.hand
        tools = (
            controls.toggle(
                f"tool {name}",
                TOOLS[name].name,
                partial(hand.take_tool, name),
                hand.tool == name,
                title=TOOLS[name].hint,
            )
            for name in PAGE_TOOLS
        )
        classes = [
            controls.toggle(
                f"class {place}",
                name[:12],
                partial(points.choose_class, state, place),
                hand.label == place,
                kind="chip",
                style=f"border-color: {state.display.theme.group(place)}",
                aria_label=f"Class {name}",
            )
            for place, name in enumerate(state.data.classes)
        ]
        has_charts = state.pane_frame and state.pane_frame.charts
        more = controls.button("more", "+", partial(points.choose_class, state, len(classes)), aria_label="Add a class")
        return [
            *tools,
            controls.button("undo", "Undo", state.undo, disabled=not state.can_undo),
            controls.button("fit", "Fit", partial(view.fit_view, state), title="Fit the view to the points"),
            controls.button("swap", "Swap chart", partial(view.swap_chart, state), hidden=not has_charts),
            *([*classes, more] if state.uses_classes else []),
        ]

    def timeline(self) -> list[Node]:
        player, controls, frame = self._session.player, self._controls, self._state.frame
        if not frame or player.steps < 2:
            return []
        is_held = self._session.answering.holds_timeline
        return [
            controls.button("earlier", "‹", partial(player.nudge, -1), aria_label="Step back"),
            controls.button("play", "Pause" if player.playing else "Play", player.toggle, kind="primary"),
            controls.button("later", "›", partial(player.nudge, 1), aria_label="Step forward"),
            element(
                "input",
                type="range",
                max=player.position + 1 if is_held else player.steps - 1,
                value=player.position,
                aria_label="Step",
                data_input=controls.on("step", lambda step: player.go(int(step))),
            ),
            element("span", f"Step {frame.step}" + f" of {player.steps - 1}" * (not is_held), kind="small"),
        ]

    def pinned(self) -> list[Node]:
        state = self._state
        if state.display.page == CONTROLS:
            return []
        return list(self._settings(settings.pinned_settings(state) if state.lesson else settings.main_settings(state)))

    def _settings(self, names: Sequence[str]) -> Iterator[Node]:
        state, algorithm = self._state, self._state.algorithm
        if not (algorithm and names):
            return
        train = training_points(state.scene, state.pane_index)
        params = resolve(algorithm, state.pane.params, train)
        for parameter in map(algorithm.parameters.__getitem__, names):
            label, value = state.lettering.text(parameter.label), getattr(params, parameter.name)
            key, put = f"set {parameter.name}", partial(self._set, parameter)
            if isinstance(parameter, Number):
                parts = self._number(
                    parameter, label, value, slider_ends(algorithm, parameter.name, state.pane.params, train)
                )
            elif isinstance(parameter, Choice):
                parts = [self._controls.choice(key, label, dict(parameter.options), value, put)]
            elif isinstance(parameter, Flag):
                parts = [
                    self._controls.toggle(
                        key, "On" if value else "Off", partial(put, not value), value, aria_label=label
                    )
                ]
            elif isinstance(parameter, Names):
                parts = [self._controls.entry(key, label, ", ".join(value), put)]
            else:
                assert isinstance(parameter, Grid)
                parts = [self._grid(parameter, label, value, *settings.grid_headings(parameter, params, train))]
            yield element("div", element("span", label), *parts, kind="setting", title=parameter.help, data_key=key)

    def _set(self, parameter: Parameter, value: Any, final: bool = True) -> None:
        model.set_values(self._state, {parameter.name: parameter.checked(value)}, final)

    def _number(self, parameter: Number, label: str, value: Any, ends: tuple[float, float]) -> list[Node]:
        state, controls, stops, name = self._state, self._controls, slider_stops(parameter, *ends), parameter.name
        own = state.pane.own_params.get(name, parameter.default)
        value = state.pane_frame.in_use.get(name) if value is None and state.pane_frame else value
        return [
            controls.entry(
                f"type {name}",
                label,
                "" if own is None else f"{own:.6g}",
                lambda text: self._set(
                    parameter, typed_number(text) if text.strip() or parameter.default is not None else None
                ),
                placeholder=f"{parameter.none or 'Auto'} {'' if value is None else number(value, 2)}",
            ),
            element(
                "input",
                type="range",
                max=len(stops) - 1,
                aria_label=label,
                value=len(stops) - 1 if value is None else int(np.abs(np.subtract(stops, value)).argmin()),
                aria_valuetext=parameter.none if value is None else number(value),
                data_input=controls.on(
                    f"slide {name}", lambda at: self._set(parameter, stops[min(int(at), len(stops) - 1)], False)
                ),
                data_change=controls.on("let go", lambda _: state.commit()),
            ),
        ]

    def _grid(self, parameter: Grid, label: str, value: Any, rows: list[str], columns: list[str]) -> Node:
        values = np.reshape(value, (len(rows), len(columns)))

        def put(down: int, across: int, text: str) -> None:
            changed = values.copy()
            changed[down, across] = typed_number(text)
            if isinstance(parameter, Probabilities):
                changed[down] = with_probability(values[down].tolist(), across, changed[down, across])
            self._set(parameter, changed.reshape(np.shape(value)))

        def entry(down: int, across: int) -> Node:
            name = f"{label}: {rows[down]} {columns[across]}"
            return element(
                "td", self._controls.entry(name, name, f"{values[down, across]:.4g}", partial(put, down, across))
            )

        body = (
            element("tr", element("th", row), *(entry(down, at) for at in range(len(columns))))
            for down, row in enumerate(rows)
        )
        return element("table", element("tr", *(element("th", heading) for heading in ("", *columns))), *body)

    def side(self) -> list[Node]:
        display = self._state.display
        tabs = (
            self._controls.toggle(f"page {page}", words, partial(display.open_page, page), display.page == page)
            for page, words in TABS.items()
        )
        scores = (
            element("div", element("span", fact.label, kind="small"), element("b", fact.value), data_fact=fact.id)
            for fact in figures.main_scores(self._state)
        )
        fill = {WORKING: self._working, CONTROLS: self._all_settings, POINTS: self._points, EXPLAIN: self._explain}
        page = element("div", *fill.get(display.page, self._figures)(), data_key=display.page)
        return [element("div", *tabs, kind="row tabs"), element("div", *scores, kind="scores"), page]

    def _figures(self) -> Iterator[Node]:
        state, frame = self._state, self._state.pane_frame
        advice, offers = figures.advice_and_offers(state)
        yield element("p", advice)
        for offer in frame.offers[:1] if frame and frame.problem else offers:
            yield self._controls.button(f"offer {offer.id}", offer.label, partial(model.accept, state, offer))
        for working in figures.workings(self._state, self._session.answering)[: frame.probe_workings] if frame else ():
            yield from self._worked(working)
        if facts := figures.other_facts(state):
            rows = (element("tr", element("td", fact.label), element("td", fact.value)) for fact in facts)
            yield element("details", element("summary", "More figures"), element("table", *rows))

    def _working(self) -> Iterator[Node]:
        for working in figures.workings(self._state, self._session.answering):
            yield from self._worked(working)

    def _worked(self, working: Working) -> Iterator[Node]:
        yield element("h2", working.title)
        for line in working.lines:
            yield self._table(line) if isinstance(line, Table) else element("p", line, kind="small")

    def _table(self, table: Table) -> Node:
        state = self._state
        lit = [heading in map(state.lettering.text, state.spotlight.names) for heading in table.columns]
        self._controls.on("point", lambda key: state.spotlight.point_at(int(key) if key else None))

        def row(tag: str, cells: Sequence[Any], **more: Any) -> Node:
            texts = (cell_text(cell, state.scene.fractions) for cell in cells)
            return element(
                "tr",
                *(element(tag, text, kind=is_lit and "lit") for text, is_lit in zip(texts, lit, strict=False)),
                **more,
            )

        shown = rows_to_show(table, MOST_ROWS)
        rows = (
            row(
                "td",
                table.row(at),
                kind=(at in table.active or at >= len(table.rows)) and "strong",
                data_point=table.points[at] if table.points is not None and at < len(table.rows) else None,
            )
            for at in shown
        )
        more = f"and {count(table.height - len(shown), 'more row')}" * (table.height > len(shown))
        return element(
            "div",
            element("table", row("th", table.columns), *rows, data_table=table.id),
            more,
            kind="scrolls",
            tabindex=0,
        )

    def _all_settings(self) -> Iterator[Node]:
        state, controls, algorithm = self._state, self._controls, self._state.algorithm
        yield controls.choice(
            "algorithm", "Algorithm", self._names, state.pane.algorithm, partial(model.choose_algorithm, state)
        )
        if not state.lesson:
            yield controls.choice(
                "dataset", "Dataset", {"": "Other points…", **self._datasets}, "", self._session.documents.open_dataset
            )
        if algorithm:
            yield from self._settings([*settings.main_settings(state), *settings.other_settings(state)])
            names = {layer.id: layer.name for layer in algorithm.all_layers.values()}
            chips = (
                controls.toggle(f"layer {key}", names[key], partial(model.set_layer, state, key, not on), on)
                for key, on in state.pane.offered_layers(algorithm).items()
            )
            yield element(
                "div", *chips, controls.button("seed", "New seed", partial(model.new_seed, state)), kind="row"
            )

    def _points(self) -> Iterator[Node]:
        state, controls, data = self._state, self._controls, self._state.data
        parts = {X: data.axes[0], Y: data.axes[1], **({CLASS: "Class"} if state.uses_classes else {})}

        def entry(row: int, column: int) -> Node:
            name = f"{parts[column]} of point {row + 1}"
            return element(
                "td",
                controls.entry(
                    name, name, cell_of(data, row, column, 5), lambda text: set_cells(state, row, column, [[text]])
                ),
            )

        def remove(row: int) -> Node:
            removing = partial(state.edit_data, data.select(np.arange(len(data)) != row).changed())
            return element("td", controls.button(f"remove {row}", "×", removing, aria_label=f"Remove point {row + 1}"))

        new = (
            controls.entry(
                f"new {axis}",
                f"{parts[axis]} of a new point",
                self._new_point[axis],
                placeholder=parts[axis],
                data_input=controls.on(f"new {axis}", partial(self._new_point.__setitem__, axis)),
            )
            for axis in (X, Y)
        )
        yield element(
            "div", *new, controls.button("new point", "Add", self._add_point), kind="row unbroken", data_key=len(data)
        )
        rows = (
            element("tr", *(entry(row, column) for column in parts), remove(row))
            for row in range(len(data))[-MOST_ROWS // 2 :]
        )
        yield element("table", element("tr", *(element("th", heading) for heading in parts.values())), *rows)
        yield controls.button("clear", "Clear the points", partial(points.clear_points, state), kind="flat")

    def _add_point(self) -> None:
        set_cells(self._state, len(self._state.data), X, [self._new_point])
        self._new_point[:] = "", ""

    def _explain(self) -> Iterator[Node]:
        if algorithm := registry.lookup(self._state.pane.algorithm):
            values, lettering = with_defaults(algorithm, self._state.pane.params), self._state.lettering
            yield element("h2", algorithm.name)
            for formula in (each.latex for each in algorithm.formulas if applies(each.when, values)):
                yield element("p", *rich(rf"$\displaystyle {lettering.text(formula, latex=True)}{{}}$"), kind="math")
            yield from (element("p", lettering.text(text)) for text in (algorithm.idea, *algorithm.things_to_try))
