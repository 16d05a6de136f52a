"""Time `descend` against the textbook loop, on the reference experiment and on more rows."""

from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

import textbook
from measure import ms, peak_bytes, row, seconds, table
from softmax_course import Armijo, Constant, SoftmaxLoss, descend, reference_split

RULES = {
    "constant": (Constant(1.0), 1.0),
    "Armijo": (Armijo(initial=100, shrink=0.5, c=0.5, warm_start=False), textbook.armijo),
}


def ours(X, y, X_held, y_held, rule, iterations):
    train, held = SoftmaxLoss(X, y), SoftmaxLoss(X_held, y_held)
    return descend(train, rule, max_iter=iterations, tol=0, validation=held, progress=False)


def bare_arithmetic(X, X_held, run):
    """A job that does the run's matrix products and exponentials, and nothing else."""
    X, X_held, W = textbook.with_ones(X), textbook.with_ones(X_held), run.weights

    def job():
        for trials in np.diff(run.evaluations):
            Z = W @ X.T
            for _ in range(trials):
                E = np.exp(Z)
            E @ X
            np.exp(W @ X_held.T)

    return job


@threadpool_limits.wrap(1)
def main():
    X, X_held, y, y_held = reference_split()
    headings = "rule", "rows", "iterations", "textbook", "ours", "ratio", "products and exp"
    table("Descent, one thread", *headings, "peak memory")
    for name, (rule, plain_rule) in RULES.items():
        for copies, iterations in (1, 300), (10, 300), (100, 30):
            data = [np.concatenate([array] * copies) for array in (X, y, X_held, y_held)]
            fast = partial(ours, *data, rule, iterations)
            slow = partial(textbook.descend, *data, plain_rule, iterations)
            floor = bare_arithmetic(data[0], data[2], fast())
            theirs, mine, least = seconds(slow, fast, floor, budget=3)
            memory = peak_bytes(fast)
            size = f"{memory / 1e6:.1f} MB, {memory / (data[0].nbytes + data[2].nbytes):.1f}× X"
            shares = f"{theirs / mine:.1f}×", f"{least / mine:.0%}"
            row(name, f"{len(data[1]):,}", iterations, ms(theirs), ms(mine), *shares, size)
