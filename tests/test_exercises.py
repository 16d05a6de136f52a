"""Each coded solution passes its check. The stub and the usual mistakes get the right message."""

import re
import sys
from functools import cache

import numpy as np
import pytest

from chapters import CHAPTERS, exercises, tagged, tags
from softmax_course.teaching import Case, check
from softmax_course.teaching import exercises as checker

CODED = {
    re.search(r"def (\w+)", cells[1].source)[1]: (chapter, *(cell.source for cell in cells[1:]))
    for chapter, notebook in CHAPTERS.items()
    for cells in exercises(notebook)
    if "stub" in tags(cells[1])
}

# For each exercise: (text of the solution, a slip in its place, words that the advice must hold).
SLIPS = {
    "my_softmax": [
        ("Z - Z.max(axis=1, keepdims=True)", "Z", "overflow"),
        ("Z.max(axis=1, keepdims=True)", "Z.max()", "its own shift"),
        ("Z.max(", "Z.min(", "wide spread"),
        ("axis=1", "axis=0", "columns add up"),
        ("axis=1, keepdims=True", "", "whole array"),
        (", keepdims=True", "", "raised ValueError"),
    ],
    "my_gradient": [
        (" / len(y)", "", "sum instead of average"),
        ("residual.T @ X", "X.T @ residual", "transposed"),
        ("return ", "return -", "wrong sign"),
        ("residual.T @ X", "residual.T @ X[:, :-1]", "bias column"),
        ("softmax(X @ W.T)", "np.exp(X @ W.T) / np.exp(X @ W.T).sum(1)[:, None]", "overflow"),
    ],
    "hessian_times": [
        (" / len(X)", "", "sum instead of average"),
        (" - (P * a).sum(axis=1, keepdims=True)", "", "not -ppᵀ"),
    ],
    "safe_step": [
        ("2 / np", "0.5 * np", "this is L"),
        ("2 / np", "1 / np", "half the safe step"),
        (" / len(X)", "", "n times too small"),
        (", np.ones(len(X))", "", "column of ones"),
        ("[-1]", "[0]", "smallest eigenvalue"),
    ],
    "one_pass": [
        ("W = W - t", "W -= t", "changed an array"),
        ("W - t *", "W - 0.5 *", "step 2"),
        ("    return W", "        return W", "only one step"),
        (".gradient(W)", ".gradient(0 * W)", "first W"),
        ("len(X), size", "len(X) - size + 1, size", "last batch"),
    ],
    "safe_backtrack": [
        ("not phi(t) <=", "phi(t) >", "NaN was accepted"),
        (" + c * t * slope", "", "any decrease"),
        ("return t", "return t * shrink", "once too often"),
        ("shrink * t", "t / 2", "other values"),
        ("    while", "    t = shrink * t\n    while", "first trial that passes"),
    ],
    "barzilai_borwein": [
        ("np.sum(s * s) / np.sum(s * u)", "t", "every step was t"),
        ("np.sum(s * s) / np.sum(s * u)", "np.sum(s * u) / np.sum(s * s)", "h as the step"),
        ("np.sum(s * s) / np.sum(s * u)", "np.sum(s * u) / np.sum(u * u)", "other form"),
        ("np.sum(s * s) / np.sum(s * u)", "(s @ s) / (s @ u)", "matrix weights"),
        ("np.sum(s * s)", "np.linalg.norm(s, 2) ** 2", "matrix weights"),
    ],
    "precision": [("axis=0", "axis=1", "recall"), ("return ", "return 1 - ", "are wrong")],
    "best_temperature": [("Z / T", "Z * T", "1/T")],
    "uncentre": [
        ("] - W", "] + W", "wrong sign"),
        ("W[:, -1] - W", "-W", "old bias"),
        (" @ mean", " @ mean * 0", "nothing changed"),
    ],
    "condition_number": [
        ("R.T @ H @ R", "H", "H alone"),
        ("eigvalsh(R.T @ H @ R)", "eigvals(np.linalg.inv(M) @ H)", "3×3"),
        ("h[-1] / h[0]", "h[0] / h[-1]", "smallest over"),
        ("h[-1] / h[0]", "np.linalg.cond(np.linalg.inv(M) @ H)", "not symmetric"),
    ],
    "bfgs_update": [
        ("V.T @ B @ V", "V @ B @ V.T", "swapped"),
        (" + np.outer(s, s) / (s @ u)", "", "missing"),
        ("np.outer(s, s)", "s * s", "3×3"),
        ("/ (s @ u)", "/ (s @ s)", "3×3"),
    ],
    "hessian_diagonal": [(" / len(X)", "", "sum instead"), (" * (1 - P)", "", "p(1 - p)")],
    "block_counts": [
        (".sum(", ".mean(", "means"),
        (".ravel()", "", "flatten"),
        (".ravel()", ".T.ravel()", "column by column"),
        ("8, 4, 8, 4", "8, 1, 8, 16", "runs of 16"),
    ],
    "lean": [
        ("row, column =", "column, row =", "row against column"),
        ("image / image.sum()", "(image > 0) / np.sum(image > 0)", "how much ink"),
        (" / np.sum(share * row**2)", "", "covariance"),
    ],
}


@cache
def prepared(chapter):
    namespace = {}
    with np.printoptions():  # the chapter's settings must not reach other tests
        for cell in tagged(CHAPTERS[chapter], "setup"):
            exec(cell.source, namespace)
    return namespace


def solution(name):
    return re.search("```python\n(.*?)```", CODED[name][3], re.DOTALL)[1]


@pytest.fixture
def verdict(capsys):
    def run(name, answer):
        chapter, _, check_cell, _ = CODED[name]
        namespace = dict(prepared(chapter))
        exec(answer, namespace)
        capsys.readouterr()
        exec(check_cell, namespace)
        return capsys.readouterr().out

    return run


def test_every_coding_exercise_has_its_slips():
    assert SLIPS.keys() == CODED.keys()


@pytest.mark.parametrize("name", CODED)
def test_the_stub_is_not_attempted_and_the_solution_is_correct(name, verdict):
    assert verdict(name, CODED[name][1]) == f"{name}: not attempted.\n"
    assert verdict(name, solution(name)) == f"{name}: correct.\n"


@pytest.mark.parametrize(
    ("name", "right", "slip", "advice"), [(name, *slip) for name in SLIPS for slip in SLIPS[name]]
)
def test_a_usual_mistake_gets_its_advice(name, right, slip, advice, verdict):
    function = re.sub(r"\n\n\n(?!def ).*", "", solution(name), flags=re.DOTALL)  # no demonstration
    assert right in function
    message = verdict(name, function.replace(right, slip))
    assert message.startswith(f"{name}: not yet.")
    assert advice in message


def endless(x):
    while x.size:
        x = x + 1


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (lambda x: None, "forget `return`"),
        (lambda x: "two", "returned a str"),
        (lambda x: [x, 1], "returned a list"),
        (lambda x: 1 / 0, "ZeroDivisionError"),
        (lambda: 1, "TypeError"),
        (lambda x: sys.exit(), "SystemExit"),
        (lambda x: x[:1], "shape (1,)"),
        (lambda x: x + [0, 1], "entry [1] is 3, and should be 2"),
        (endless, "Does your loop end?"),
    ],
)
def test_the_checker_survives_any_answer(answer, advice, capsys, monkeypatch):
    monkeypatch.setattr(checker, "PATIENCE", 0.5)
    check(answer, Case("a pair", np.array([1.0, 2.0]), gives=[1, 2]))
    assert advice in capsys.readouterr().out
