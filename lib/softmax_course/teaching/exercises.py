"""One checker for every coding exercise. The notebook supplies the cases and the usual mistakes."""

import sys
import time
from collections.abc import Callable, Mapping
from copy import deepcopy
from types import FrameType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..objective import Array

PATIENCE = 5.0  # seconds that an answer may run on one case


class Case:
    """A call with `arguments` and what it `gives`, named by `about`.

    `mistakes` maps advice to the wrong result that calls for it.
    """

    def __init__(
        self,
        about: str,
        *arguments: Any,
        gives: ArrayLike,
        mistakes: Mapping[str, ArrayLike] | None = None,
    ) -> None:
        self.about, self.arguments = about, arguments
        self.right, self.mistakes = np.asarray(gives, dtype=float), mistakes or {}

    def fault(self, answer: Callable[..., Any]) -> str | None:
        """What is wrong with the answer on this case, if anything."""
        arguments = deepcopy(self.arguments)
        with np.errstate(all="ignore"):
            result = run_briefly(answer, arguments)
        if result is None:
            return "it returned None. Did you forget `return`?"
        for before, after in zip(self.arguments, arguments):
            if isinstance(before, np.ndarray) and not np.array_equal(before, after):
                return "it changed an array that it was given. Work on a `.copy()` of it."
        try:
            numbers = np.real_if_close(result).astype(float)
        except (TypeError, ValueError):
            return f"it returned a {type(result).__name__}, where a number or an array is due."
        return None if same(numbers, self.right) else self.diagnose(numbers)

    def diagnose(self, result: Array) -> str:
        right = self.right
        usual = {
            **self.mistakes,
            "the result is transposed.": right.T,
            "the result has the wrong sign.": -right,
        }
        for advice, wrong in usual.items():
            if same(result, np.asarray(wrong, dtype=float)):
                return advice
        if result.shape != right.shape:
            return f"the result has shape {result.shape}, and should have shape {right.shape}."
        if not np.isfinite(result).all():
            return "the result holds NaN or infinity. Look for an overflow, log 0 or 0/0."
        worst = np.unravel_index(np.abs(result - right).argmax(), right.shape)
        entry = f"entry {list(map(int, worst))}" if worst else "the result"
        return f"{entry} is {result[worst]:.6g}, and should be {right[worst]:.6g}."


def check(answer: Callable[..., Any], *cases: Case) -> None:
    """Try `answer` on each case, and print one line: correct, not attempted, or what is wrong."""
    name = getattr(answer, "__name__", "answer")
    for case in cases:
        try:
            fault = case.fault(answer)
        except NotImplementedError:
            print(f"{name}: not attempted.")
            return
        except (Exception, SystemExit) as error:
            fault = f"it raised {type(error).__name__}: {error}"
        if fault:
            print(f"{name}: not yet. On {case.about}, {fault}")
            return
    print(f"{name}: correct.")


def same(a: Array, b: Array) -> bool:
    scale = np.abs(b[np.isfinite(b)]).max(initial=0)
    return a.shape == b.shape and np.allclose(a, b, rtol=1e-6, atol=1e-9 * scale + 1e-14)


def run_briefly(answer: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Call the answer, but break out of an endless loop, so that Run All completes."""
    deadline, earlier = time.monotonic() + PATIENCE, sys.gettrace()

    def watch(frame: FrameType, event: str, argument: object) -> Any:
        if time.monotonic() > deadline:
            raise TimeoutError(f"still running after {PATIENCE:g} seconds. Does your loop end?")
        return watch

    sys.settrace(watch)
    try:
        return answer(*arguments)
    finally:
        sys.settrace(earlier)
