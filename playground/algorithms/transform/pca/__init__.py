"""Principal component analysis."""

from playground.algorithms.families.components.fit import covariance, mean
from playground.core import TRANSFORM, Algorithm, CannotFit, Dataset, Example, Exercise, Formula, Layer

from . import fit, picture
from .params import ONE_AXIS, Params


def _check(data: Dataset, params: Params) -> None:
    if not covariance(data.points - mean(data.points)).any():
        raise CannotFit("The points are all in one place, so no direction has any variance. Add one elsewhere.")


ALGORITHM = Algorithm(
    id="pca",
    name="Principal components (PCA)",
    task=TRANSFORM,
    order=10,
    params=Params,
    fit=fit.fit,
    key_function="multiply",
    exercise=Exercise(
        {"Sigma": "(2, 2): the covariance of the points", "u": "(2,): the axis, of length 1"},
        "(2,): the next axis, of length 1",
        {"Sigma": [[6.0, 3], [3, 4]], "u": [0.0, 1]},
    ),
    check=_check,
    picture=picture,
    example=Example("correlated", {"noise": 0.45}, equal=True),
    main_settings=("solver", "components", "whiten", "standardise"),
    main_facts=("kept", "lost"),
    idea="Drop the points at right angles onto an axis through their mean. The variance along it is kept, and the "
    "mean squared drop is lost. Their sum is fixed, so the axis that keeps most also loses least: it is the "
    "eigenvector of the covariance Σ with the largest eigenvalue. Labels play no part, but units do. Variances here "
    "divide by n, where some books divide by n − 1.",
    formulas=[
        Formula(r"\Sigma = \frac{1}{n} \sum_i (x_i - \mu)(x_i - \mu)^T"),
        Formula(r"z = u^T (x - \mu), \quad \mathrm{Var}(z) = u^T \Sigma u"),
        Formula(r"u \leftarrow \Sigma u \, / \, \|\Sigma u\|", when={"solver": "power"}),
        Formula(r"\Sigma u_j = \lambda_j u_j", when={"solver": "power"}),
        Formula(r"z_j \leftarrow z_j / \sqrt{\mathrm{Var}(z_j)}", when={"whiten": True}),
    ],
    things_to_try=[
        "Drag the grip round the mean: what the axis keeps and what it loses always add up to the same.",
        "Make the cloud rounder: power iteration slows as the two eigenvalues draw together.",
        "Show the least-squares line: it is flatter, as it measures its errors vertically.",
        "Load the tilted Gaussians and show Fisher's direction: the widest axis need not part the classes.",
        "Load Old Faithful, then standardise: until then, the feature with the larger numbers takes the axis.",
        "Keep two components and whiten: the cloud has variance 1 in every direction.",
    ],
    layers=[
        Layer("Projections", when=ONE_AXIS, id="projections"),
        Layer("Grip", id="grip"),
        Layer("Covariance ellipse", on=False, id="ellipse"),
        Layer("Least-squares line", on=False, id="least-squares"),
        Layer("Fisher's direction", on=False, id="fisher"),
        Layer("True to scale", on=False, id="to-scale"),
        Layer("Variance by angle", id="by-angle"),
        Layer("New coordinates", id="coordinates"),
    ],
    min_points=2,
)
