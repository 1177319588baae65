import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground import PlaygroundError
from playground.engine.arithmetic import as_typed, typed_number
from playground.lessons.judging import Key, number_verdict
from playground.lessons.questions import Answer
from tests.typed_numbers import IN_DOUBT, NOT_NUMBERS, READINGS, VERDICTS


def test_numbers_are_read_as_people_type_them():
    assert {text: typed_number(text) for text in READINGS} == pytest.approx(READINGS)


@pytest.mark.parametrize("text", [*IN_DOUBT, *NOT_NUMBERS], ids=lambda text: text[:20])
def test_it_asks_where_it_is_in_doubt_and_refuses_the_rest(text):
    with pytest.raises(PlaygroundError, match="the one that you mean" if text in IN_DOUBT else "is not a number"):
        typed_number(text)


@given(st.floats(-1e300, 1e300))
def test_a_number_comes_back_as_it_was(value):
    assert typed_number(as_typed(value)) == pytest.approx(value, rel=1e-14) and as_typed(1234567.0) == "1234567"


@pytest.mark.parametrize(("text", "value", "is_share", "right"), VERDICTS)
def test_a_share_is_right_with_or_without_its_sign(text, value, is_share, right):
    try:
        assert number_verdict(Answer(text=text), Key((value,), 0, is_share)).right is right
    except PlaygroundError:
        assert right is None
