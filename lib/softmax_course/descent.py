"""The one loop behind every method in the course: choose a direction, choose a step, move."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from math import isfinite
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from .directions import LBFGS, Direction, Momentum, Newton, steepest
from .inputs import check_descent, require
from .objective import Array, Objective, Point
from .steps import Armijo, StepRule

Status: TypeAlias = Literal["converged", "max_iter", "stalled", "diverged"]

FLOOR = 1e-6  # added to the loss in the stopping test, so that a minimum of zero can be reached


@dataclass(repr=False)
class Run:
    """The record of a descent. In the histories, index 0 is the start and index k is iterate k."""

    weights: Array  #: The last iterate whose loss was finite.
    best_weights: Array  #: The iterate of lowest validation loss; training loss if there is none.
    best_iteration: int  #: Its index.
    losses: Array  #: The loss at each iterate.
    validation_losses: Array  #: The validation loss at each iterate; empty if there is none.
    steps: Array  #: The accepted steps; steps[k] leads from iterate k to iterate k + 1.
    evaluations: NDArray[np.int_]  #: The running count of loss evaluations at each iterate.
    status: Status  #: "converged", "max_iter", "stalled" or "diverged".

    def __repr__(self) -> str:
        return f"Run({self.status}, {len(self.steps)} iterations, loss {self.losses[-1]:.4g})"


class Line:
    """The loss along a line. It counts its trials and keeps the latest, which is usually taken."""

    def __init__(self, point: Point, direction: Array) -> None:
        self.reach, self.trials = point.along(direction), 0
        self.t, self.point = 0.0, point

    def at(self, t: float) -> Point:
        if t != self.t:
            self.t, self.point, self.trials = t, self.reach(t), self.trials + 1
        return self.point

    def phi(self, t: float) -> float:
        return self.at(t).value


def descend(
    objective: Objective,
    step: StepRule | None = None,
    *,
    direction: Direction = steepest,
    start: ArrayLike | None = None,
    max_iter: int = 1000,
    tol: float = 1e-10,
    validation: Objective | None = None,
    callback: Callable[[Array], object] | None = None,
    progress: bool | None = None,
) -> Run:
    """Minimise `objective`, which needs only `value` and `gradient`, and return the `Run`.

    :param step: the step rule. By default the one that suits the direction, or else `Armijo()`.
    :param direction: a function from a point to a direction; by default `steepest`. Each run
        works on its own copy, so a direction with a memory can be passed again.
    :param start: the first iterate; by default zeros of `objective.shape`.
    :param tol: converge when the decrement -gᵀd is below tol·(loss + 1e-6). 0 turns that test off.
    :param validation: a second objective, evaluated at each iterate and never descended.
    :param callback: called with the weights of each iterate, the start included.
    :param progress: whether to show a bar; by default it appears after two seconds.
    """
    require(not isinstance(step, Momentum | Newton | LBFGS), "pass a direction as direction=")
    choose = deepcopy(direction)
    rule = getattr(choose, "step", Armijo()) if step is None else step
    check_descent(objective, validation, rule, choose, max_iter, tol)
    losses, validation_losses, steps, evaluations = [], [], [], [1]
    lowest, best_iteration = np.inf, 0
    status: Status = "max_iter"
    bar = tqdm(total=max_iter, leave=False, disable=progress is False, delay=0 if progress else 2)

    # An overflow is reported by the status, or rejected by the step rule, so NumPy need not warn.
    with bar, limit_threads(objective), np.errstate(over="ignore", invalid="ignore"):
        point = best = first_point(objective, start)
        t = None
        for k in range(max_iter + 1):
            losses.append(point.value)
            if validation is not None:
                validation_losses.append(validation.value(point.weights))
            if (score := (validation_losses or losses)[-1]) < lowest:
                lowest, best, best_iteration = score, point, k
            if callback is not None:
                callback(point.weights.copy())
            if not isfinite(point.value):
                status = "diverged"
                break

            d = choose(point)
            slope = float(np.vdot(point.gradient, d))
            # A negative loss may be running away, until any decrement is small next to it.
            decrement = -slope * (max(1, t) if t and point.value < 0 else 1)
            if tol and 0 <= decrement <= tol * (abs(point.value) + FLOOR):
                status = "converged"
                break
            if k == max_iter:
                break
            line = Line(point, d)
            t = rule(line.phi, point.value, slope, t)
            if t is None or not isfinite(line.phi(t)):
                status = "stalled" if t is None else "diverged"
                break
            point = line.at(t)
            steps.append(t)
            evaluations.append(evaluations[-1] + line.trials)
            bar.update()

    return Run(
        weights=point.weights,
        best_weights=best.weights.copy(),
        best_iteration=best_iteration,
        losses=np.array(losses),
        validation_losses=np.array(validation_losses),
        steps=np.array(steps, dtype=float),
        evaluations=np.array(evaluations),
        status=status,
    )


def first_point(objective: Any, start: ArrayLike | None) -> Point:
    if start is None:
        require(hasattr(objective, "shape"), "start= is needed: this objective has no shape")
        start = np.zeros(objective.shape)
    weights = np.array(start, dtype=float)
    require(np.isfinite(weights).all(), "start contains NaN or infinity")
    return objective.at(weights) if hasattr(objective, "at") else Point(objective, weights)


@cache
def blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def limit_threads(objective: Objective) -> AbstractContextManager[object]:
    """Honour `objective.threads`: on a shared machine, threads slow small products severalfold."""
    threads = getattr(objective, "threads", None)
    return blas().limit(limits=threads) if threads else nullcontext()
