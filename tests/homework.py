"""A lesson with every kind of question, on points whose answers can be worked out by hand."""

import json

from playground import dataset
from playground.engine import pane_edits
from playground.files.scenes import from_json
from playground.lessons.questions import Answer

VIEW = {"bounds": [-5, 5, -5, 5]}
BANKS = {
    "points": [[-1, 0], [-3, 2], [-3, -2], [1, 0], [3, 2], [3, -2]],
    "labels": [0, 0, 0, 1, 1, 1],
    "classes": ["A", "B"],
}
SVM = [{"algorithm": "svm", "params": {"kernel": "linear", "C": 100}}]
KMEANS = [{"algorithm": "kmeans", "params": {"k": 2, "init": "manual", "centres": [[-1, 4], [1, 4]]}}]
OPTIONS = [{"text": "The nearest", "right": True}, {"text": "All", "feedback": "Far points have α = 0."}]
STAGES = [
    ({"data": BANKS, "view": VIEW, "panes": SVM}, {"kind": "choose", "options": OPTIONS, "hint": "Move one."}),
    ({"hide_model": True}, {"kind": "number", "fact": "support-vectors", "solution": "One on each side."}),
    ({"hide_model": True}, {"kind": "predict", "target": "line"}),
    ({"hide_model": True}, {"kind": "predict", "target": "points"}),
    ({"panes": KMEANS, "step": 1}, {"kind": "predict", "target": "centres", "moment": "next"}),
    (
        {"panes": [{"algorithm": "kmeans", "params": {"k": 1, "init": "kmeans++"}}]},
        {
            "kind": "goal", "conditions": [{"fact": "inertia", "relation": "<", "value": 30}], "allowed": ["k"],
            "solved": {"params": {"k": 2}}, "solution": "Two will do.",
        },
    ),
    ({}, {"kind": "write"}),
]  # fmt: skip


def record():
    stages = [
        {"words": "Look.", "notes": "Secret.", "scene": scene, "question": {"id": f"q{at}", "prompt": "Well?", **asked}}
        for at, (scene, asked) in enumerate(STAGES, start=1)
    ]
    return json.loads(
        json.dumps({"format": "model-playground-lesson", "version": 2, "title": "Homework", "stages": stages})
    )


def homework(given=None):
    return from_json("homework", json.dumps(given or record()), dataset)


def clicks(*places):
    return Answer(guess=tuple((place,) for place in places))


LESSON = homework()
GOAL = LESSON.stages[5].scene
GOOD = {
    "q1": Answer(choice=0),
    "q2": Answer(number=2),
    "q3": Answer(guess=(((0, -5), (0, 5)),)),
    "q4": clicks((-1, 0), (1, 0)),
    "q5": clicks((7 / 3, 0), (-7 / 3, 0)),
    "q6": Answer(scene=pane_edits.with_values(GOAL, 0, {"k": 2})),
    "q7": Answer(text="=Because it is so"),
}


def varying():
    """Each student has their own moons."""
    scene = {"data": {"dataset": "moons"}, "panes": [{"algorithm": "knn", "params": {"k": 1}}], "hide_model": True}
    goal = {"conditions": [{"fact": "training-accuracy", "relation": "<", "value": 0.97}], "allowed": ["k"]}
    questions = [
        {"kind": "number", "fact": "leave-one-out-accuracy"},
        {"kind": "goal", **goal, "solved": {"params": {"k": 60}}},
    ]
    stages = [
        {
            "words": "",
            "scene": scene | {"hide_model": not at},
            "question": {"id": f"v{at}", "prompt": "Well?", "varies": True, **asked},
        }
        for at, asked in enumerate(questions)
    ]
    return record() | {"stages": stages}
