"""Independent component analysis."""

from playground.algorithms.families.components.fit import covariance, mean
from playground.core import TRANSFORM, Algorithm, CannotFit, Dataset, Example, Exercise, Formula, Layer
from playground.numerics import is_singular

from . import fit, picture
from .params import Params


def _check(data: Dataset, params: Params) -> None:
    if is_singular(covariance(data.points - mean(data.points))):
        raise CannotFit("The points lie on one line, so there are not two sources to find. Add one off the line.")


ALGORITHM = Algorithm(
    id="ica",
    name="Independent components",
    task=TRANSFORM,
    order=20,
    params=Params,
    fit=fit.fit,
    key_function="kurtosis",
    exercise=Exercise(
        {"s": "(n,): one coordinate of each point, with mean 0 and variance 1"},
        "a number: their excess kurtosis",
        {"s": [2.0, -2, 0, 0, 0, 0, 0, 0]},
    ),
    check=_check,
    picture=picture,
    example=Example("sources", equal=True),
    main_settings=("solver", "angle"),
    main_facts=("non-gaussianity", "angle"),
    idea="Each feature is a mix of two independent sources, and mixing makes them more Gaussian. Centre and whiten "
    "the points, and only a rotation is left to find: take the one whose coordinates are least Gaussian, here by "
    "their excess kurtosis. The sources' order, sign and scale cannot be recovered, and nor can two Gaussian sources.",
    formulas=[
        Formula(r"x = \mu + A s, \quad s = W (x - \mu)"),
        Formula(r"W = R_\theta \, \Lambda^{-1/2} U^T"),
        Formula(r"\mathrm{kurt}(s) = E[s^4] - 3"),
        Formula(r"J = |\mathrm{kurt}(s_1)| + |\mathrm{kurt}(s_2)|"),
    ],
    things_to_try=[
        "Set the angle by hand: the histograms are flattest when the square stands upright.",
        "Show the principal axes: they meet at a right angle, and the sources' directions need not.",
        "Load the correlated cloud, which is Gaussian: rotation is no help, and each sample gives another answer.",
        "Add one far point: kurtosis takes fourth powers, so an outlier can capture an axis.",
    ],
    layers=[
        Layer("Grid", id="grid"),
        Layer("Principal axes", on=False, id="principal-axes"),
        Layer("New coordinates", id="coordinates"),
        Layer("Histograms", id="histograms"),
        Layer("J by angle", on=False, id="by-angle"),
    ],
    min_points=3,
    invariant_to=("shift", "scale", "stretch"),
)
