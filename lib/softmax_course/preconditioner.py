"""A cheap stand-in for the inverse Hessian of the softmax loss."""

from itertools import cycle

import numpy as np
from scipy.linalg.lapack import dpptrs, dtrttp

from .directions import Solver
from .inputs import require
from .model import SoftmaxLoss, SoftmaxPoint
from .objective import Array, Point

NARROW = 128  # up to this many features, full blocks are always worth their cost
WIDE = 1024  # above this many, they are never built
RIDGE = 1e-11  # added to a block, relative to its diagonal, so that repeated columns do no harm


def class_blocks(point: Point, iteration: int = 0) -> Solver:
    """Precondition a `SoftmaxLoss` with its Hessian's diagonal blocks, one for each class.

    Block k is Xᵀ diag(pₖ(1 - pₖ)/n) X plus the penalty. It is cut down to a diagonal above 1024
    features, and above 128 until `iteration` shows that the run is long enough to repay more.
    """
    if not isinstance(point, SoftmaxPoint):
        raise ValueError("class_blocks can precondition only a SoftmaxLoss")
    loss, P = point.objective, point.probabilities()
    K = len(P)
    curvature = loss.shares * (P * (1 - P) + 1e-16)
    if K == 2 or (P[0] == P).all():  # all blocks are equal; scaled so, one is exact
        curvature = curvature[:1] * K / max(K - 1, 1)
    diagonal = weighted_squares(loss.X, curvature)
    require(np.isfinite(diagonal).all(), "X is too large: its squares overflow")
    floor = loss.penalty + RIDGE * diagonal + (diagonal + loss.penalty == 0)
    if worth_factorising(loss, iteration):
        rows = max(600, 3 * loss.shape[1], len(loss.X) / (4 * len(curvature)))
        rows *= max(1, iteration / 27) ** 3  # a long run suggests that the sample was too small
        solve_blocks = full_blocks(loss.X, curvature, diagonal, floor, rows)
    else:
        solve_blocks = diagonal_blocks(loss.X, curvature, diagonal, floor)
    common = (floor + 1e-6 * diagonal).max(axis=0)
    average = np.full(K, 1 / K)

    def solve(v: Array) -> Array:
        # Moving all classes alike changes no probability. The blocks cannot see that, so that
        # part of v is set aside, and meets the penalty alone.
        V = v.reshape(K, -1)
        alike = average @ V
        R = solve_blocks(V - alike)
        return (R + (alike / common - average @ R)).ravel()

    return solve


def weighted_squares(X: Array, curvature: Array) -> Array:
    """curvature @ X², a few rows at a time, since X² whole would be another copy of X."""
    total, rows = np.zeros((len(curvature), X.shape[1])), 1 + 100_000 // X.shape[1]
    for i in range(0, len(X), rows):
        total += curvature[:, i : i + rows] @ X[i : i + rows] ** 2
    return total


def worth_factorising(loss: SoftmaxLoss, iteration: int) -> bool:
    """Whether full blocks fit in memory, and the run is long enough to repay their cost."""
    n, (K, width) = len(loss.X), loss.shape
    fits = K * width**2 / 2 <= max(n * width, 2**22)  # the size of X, or 32 MB
    repaid = iteration >= 9 and 8 * n * iteration >= width**2
    return fits and (width - 1 <= NARROW or (width - 1 <= WIDE and repaid))


def full_blocks(X: Array, curvature: Array, diagonal: Array, floor: Array, rows: float) -> Solver:
    """Estimate each block from the rows that matter most to it, and keep its Cholesky factor."""
    width, factors = X.shape[1], []
    for w, exact, extra in zip(curvature, diagonal, floor):
        B = sample_rows(X, w, rows)
        block = B.T @ B
        # The sample may have missed a rare feature altogether; the exact diagonal has not.
        block.flat[:: width + 1] = np.maximum(block.diagonal(), exact / 2) + extra
        factors.append(dtrttp(np.linalg.cholesky(block).T)[0])  # packed: the triangle alone

    def solve(v: Array) -> Array:
        for factor, row in zip(cycle(factors), v):
            dpptrs(width, factor, row, overwrite_b=True)  # in place
        return v

    return solve


def diagonal_blocks(X: Array, curvature: Array, diagonal: Array, floor: Array) -> Solver:
    """Centre the features as each block weights them, and then keep only their variances."""
    total = (diagonal + floor)[:, -1:]
    mean = curvature @ X / total
    mean[:, -1] = 0
    variance = np.maximum(diagonal - total * mean**2, 0) + floor

    def solve(v: Array) -> Array:
        r = (v - mean * v[:, -1:]) / variance
        r[:, -1] -= (mean * r).sum(axis=1)
        return r

    return solve


def sample_rows(X: Array, w: Array, m: float) -> Array:
    """B, of at most m rows, with BᵀB ≈ Xᵀ diag(w) X: rows are picked evenly along w's total."""
    if len(X) > m:
        gap = w.sum() / m
        picked = np.flatnonzero(np.diff(np.floor(np.cumsum(w) / gap), prepend=0))
        X, w = X[picked], np.maximum(w[picked], gap)
    return X * np.sqrt(w)[:, None]
