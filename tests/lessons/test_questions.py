import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground import FileProblem, dataset
from playground.cli import main
from playground.files.scenes import from_json, to_json
from playground.lessons import guesses
from playground.lessons.checking import flaws
from playground.lessons.judging import Judge
from playground.lessons.questions import Answer
from tests.homework import GOAL, GOOD, LESSON, clicks, homework, record


@pytest.mark.parametrize(
    ("stage", "answer", "score", "feedback"),
    [
        *((stage, GOOD[f"q{stage}"], 1, "") for stage in range(1, 7)),
        (1, Answer(choice=1), 0, "α = 0"),
        (1, Answer(choice=-2), 0, ""),
        (2, Answer(number=3), 0, "too high"),
        (3, Answer(guess=(((1, -5), (1, 5)),)), 0.5, "50"),
        (3, Answer(guess=(((0, -0.5), (0, 0.5)),)), 0.3, "30"),
        (3, Answer(guess=(((-5, -5), (5, 5)),)), 0, "0"),
        (4, clicks((-1, 0), (3, 2)), 0.5, "50"),
        (4, clicks(*map(tuple, GOAL.data.points)), 0.5, "50"),
        (5, clicks((7 / 3, 0)), 0.5, "50"),
        (5, clicks((7 / 3, 1), (-7 / 3, -1)), 0.5, "50"),
        (6, Answer(), 0, "aim: under 30"),
        (6, Answer(scene=replace(GOAL, data=GOAL.data.select(np.arange(2)))), 0, "change the points"),
    ],
)
def test_an_answer_scores_what_geometry_says(stage, answer, score, feedback):
    verdict = Judge(LESSON.stages[stage - 1]).verdict(answer)
    assert (verdict.score, verdict.right) == (pytest.approx(score, abs=0.011), score == 1)
    assert feedback in verdict.feedback


@pytest.mark.parametrize(("typed", "right"), [(1, True), (100, True), (0.96, True), (94, False)])
def test_a_share_may_be_given_as_a_percentage(typed, right):
    question = replace(LESSON.stages[1].question, fact="training-accuracy", tolerance=0.05)
    assert Judge(replace(LESSON.stages[1], question=question)).verdict(Answer(number=typed)).right == right


def test_questions_are_saved_whole_and_a_practice_copy_has_no_solution_or_note():
    assert from_json("a", to_json(LESSON), dataset) == LESSON
    text = to_json(LESSON.for_practice())
    assert not any(secret in text for secret in ("Secret", "Two will do", "One on each", '"solved": {'))


@pytest.mark.parametrize(
    ("stage", "part", "change", "flaw"),
    [
        (1, "question", {"options": [{"text": "a", "right": True}, {"text": "b"}]}, "“b” has no feedback"),
        (2, "question", {"fact": "luck"}, "no number “luck”"),
        (3, "scene", {"hide_model": False}, "Copying what is on screen"),
        (3, "question", {"target": "centres"}, "draws no centres"),
        (5, "question", {"moment": "now"}, "Copying what is on screen"),
        (6, "question", {"conditions": [{"fact": "inertia", "relation": "<", "value": 999}]}, "met at its start"),
        (6, "question", {"conditions": [{"fact": "inertia", "relation": "<", "value": 1}]}, "does not meet"),
        (6, "question", {"allowed": ["seed"]}, "does not let you change “Clusters k”"),
        (6, "question", {"solved": None}, "no solution"),
        (7, "scene", {"panes": [{"algorithm": "kmeans", "params": {"k": 9}}]}, "points"),
    ],
)
def test_check_names_the_stage_and_its_flaw(tmp_path, capsys, stage, part, change, flaw):
    (given := record())["stages"][stage - 1][part] |= change
    (file := tmp_path / "a.lesson").write_text(json.dumps(given))
    assert main(["check", str(file)]) == 1
    first, last = capsys.readouterr().out.splitlines()
    assert first.startswith(f"Stage {stage}: ") and flaw in first and last.endswith("1 flaw.")


ODD = st.sampled_from([None, True, -1, 1e308, "x", [], {}, [[]], [{}], [[[1, "a"]]], {"params": {"k": "a"}}])


@settings(max_examples=150)
@given(st.integers(0, 6), st.sampled_from(list(vars(LESSON.questions[0]))), ODD)
def test_a_damaged_question_is_refused_with_a_sentence_or_can_be_checked(stage, key, value):
    (given := record())["stages"][stage]["question"][key] = value
    try:
        damaged = homework(given)
    except FileProblem as problem:
        assert "“homework”" in str(problem)
    else:
        assert all(flaw.startswith("Stage 1: ") for flaw in flaws(replace(damaged, stages=damaged.stages[stage:][:1])))


@pytest.mark.parametrize("slope", [-3, -1, -0.4, -0.2, 0.15, 0.3, 1, 4])
def test_a_line_that_slopes_the_wrong_way_earns_nothing_and_a_shaky_right_one_passes(slope):
    x = np.linspace(-5, 5, 60)
    truth = np.c_[x, slope * x]
    assert guesses.score([np.c_[x, -slope * x].tolist()], truth, "line", GOAL) == 0
    shaky = truth + np.random.default_rng(0).normal(0, 0.08, truth.shape)
    assert guesses.score([shaky.tolist()], truth, "line", GOAL) > 0.9


@pytest.mark.parametrize(
    ("stage", "change", "place"),
    [
        (1, {"words": "It is the nearest that count."}, "the stage's words"),
        (2, {"scene": {"hide_model": False}}, "the figure “Support vectors”"),
        (2, {"words": "Some 1,250 of them.", "question": {"kind": "number", "prompt": "?", "value": 1250}}, "words"),
    ],
)
def test_check_warns_of_an_answer_that_is_on_screen(tmp_path, capsys, stage, change, place):
    (given := record())["stages"][stage - 1] |= change
    (file := tmp_path / "a.lesson").write_text(json.dumps(given))
    assert main(["check", str(file)]) == 0
    warning, _ = capsys.readouterr().out.splitlines()
    assert warning.startswith(f"Warning: Stage {stage}: ") and place in warning
