"""Linear regression."""

from dataclasses import replace

from playground.core import REGRESS, SURFACE, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import fast, fit, picture, refusals
from .params import DESCENT, STOCHASTIC, Params

ALGORITHM = Algorithm(
    id="linear",
    name="Linear regression",
    task=REGRESS,
    order=10,
    params=Params,
    fit=fit.fit,
    key_function="gradient",
    exercise=Exercise(
        {
            "X": "(n, terms): the features, with φ(xᵢ) in row i",
            "y": "(n,): the targets",
            "theta": "(terms,): the weights",
        },
        "(terms,): the gradient of J",
        {"X": [[1.0, 0], [1, 2]], "y": [3.0, 7], "theta": [1.0, 1]},
    ),
    check=refusals.check,
    picture=picture,
    fast=FastPath(fit=fast.fit, needed=fast.needed),
    example=Example("line", layers={"residual-plot": True}, equal=False),
    main_settings=("solver", "learning_rate", "degree", "own_line"),
    main_facts=("cost", "training-r2"),
    idea="Find the hypothesis h whose vertical errors have the smallest mean square. The cost J is a bowl over θ: the "
    "normal equations jump to its bottom, and gradient descent walks there. If the noise is Gaussian, the same θ "
    "makes the data likeliest, whatever σ is. Some books make J a sum, not a mean: the best θ is the same, and their "
    "α is n times smaller.",
    formulas=[
        Formula(r"h(x) = \theta^T \phi(x)"),
        Formula(r"J = \frac{1}{2n} \sum_i (h(x_i) - y_i)^2"),
        Formula(r"X^T X \theta = X^T y", when={"solver": "normal"}),
        Formula(r"\theta \leftarrow \theta - \alpha \nabla J(\theta)", when={"solver": "batch"}),
        Formula(r"\theta \leftarrow \theta + \alpha (y_i - h(x_i)) \phi(x_i)", when=STOCHASTIC),
        Formula(r"\ell = -n \log(\sigma \sqrt{2\pi}) - n J / \sigma^2"),
    ],
    things_to_try=[
        "Turn on your own line and drag it: its J never gets below the least.",
        "With batch descent, turn standardising off and raise α: a crawl, then a zigzag, then divergence.",
        "With the stochastic solver, turn decay off: the line never stops jittering.",
        "Show the likelihood and change σ: the peak stays at the same slope.",
        "Hold out points and raise the degree: the training error never rises, but theirs can. That is the "
        "bias–variance trade-off.",
    ],
    layers=[
        Layer("Residuals", id="residuals"),
        Layer("Squares", on=False, id="squares"),
        Layer("Your squares", when={"own_line": True, "degree": 1}, id="your-squares"),
        Layer("Likelihood", on=False, id="likelihood"),
        Layer("Cost contours", when={"degree": 1}, id="cost-contours"),
        Layer("Cost curve", when=DESCENT, id="cost-curve"),
        Layer("Residual plot", on=False, id="residual-plot"),
        Layer("Confidence band", on=False, id="confidence-band"),
        Layer("Prediction band", on=False, id="prediction-band"),
        replace(SURFACE, name="3-D bowl", when={"degree": 1}),
    ],
)
