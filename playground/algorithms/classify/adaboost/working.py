"""AdaBoost, as it is worked on paper."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from playground.algorithms.classify.adaboost.fit import Ensemble
from playground.algorithms.families.trees.picture import Questions
from playground.algorithms.families.trees.table import table
from playground.algorithms.families.trees.working import GINI, Candidates, class_names, class_order, splits_made
from playground.core import Array, Cell, Dataset, Step, Table, View, Worked, Working, count, number
from playground.plotting import run_so_far


def working(model: Ensemble, view: View) -> Worked:
    questions = Questions(view.data)
    if view.step.kind == "fit":
        yield _errors(model, view.data, questions)
        yield from _choice(model, view, questions)
    elif view.step.kind == "reweight":
        yield _weights(model, view)
    else:
        yield _votes(model, view)
    rounds = run_so_far(view, partial(_row, view.data, questions))
    # A round's row stands for both of its steps.
    rounds = replace(rounds, active=[len(rounds.rows) - 1] if rounds.rows and view.step.kind != "end" else [])
    halves = "Many books take α/2 as their α. That halves every vote, and so gives the same classifier."
    yield Working(rounds.title, [rounds, halves])


def _errors(model: Ensemble, data: Dataset, questions: Questions) -> Working:
    tree, error = table(model.trees[-1]), number(model.epsilon, 4)
    columns = {
        "Class": class_names(data, data.labels), "w": model.w, "h(x)": class_names(data, tree.predict(data.points)),
        "Wrong": model.missed.astype(int), "w × wrong": model.w * model.missed,
    }  # fmt: skip
    found = Table.of_points(
        "errors", f"Round {len(model.trees)}: the weighted error", data, columns,
        groups=data.labels, given=3, total=("ε", "", "", "", "", model.epsilon),
    )  # fmt: skip
    bonus = f" + ln {model.K - 1}" if model.K > 2 else ""
    ratio = f"{number(1 - model.epsilon, 4)} / {error}"
    lines = [f"α = ln((1 − ε) / ε){bonus} = ln({ratio}){bonus} = {number(model.alphas[-1], 4)}"]
    if len(tree.axis) == 3:
        yes, no = (data.classes[group] for group in tree.value[1:])
        lines.insert(0, f"If {questions.asked(tree, 0)}, vote {yes}; otherwise {no}.")
    return Working(found.title, [found, *lines])


def _choice(model: Ensemble, view: View, questions: Questions) -> Worked:
    """Why this tree was chosen."""
    data, tree, by_gini = view.data, table(model.trees[-1]), view.params.criterion == "gini"
    amounts = np.eye(model.K)[data.labels] * model.w[:, None]
    sides = f"Each side holds these weights of {class_order(data, range(model.K))}, and votes for the heaviest."
    gain = f"The gain is the fall in {f'Gini impurity, {GINI}' if by_gini else 'weighted error'}."
    if len(tree.axis) > 3:
        yield splits_made(tree, data, amounts, view.params.criterion, f"{sides} {gain}")
    elif len(tree.axis) == 3:
        cuts = Candidates.through(data.points, amounts)
        errors = sum(np.sort(side)[:, :-1].sum(axis=1) for side in (cuts.yes, cuts.no))
        columns = cuts.columns(questions) | {"ε": errors} | ({"Gain": cuts.gains("gini")} if by_gini else {})
        found = Table.of("candidates", "Candidate stumps", columns, active=cuts.chosen(tree, 0))
        rule = f"{gain} The largest wins, though another cut may have less ε." if by_gini else "The least ε wins."
        yield Working(found.title, [found, f"{sides} {rule}"])


def _weights(model: Ensemble, view: View) -> Working:
    alpha, last = model.alphas[-1], view.steps[max(view.index - 1, 0)]
    factors, before = np.exp(alpha * model.missed), last.model.w
    if (last.kind, last.iteration) != ("fit", view.step.iteration):  # a long run does not keep every step
        before = model.w / factors / np.sum(model.w / factors)
    columns = {
        "w": before, "Wrong": model.missed.astype(int), "Factor": factors, "Product": before * factors,
        "New w": model.w, "½ factor": np.exp(alpha * (model.missed - 0.5)),
    }  # fmt: skip
    total = ("Sum", 1, int(model.missed.sum()), "", float(before @ factors), 1, "")
    found = Table.of_points(
        "weights", f"Round {len(model.trees)}: the new weights", view.data, columns,
        groups=view.data.labels, given=2, total=total,
    )  # fmt: skip
    rule = f"The factor is exp(α) for a wrong point and 1 for the rest, with α = {number(alpha, 4)}."
    halves = (
        f"Books differ: many put ½ in α, making it {number(alpha / 2, 4)}, and multiply by exp(α) if wrong and "
        "exp(−α) if right. That is the ½ factor, and it gives the same new w."
    )
    return Working(found.title, [found, f"{rule} New w = w × factor / Z, where Z is the products' sum.", halves])


def _votes(model: Ensemble, view: View) -> Working:
    data, rows = view.data, np.arange(len(view.data))

    def totals() -> tuple[Array, Array]:
        votes = np.zeros((len(data), model.K))
        for tree, alpha in zip(model.trees, model.alphas, strict=True):
            votes[rows, tree.predict(data.points)] += alpha
        own, votes[rows, data.labels] = votes[rows, data.labels], -math.inf
        return own, votes.max(axis=1)

    own, rival = view.remember(("votes", view.step), totals)
    columns = {"Class": class_names(data, data.labels), "Σα for": own, "Σα against": rival}
    found = Table.of_points(
        "votes", "The vote", data, columns | {"Wrong": model.wrong.astype(int)},
        groups=data.labels, given=2, total=("Sum", "", "", "", int(model.wrong.sum())),
    )  # fmt: skip
    against = "the other class" if model.K == 2 else "its strongest rival"
    rule = f"Add the α of the trees that vote for the point's class, and of those that vote for {against}."
    return Working(found.title, [found, f"{rule} A tie goes to the earlier class."])


def _row(data: Dataset, questions: Questions, step: Step[Ensemble]) -> dict[str, Cell] | None:
    if step.kind != "fit":
        return None
    tree, alpha = table(step.model.trees[-1]), step.model.alphas[-1]
    if len(tree.axis) == 3:
        yes, no = class_names(data, tree.value[1:])
        learner = f"{yes} if {questions.asked(tree, 0)}" + f", else {no}" * (len(data.classes) > 2)
        learner = learner if yes != no else f"Always {yes}"
    else:
        learner = count(tree.is_leaf().sum(), "leaf", "leaves")
    return {"Round": step.iteration, "h": learner, "ε": step.model.epsilon, "α": alpha, "α/2": alpha / 2}
