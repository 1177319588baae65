"""LDA on a grid. The squared terms cancel, which leaves a part for x plus a part for y."""

from playground.algorithms.classify.lda.fit import LDA
from playground.numerics.gaussians import whitening
from playground.algorithms.families.generative.fast import gaussian_field, separable_field
from playground.algorithms.families.generative.fit import log
from playground.core import Array


def field(model: object, xs: Array, ys: Array) -> Array:
    if not isinstance(model, LDA):
        return gaussian_field(model, xs, ys)
    centre, whiten = model.mu.sum(axis=0) / len(model.mu), whitening(model.Sigma)
    white = (model.mu - centre) @ whiten.T
    slopes, offsets = white @ whiten, log(model.prior) - (white**2).sum(axis=1) / 2
    return separable_field(slopes[:, :1] * (xs - centre[0]) + offsets[:, None], slopes[:, 1:] * (ys - centre[1]))
