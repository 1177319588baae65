"""A lesson with every kind of question, on points whose answers can be worked out by hand."""

import json

from playground import dataset
from playground.files.scenes import from_json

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
