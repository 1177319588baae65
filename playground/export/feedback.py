"""A picture of a student's answer, and each student's feedback as a PDF."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from playground.core import PlaygroundError, number
from playground.draw.figure import Banner
from playground.engine.arithmetic import as_typed
from playground.engine.frame import Frame
from playground.engine.markup import escaped
from playground.export.paper import Paper, on_paper
from playground.export.renderer import Renderer
from playground.files.disk import as_file_name, make_folder, staging
from playground.lessons import guesses, rules
from playground.lessons.judging import Judge
from playground.lessons.lesson import Stage
from playground.lessons.questions import Answer
from playground.marking.mark_sheet import Row
from playground.marking.marking import Marking

FIGURE = 330


def answer_frame(renderer: Renderer, stage: Stage, answer: Answer | None) -> Frame:
    """The model as the student left it, with their drawing over it."""
    question, scene = stage.question, replace(stage.scene, hide_model=False, panes=stage.scene.panes[:1])
    assert question
    # A scene that breaks the rules was never fitted in marking, and might take for ever.
    if answer and answer.scene and not rules.objection(question, stage.scene, answer.scene):
        scene = rules.with_fit_of(scene, answer.scene)
    renderer.put_words(Banner())
    renderer.arrange()
    renderer.fit(scene)
    frame = renderer.frame(Judge(stage).step_of_truth if question.kind == "predict" else scene.step)
    pane, drawing = frame.panes[0], guesses.drawn(answer.guess, question.target) if answer and answer.guess else ()
    return replace(frame, panes=(replace(pane, marks=(*pane.marks, *drawing)),))


def answer_in_words(stage: Stage, answer: Answer | None) -> str:
    """As markup."""
    question = stage.question
    assert question
    if answer is None or not answer.is_given:
        return "*No answer.*"
    if answer.choice is not None:
        place = answer.place_among(question.options)
        return "*A choice that is no longer offered.*" if place is None else question.options[place].text
    if question.kind == "goal" and answer.scene:
        pane, changed = answer.scene.panes[0], rules.changes(stage.scene, answer.scene)
        parts = [
            rules.in_words((name,), stage.scene) + (f" to {pane.params[name]}" if name in pane.params else "")
            for name in changed
        ]
        return escaped(f"Changed {', '.join(parts)}." if parts else "Changed nothing.")
    return escaped(answer.text or ("" if answer.number is None else as_typed(answer.number)))


def _write_one(paper: Paper, marking: Marking, row: Row) -> None:
    script = row.script
    assert script
    grades, total = marking.grades(script), marking.total(script) or 0
    paper.write(marking.lesson.title, 22, bold=True)
    so_far = " so far" * any(grade.marks is None for grade in grades)
    paper.write(f"{escaped(row.name)}: **{number(total, 4)} of {number(marking.most, 4)}**{so_far}", 15)
    paper.write(escaped(marking.problem(script)))
    for place, (stage, answer, grade) in enumerate(zip(script.stages, script.answers, grades, strict=True), start=1):
        assert stage.question
        is_drawn = bool(answer and (answer.guess or (answer.scene and stage.question.kind == "goal")))
        earned = (
            "not marked yet" if grade.marks is None else f"{number(grade.marks)} of {number(stage.question.weight)}"
        )
        paper.skip(14, then_needs=90 + FIGURE * is_drawn)
        paper.write(f"Question {place}: {earned}", 15, bold=True)
        paper.write(stage.question.prompt)
        if is_drawn:
            with suppress(PlaygroundError):
                paper.figure(answer_frame(paper.renderer, stage, answer))
        words = answer_in_words(stage, answer)
        paper.write(words and f"**Your answer:** {words}")
        paper.write(grade.feedback)
        paper.write(grade.comment and f"**Comment:** {escaped(grade.comment)}")


def write_feedback(
    folder: Path, marking: Marking, rows: Sequence[Row], renderer: Renderer, progress: Callable[[int, int], None]
) -> list[Path]:
    """It holds nothing of any other student, and no solution."""
    make_folder(folder)
    wanted, files = [row for row in rows if row.script and marking.total(row.script) is not None], dict[str, Path]()
    for done, row in enumerate(wanted):
        progress(done, len(wanted))
        stem = as_file_name(f"{row.name[:80]} {row.student_id[:40]}".strip() + " - feedback")
        while stem.casefold() in files:
            stem += " again"
        path = files[stem.casefold()] = folder / f"{stem}.pdf"
        with staging(path) as scratch, scratch.open("wb") as stream, on_paper(stream, renderer, FIGURE) as paper:
            _write_one(paper, marking, row)
    return list(files.values())
