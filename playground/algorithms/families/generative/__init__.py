"""What the classifiers that model p(x | c) and apply Bayes' rule share."""

from typing import Any

from playground.core import REGIONS, Layer, probabilities

LAYERS = (Layer("Bayes' rule", on=False, id="bayes-rule"), Layer("Samples", on=False, id="samples"))
GAUSSIAN_LAYERS = (
    REGIONS,
    Layer("Ellipses", id="ellipses"),
    Layer("Posterior 0.9", on=False, id="contour"),
    *LAYERS,
)


def class_priors() -> Any:
    """Declares the `priors` parameter."""
    return probabilities(
        lambda data, params: data.class_counts / max(data.class_counts.sum(), 1),
        columns=lambda data, params: data.classes,
        label="Priors",
        help="How probable each class is before looking at a point. Unless you set them, its share of the points.",
    )
