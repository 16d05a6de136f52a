"""Time `SoftmaxRegression` against scikit-learn's best solver, to the same objective gap."""

import time
import warnings
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression

from softmax_course import SoftmaxRegression

GAP = 1e-6
TOLERANCES = 10 ** -np.arange(2, 12.5, 0.5)
MAX_CHOLESKY = 3000  # weights; past this, one newton-cholesky iteration outlasts the other solvers


def seconds(job, budget=1.0):
    """The best time of as many calls as fit in the budget; one call if that uses it up."""
    times = []
    while sum(times) < budget:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def objective(model, X, y):
    """C·Σ loss + ½‖coef‖², from the fitted attributes alone."""
    Z = X @ model.coef_.T + model.intercept_
    Z = np.c_[np.zeros(len(X)), Z] if Z.shape[1] == 1 else Z
    losses = logsumexp(Z, axis=1) - Z[np.arange(len(X)), np.searchsorted(model.classes_, y)]
    return model.C * losses.sum() + (model.coef_**2).sum() / 2


@dataclass
class Entry:
    ours: SoftmaxRegression
    gap: float
    peer: LogisticRegression


def qualify(X, y, C):
    """Find our gap on defaults, and the fastest solver and loosest tolerance that reach GAP."""
    with warnings.catch_warnings(action="ignore"):
        optimum = objective(SoftmaxRegression(C, tol=1e-13).fit(X, y), X, y)
        ours = SoftmaxRegression(C).fit(X, y)
        small = ours.coef_.size <= MAX_CHOLESKY
        peer, record = None, np.inf
        for solver in ["newton-cholesky"] * small + ["newton-cg", "lbfgs"]:
            for tol in TOLERANCES:
                model = LogisticRegression(C=C, solver=solver, tol=tol, max_iter=10_000)
                took = seconds(lambda model=model: model.fit(X, y), budget=0.05)
                gap = objective(model, X, y) / optimum - 1
                assert gap > -1e-9, "scikit-learn went below what was taken for the optimum"
                if gap <= GAP and took < record:
                    peer, record = model, took
                if gap <= GAP or took > record:  # a tighter tolerance only takes longer
                    break
    return Entry(ours, objective(ours, X, y) / optimum - 1, peer)
