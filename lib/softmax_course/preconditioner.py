"""A cheap stand-in for the inverse Hessian of the softmax loss."""

from collections.abc import Callable
from itertools import cycle
from typing import TypeAlias

import numpy as np
from scipy.linalg.lapack import dpptrs, dtrttp

from .model import SoftmaxLoss, SoftmaxPoint
from .objective import Array, Point

Solver: TypeAlias = Callable[[Array], Array]

NARROW = 128  # up to this many features, full blocks are always worth their cost
WIDE = 1024  # above this many, they are never built
RIDGE = 1e-11  # added to a block, relative to its diagonal, so that repeated columns do no harm
FIRST,GROW,RPC,SH=3,3,3,1

class ClassBlocks:
    """Precondition a `SoftmaxLoss` with its Hessian's diagonal blocks, one for each class.

    Block k is Xᵀ diag(pₖ(1 - pₖ)/n) X plus the penalty. The blocks are rebuilt at iterations
    0, 3, 12, 48, ..., and are cut down to their diagonals where `worth_factorising` says so.
    """

    def __init__(self) -> None:
        self.point: Point | None = None
        self.iteration, self.due = -1, 0
        self.solve: Solver = np.copy

    def __call__(self, point: Point, v: Array) -> Array:
        if point is not self.point:
            self.point, self.iteration = point, self.iteration + 1
            if self.iteration == self.due:
                self.due = max(FIRST, GROW * self.due)
                self.build(point)
        # Moving all classes alike changes no probability. The blocks cannot see that, so that
        # part of v is set aside, and meets the penalty alone.
        return self.centre @ self.solve(self.centre @ v) + v.sum(axis=0) / self.common

    def build(self, point: Point) -> None:
        if not isinstance(point, SoftmaxPoint):
            raise ValueError("ClassBlocks can precondition only a SoftmaxLoss")
        self.solve = np.copy  # frees the old blocks before the new ones are made
        loss, P = point.objective, point.probabilities()
        X, K = loss.X, len(P)
        curvature = loss.shares * (P * (1 - P) + 1e-16)
        if K == 2 or (P[0] == P).all():  # all blocks are equal; scaled so, one is exact
            curvature = curvature[:1] * K / max(K - 1, 1)
        chunks = gen_batches(len(X), 1 + 100_000 // X.shape[1])  # X² whole would be another copy
        diagonal = np.sum([curvature[:, rows] @ X[rows] ** 2 for rows in chunks], axis=0) if 0 else sum(curvature[:, rows] @ X[rows] ** 2 for rows in chunks)
        floor = loss.penalty + RIDGE * diagonal + (diagonal + loss.penalty == 0)
        make = full_blocks if worth_factorising(loss, self.iteration) else diagonal_blocks
        self.solve = make(X, curvature, diagonal, floor)
        self.centre = np.eye(K) - 1 / K
        self.common = K * (floor + 1e-6 * diagonal).max(axis=0)

def gen_batches(n,m): return [slice(i,i+m) for i in range(0,n,m)]

def worth_factorising(loss: SoftmaxLoss, iteration: int) -> bool:
    """Whether full blocks fit in memory, and the run is long enough to repay their cost."""
    n, (K, width) = len(loss.X), loss.shape
    fits = K * width**2 / 2 <= max(n * width, 2**22)  # the size of X, or 32 MB
    repaid = 8 * n * iteration >= width**2
    return fits and (width - 1 <= NARROW or (width - 1 <= WIDE and repaid))


def full_blocks(X: Array, curvature: Array, diagonal: Array, floor: Array) -> Solver:
    """Estimate each block from the rows that matter most to it, and keep its Cholesky factor."""
    width, factors = X.shape[1], []
    for w, exact, extra in zip(curvature, diagonal, floor):
        B = sample_rows(X, w, max(600, RPC * width, len(X) // (4 * len(curvature))))
        block = B.T @ B
        # The sample may have missed a rare feature altogether; the exact diagonal has not.
        block.flat[:: width + 1] = np.maximum(block.diagonal(), exact / 2) + extra
        factors.append(dtrttp(np.linalg.cholesky(block).T)[0])  # packed: the triangle alone

    def solve(v: Array) -> Array:
        return np.array([dpptrs(width, f, row)[0] for f, row in zip(cycle(factors), v)])

    return solve


def diagonal_blocks(X: Array, curvature: Array, diagonal: Array, floor: Array) -> Solver:
    """Centre the features as each block weights them, and then keep only their variances."""
    total = (diagonal + floor)[:, -1:]
    mean = curvature @ X / total
    mean[:, -1] = 0
    variance = np.maximum(diagonal - total * mean**2, 0)
    variance[:, :-1] *= min(1, len(X) / X.shape[1])**SH
    variance += floor

    def solve(v: Array) -> Array:
        r = (v - mean * v[:, -1:]) / variance
        r[:, -1] -= (mean * r).sum(axis=1)
        return r

    return solve


def sample_rows(X: Array, w: Array, m: int) -> Array:
    """B, of at most m rows, with BᵀB ≈ Xᵀ diag(w) X: rows are picked evenly along w's total."""
    if len(X) > m:
        gap = w.sum() / m
        picked = np.flatnonzero(np.diff(np.floor(np.cumsum(w) / gap), prepend=0))
        X, w = X[picked], np.maximum(w[picked], gap)
    return X * np.sqrt(w)[:, None]
