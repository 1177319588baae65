"""Curves, and the support vector methods. Each smoothness is given, so that neither side searches for it."""

import numpy as np
from scipy.interpolate import make_smoothing_spline
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.linear_model import BayesianRidge, ElasticNet, LinearRegression, PoissonRegressor
from sklearn.svm import SVC, SVR, OneClassSVM
from statsmodels.nonparametric.kernel_regression import KernelReg

import playground
from tests.benchmarks.peers import Peer, scikit


def smoothing_spline(data):
    x, places, counts = np.unique(data.x, return_inverse=True, return_counts=True)
    return make_smoothing_spline(x, np.bincount(places, data.y) / counts, counts, lam=1.0)


def local_lines(data):
    """Nothing is trained, so it answers the 41 queries that our timeline shows."""
    model = KernelReg(data.y, data.x, "c", reg_type="ll", bw=[0.3])
    model.fit(np.linspace(data.x.min(), data.x.max(), 41))
    return model


def counts(size):
    rng = np.random.default_rng(0)
    x = rng.uniform(-3, 3, size)
    return playground.Dataset(np.c_[x, rng.poisson(np.exp(1 + x / 2))])


def on_x(make):
    return lambda data: make(len(data)).fit(data.x[:, None], data.y)


PEERS = [
    Peer("spline", "SciPy", smoothing_spline, {"penalty": 1.0}, lambda spline, x: spline(x)),
    Peer("lwr", "statsmodels", local_lines, {"tau": 0.3}, KernelReg.fit),
    scikit("svm", SVC(C=1, gamma=0.5), C=1, sigma=1.0),
    scikit("svr", SVR(C=1, gamma=0.5, epsilon=0.2), C=1, sigma=1.0, epsilon=0.2),
    scikit("one-class-svm", OneClassSVM(nu=0.1, gamma=0.5), nu=0.1, sigma=1.0),
    scikit(
        "gaussian-process", GaussianProcessRegressor(RBF(1.0), alpha=0.09, optimizer=None),
        length_scale=1.0, amplitude=1.0, noise=0.3, prior_mean="zero",
    ),
    # σ is only for the picture.
    scikit("linear", LinearRegression(), sigma=1.0),
    # With λ = 1 and α = ½, scikit-learn's alpha is 1/2n.
    Peer(
        "elastic-net", "scikit-learn", on_x(lambda n: ElasticNet(alpha=0.5 / n)),
        {"penalty": 1.0, "standardise": False}, ElasticNet.predict,
    ),
    Peer(
        "glm", "scikit-learn", on_x(lambda n: PoissonRegressor(alpha=0, solver="newton-cholesky", tol=1e-8)),
        {"family": "poisson"}, PoissonRegressor.predict, counts,
    ),
    scikit("bayesian-linear", BayesianRidge(max_iter=1), prior_sigma=1.0, noise=0.3),
]  # fmt: skip
