"""Kalman filter: the points, in the order placed, are noisy observations of something that moves."""

from playground.algorithms.families.chains.picture import ORDER
from playground.algorithms.families.tracking.params import LEVEL, VELOCITY
from playground.algorithms.families.tracking.refusals import check
from playground.core import SEQUENCE, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import fast, fit, picture
from .params import SMOOTH, Params

ALGORITHM = Algorithm(
    id="kalman",
    name="Kalman filter",
    task=SEQUENCE,
    order=30,
    params=Params,
    fit=fit.fit,
    key_function="update",
    exercise=Exercise(
        {
            "m": "(d, a): the predicted mean. Its rows are the position and any velocity, and its columns the axes",
            "P": "(d, d): the predicted covariance",
            "z": "(a,): the observed position",
            "R": "a number: the variance of the observation's error",
        },
        "(d, a): the updated mean, in a new array\n(d, d): the updated covariance, in a new array",
        {"m": [[0.0], [1]], "P": [[4.0, 4], [4, 6]], "z": [6.0], "R": 4.0},
    ),
    check=check,
    picture=picture,
    fast=FastPath(fit=fast.fit, needed=fast.needed, warm=fast.warm),
    idea="The hidden state is a position, perhaps with a velocity, and the belief about it is a Gaussian with mean m "
    "and covariance P. Predict moves the belief and widens it. Update pulls it towards the observation z by the "
    "Kalman gain K, and narrows it. With linear motion and Gaussian noise, this is Bayes' rule exactly. The axes "
    "share one gain here, as the noises along x are a multiple of those along y. Where x is time, a missing reading "
    "is a prediction with no update. The Rauch–Tung–Striebel smoother then goes back, to use what came later.",
    formulas=[
        Formula(r"m^- = F m, \quad P^- = F P F^\top + Q"),
        Formula(r"K = P^- H^\top (H P^- H^\top + R)^{-1}"),
        Formula(r"m = m^- + K (z - H m^-)"),
        Formula(r"P = (I - K H) P^-"),
        Formula(r"F = H = 1, \quad Q = q^2, \quad R = \sigma^2", LEVEL),
        Formula(r"v_t = v_{t-1} + N(0, q^2), \quad x_t = x_{t-1} + v_t", VELOCITY),
        Formula(r"J_t = P_t F^\top (P^-_{t+1})^{-1}", SMOOTH),
        Formula(r"m^s_t = m_t + J_t (m^s_{t+1} - m^-_{t+1})", SMOOTH),
    ],
    things_to_try=[
        "Clear the plot and click out a track. Step back and forth: predict swells the belief, and update shrinks it.",
        "Raise σ: the gain falls, and the estimate is smoother but lags. Then give the motion a velocity.",
        "Drag a point far away: the means follow it, but the gain and the uncertainty do not change.",
        "Observe y alone, and erase a run of points: the band widens across the gap.",
        "Choose Smooth and drag a point: now earlier estimates move too.",
    ],
    layers=[
        Layer("Band", when={"observe": "y"}, id="band"),
        Layer("Earlier beliefs", on=False, when={"observe": "both"}, id="earlier"),
        ORDER,
        Layer("Densities", id="bayes"),
        Layer("Uncertainty over time", id="uncertainty"),
    ],
    example=Example("track", {"size": 28, "noise": 0.35}, params={"process_sigma": 0.3, "sigma": 0.35}, equal=True),
    x_is_time={"observe": "y"},
    main_settings=("question", "process_sigma", "sigma", "motion", "start"),
    main_facts=("gain", "deviation"),
    max_points=10_000,
)
