"""Which settings are in sight."""

from collections.abc import Iterable
from typing import Any

from playground.core import Dataset
from playground.core.parameters import Grid, Numbers, Probabilities, applies
from playground.core.settings import with_defaults
from playground.core.standardise import SETTING
from playground.interaction.state import State

MAIN_SETTINGS = 3


def _applying(state: State, names: Iterable[str]) -> list[str]:
    assert state.algorithm
    parameters, values = state.algorithm.parameters, with_defaults(state.algorithm, state.pane.params)
    return [
        name
        for name in names
        if name in parameters and parameters[name].has_control and applies(parameters[name].when, values)
    ]


def main_settings(state: State) -> list[str]:
    assert state.algorithm
    plain = [name for name, parameter in state.algorithm.parameters.items() if not isinstance(parameter, Grid)]
    names = _applying(state, state.algorithm.main_settings or plain)
    # What a stage asks the user to move must be in sight.
    wanted = [name for name in _applying(state, state.stage.controls or ()) if name in plain] if state.stage else []
    shown = [*dict.fromkeys([*wanted, *names])][:MAIN_SETTINGS]
    # The widths are then in other units, which must not go unseen.
    if state.algorithm.can_standardise and (
        state.pane.params.get(SETTING) or state.pane.own_params.get(SETTING) is False
    ):
        shown += [name for name in _applying(state, [SETTING]) if name not in shown]
    by_hand = [name for name, parameter in state.algorithm.parameters.items() if parameter.by_hand]
    shown += [name for name in _applying(state, by_hand) if name not in shown]
    return sorted(shown, key=lambda name: names.index(name) if name in names else len(names))


def other_settings(state: State) -> list[str]:
    assert state.algorithm
    return [name for name in _applying(state, state.algorithm.parameters) if name not in main_settings(state)]


def pinned_settings(state: State) -> list[str]:
    """The stage's choice holds for its own algorithms, and not for one that the hall has asked about."""
    stage = state.stage
    if (
        stage is None
        or stage.controls is None
        or state.pane.algorithm not in (pane.algorithm for pane in stage.scene.panes)
    ):
        return main_settings(state)
    return _applying(state, stage.controls)


def grid_headings(parameter: Grid, params: Any, train: Dataset) -> tuple[list[str], list[str]]:
    """Of its rows and its columns. A vector has one row, with no heading."""
    if isinstance(parameter, Probabilities | Numbers):
        return list(parameter.rows(train, params)) if parameter.rows else [""], list(parameter.columns(train, params))
    return [str(place + 1) for place in range(len(getattr(params, parameter.name)))], list(train.axes)
