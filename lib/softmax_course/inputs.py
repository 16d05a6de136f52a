"""Checks on what callers pass in, kept apart so that the mathematics reads without them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .objective import Array

MAX_CLASSES = 1_000_000


def require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def as_features(X: ArrayLike) -> Array:
    X = np.asarray(X, dtype=float)
    require(X.size or len(X), "X has no rows")
    require(X.ndim == 2, f"X must have shape (samples, features), not {X.shape}")
    require(np.isfinite(X).all(), "X contains NaN or infinity")
    return X


def as_logits(logits: ArrayLike) -> Array:
    Z = np.asarray(logits, dtype=float)
    require(Z.ndim in (1, 2), f"logits must have shape (samples, classes), not {Z.shape}")
    require(Z.size, "logits has no rows or no classes")
    require(np.isfinite(Z.max(axis=-1)).all(), "a row of logits has NaN, +inf, or only -inf")
    return Z


def as_labels(y: ArrayLike, rows: int) -> NDArray[np.intp]:
    y = np.asarray(y)
    require(y.shape == (rows,), f"y must have shape ({rows},), one label per row, not {y.shape}")
    require(y.dtype.kind in "biuf", "labels must be integers; SoftmaxRegression also takes strings")
    require((y == np.floor(y)).all(), "labels must be integers, not fractional or NaN")
    require(y.min() >= 0, "labels must not be negative")
    require(float(y.max()) < MAX_CLASSES, f"labels must be below {MAX_CLASSES:,}")
    return y.astype(np.intp)


def as_weights(sample_weight: ArrayLike | None, rows: int) -> Array:
    if sample_weight is None:
        return np.ones(rows)
    s = np.asarray(sample_weight, dtype=float)
    require(s.shape == (rows,), f"sample_weight must have shape ({rows},), not {s.shape}")
    require(np.isfinite(s).all() and s.min() >= 0, "sample_weight must be finite and not negative")
    require(s.any(), "every sample weight is zero")
    return s
