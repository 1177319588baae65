"""The particle filter has no compiled peer."""

from functools import partial

import numpy as np
from hmmlearn.hmm import GaussianHMM
from statsmodels.tsa.statespace.kalman_smoother import KalmanSmoother

import playground
from tests.benchmarks.peers import Peer

Q, SIGMA, SPEED = 0.5, 1.0, 1.0
NOISES = {"process_sigma": Q, "sigma": SIGMA, "start_speed": SPEED}
START, MEANS = np.full(3, 1 / 3), np.array([[-2.0, -1], [0, 2], [2, -1]])
TRANSITIONS = np.where(np.eye(3), 0.9, 0.05)
MODEL = {"states": 3, "start": START, "transitions": TRANSITIONS, "means": MEANS, "sigma": SIGMA}


def tracked(data, question, motion):
    """The state holds both positions, and then any velocities."""
    d, both = 1 + (motion == "velocity"), partial(np.kron, b=np.eye(2))
    model = KalmanSmoother(
        2, 2 * d, 2, design=np.eye(2, 2 * d), obs_cov=SIGMA**2 * np.eye(2), state_cov=Q**2 * np.eye(2),
        transition=both(np.triu(np.ones((d, d)))), selection=both(np.ones((d, 1))),
    )  # fmt: skip
    model.bind(np.r_[[[np.nan, np.nan]], data.points[1:]])
    model.initialize_known(np.r_[data.points[0], 0, 0][: 2 * d], both(np.diag([SIGMA**2, SPEED**2][:d])))
    return getattr(model, question)()


def kalman(**values):
    return Peer(
        "kalman", "statsmodels, {question}, {motion}".format(**values), partial(tracked, **values), NOISES | values
    )


def answered(data, rounds=0):
    """Whatever the question, our fit makes the forward, backward and Viterbi passes, for its picture compares them."""
    model = GaussianHMM(3, "full", n_iter=rounds, tol=-np.inf, init_params="")
    model.startprob_, model.transmat_, model.means_ = START, TRANSITIONS, MEANS
    model.covars_ = np.array([SIGMA**2 * np.eye(2)] * 3)
    if rounds:
        model.fit(data.points)
    return model.score_samples(data.points), model.decode(data.points)


def baum_welch():
    """The peer takes as many rounds as ours does."""
    values, rounds = MODEL | {"source": "refine"}, {}

    def params(data):
        rounds[len(data)] = playground.fit("hmm", data, **values).steps[-1].iteration
        return values

    return Peer("hmm", "hmmlearn, Baum-Welch", lambda data: answered(data, rounds[len(data)]), params)


PEERS = [
    *(
        kalman(question=question, motion=motion)
        for motion in ("level", "velocity")
        for question in ("filter", "smooth")
    ),
    *(
        Peer("hmm", f"hmmlearn, {each}", answered, MODEL | {"question": each})
        for each in ("filter", "smooth", "viterbi")
    ),
    baum_welch(),
]
