"""Which scores, tables, advice and offers are in sight."""

from collections.abc import Sequence
from dataclasses import replace

from playground.core import STANDARDISE, Fact, Offer, Table, Working
from playground.core.standardise import MEASURE_IN_DEVIATIONS, SETTING, unlike_axes
from playground.core.table import blanked
from playground.interaction.answering import Answering
from playground.interaction.state import State


def main_scores(state: State) -> Sequence[Fact]:
    """The stage's choice, or else the algorithm's."""
    if (frame := state.pane_frame) is None:
        return ()
    wanted, by_id = state.stage.scores if state.stage else None, {fact.id: fact for fact in frame.facts}
    return () if wanted == () else [by_id[key] for key in wanted or () if key in by_id] or frame.main_facts


def other_facts(state: State) -> list[Fact]:
    large = main_scores(state)
    return [fact for fact in (state.pane_frame.facts if state.pane_frame else ()) if fact.listed and fact not in large]


def workings(state: State, answering: Answering) -> Sequence[Working]:
    """They are blank while a question asks for their cells."""
    found = state.pane_frame.workings if state.pane_frame else ()
    if not answering.hides_working:
        return found
    return [replace(each, lines=[blanked(line) for line in each.lines if isinstance(line, Table)]) for each in found]


def advice_and_offers(state: State) -> tuple[str, list[Offer]]:
    algorithm, frame = state.algorithm, state.pane_frame
    if not (algorithm and frame):
        return "", []
    offers = [offer for offer in frame.offers if not frame.problem and _is_allowed(state, offer)]
    if algorithm.can_standardise and frame.in_use.get(SETTING):
        return "Each axis is measured in its own standard deviations, and so are widths and distances.", offers
    if unlike := unlike_axes(state.data) if algorithm.uses_distance and not state.viewport.equal else "":
        mend = MEASURE_IN_DEVIATIONS if algorithm.can_standardise else STANDARDISE
        offers = [mend, *(offer for offer in offers if offer.id != mend.id)]
    return unlike, offers


def _is_allowed(state: State, offer: Offer) -> bool:
    """By the question in hand."""
    changed = state.scene.with_pane(state.pane_index, params={**state.pane.params, **offer.params})
    return not (state.lesson and offer.params and state.objection(changed))
