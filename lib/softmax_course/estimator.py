"""The course's solver as a scikit-learn classifier."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .descent import descend
from .directions import LBFGS
from .inputs import as_weights, require
from .model import SoftmaxLoss, softmax
from .objective import Array
from .preconditioner import NARROW, class_blocks
from .steps import Armijo

# With c = 1/4 a step that overshoots the line's minimum by more than half is cut back.
STEP = Armijo(initial=1.0, c=0.25, warm_start=False)
REASONS = {
    "max_iter": "it reached max_iter={max_iter}. Raise max_iter, or lower C",
    "stalled": "rounding error hides any further decrease. Raise tol, or lower C",
    "diverged": "the loss overflowed. Scale X down",
}


class SoftmaxRegression(ClassifierMixin, BaseEstimator):
    """Softmax regression by preconditioned L-BFGS. The features need no scaling.

    It minimises C·Σ loss + ½‖coef‖², with the intercept free, as `LogisticRegression` does, and
    `coef_`, `intercept_` and `classes_` have the same meanings and shapes. X must be dense.

    :param C: the inverse strength of the penalty; `np.inf` for none.
    :param class_weight: None, "balanced", or a dictionary from labels to weights.
    :param tol: the `tol` of `descend`. The default aims at a relative objective gap below 1e-6.
    :param max_iter: the iterations allowed before a `ConvergenceWarning`.
    """

    def __init__(
        self,
        C: float = 1.0,
        *,
        class_weight: dict[Any, float] | str | None = None,
        tol: float = 2e-8,
        max_iter: int = 5000,
    ) -> None:
        self.C, self.class_weight, self.tol, self.max_iter = C, class_weight, tol, max_iter

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the model to the rows of X and their labels y."""
        require(self.C > 0, f"C must be positive, not {self.C}")
        features, y = validate_data(self, X, y, dtype=[np.float64, np.float32])
        if np.asarray(y).dtype.kind not in "biuU":  # these are always labels, and the check is slow
            check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        binary = len(self.classes_) == 2
        require(len(self.classes_) > 1, "y holds only one class; fitting needs at least two")

        weights = as_weights(sample_weight, len(labels))
        if self.class_weight is not None:
            per_class = compute_class_weight(
                self.class_weight, classes=self.classes_, y=y, sample_weight=weights
            )
            weights = weights * per_class[labels]
        # Two classes share one w = W₁ - W₀ with W₀ = -W₁, so ‖W‖² is only half of ‖w‖².
        l2 = (2 if binary else 1) / (self.C * as_weights(weights, len(labels)).sum())
        loss = SoftmaxLoss(features, labels, l2, sample_weight=weights, centre=True)
        # Diagonal blocks give a rougher decrement, so where they may be in use, ask for more.
        tol = self.tol if self.n_features_in_ <= NARROW else self.tol / 10
        direction = LBFGS(memory=10, preconditioner=class_blocks)
        run = descend(
            loss, STEP, direction=direction, tol=tol, max_iter=self.max_iter, progress=False
        )
        if run.status != "converged":
            reason = REASONS[run.status].format(max_iter=self.max_iter)
            message = f"SoftmaxRegression did not converge: {reason}."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)

        W = np.diff(run.weights, axis=0) if binary else run.weights
        self.coef_ = W[:, :-1].copy()
        self.intercept_ = W[:, -1] - self.coef_ @ loss.origin
        self.n_iter_ = np.array([len(run.steps)])
        return self

    def _logits(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "coef_")
        features = validate_data(self, X, reset=False)
        Z = self.coef_ @ features.T + self.intercept_[:, None]
        return (np.vstack([np.zeros_like(Z), Z]) if len(Z) == 1 else Z).T

    def decision_function(self, X: ArrayLike) -> Array:
        """The (n, K) logits; with two classes, the (n,) log-odds of the second."""
        Z = self._logits(X)
        return Z[:, 1] if len(self.classes_) == 2 else Z

    def predict_proba(self, X: ArrayLike) -> Array:
        """The (n, K) probabilities, in the order of `classes_`."""
        return softmax(self._logits(X))

    def predict_log_proba(self, X: ArrayLike) -> Array:
        """The logarithms of the probabilities, finite even where those round to zero."""
        return log_softmax(self._logits(X), axis=1)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The most probable label of each row."""
        best = self._logits(X).argmax(axis=1)
        return self.classes_[best]
