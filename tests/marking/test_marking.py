import csv
import io
import json
import shutil
import zipfile
from dataclasses import replace

import openpyxl
import pypdfium2
import pytest

from playground import PlaygroundError
from playground.cli import main
from playground.engine import pane_edits
from playground.files.answers import answers_json, parse_answers
from playground.files.scenes import to_json, write_document
from playground.lessons.judging import Judge
from playground.lessons.questions import Answer, Option, Sheet
from playground.lessons.versions import stamped
from playground.library.sources import Source
from playground.library.variants import for_student
from playground.marking.book import Book
from playground.marking.mark_sheet import table_of
from playground.marking.marking import Marking
from playground.marking.roster import read_roster
from playground.marking.solvable import all_flaws
from playground.marking.submissions import Submission
from tests.homework import GOAL, GOOD, LESSON, homework, record, varying


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PLAYGROUND_HOME", str(tmp_path / "home"))
    write_document(tmp_path / "h.lesson", LESSON)


def sheet(name="Student A", answers=GOOD, lesson=LESSON, **about):
    stages = {stage.question.id: stage for stage in lesson.stages}
    answers = {key: stamped(answer, stages[key]) for key, answer in answers.items()}
    return Sheet(lesson.title, name, answers, lesson_id=lesson.id, **{"handout": "assignment"} | about)


@pytest.fixture
def mark(tmp_path):
    def marking(*sheets, lesson=LESSON):
        found = [
            Submission(f"{at}.answers", parse_answers("a", answers_json(each).encode()))
            for at, each in enumerate(sheets)
        ]
        return Marking(lesson, found, Book(tmp_path / "home", lesson))

    return marking


def rows(marking, roster=None):
    heading, *body = table_of(marking, roster)
    return [dict(zip(heading, row, strict=True)) for row in body]


def marks(marking, at=0):
    return [grade.marks for grade in marking.grades(marking.scripts[at])]


def asking(index, lesson=LESSON, **changes):
    return lesson.with_stage(index, question=replace(lesson.stages[index].question, **changes))


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def test_marks_come_from_a_new_fit_and_from_nothing_that_the_file_claims(mark):
    forged = replace(GOOD["q6"].scene, data=GOAL.data.select([0, 1, 2]))
    bad = {"q1": Answer(choice=1, seemed_right=True), "q6": Answer(scene=forged, seemed_right=True)}
    marking = mark(
        sheet(answers=GOOD | {"q1": Answer(choice=0, tries=9)}), sheet("Student B", bad), lesson=asking(1, weight=2.5)
    )
    assert (marks(marking), marks(marking, 1)) == ([1, 2.5, 1, 1, 1, 1, None], [0] * 7)
    good, other = rows(marking)
    assert (good["Total of 8.5"], good["Still to mark"], good["Q7 Well?"]) == (7.5, "Q7", "=Because it is so")
    assert "Q2: No answer" in other["Notes"] and "change the points" in other["Notes"]


def test_choices_may_be_swapped_and_the_key_mended_after_handing_out(mark):
    right, wrong = LESSON.questions[0].options
    assert marks(mark(sheet(), lesson=asking(0, options=(Option("None"), wrong, right))))[0] == 1
    mended = asking(0, options=(replace(right, right=False), replace(wrong, right=True)))
    assert marks(mark(sheet(), lesson=mended))[0] == 0


@pytest.mark.parametrize(
    ("index", "changes", "reason"),
    [
        (
            0,
            {"options": (Option("The farthest", right=True), Option("All"))},
            "their choice has been reworded or removed",
        ),
        (1, {"prompt": "How many are not?"}, "the question has been changed"),
        (2, {"target": "points"}, "the question has been changed"),
    ],
)
def test_an_answer_to_another_version_is_left_to_the_teacher_with_the_reason(mark, index, changes, reason):
    marking = mark(sheet(), lesson=asking(index, **changes))
    assert marks(marking)[index] is None and reason in rows(marking)[0]["Notes"]
    marking.accept_changes(index)
    assert marks(mark(sheet(), lesson=asking(index, **changes)))[index] == (index == 1)


@pytest.mark.parametrize(("added", "earned"), [((3, 0), 1), ((0, 40), None)])
def test_a_goal_is_tried_again_on_points_that_were_added_since_and_the_student_is_not_blamed(mark, added, earned):
    marking = mark(sheet(), lesson=LESSON.with_stage(5, scene=replace(GOAL, data=GOAL.data.added([added], 0))))
    notes = rows(marking)[0]["Notes"]
    assert (
        marks(marking)[5] == earned and "points or settings have been changed" in notes and "not let you" not in notes
    )


def test_answers_that_record_no_version_are_marked_unless_they_now_disagree_with_their_window(mark):
    old = Sheet("Homework", "Student A", {key: replace(answer, seemed_right=True) for key, answer in GOOD.items()})
    assert marks(mark(old)) == [1] * 6 + [None]
    edited = asking(0, options=LESSON.questions[0].options[::-1]).with_stage(
        5, scene=replace(GOAL, data=GOAL.data.added([[3, 0]], 0))
    )
    assert marks(mark(old, lesson=edited)) == [None, 1, 1, 1, 1, None, None]


@pytest.mark.parametrize(
    ("lesson", "is_marked"),
    [
        (replace(LESSON, title="Homework (corrected)"), True),
        (replace(LESSON, title="Homework 2"), False),
        (replace(asking(1, prompt="Another?"), title="Clustering"), False),
        (replace(LESSON, title="Quiz", id="other"), False),
    ],
)
def test_answers_to_another_homework_earn_nothing_until_the_teacher_says_that_it_is_the_same(mark, lesson, is_marked):
    (row,) = rows(marking := mark(sheet(), lesson=lesson))
    assert "“Homework”" in row["Notes"] and row["Total of 7"] == (6 if is_marked else "")
    marking.accept_title(marking.scripts[0])
    assert marks(marking)[0] == 1


def test_every_file_gets_a_row_from_a_folder_or_a_zip(tmp_path):
    files = {
        "a/hw.json": answers_json(sheet("Student 1")).encode("utf-8-sig"),
        "b/HW.ANSWERS": answers_json(sheet("Student 2")).encode("utf-16"),
        "c.ZIP": zipped({"in.zip": zipped({"hw.txt": answers_json(sheet("=1+1\ud800"))}), "__MACOSX/._hw": "x"}),
        "cut.answers": answers_json(sheet()).encode()[:200],
        "empty.zip": zipped({}),
        "essay.docx": zipped({"word/document.xml": "<a/>"}),
        "hw.lesson": to_json(LESSON).encode(),
        "torn.zip": b"PK",
    }
    for name, content in (files | {".DS_Store": b""}).items():
        (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    for source in (shutil.make_archive("all", "zip", "in"), "in", "in"):
        assert main(["mark", "h.lesson", source, "-o", "in/marks.csv"]) == 0
        found = list(csv.DictReader((tmp_path / "in/marks.csv").read_text("utf-8-sig").splitlines()))
        assert [row["Name"] for row in found] == ["Student 1", "Student 2", "'=1+1?", *[""] * 5]
        for row, cause in zip(
            found[3:], ("damaged", "empty", "not an answers", "lesson itself", "unpacked"), strict=True
        ):
            assert cause in row["Notes"] and row["Total of 7"] == ""


def test_identical_essays_and_drawings_are_flagged_on_both_rows(mark):
    own = GOOD | {"q3": Answer(guess=(((0.1, -5), (0, 5)),)), "q5": Answer(), "q7": Answer(text="For my own reasons")}
    copied = own | {"q3": GOOD["q3"], "q7": Answer(text="=because  it is so.")}
    first, second, third = (
        row["Notes"] for row in rows(mark(sheet(), sheet("Student B", copied), sheet("Student C", own)))
    )
    assert first == "Q3: Identical to the answer of Student B. Q7: Identical to the answer of Student B."
    assert second.count("Student A") == 2 and "Identical" not in third


MOODLE = """Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments
Participant 71,Zoë One,,,100,
Participant 72,Student Two,,,100,
"""
CANVAS = 'Student,ID,SIS User ID\n    Points Possible,,\n"One, Zoë",71,007\n"Two, Student",72,008\n'


@pytest.mark.parametrize(
    ("roster", "file", "about"),
    [
        (MOODLE, "Zoë One_71_assignsubmission_file/a.answers", {}),
        (CANVAS, "onezoe_LATE_71_9001_a.answers", {}),
        (CANVAS, "a.answers", {"student_id": "7"}),
        (CANVAS, "a.answers", {"name": "zoe one"}),
        (
            "Class list\nFirst name;Surname;Email\nZoë;One;z1@example.org\nStudent;Two;s2@example.org",
            "a",
            {"student_id": "Z1"},
        ),
    ],
)
def test_a_roster_keeps_its_rows_and_columns_and_shows_who_is_missing(tmp_path, roster, file, about):
    (tmp_path / "r.csv").write_text(roster, "cp1252")
    found = [Submission(file, sheet(**{"name": "Me"} | about)), Submission("b.answers", sheet("A Stranger", {}))]
    marking = Marking(LESSON, found, Book(tmp_path, LESSON))
    marking.give(marking.scripts[0], 6, 0.3, "Say more.")
    *possible, one, two, stranger = rows(marking, given := read_roster(tmp_path / "r.csv"))
    assert list(one)[: len(given.columns)] == given.columns and list(one.values())[:2] == given.rows[-2][:2]
    assert (
        (one["Total of 7"], two["Total of 7"]) == (6.3, "")
        and "Missing" in two["Notes"]
        and "no one row" in stranger["Notes"]
    )
    assert all(row["Total of 7"] == 7 and not row["Notes"] for row in possible)
    assert (one.get("Grade", 90), one.get("Feedback comments", "Q7: Say more.")) == (90, "Q7: Say more.")


def test_the_latest_of_a_students_files_counts_and_namesakes_are_not_guessed(tmp_path, mark):
    (tmp_path / "r.csv").write_text("Name,ID\nStudent A,1\nStudent B,2\nStudent B,3\n")
    late, early = sheet(answers={}, saved="2026-02-02"), sheet(saved="2026-02-01")
    first, *namesakes, stray = rows(mark(late, early, sheet("Student B")), read_roster(tmp_path / "r.csv"))
    assert first["Total of 7"] == 0 and "Also handed in: 1.answers" in first["Notes"] and stray["Total of 7"] == 6
    assert all("Missing" in row["Notes"] for row in namesakes)


def test_the_teachers_marks_survive_marking_again_and_another_window_but_not_a_new_answer(mark):
    one, other = mark(sheet()), mark(sheet())
    one.give(one.scripts[0], 6, 0.5, "Half.")
    other.give(other.scripts[0], 0, 0, "")
    with pytest.raises(PlaygroundError, match="from 0 to 1"):
        other.give(other.scripts[0], 1, 2, "")
    assert marks(mark(sheet())) == [0, 1, 1, 1, 1, 1, 0.5]
    assert marks(mark(sheet(answers=GOOD | {"q7": Answer(text="Rewritten")})))[6] is None


def test_a_workbook_keeps_text_as_text_and_each_student_gets_their_own_feedback(tmp_path, mark, qapp):
    essay = "=1+1 " + "Words and *stars*. " * 2500 + "The end."
    given = sheet("../Zoë", GOOD | {"q1": Answer(choice=1), "q7": Answer(text=essay)}, student_id="007")
    (marking := mark(given)).give(marking.scripts[0], 6, 1, "Costs $5 or $x$.")
    (tmp_path / "a").write_text(answers_json(given))
    (tmp_path / "b").write_text(answers_json(sheet("Student B")))
    assert main(["mark", "h.lesson", "a", "b", "-o", "m.xlsx", "--feedback", "back"]) == 0
    cells = list(openpyxl.load_workbook("m.xlsx").active.rows)[1]
    assert [cell.value for cell in cells[:4]] == ["../Zoë", "007", 0, 1] and all(
        cell.data_type != "f" for cell in cells
    )
    assert cells[8].value.startswith("=1+1") and cells[8].value.endswith("more characters]")
    first, _ = sorted((tmp_path / "back").iterdir())
    text = " ".join(" ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(first)).split())
    assert all(words in text for words in ("6 of 7", "Far points", "*stars*", "The end.", "Costs $5 or $x$."))
    assert "Student B" not in text and "Two will do" not in text


def test_an_assignment_holds_no_key_and_neither_copy_exports_one(tmp_path, qapp):
    (given := record())["stages"][0]["question"] |= {"value": 987654, "fact": "margin-width"}
    write_document(tmp_path / "h.lesson", homework(given | {"recap": "Secret too"}))
    assert main(["assign", "h.lesson", "-o", "h.lesson"]) == 2
    assert (
        main(["assign", "h.lesson", "-o", "a.lesson"])
        == main(["assign", "h.lesson", "-o", "p.lesson", "--practice"])
        == 0
    )
    secrets = (
        "Secret",
        "Two will",
        "One on each",
        '"solved": {',
        '"right": true',
        "Far points",
        "987654",
        "support-vectors",
    )
    assert not any(secret in (tmp_path / "a.lesson").read_text() for secret in secrets)
    assert Source(tmp_path / "a.lesson").open().lesson.id == LESSON.id
    assert main(["mark", "a.lesson", ".", "-o", "m.csv"]) == main(["check", "a.lesson"]) == 2
    for name in ("a.lesson", "p.lesson"):
        assert main(["render", name, "--worksheet", "-o", "w.pdf"]) == 0 and not (tmp_path / "w-key.pdf").exists()
        assert (
            main(["render", name, "-o", "d.pdf", "--size", "320x180"]) == 0 and len(pypdfium2.PdfDocument("d.pdf")) == 7
        )
    assert main(["render", "a.lesson", "-o", "a.html", "--size", "320x180"]) == 0


def test_each_student_has_their_own_points_which_marking_makes_again(mark):
    lesson = homework(varying())
    handed_out = homework(json.loads(to_json(lesson.for_marks())))
    one, two = (for_student(handed_out, each) for each in ("s1", "s2"))
    assert one.stages[0].scene.data != two.stages[0].scene.data and for_student(one, " S2") == two
    judge = Judge(for_student(lesson, "s1").stages[0])
    answers = {
        "v0": judge.model_answer(),
        "v1": Answer(scene=pane_edits.with_values(one.stages[1].scene, 0, {"k": 60})),
    }
    marking = mark(sheet("A", answers, one, student_id="s1"), sheet("B", answers, two, student_id="s2"), lesson=lesson)
    assert (marks(marking), marks(marking, 1)) == ([1, 1], [0, 0])


def test_check_proves_each_students_version():
    given = varying()
    assert list(all_flaws(homework(given), ["1", "2"])) == []
    given["stages"][0]["scene"]["data"] = {"dataset": "moons", "add": [[0, 0, 0]]}
    assert "neither a generator's own" in " ".join(all_flaws(homework(given), ["1"]))
    (given := varying())["stages"][1]["scene"]["panes"][0]["params"]["k"] = 3
    given["stages"][1]["question"]["conditions"][0]["value"] = start_accuracy(homework(given))
    (flaw,) = all_flaws(homework(given), list("abcdefghij"))
    assert "of 10 versions fail" in flaw and "met at its start" in flaw


def start_accuracy(lesson):
    judge = Judge(lesson.stages[1])
    return next(fact.number for fact in judge.frame(judge.start, None).facts if fact.id == "training-accuracy")


@pytest.mark.parametrize("folders", [("One_1_assignsubmission_file_", "Two_2_assignsubmission_file_"), ("one", "two")])
def test_one_file_handed_in_by_two_students_is_flagged_and_each_has_their_own_marks(tmp_path, folders):
    found = [Submission(f"{folder}/a.answers", sheet(student_id="1")) for folder in folders]
    (marking := Marking(LESSON, found, Book(tmp_path, LESSON))).give(marking.scripts[0], 6, 1, "Good.")
    marking.give(marking.scripts[1], 6, 0, "Copied.")
    one, two = rows(marking)
    assert [(row["Q7 marks"], row["Comments"]) for row in (one, two)] == [(1, "Q7: Good."), (0, "Q7: Copied.")]
    assert "answer of two" in one["Notes"].lower() and "answer of one" in two["Notes"].lower()


def test_the_teachers_marks_follow_a_change_of_weight(mark):
    (marking := mark(sheet(), lesson=asking(6, weight=4))).give(marking.scripts[0], 6, 3, "")
    assert marks(mark(sheet(), lesson=asking(6, weight=2)))[6] == 1.5
