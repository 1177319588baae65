import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog

from playground import Dataset
from playground.maths.log_loss import LogLoss, finished, separation
from playground.numerics.monomials import Monomials, powers_up_to


def scattered(seed):
    rng = np.random.default_rng(seed)
    classes = rng.integers(2, 5)
    labels = np.arange(rng.integers(6, 50)) % classes
    points = rng.choice([0.5, 2, 4]) * rng.normal(size=(classes, 2))[labels] + rng.normal(size=(len(labels), 2))
    return Dataset(points.round() if seed % 3 == 0 else points, labels)


def separation_by_linear_programming(data, powers):
    """Albert and Anderson: a maximum exists just when positive weights make the margins' gradients cancel."""
    features, unit = Monomials.around(data.points, powers).at(data.points).T, np.eye(len(data.classes))
    pairs = [(row, other) for row, own in enumerate(data.labels) for other in range(len(unit)) if other != own]
    margins = np.array([np.kron(unit[data.labels[row]] - unit[other], features[row]) for row, other in pairs])
    ones, zeros = np.ones(len(margins)), np.zeros(margins.shape[1])
    if linprog(zeros, -margins, -ones, bounds=(None, None)).success:
        return "separable"
    return "minimum" if linprog(ones, A_eq=margins.T, b_eq=zeros, bounds=(1, None)).success else "partly separable"


def test_separation_agrees_with_linear_programming():
    cases = [(scattered(seed), powers_up_to(1 + seed % 2)) for seed in range(30)]
    expected = [separation_by_linear_programming(*case) for case in cases]
    assert [finished(separation(*case)) for case in cases] == expected
    assert len(set(expected)) == 3


@pytest.mark.parametrize("scaling", ["none", "standard", "white"])
def test_derivatives_agree_with_finite_differences(scaling):
    loss = finished(LogLoss.of(scattered(1), powers_up_to(2), 0.7, scaling, baseline=False))
    theta, nudge = np.random.default_rng(0).normal(0, 0.2, (2, *loss.origin().theta.shape))
    here, ahead, behind = (loss.at(theta + share * nudge) for share in (0, 1e-6, -1e-6))
    assert_allclose(np.vdot(here.gradient, nudge), (ahead.loss - behind.loss) / 2e-6, rtol=1e-6)
    bend = np.tensordot(finished(loss.hessian(here)), nudge)
    assert_allclose(bend, (ahead.gradient - behind.gradient) / 2e-6, atol=1e-6)
    assert_allclose(np.mean([loss.point_gradient(theta, row) for row in range(loss.size)], axis=0), here.gradient)
