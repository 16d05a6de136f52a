"""Directions: which way to go from a point. Each is a function from a Point to an array."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve
from scipy.linalg.blas import dtrsv

from .inputs import require
from .objective import Array, Point
from .steps import Armijo

Direction: TypeAlias = Callable[[Point], Array]
Preconditioner: TypeAlias = Callable[[Point, Array], Array]  # (point, v) -> about H⁻¹v

# Newton-like directions have the right length already: try it first, and do not reject it.
UNIT_STEP = Armijo(initial=1.0, c=1e-4, warm_start=False)


class Steepest:
    """d = -g, or -M⁻¹g with a preconditioner."""

    def __init__(self, preconditioner: Preconditioner | None = None) -> None:
        self.preconditioner = preconditioner

    def __call__(self, point: Point) -> Array:
        g = point.gradient
        return -(self.preconditioner(point, g) if self.preconditioner else g)


class Momentum:
    """d = -g + beta·(the previous d). With `restart`, a d that points uphill is replaced by -g."""

    def __init__(self, beta: float = 0.9, restart: bool = True) -> None:
        require(0 <= beta < 1, f"beta must be at least 0 and below 1, not {beta}")
        self.beta, self.restart = beta, restart
        self.previous: Array | float = 0.0

    def __call__(self, point: Point) -> Array:
        d = self.beta * self.previous - point.gradient
        if self.restart and np.vdot(point.gradient, d) >= 0:
            d = -point.gradient
        self.previous = d
        return d


class Newton:
    """Solve H d = -g, with H's diagonal raised just enough to make H positive definite."""

    step = UNIT_STEP

    def __call__(self, point: Point) -> Array:
        require(hasattr(point.objective, "hessian"), "Newton needs an objective with a hessian")
        g = point.gradient
        H = np.atleast_2d(point.objective.hessian(point.weights))
        size = np.abs(H.diagonal())
        for shift in np.logspace(-12, 12, 13):
            try:
                factor = cho_factor(H + np.diag(shift * np.where(size > 0, size, 1)))
                return -cho_solve(factor, g.ravel()).reshape(g.shape)
            except LinAlgError:
                continue
        return -g


class LBFGS:
    """d = -Bg, where B mimics H⁻¹ on the last `memory` moves s and changes of gradient u.

    B starts from the preconditioner, or the identity, scaled to fit the latest pair.
    """

    step = UNIT_STEP

    def __init__(self, memory: int = 20, preconditioner: Preconditioner | None = None) -> None:
        require(memory >= 1, f"memory must be at least 1, not {memory}")
        self.memory, self.preconditioner = memory, preconditioner or (lambda point, v: v)
        self.last: Point | None = None

    def __call__(self, point: Point) -> Array:
        g = point.gradient
        if self.last is None:
            self.pairs = Pairs(self.memory, g.size)
        else:
            self.pairs.add(point.weights - self.last.weights, g - self.last.gradient)
        self.last = point

        def precondition(v: Array) -> Array:
            return self.preconditioner(point, v.reshape(g.shape)).ravel()

        return -self.pairs.solve(g.ravel(), precondition).reshape(g.shape)


class Pairs:
    """The memory of L-BFGS: moves as rows of S, changes of gradient as rows of U."""

    def __init__(self, memory: int, size: int) -> None:
        self.S, self.U = np.empty((2, memory, size))  # a new pair overwrites the oldest
        self.SU = np.zeros((memory, memory))  # S Uᵀ, wherever the s is no newer than the u
        self.count = 0

    def add(self, s: Array, u: Array) -> None:
        if not np.vdot(s, u) > 0:  # no positive definite B fits this pair: start afresh
            self.count = 0
            return
        row = self.count % len(self.S)
        self.S[row], self.U[row] = s.ravel(), u.ravel()
        self.count += 1
        self.SU[: self.count, row] = self.S[: self.count] @ self.U[row]

    def solve(self, g: Array, precondition: Callable[[Array], Array]) -> Array:
        """Bg by the two-loop recursion. Each loop is a substitution in the triangle R."""
        if not self.count:
            return precondition(g)
        S, U = self.S[: self.count], self.U[: self.count]
        by_age = np.arange(self.count - len(S), self.count) % len(S)
        R, newest = self.SU.take(by_age, 0).take(by_age, 1), U[by_age[-1]]
        alpha, beta = np.empty((2, len(S)))
        alpha[by_age] = dtrsv(R, (S @ g)[by_age])
        r = precondition(g - alpha @ U) * (R[-1, -1] / (newest @ precondition(newest)))
        beta[by_age] = dtrsv(R, (self.SU.diagonal()[: len(S)] * alpha - U @ r)[by_age], trans=1)
        return r + beta @ S
