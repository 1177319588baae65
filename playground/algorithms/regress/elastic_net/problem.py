"""The elastic net's objective on the plain powers of x, and an exact solver for when coordinate descent crawls."""

import numpy as np

from playground.algorithms.families.polynomials.basis import (
    Basis, Polynomial, centre_and_scale, expansion, powers, require_finite_powers,
)  # fmt: skip
from playground.core import Array, Dataset

MAX_CHANGES = 200


class Problem:
    """Σ(y − β₀ − Σβⱼzⱼ)² = least + ‖target − terms · β‖², where zⱼ is xʲ, centred and perhaps standardised.

    The best β₀ is always the mean of y. `terms` has one column for each zⱼ, in an orthonormal basis, so that it has
    the inner products of the n-row columns in at most degree + 1 rows.
    """

    def __init__(self, data: Dataset, degree: int, standardise: bool) -> None:
        x, y = data.x, data.y
        self.basis = basis = Basis(x, degree)
        self.beta_0 = centre_and_scale(y)[0]
        self.target = basis.columns.T @ (y - self.beta_0)
        self.least = float(np.sum((y - self.beta_0 - basis.columns @ self.target) ** 2))
        self.total = self.least + float(self.target @ self.target)

        # xʲ is expanded in powers of u, because xʲ less its mean loses every digit when x is far from 0.
        if not standardise:
            require_finite_powers(x, degree)
        unit = (float(np.abs(x).max()) or 1.0) if standardise else 1.0
        U = powers((x - basis.centre) / basis.scale, degree)
        means = U.mean(axis=0)
        in_u = expansion(basis.centre / unit, basis.scale / unit * (basis.distinct > 1), degree)[:, 1:]
        in_u[0] = -means[1:] @ in_u[1:]
        terms = basis.columns.T @ (U - means) @ in_u
        # An even power is constant on x = ±1, and rounding must not be standardised into a feature.
        varies = np.linalg.norm(terms, axis=0) > 1e-13 * (np.linalg.norm(U[:, 1:], axis=0) @ np.abs(in_u[1:]))
        deviations = np.where(varies & standardise, np.linalg.norm(terms, axis=0) / np.sqrt(len(x)), 1.0)
        self.terms: Array = terms * varies / deviations
        self.squares: Array = (self.terms**2).sum(axis=0)
        self._in_u = in_u * varies / deviations
        self._deviations = deviations * unit ** np.arange(1.0, degree + 1)

    def polynomial(self, beta: Array) -> Polynomial:
        coefficients = self._in_u @ beta
        coefficients[0] += self.beta_0
        return Polynomial(coefficients, self.basis.centre, self.basis.scale)

    def term(self, j: int) -> Polynomial:
        """The z that beta[j] multiplies."""
        return Polynomial(self._in_u[:, j], self.basis.centre, self.basis.scale)

    def slopes(self, beta: Array) -> Array:
        """The coefficients of x, x², … in axis units. A zero stays exactly zero."""
        return beta / np.maximum(self._deviations, 1e-280)

    def unpenalised(self) -> tuple[Array, Polynomial]:
        """Least squares. Its β can be too large to give the curve back, so the curve comes too."""
        curve = self.basis.polynomial(self.target, self.beta_0)
        return curve.in_axis_units[1:] * self._deviations * (self.squares > 0), curve

    def squared_error(self, beta: Array) -> float:
        residual = self.target - self.terms @ beta
        return self.least + float(residual @ residual)

    def objective(self, beta: Array, l1: float, l2: float) -> float:
        """l1 is λα and l2 is λ(1 − α)."""
        return self.squared_error(beta) + float(l1 * np.abs(beta).sum() + l2 / 2 * (beta @ beta))

    def negative_gradient(self, beta: Array, l2: float) -> Array:
        """Of all but the |β| part."""
        return 2 * (self.target - self.terms @ beta) @ self.terms - l2 * beta

    def has_converged(self, beta: Array, l1: float, l2: float) -> bool:
        """That no single coefficient wants to move is not, on nearly equal terms, proof of the optimum."""
        stationary = (self._violations(beta, l1, l2) <= 1e-9 * np.sqrt(self.squares * self.total)).all()
        return bool(stationary) and self.is_optimal(beta, l1, l2)

    def finish(self, beta: Array, l1: float, l2: float) -> tuple[Array, Polynomial | None, bool]:
        """The best β that can be found, its curve if λ = 0, and whether it is optimal."""
        if not l1 and not l2:
            return *self.unpenalised(), True
        beta = min(self.solve(beta, l1, l2), beta, key=lambda each: self.objective(each, l1, l2))
        return beta, None, self.is_optimal(beta, l1, l2)

    def _violations(self, beta: Array, l1: float, l2: float) -> Array:
        rho = self.negative_gradient(beta, l2)
        return np.where(beta == 0, np.maximum(np.abs(rho) - l1, 0), np.abs(rho - l1 * np.sign(beta)))

    def is_optimal(self, beta: Array, l1: float, l2: float) -> bool:
        """Whether the objective is provably within a millionth of its least, by the best of three bounds."""
        value, residual = self.objective(beta, l1, l2), self.target - self.terms @ beta
        gaps = [value - self.least]
        if l1:
            shrink = l1 / max(float(np.abs(self.negative_gradient(beta, l2)).max()), l1)
            squared = residual @ residual + l2 / 2 * beta @ beta
            gaps.append(value - self.least - 2 * shrink * residual @ self.target + shrink**2 * squared)
        matrix, lengths = self._augmented(l2)
        if (weakest := np.linalg.svd(matrix, compute_uv=False)[-1]) > 1e-11:
            gaps.append((np.linalg.norm(self._violations(beta, l1, l2) / lengths) / (2 * weakest)) ** 2)
        return bool(min(gaps) <= 1e-6 * value + 1e-14 * self.total)

    def _augmented(self, l2: float) -> tuple[Array, Array]:
        """The ridge part as extra rows, with unit columns. A trace of it keeps equal terms from being singular."""
        lengths = np.sqrt(self.squares + l2 / 2)
        lengths[lengths == 0] = 1.0
        return np.r_[self.terms / lengths, np.diag(np.maximum(np.sqrt(l2 / 2) / lengths, 1e-12))], lengths

    def solve(self, beta: Array, l1: float, l2: float) -> Array:
        """The active-set method: with the signs known, the optimum solves a linear system, so search the signs."""
        matrix, lengths = self._augmented(l2)
        target, thresholds = np.r_[self.target, np.zeros(len(beta))], l1 / 2 / lengths
        if not l1:
            return np.linalg.lstsq(matrix, target, rcond=0)[0] * (self.squares > 0) / lengths
        now, signs, seen = beta * lengths, np.sign(beta), set()
        for _ in range(MAX_CHANGES):
            goal, residual, active = np.zeros(len(now)), target, signs != 0
            if active.any():
                left, sizes, right = np.linalg.svd(matrix[:, active], full_matrices=False)
                fitted = target @ left - right @ (signs * thresholds)[active] / sizes
                goal[active], residual = fitted / sizes @ right, target - left @ fitted
            if (crossing := np.flatnonzero(goal * signs < 0)).size:
                # Go as far as the first coefficient to reach zero, and drop it.
                shares = now[crossing] / (now[crossing] - goal[crossing])
                now = now + shares.min() * (goal - now)
                first = crossing[shares.argmin()]
                now[first] = signs[first] = 0
                continue
            now, rho = goal, residual @ matrix
            wanting = np.where(active, 0, np.abs(rho) - thresholds)
            if wanting.max() <= 0 or signs.tobytes() in seen:
                break
            seen.add(signs.tobytes())
            signs[wanting.argmax()] = np.sign(rho[wanting.argmax()])
        return now / lengths
