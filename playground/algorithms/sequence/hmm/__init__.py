"""Hidden Markov model: the points, in the order placed, are noisy observations of a state that cannot be seen."""

from playground.algorithms.families.chains.picture import ORDER
from playground.core import SEQUENCE, Algorithm, Exercise, FastPath, Formula, Layer

from . import example, fast, fit, picture, refusals
from .params import LEARNED, Params

ALGORITHM = Algorithm(
    id="hmm",
    name="Hidden Markov model",
    task=SEQUENCE,
    order=20,
    params=Params,
    fit=fit.fit,
    key_function="update",
    exercise=Exercise(
        {
            "log_p": "(K,): the log of the predicted belief in each state, up to a constant",
            "log_b": "(K,): the log of the observation's likelihood under each state",
        },
        "(K,): the log of the updated belief, whose exponentials sum to 1",
        {"log_p": [-1.0, -2], "log_b": [-2.0, -1]},
    ),
    check=refusals.check,
    picture=picture,
    fast=FastPath(fit=fast.fit, needed=fast.needed, warm=fast.warm, early=lambda params: params.learns),
    for_symbols={"emission": "categorical", "source": "manual"},
    idea="A hidden state moves with the Markov property, and each point is a noisy sign of it, conditionally "
    "independent of the rest given that state. Predict with the transitions, then update by how well each state "
    "explains the new observation. Smoothing also uses what came later, and so does Viterbi, whose likeliest whole "
    "path can differ from the likeliest state at each time.",
    formulas=[
        Formula(r"q_t(k) \propto p(x_t \mid k) \sum_j P_{jk}\, q_{t-1}(j)", {"question": ("filter", "smooth")}),
        Formula(r"\alpha_t(k) = p(x_t \mid k) \sum_j P_{jk}\, \alpha_{t-1}(j)", {"question": ("filter", "smooth")}),
        Formula(r"\gamma_t(k) \propto \alpha_t(k)\, \beta_t(k)", {"question": "smooth"}),
        Formula(r"\beta_{t-1}(j) = \sum_k P_{jk}\, p(x_t \mid k)\, \beta_t(k)", {"question": "smooth"}),
        Formula(r"\delta_t(k) = p(x_t \mid k) \max_j P_{jk}\, \delta_{t-1}(j)", {"question": "viterbi"}),
        Formula(r"P_{jk} \propto \sum_t p(s_t = j, s_{t+1} = k \mid x)", LEARNED),
    ],
    things_to_try=[
        "With parameters set by hand, drag one observation: the filter changes only from that time on.",
        "Make every row of the transitions the same: the filter loses its memory.",
        "Raise σ and show “Compare the answers”: they differ most around the switches.",
        "Sample a new sequence, then choose Learn: does Baum-Welch find the model that drew it?",
    ],
    layers=[
        Layer("Emissions", id="emissions"),
        Layer("Chain of nodes", id="chain"),
        Layer("Trail", when={"source": ("manual", "labels")}, id="trail"),
        ORDER,
        Layer("Over time", id="over-time"),
        Layer("Likelihood", when=LEARNED, id="likelihood"),
        Layer("Compare the answers", on=False, id="compare"),
        Layer("State graph", on=False, id="state-graph"),
    ],
    example=example.EXAMPLE,
    main_settings=("question", "source", "sigma", "states"),
    main_facts=("log-likelihood", "filter-matches-labels", "smooth-matches-filter"),
    probabilities=True,
    min_points=0,
)
