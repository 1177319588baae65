"""Softmax regression in pictures and words."""

from playground.algorithms.classify.softmax.fit import Softmax
from playground.algorithms.classify.softmax.working import working as working
from playground.algorithms.families.log_loss import picture as family
from playground.algorithms.families.log_loss.working import probe_working
from playground.algorithms.families.polynomial_scores.picture import lifted
from playground.core import Areas, Array, Chart, Drawing, Mark, Text, View, percent
from playground.plotting import rectangles, shortened

caption, summary = family.caption, family.summary


def draw(model: Softmax, view: View) -> Drawing:
    yield probability_bars(model, view)
    yield from family.draw(model, view)


def probe(model: Softmax, at: Array, view: View) -> Drawing:
    yield probability_bars(model, view, at)
    yield from lifted(model, view, at)
    yield probe_working(model.logits(at[None])[0], model.scores(at[None])[0], view)


def probability_bars(model: Softmax, view: View, at: Array | None = None) -> Chart:
    """Each class's probability at the probe, or until there is one, at the mean of the points."""
    shares = model.scores((view.data.points.mean(axis=0) if at is None else at)[None])[0]
    marks: list[Mark] = []
    for group, share in enumerate(shares.tolist()):
        bar = rectangles(group - 0.35, group + 0.35, 0, share)
        marks.append(Areas(bar, "fill", group, opacity=0.85, glide=f"probability {group}"))
        if len(shares) <= 6 or share >= 0.1:
            words = "< 0.1%" if share < 0.001 else "> 99.9%" if share > 0.999 else percent(share)
            marks.append(Text((group, share), words, side="above"))
    return Chart(
        "Each class's probability",
        marks,
        x_label="at the mean of the points" if at is None else "at the probe",
        x_range=(-0.6, len(shares) - 0.4),
        y_range=(0, 1.3),
        x_ticks={group: shortened(name, max(3, 36 // len(shares))) for group, name in enumerate(view.data.classes)},
        y_ticks={0: "0", 0.5: "0.5", 1: "1"},
        layer="probabilities",
        id="probabilities",
    )
