"""Particle filter: the belief about something that moves is a cloud of weighted guesses."""

from playground.algorithms.families.chains.picture import ORDER
from playground.algorithms.families.tracking.params import LEVEL, VELOCITY
from playground.algorithms.families.tracking.refusals import check
from playground.core import SEQUENCE, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import fast, fit, picture
from .params import Params

ALGORITHM = Algorithm(
    id="particle",
    name="Particle filter",
    task=SEQUENCE,
    order=40,
    params=Params,
    fit=fit.fit,
    key_function="weigh",
    exercise=Exercise(
        {
            "log_w": "(N,): the log of each particle's weight",
            "x": "(N, a): each particle's position, on one axis or two",
            "z": "(a,): the observed position",
            "sigma": "(a,): the sensor's standard deviation along each axis",
        },
        "(N,): the new log weights, in a new array. The weights need not sum to 1",
        {"log_w": [0.0, 0, -1], "x": [[1.0, 2], [3, 2], [0, 0]], "z": [1.0, 2], "sigma": [1.0, 2]},
    ),
    check=check,
    picture=picture,
    fast=FastPath(fit=fast.fit, needed=fast.needed, warm=fast.warm),
    idea="Sequential Monte Carlo holds the belief as a cloud of guesses, the particles. Move each by the motion "
    "model, weigh it by the likelihood of the observation, and resample in proportion to the weights. This is the "
    "bootstrap filter, which needs neither linear motion nor Gaussian noise. The model here has both, so the Kalman "
    "filter gives the exact answer, and the particles approach it as their number grows. A long gap in time spreads "
    "the cloud too thin to weigh, so there the particles are steered to the observation, and the weights allow for it.",
    formulas=[
        Formula(r"x_i \leftarrow x_i + N(0, q^2)", LEVEL),
        Formula(r"v_i \leftarrow v_i + N(0, q^2), \quad x_i \leftarrow x_i + v_i", VELOCITY),
        Formula(r"w_i \propto w_i \exp(-\|z - x_i\|^2 / 2\sigma^2)"),
        Formula(r"\hat x = \sum_i w_i x_i, \quad N_{\mathrm{eff}} = 1 / \sum_i w_i^2"),
    ],
    things_to_try=[
        "Step through one time: move spreads the cloud, weigh marks the good guesses, and resample keeps them.",
        "Turn resampling off: soon one particle has nearly all the weight, and the estimate wanders off with it.",
        "Use 10 particles, then 1,000, and watch the gap to the Kalman filter.",
        "Drag a point far from the track: no particle is near it, so the cloud cannot follow as Kalman's answer does.",
    ],
    layers=[
        Layer("Kalman's answer", id="kalman"),
        ORDER,
        Layer("Close up", id="close-up"),
        Layer("Effective sample size", id="effective"),
    ],
    example=Example(
        "track",
        {"size": 28, "noise": 0.35},
        params={"process_sigma": 0.3, "sigma": 0.35, "particles": 200},
        layers={"effective": False},
        equal=True,
    ),
    x_is_time={"observe": "y"},
    main_settings=("particles", "resampling", "sigma", "process_sigma"),
    main_facts=("effective", "gap"),
    max_points=10_000,
)
