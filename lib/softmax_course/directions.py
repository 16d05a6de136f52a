"""Directions: which way to go from a point. Each is a function from a Point to an array."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve
from scipy.linalg.blas import dtrsv

from .inputs import require
from .objective import Array, Point
from .steps import Armijo

Direction: TypeAlias = Callable[[Point], Array]
Solver: TypeAlias = Callable[[Array], Array]  # v -> about H⁻¹v, with the weights flattened
Preconditioner: TypeAlias = Callable[[Point, int], Solver]

# Newton-like directions have the right length already: try it first, and do not reject it.
UNIT_STEP = Armijo(initial=1.0, c=1e-4, warm_start=False)


def steepest(point: Point) -> Array:
    """d = -g."""
    return -point.gradient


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
        for shift in np.logspace(-12, 12, 50):
            try:
                factor = cho_factor(H + np.diag(shift * np.where(size > 0, size, 1)))
                return -cho_solve(factor, g.ravel()).reshape(g.shape)
            except LinAlgError:
                continue
        return -g


class LBFGS:
    """d = -Bg, where B mimics H⁻¹ on the last `memory` moves s and changes of gradient u.

    B starts from a multiple of the identity, or from `preconditioner(point, iteration)`, a
    function v -> about H⁻¹v. That is rebuilt, and the memory cleared, at iterations 0, 3, 9, 27...
    """

    step = UNIT_STEP

    def __init__(self, memory: int = 20, preconditioner: Preconditioner | None = None) -> None:
        require(memory >= 1, f"memory must be at least 1, not {memory}")
        self.memory, self.preconditioner = memory, preconditioner
        self.iteration = self.due = 0
        self.initial: Solver = np.copy
        self.w = self.g = np.empty(0)  # the previous weights and gradient

    def __call__(self, point: Point) -> Array:
        w, g = point.weights.ravel(), point.gradient.ravel()
        if self.iteration == self.due:
            self.S = self.U = np.empty((0, len(g)))
            if self.preconditioner:
                self.initial = np.copy  # frees the old one before the new one is built
                self.initial = self.preconditioner(point, self.iteration)
                self.due = max(3, 3 * self.due)
        else:
            self.remember(w - self.w, g - self.g)
        self.w, self.g, self.iteration = w, g, self.iteration + 1
        return -two_loop(g, self.S, self.U, self.initial).reshape(point.weights.shape)

    def remember(self, s: Array, u: Array) -> None:
        if s @ u > 0:
            self.S = np.concatenate([self.S, [s]])[-self.memory :]
            self.U = np.concatenate([self.U, [u]])[-self.memory :]
            if not self.preconditioner:
                self.initial = partial(np.multiply, s @ u / (u @ u))
        else:  # no positive definite B fits this pair: start afresh
            self.S = self.U = self.S[:0]


def two_loop(g: Array, S: Array, U: Array, initial: Solver) -> Array:
    """Bg, for pairs in the rows of S and U, oldest first. Each loop is one triangular solve."""
    if not len(S):
        return initial(g)
    R = S @ U.T  # dtrsv reads the upper triangle alone
    alpha = dtrsv(R, S @ g)
    q = initial(g - alpha @ U)
    return q + dtrsv(R, R.diagonal() * alpha - U @ q, trans=1) @ S
