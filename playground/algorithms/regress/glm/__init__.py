"""Generalised linear models."""

from playground.core import REGRESS, Algorithm, Example, Exercise, Formula, Layer

from . import fit, picture
from .params import GAUSSIAN, BERNOULLI, POISSON, Params
from .refusals import check, snap

ALGORITHM = Algorithm(
    id="glm",
    name="Generalised linear model",
    task=REGRESS,
    order=40,
    params=Params,
    fit=fit.fit,
    key_function="newton",
    exercise=Exercise(
        {
            "X": "(n, d): each point's features",
            "y": "(n,): their y",
            "mu": "(n,): the mean μ that the model now gives each",
            "W": "(n,): the variance that it gives each, the diagonal of the matrix W",
        },
        "(d,): the gradient ∇ℓ\n(d,): the step to add to θ",
        {"X": [[1.0, -1], [1, 1]], "y": [2.0, 6], "mu": [1.0, 1], "W": [1.0, 1]},
    ),
    check=check,
    picture=picture,
    snap=snap,
    example=Example("counts", params={"family": "poisson"}, layers={"family": True}, equal=False),
    main_settings=("family", "degree"),
    main_facts=("deviance", "training-rmse"),
    idea="Compute one linear score η, and let it be the natural parameter of an exponential family. The family then "
    "fixes the link function from the mean of y to η: the identity for the Gaussian, the logit for Bernoulli, and the "
    "log for Poisson. Its inverse, the response, gives the mean. Newton's method uses the Hessian H to maximise the "
    "likelihood, which lowers the deviance.",
    formulas=[
        Formula(r"p(y) = b(y) \, e^{\eta T(y) - a(\eta)}"),
        Formula(r"\eta = \theta^T \phi(x), \quad T(y) = y"),
        Formula(r"\eta = \mu, \quad a(\eta) = \eta^2 / 2 \quad (\sigma = 1)", when=GAUSSIAN),
        Formula(r"\eta = \log \frac{\mu}{1 - \mu}, \quad \mu = \frac{1}{1 + e^{-\eta}}", when=BERNOULLI),
        Formula(r"b(y) = 1, \quad a(\eta) = \log(1 + e^\eta)", when=BERNOULLI),
        Formula(r"\eta = \log \mu, \quad \mu = a(\eta) = e^\eta", when=POISSON),
        Formula(r"b(y) = e^{-y^2/2} / \sqrt{2\pi}", when=GAUSSIAN),
        Formula(r"b(y) = 1 / y!", when=POISSON),
        Formula(r"\theta \leftarrow \theta - H^{-1} \nabla \ell(\theta)"),
    ],
    things_to_try=[
        "On points with y = 0 or 1, switch the family: a line, a sigmoid and an exponential.",
        "Step the Gaussian fit: its log-likelihood is quadratic, so one Newton step is enough.",
        "With Poisson, move the probe: the distribution widens as its mean grows.",
        "With Bernoulli, put all the 1s to the right of the 0s: the sigmoid steepens without end.",
    ],
    layers=[
        Layer("Distributions", id="distributions"),
        Layer("Response", id="response"),
        Layer("Distribution by η", on=False, id="family"),
        Layer("Log-partition a(η)", on=False, id="log-partition"),
        Layer("Score η", on=False, id="score"),
        Layer("Residuals", on=False, id="residuals"),
        Layer("Deviance", on=False, id="deviance"),
    ],
)
