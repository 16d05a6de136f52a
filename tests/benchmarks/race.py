"""Time `SoftmaxRegression` against scikit-learn's best solver, to the same objective gap."""

import warnings
from functools import partial

import numpy as np
from scipy.stats import gmean
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from threadpoolctl import threadpool_limits

from measure import ms, peak_bytes, row, seconds, table
from problems import FASHION, GROUPS, digits
from softmax_course import SoftmaxRegression
from textbook import penalised_objective

GAP = 1e-6
TOLERANCES = 10 ** -np.arange(2, 12.5, 0.5)
MAX_CHOLESKY = 3000  # weights; past this, one newton-cholesky iteration outlasts the other solvers


@threadpool_limits.wrap(1)
def qualify(X, y, C):
    """Our gap on defaults, and the fastest solver, at the loosest tolerance, that reaches GAP."""
    optimum = penalised_objective(SoftmaxRegression(C, tol=1e-13).fit(X, y), X, y)
    ours = SoftmaxRegression(C).fit(X, y)
    peer, record = None, np.inf
    for solver in ["newton-cholesky"] * (ours.coef_.size <= MAX_CHOLESKY) + ["newton-cg", "lbfgs"]:
        for tol in TOLERANCES:
            model = LogisticRegression(C=C, solver=solver, tol=tol, max_iter=10_000)
            [took] = seconds(partial(model.fit, X, y), budget=0.05)
            gap = penalised_objective(model, X, y) / optimum - 1
            assert gap > -1e-9, "scikit-learn went below what was taken for the optimum"
            if gap <= GAP and took < record:
                peer, record = model, took
            if gap <= GAP or took > record:  # a tighter tolerance only takes longer
                break
    return penalised_objective(ours, X, y) / optimum - 1, peer


def race(title, problems):
    headings = "problem", "shape", "our gap", "peer", "peer's time", "ours", "one thread"
    table(title, *headings, "default threads", "peak memory")
    ratios = []
    for name, load in problems.items():
        try:
            X, y, C = load()
        except FileNotFoundError:
            row(name, f"not run: install dataset-fashion-mnist, or set FASHION_MNIST ({FASHION})")
            continue
        gap, peer = qualify(X, y, C)
        jobs = partial(peer.fit, X, y), partial(SoftmaxRegression(C).fit, X, y)
        with threadpool_limits(1):
            single = seconds(*jobs)
        ratios.append([np.divide(*single), np.divide(*seconds(*jobs))])
        shape = f"{len(X):,}×{X.shape[1]:,}, {len(peer.classes_)} classes"
        memory = f"{peak_bytes(jobs[1]) / X.nbytes:.1f}× X"
        speeds = *map(ms, single), *(f"{ratio:.1f}×" for ratio in ratios[-1])
        row(name, shape, f"{gap:.0e}", peer.solver, *speeds, memory)
    row("geometric mean", *[""] * 5, *(f"{ratio:.1f}×" for ratio in gmean(ratios)), "")


@threadpool_limits.wrap(1)
def other_calls():
    X, y, C = digits(1.0)
    models = qualify(X, y, C)[1].fit(X, y), SoftmaxRegression(C).fit(X, y)
    many, grid = np.tile(X, (100, 1)), {"C": np.logspace(-2, 2, 5)}
    calls = {
        "`predict_proba`, 1 row": lambda model: model.predict_proba(X[:1]),
        f"`predict_proba`, {len(many):,} rows": lambda model: model.predict_proba(many),
        "grid search, 5 values of C, 5 folds": lambda model: GridSearchCV(model, grid).fit(X, y),
    }
    table("Other calls, on scaled digits, one thread", "call", "peer", "ours", "ratio")
    for name, call in calls.items():
        theirs, ours = seconds(*(partial(call, model) for model in models))
        row(name, ms(theirs), ms(ours), f"{theirs / ours:.1f}×")


def main():
    with warnings.catch_warnings(action="ignore"):  # loose tolerances warn; the gap is the judge
        for title, problems in GROUPS.items():
            race(title, problems)
        other_calls()
