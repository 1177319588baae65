"""What holds of every built-in lesson, and of the course as a whole."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from playground.core import registry
from playground.core.parameters import applies
from playground.engine.automatic import settle
from playground.engine.compose import SampleGrid
from playground.engine.compute.run_cache import RunCache
from playground.engine.markup import plain
from playground.lessons.checking import flaws
from playground.lessons.following import Following
from playground.lessons.giveaways import giveaways
from playground.library.datasets import DATASETS
from playground.library.lessons import deriving, lesson, lesson_ids
from playground.qt.rich_text import bad_formulas

each_lesson = pytest.mark.parametrize("name", lesson_ids())
TOOL_CALLED_FOR = {r"[Mm]ove the probe|\bProbe ": "probe", r"Sketch": "pen", r"Add (a point|some points)": "add"}
INTRODUCES = {
    "loss": "residual|cost function",
    "learning-rate": "gradient descent|learning rate",
    "batch-against-stochastic": "stochastic|LMS|epoch",
    "normal-equations": "design matrix|normal equations",
    "least-squares-is-likelihood": "likelihood|Gaussian",
    "under-and-overfitting": "overfit|underfit|validation",
    "cross-validation": "cross-validation",
    "ridge-and-lasso": "ridge|lasso|soft threshold",
    "bias-variance-noise": "bias²",
    "neighbours-vote": "k-NN|nearest neighbours|decision boundary",
    "curse-of-dimension": "curse of dimensionality",
    "locally-weighted-regression": "locally weighted|bandwidth",
    "parametric-or-not": "non-parametric",
    "perceptron": "perceptron|linearly separable",
    "sigmoid": "logistic regression|sigmoid|log-odds",
    "newton-against-descent": "Newton|Hessian",
    "precision-and-recall": "precision|ROC",
    "softmax": "softmax",
    "one-score-three-families": "Poisson|generalised linear",
    "exponential-family": "exponential family|base measure|log-partition function|canonical response",
    "bayes-rule": "Bayes' rule|prior|posterior",
    "laplace-smoothing": "Laplace smoothing",
    "naive-assumption": "naive Bayes|conditionally independent",
    "spam": "event model",
    "lda-against-qda": "multivariate normal|covariance|LDA|QDA|GDA|determinant",
    "generative-or-discriminative": "generative|discriminative",
    "feature-maps": "feature map",
    "splines": "spline",
    "the-kernel-trick": "kernel",
    "gaussian-process": "Gaussian process",
    "support-vectors": "SVM|support vector|margin(?!al)|dual|Lagrange multiplier",
    "hulls": "convex hull|convex combination",
    "soft-margin": "slack",
    "trees": "Gini|(?<!cross-)entropy|decision tree",
    "forests": "random forest|bootstrap",
    "boosting": "AdaBoost|exponential loss",
    "neural-network": "neural network|hidden unit",
    "backpropagation": "backpropagation",
    "lloyd": "centroid",
    "em": "responsibilit|mixture",
    "pca": "eigenvector|eigenvalue|principal component",
    "chains": "Markov chain|transition matrix|stationary distribution",
    "filtering": "emission|forward algorithm|hidden Markov",
    "hindsight": "Viterbi",
}
"""The terms that each lesson is the first to use. What a lesson needs is any of them that it uses."""
TEACHES = {
    "loss": "linear", "ridge-and-lasso": "elastic-net", "neighbours-vote": "knn", "locally-weighted-regression": "lwr",
    "perceptron": "perceptron", "sigmoid": "logistic", "softmax": "softmax", "one-score-three-families": "glm",
    "bayes-rule": "bayes", "naive-assumption": "naive-bayes", "lda-against-qda": "lda qda", "splines": "spline",
    "the-kernel-trick": "kernel-lms", "bayesian-regression": "bayesian-linear", "gaussian-process": "gaussian-process",
    "support-vectors": "svm", "support-vector-regression": "svr", "trees": "tree",
    "regression-trees": "regression-tree",
    "forests": "forest", "boosting": "adaboost", "gradient-boosting": "gradient-boosting", "neural-network": "mlp",
    "supervised-or-not": "kmeans", "medoids": "kmedoids", "dendrograms": "hierarchical", "em": "em",
    "density": "dbscan",
    "pca": "pca", "ica": "ica", "kernel-density": "kde", "mean-shift": "mean-shift", "one-class-svm": "one-class-svm",
    "chains": "markov", "filtering": "hmm", "kalman": "kalman", "particles": "particle",
}  # fmt: skip
HOMELY = r"(?i)\b(strays?|dear|huddles?|parts (the|them)|(a|the|its|their) shares?)\b"
GIVES_A_REASON = r"(?i)\b(because|since|so|as)\b|:"
ABSOLUTE = r"(?i)\b(always|never|all|none|only|every|no|nothing|exactly|cannot|must)\b"
HEDGED = r"(?i)\b(may|might|can|usually|often|about|roughly|tends?|probably|nearly)\b"


def texts_of(found):
    """All that a learner reads."""
    yield from (found.title, found.aim, found.recap)
    for stage in found.stages:
        yield from (stage.title, stage.words)
        yield from (text for line in stage.derivation for text in (line.formula({}, "#000000"), line.why))
        if question := stage.question:
            yield from (question.prompt, question.hint, question.solution)
            yield from (text for option in question.options for text in (option.text, option.feedback))


@each_lesson
def test_it_fits_can_be_solved_and_gives_no_answer_away(name):
    assert [*flaws(lesson(name)), *giveaways(lesson(name))] == []


@each_lesson
def test_every_stage_names_what_its_own_scene_offers(name):
    following, cache = Following(lesson(name)), RunCache()
    for index, stage in enumerate(following.lesson.stages):
        cache.open(replace(scene := following.scene(index), hide_model=False))
        cache.finish()
        run, panes = cache.runs[0], cache.frame([SampleGrid(scene.shown_viewport.bounds, cell=20)], scene.step).panes
        assert len(stage.controls) <= 3
        assert all(applies(run.algorithm.parameters[control].when, vars(run.params)) for control in stage.controls)
        live = " ".join([stage.words, *(f"{line.math} {line.why}" for line in stage.derivation)])
        assert {*(stage.scores or ()), *re.findall(r"\{\{([\w-]+)\}\}", live)} <= panes[0].values.keys()
        assert all(stage.tool == tool for call, tool in TOOL_CALLED_FOR.items() if re.search(call, stage.words))
        # The claims are tested on the stage's own scene, so that must be the one which opens.
        assert settle(replace(scene, ghost=stage.scene.ghost)) == settle(stage.scene)
        for pane in panes if scene.ghost else ():
            (ghost,) = (mark for mark in pane.marks if mark.legend == "The earlier model")
            assert np.isfinite(ghost.xy).any()


@each_lesson
def test_it_is_typeset_titled_and_has_notes_for_the_speaker(name, qapp):
    found = lesson(name)
    assert [flaw for text in texts_of(found) for flaw in bad_formulas(text)] == []
    assert all(stage.title for stage in found.stages) and sum(bool(stage.notes) for stage in found.stages) >= 2
    assert all(line.why for stage in found.stages for line in stage.derivation)
    assert all(any(line.lights for line in stage.derivation) for stage in found.stages if stage.derivation)
    assert re.findall(HOMELY, " ".join(texts_of(found))) == []


@each_lesson
def test_nothing_is_used_before_it_is_taught(name):
    later, words = lesson_ids()[lesson_ids().index(name) + 1 :], " ".join(map(plain, texts_of(lesson(name))))

    def is_used(term):
        return re.search(rf"\b{term}", words, 0 if term.isupper() else re.IGNORECASE)

    assert [term for term in INTRODUCES.get(name, "").split("|") if not is_used(term)] == []
    assert [term for each in later if each in INTRODUCES for term in INTRODUCES[each].split("|") if is_used(term)] == []
    # The first lesson is a tour, which shows what models do and examines none of them.
    shown = {pane.algorithm for stage in lesson(name).stages for pane in stage.scene.panes if name != lesson_ids()[0]}
    assert not shown & {algorithm for each in later for algorithm in TEACHES.get(each, "").split()}


def test_every_algorithm_is_taught_and_explain_links_only_to_derivations():
    assert sorted(" ".join(TEACHES.values()).split()) == sorted(each.id for each in registry.algorithms())
    linked = {name for each in registry.algorithms() for name in deriving(each.id)}
    derived = {name for name in lesson_ids() if any(stage.derivation for stage in lesson(name).stages)}
    assert linked <= derived and len(linked) >= 20


def test_many_lessons_end_on_a_question_about_real_data():
    endings = [lesson(name).stages[-1] for name in lesson_ids()]
    assert (
        sum(bool(end.question and end.scene.recipe and DATASETS[end.scene.recipe.dataset].credit) for end in endings)
        >= 15
    )


def _words(text):
    return set(re.findall(r"\w{4,}", plain(text).casefold()))


TRICKS = {
    "longest": lambda option, place, question: len(plain(option.text)),
    "gives a reason": lambda option, place, question: bool(re.search(GIVES_A_REASON, option.text)),
    "absolute": lambda option, place, question: bool(re.search(ABSOLUTE, option.text)),
    "hedged": lambda option, place, question: bool(re.search(HEDGED, option.text)),
    "echoes the question": lambda option, place, question: len(_words(option.text) & _words(question.prompt)),
    "has a formula": lambda option, place, question: "$" in option.text,
    "last": lambda option, place, question: place,
}


@pytest.mark.parametrize("chapter", [None, *dict.fromkeys(lesson(name).chapter for name in lesson_ids())])
def test_no_trick_beats_chance_on_the_choices(chapter):
    """A trick picks at random among the choices that have the most of something, or the least."""
    lessons = [lesson(name) for name in lesson_ids() if chapter in (None, lesson(name).chapter)]
    asked = [question for each in lessons for question in each.questions if question.kind == "choose"]
    gains = defaultdict(list)
    for question in asked:
        right = np.array([option.right for option in question.options])
        for trick, measure in TRICKS.items():
            has = np.array([measure(option, place, question) for place, option in enumerate(question.options)])
            for way, best in (("most", has.max()), ("least", has.min())):
                gains[f"{way} {trick}"].append(right[has == best].mean() - right.mean())
    slack = 0.05 * len(asked) if chapter is None else max(1.5, 0.08 * len(asked))
    assert {trick: round(sum(gain), 1) for trick, gain in gains.items() if abs(sum(gain)) > slack} == {}
