"""Where the loss is lowest, and whether it has a minimum at all."""

import numpy as np

from playground.algorithms.families.log_loss import T, Verdict, Work
from playground.algorithms.families.log_loss.fit import error, hessian
from playground.algorithms.families.log_loss.objective import LogLoss, Position
from playground.core import Array, Dataset
from playground.numerics.monomials import Powers
from playground.numerics.exponentials import softmax

NEWTON_LIMIT = 200
SHORTEST_STRIDE = 2.0**-40


def finished(work: Work[T]) -> T:
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value


def separation(data: Dataset, powers: Powers) -> Work[Verdict]:
    """Whether polynomials with these powers can part all the classes, only some of the points, or none."""
    loss = yield from LogLoss.of(data, powers)
    return (yield from lowest(loss)).verdict


def lowest(loss: LogLoss) -> Work[Position]:
    """Where Newton's method ends."""
    here = loss.origin()
    for _ in range(NEWTON_LIMIT):
        P = softmax(here.theta @ loss.Phi, axis=0)
        g = error(P, loss.Y) @ loss.Phi.T / P.shape[1] + here.theta @ loss.L
        H = yield from hessian(P, loss.Phi, loss.L)
        here = yield from downhill(loss, here, g, loss.solve(H, g))
        if here.verdict != "unknown" or here.stride == SHORTEST_STRIDE:
            break
    return here


def downhill(loss: LogLoss, here: Position, gradient: Array, direction: Array) -> Work[Position]:
    """Newton's step, halved until the loss falls, with what it reveals about the minimum."""
    promised, stride = float(np.vdot(gradient, direction)), 1.0
    there = loss.at(here.theta - direction)
    yield None
    while there.loss > here.loss * (1 + 1e-14) and stride > SHORTEST_STRIDE:
        yield None
        stride /= 2
        there = loss.at(here.theta - stride * direction)
    verdict: Verdict = "unknown"
    penalised = loss.ridge.any()
    if not penalised and there.loss < min(1e-6, 0.5 / loss.Phi.shape[1]):
        verdict = "separable"  # a single point on the wrong side would cost log 2
    elif promised <= 1e-11 * here.loss:
        endless = not penalised and (yield from _flattens_out(loss, here, direction))
        verdict = "partly separable" if endless else "minimum"
    return Position(there.theta, there.data_loss, there.loss, stride, verdict)


def _flattens_out(loss: LogLoss, here: Position, direction: Array) -> Work[bool]:
    """Whether a loss that has stopped falling only levels off towards infinity, and has no minimum."""
    P = softmax(here.theta @ loss.Phi, axis=0)
    # Near a minimum the steps shrink to nothing. Otherwise each still adds 1 or more to some point's log-odds.
    if np.abs(_margins(loss, direction)[P > 1e-30]).max() > 0.5:
        return True
    if P.min() > 1e-12:
        return False
    # Or those points are already too sure to be felt. Then part of θ lies where the loss is flat, and more of
    # that part would harm no point.
    blocks = yield from hessian(P, loss.Phi, loss.L)
    free = (here.theta[1:] - here.theta[0]).ravel()
    curvatures, directions = np.linalg.eigh(blocks[1:, :, 1:].reshape(len(free), -1))
    flat = directions[:, curvatures < 1e-13]
    part = np.zeros_like(here.theta)
    part[1:] = (flat @ (free @ flat)).reshape(len(part) - 1, -1)
    margins = _margins(loss, part)
    return bool(margins.max() > 1 and margins.min() > -1e-3)


def _margins(loss: LogLoss, theta: Array) -> Array:
    """(classes, n): how far each point's own score is above each class's."""
    scores = theta @ loss.Phi
    return np.einsum("kn,kn->n", scores, loss.Y) - scores
