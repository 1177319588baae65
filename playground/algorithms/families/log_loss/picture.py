"""Logistic and softmax regression in pictures and words."""

import math
from typing import Any

import numpy as np

from playground.algorithms.families.log_loss.fit import BLOWN_UP, SHORTEST_STRIDE, Trained
from playground.algorithms.families.log_loss.params import Params
from playground.algorithms.families.polynomial_scores.fast import linear_field
from playground.algorithms.families.polynomial_scores.picture import lifted, written_score
from playground.algorithms.families.probability_sheet import probability_sheet
from playground.core import (
    REGIONS, SURFACE, Array, Contours, Dataset, Drawing, Equation, Fact, InUse, Offer, Points, Regions, Step, Text,
    View, count, number,
)  # fmt: skip
from playground.numerics.exponentials import log_sum_exp
from playground.numerics.log_loss import separation
from playground.plotting import progress_chart, shortened

CONTOUR_SAMPLES = 110
NO_MAXIMUM = ("separable", "partly separable")


def caption(step: Step[Trained], before: Step[Trained] | None, data: Dataset, params: Params) -> str:
    update, loss, after = step.model.update, step.model.J, number(step.model.J, 4)
    if update is None and step.model.theta.any():
        return f"Start from the weights that were given: the loss is {after}."
    if update is None:
        return f"Start from θ = 0: each class has probability 1/{len(data.classes)} everywhere."
    if step.converged is not None:
        return _last_words(step, params)
    if step.kind == "batch":
        return f"Step {step.iteration:,}: every point pulls on θ by its residual, and the loss is {after}."
    if step.kind == "sgd":
        return f"Update {step.iteration:,}: the ringed point alone pulls on θ, and the loss is {after}."
    loss_before = before.model.J if before and before.iteration == step.iteration - 1 else loss
    earlier, verb = number(loss_before, 4), "falls" if loss < loss_before else "rises"
    change = f"is {after}" if earlier == after else f"{verb} from {earlier} to {after}"
    return f"Newton step {step.iteration} aims straight for the best θ: the loss {change}."


def why_it_ended(step: Step[Trained], params: Params) -> str:
    model, best = step.model, step.model.best
    if model.J > BLOWN_UP:
        return "diverged"
    if step.converged:
        return "not unique" if params.solver == "newton" and best.theta.size < model.theta.size else "minimum"
    if best.verdict in NO_MAXIMUM:
        return best.verdict
    if params.solver == "newton":
        if params.init == "manual" and model.last_rise:
            return "overshoot"
        is_stuck = best.stride == SHORTEST_STRIDE or (params.init == "manual" and step.iteration < model.descent.last)
        return "rounding" if is_stuck else "limit"
    bounces = params.solver == "batch" and 2 * model.last_rise > step.iteration
    # A start by hand may itself be worse than chance.
    has_worsened = math.log(len(model.theta)) < model.J and (params.init != "manual" or model.last_rise)
    return "overshoot" if params.learning_rate and (bounces or has_worsened) else "limit"


def _verdict(model: Trained, params: Params) -> str:
    """On the likelihood without a penalty, as far as the fit knows."""
    return model.best.verdict if model.best and not params.penalty else "unknown"


def row_used(model: Trained) -> int | None:
    """The point of an update of SGD."""
    return int(model.update.rows[0]) if model.update and model.descent.size else None


def _last_words(step: Step[Trained], params: Params) -> str:
    ending, loss = why_it_ended(step, params), step.model.J
    steps = count(step.iteration, {"newton": "Newton step", "batch": "step", "sgd": "update"}[step.kind])
    gentler = "start nearer θ = 0" if step.kind == "newton" else "lower α"
    if ending == "diverged":
        return f"Not converged: the loss blew up in {steps}. {gentler[0].upper()}{gentler[1:]}."
    if ending == "not unique":
        return f"Converged in {steps}, but the features are redundant, so θ is not unique."
    if step.converged:
        aim = "best balance fit against size" if params.penalty else "make the labels most likely"
        return f"Converged in {steps}: these weights {'very nearly ' * (step.kind == 'sgd')}{aim}."
    if ending == "rounding":
        return f"Not converged after {steps}: rounding hides any further gain. Lower the degree."
    if ending in NO_MAXIMUM:
        subject = "the classes are" if ending == "separable" else "the data is"
        return f"Cannot converge: {subject} {ending}, so no maximum exists and θ grows without end."
    remedy = "Allow more steps."
    if step.kind == "sgd" and not params.decay:
        remedy = "SGD settles only if its rate decays."
    elif ending == "overshoot":
        remedy = f"The steps overshoot: {gentler}."
    elif step.kind != "newton" and not params.standardise and params.init != "manual":
        remedy = "Standardise, or allow more steps."
    return f"Not converged after {steps}: the loss is {number(loss, 4)}. {remedy}"


def summary(model: Trained, data: Dataset, params: Params) -> dict[str, Any]:
    if (verdict := _verdict(model, params)) == "unknown":
        verdict = separation(data, model.phi.powers)
    return {
        "coefficients": model.coefficients,
        "terms": model.phi.names,
        "loss": model.cross_entropy,
        "penalised_loss": model.J,
        "separable": None if verdict == "unknown" else verdict in NO_MAXIMUM,
    }


def draw(model: Trained, view: View) -> Drawing:
    if model.theta.any() and view.shows(REGIONS.id):
        # Traced from the scores, since probabilities that jump from 0 to 1 within a cell would give stairs.
        yield Regions(view.xs, view.ys, linear_field(model, view.xs, view.ys), "smooth", layer=REGIONS.id, full_lead=5)
    if model.theta.any() and view.shows("contours"):
        yield from probability_contours(model, view)
    if (row := row_used(model)) is not None and view.step.converged is None:
        yield Points(view.data.points[[row]], "active", legend="This step's point")
    yield from lifted(model, view)
    if view.shows(SURFACE.id):
        yield probability_sheet(model, view)
    if score := written_score(model, view):
        yield Equation(f"P({shortened(view.data.classes[1], 10)}) = σ({score})")
    x_label = "update" if view.params.solver == "sgd" else "step"
    title = "Loss J: cross-entropy + L2" if view.params.penalty else "Loss J: mean cross-entropy"
    if view.shows("loss"):
        yield progress_chart(view, title, "loss", x_label=x_label, layer="loss")
    if view.shows("weight-size"):
        yield progress_chart(view, "Size of the weights, without θ₀", "norm", x_label=x_label, layer="weight-size")

    rate = {} if view.params.solver == "newton" else {"learning_rate": model.descent.alpha}
    yield InUse({"iterations": model.descent.last} | rate)
    yield Fact.of("loss", "Loss J", model.J, 4)
    yield Fact.of("weight-norm", "‖θ‖, without θ₀", view.step.metrics["norm"])
    yield Fact.of("log-likelihood", "Log-likelihood", -model.cross_entropy * len(view.data), 4)
    if model.update and view.params.solver == "sgd":
        yield Fact.of("rate", "This update's α", model.update.alpha)
    if model.update and view.params.solver == "newton" and model.update.alpha < 1:
        yield Fact("Newton's step", f"Cut to 1/{1 / model.update.alpha:,.0f}, not to overshoot", id="stride")
    if view.step.converged and view.params.solver == "sgd":
        yield Fact("Stopped because", "J is within 0.1% of its lowest", id="stopped-because")
    if (verdict := _verdict(view.steps[-1].model, view.params)) in NO_MAXIMUM:
        yield Fact("Maximum likelihood", f"None: {verdict}", id="maximum-likelihood")
        yield Offer("Add regularisation, λ = 1", params={"penalty": 1.0}, id="add-penalty")


def probability(share: float) -> str:
    """A probability that is never rounded to the 0 or 1 that the model cannot reach."""
    return "< 0.001" if share < 0.001 else "> 0.999" if share > 0.999 else f"{share:.3f}"


def probability_contours(model: Trained, view: View) -> Drawing:
    """Where each class is likely. A contour has the colour and the name of the class whose side it is on."""
    xs, ys = (np.linspace(axis[0], axis[-1], min(len(axis), CONTOUR_SAMPLES)) for axis in (view.xs, view.ys))
    planes = model.phi.planes(model.theta, xs, ys)
    names, two = [shortened(name, 10) for name in view.data.classes], len(planes) == 2
    if two:
        yield from _label(xs, ys, planes[1] - planes[0], 0.5, None, names[1], 0)
    for group in range(2) if two else np.unique(planes.argmax(axis=0)).tolist():
        odds = planes[group] - (planes[1 - group] if two else log_sum_exp(np.delete(planes, group, axis=0), axis=0))
        # Neighbouring contours are named at different heights, so that their labels do not collide.
        for level, height in [(0.9, 0.1 * group), (0.75, 1 - 0.1 * group)] if two else [(0.9, 0.13 * group % 1)]:
            yield Contours(xs, ys, odds, [_logit(level)], "thin", group, layer="contours")
            yield from _label(xs, ys, odds, level, group, names[group], height)


def _logit(share: float) -> float:
    return math.log(share / (1 - share))


def _label(xs: Array, ys: Array, odds: Array, level: float, group: int | None, name: str, height: float) -> Drawing:
    """Names a contour, clear of the plot's edges. A `height` of 0 is its lowest point, and 1 its highest."""
    inner = (slice(len(ys) // 18, -(len(ys) // 18) or None), slice(len(xs) // 10, -(len(xs) // 10) or None))
    xs, ys, gaps = xs[inner[1]], ys[inner[0]], odds[inner] - _logit(level)
    above, crossings = gaps > 0, []
    for down, right in ((0, 1), (1, 0)):
        changes = above[down:, right:] != above[: len(ys) - down, : len(xs) - right]
        rows, columns = np.divmod(changes.ravel().nonzero()[0], len(xs) - right)
        here = gaps[rows, columns]
        share = here / (here - gaps[rows + down, columns + right])
        crossings.append((columns + right * share, rows + down * share))
    if (found := np.concatenate(crossings, axis=1)).size:
        column, row = found[:, found[1].argsort()[round(height * (found.shape[1] - 1))]]
        at = (xs[0] + column * (xs[1] - xs[0]), ys[0] + row * (ys[1] - ys[0]))
        yield Text(at, f"P({name}) = {level}", "boxed", group, layer="contours")
