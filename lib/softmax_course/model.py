"""The softmax model: probabilities, loss, gradient and curvature.

Callers pass and get one row per sample. Inside, logits Z and probabilities P have one *column* per
sample, because NumPy sums over a short first axis several times faster than over a short last one.
"""

from collections.abc import Callable
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from .inputs import as_features, as_labels, as_logits, as_weights, require
from .objective import Array, Point

MAX_HESSIAN = 10_000  # parameters; the matrix then takes 800 MB
SMALL = 5_000_000  # multiplications in a product, below which a second thread only gets in the way


def exponentiate(Z: Array) -> tuple[Array, Array, Array]:
    """Return (E, total, top): softmax is E / total, and log-sum-exp is top + log(total)."""
    top = Z.max(axis=0)
    E = Z - top
    np.exp(E, out=E)
    return E, E.sum(axis=0), top


def softmax(logits: ArrayLike) -> Array:
    """Turn each row of logits into probabilities: (n, K) -> (n, K)."""
    E, total, _ = exponentiate(np.ascontiguousarray(as_logits(logits).T))
    return (E / total).T


def cross_entropy(logits: ArrayLike, y: ArrayLike) -> float:
    """The mean over rows of -log softmax(logits)[y], where y holds integers 0..K-1."""
    Z = np.atleast_2d(as_logits(logits)).T
    classes, rows = Z.shape
    y = as_labels(np.atleast_1d(y), rows)
    require(y.max() < classes, f"label {y.max()} is out of range for {classes} classes")
    _, total, top = exponentiate(Z)
    return float(np.mean(top - Z[y, np.arange(rows)] + np.log(total)))


class SoftmaxLoss:
    """Mean cross-entropy on (X, y) plus l2/2·‖W‖², as a function of the weights W.

    X is (n, d), with no column of ones. W is (K, d + 1), bias last. The penalty leaves the bias
    out unless `penalise_bias` is set. `sample_weight` makes the mean a weighted one. K is
    max(y) + 1 unless `n_classes` is larger. With `centre`, W acts on X - `origin`, the mean row.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        l2: float = 0.0,
        *,
        penalise_bias: bool = False,
        sample_weight: ArrayLike | None = None,
        n_classes: int = 0,
        centre: bool = False,
    ) -> None:
        require(0 <= l2 < np.inf, f"l2 must be finite and not negative, not {l2}")
        X = as_features(X)
        n, d = X.shape
        self.y, weight = as_labels(y, n), as_weights(sample_weight, n)
        self.shares = weight / weight.sum()  # 1/n each, unless the mean is weighted
        self.top_label = int(self.y.max())
        self.shape = (max(self.top_label + 1, n_classes), d + 1)
        self.true = self.y * n + np.arange(n)  # where each true class sits in a flattened Z
        self.l2, self.penalty = l2, np.append(np.full(d, float(l2)), l2 if penalise_bias else 0.0)
        self.threads = 1 if n * (d + 1) * self.shape[0] < SMALL else None

        self.X, self.origin = np.ones((n, d + 1)), np.zeros(d)
        if centre:  # averaging the offsets from one row leaves a constant column exactly zero
            self.origin = X[0] + self.shares @ np.subtract(X, X[0], out=self.X[:, :d])
        np.subtract(X, self.origin, out=self.X[:, :d])

    def at(self, W: ArrayLike) -> "SoftmaxPoint":
        """The loss at W, with the work that its gradient and its lines can reuse."""
        W = np.asarray(W, dtype=float)
        if W.ndim != 2 or W.shape[1] != self.shape[1] or len(W) <= self.top_label:
            raise ValueError(
                f"weights of shape {W.shape} do not fit data with {self.shape[1] - 1} features "
                f"and labels up to {self.top_label}, which need shape {self.shape}"
            )
        return SoftmaxPoint(self, W, W @ self.X.T)

    def value(self, W: ArrayLike) -> float:
        """The loss at W."""
        return self.at(W).value

    def gradient(self, W: ArrayLike) -> Array:
        """(P - Y)ᵀX / n plus the penalty's gradient, in the shape of W."""
        return self.at(W).gradient

    def logits(self, W: ArrayLike) -> Array:
        """The (n, K) logits of this data under W."""
        return self.at(W).Z.T

    def hessian(self, W: ArrayLike) -> Array:
        """The matrix of second derivatives with respect to W.ravel()."""
        size = np.size(W)
        require(
            size <= MAX_HESSIAN, f"a Hessian takes {MAX_HESSIAN:,} weights at most, not {size:,}"
        )
        P, X = self.at(W).probabilities(), self.X
        K, D = len(P), X.shape[1]
        H = np.empty((K, D, K, D))
        for i, k in combinations_with_replacement(range(K), 2):
            H[i, :, k] = H[k, :, i] = (X.T * (self.shares * P[i] * ((i == k) - P[k]))) @ X
        return H.reshape(size, size) + np.diag(np.tile(self.penalty, K))

    def smoothness(self) -> float:
        """L = λmax(XᵀX/n)/2 + l2, which no curvature of this loss exceeds anywhere."""
        return float(np.linalg.norm(self.X * np.sqrt(self.shares)[:, None], 2) ** 2 / 2 + self.l2)


class SoftmaxPoint(Point):
    """The softmax loss at weights W whose logits Z are already known."""

    def __init__(self, loss: SoftmaxLoss, W: Array, Z: Array) -> None:
        self.objective, self.weights, self.Z = loss, W, Z
        self.E, self.total, top = exponentiate(Z)
        self.value = float(loss.shares @ (top - Z.take(loss.true) + np.log(self.total)))
        if loss.l2:
            self.value += float(np.vdot(W, loss.penalty * W)) / 2

    def probabilities(self) -> Array:
        return self.E / self.total

    def differentiate(self) -> Array:
        loss = self.objective
        residual = self.E * (loss.shares / self.total)  # P / n
        residual.ravel()[loss.true] -= loss.shares  # (P - Y) / n
        return residual @ loss.X + loss.penalty * self.weights

    def along(self, direction: Array) -> Callable[[float], "SoftmaxPoint"]:
        """Logits are linear in the weights, so one product serves every step along the line."""
        loss, dZ = self.objective, direction @ self.objective.X.T
        return lambda t: SoftmaxPoint(loss, self.weights + t * direction, self.Z + t * dZ)
