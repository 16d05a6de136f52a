"""Checks on what callers pass in, kept apart so that the mathematics reads without them."""

from numbers import Integral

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


def check_descent(
    objective: object,
    validation: object,
    step: object,
    direction: object,
    max_iter: int,
    tol: float,
) -> None:
    methods = hasattr(objective, "value") and hasattr(objective, "gradient")
    require(methods, "the objective must have the methods value(w) and gradient(w)")
    is_loss = validation is None or hasattr(validation, "value")
    require(is_loss, "validation must be an objective, such as SoftmaxLoss(X, y)")
    require(is_function(step), "step must be a rule, such as Constant(0.1) or Armijo()")
    require(is_function(direction), "direction must be a function of a point, such as Newton()")
    counts = isinstance(max_iter, Integral) and max_iter >= 0
    require(counts, f"max_iter must be an integer and not negative, not {max_iter}")
    require(tol >= 0, f"tol must not be negative, not {tol}")


def is_function(thing: object) -> bool:
    return callable(thing) and not isinstance(thing, type)
