"""Time what a reader waits for: imports, commands, pictures, chapters, sliders and the pad."""

import io
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from nbclient import NotebookClient
from sklearn.datasets import load_digits

import lab
from chapters import CHAPTERS
from measure import ms, row, seconds, table
from softmax_course import digit_recognizer, read_digit
from softmax_course.teaching import photograph, sketch


def timed(name, job):
    row(name, ms(*seconds(job)))


def command(*words):
    return partial(subprocess.run, words, check=True, stdout=subprocess.DEVNULL)


def calls(folder):
    for names in "SoftmaxLoss, descend", "SoftmaxRegression":
        timed(
            f"import `{names}`",
            command(sys.executable, "-c", f"from softmax_course import {names}"),
        )
    timed("`digit_recognizer().fit`", lambda: digit_recognizer().fit(*load_digits(return_X_y=True)))
    photo = photograph(sketch(3, side=1000)).resize((4000, 3000))
    for kind in "JPEG", "PNG", "HEIF":
        file = io.BytesIO()
        photo.save(file, kind)
        timed(f"`read_digit`, 12 megapixels, {kind}", partial(read_digit, file))
    photo.save(folder / "3.jpg")
    program = Path(sys.executable).with_name("softmax-course")
    timed("`softmax-course read`, that JPEG", command(program, "read", folder / "3.jpg"))
    timed("`softmax-course start --no-launch`", command(program, "start", folder, "--no-launch"))


def widgets(folder):
    with lab.chromium() as browser, lab.server(folder) as url:
        for name, notebook in CHAPTERS.items():
            code = "".join(cell.source for cell in notebook.cells)
            with lab.offline_page(browser) as page:
                if "explore(" in code:
                    lab.run_chapter(page, url, name)
                    lab.reveal(page, ".softmax-course-picture")
                    delays = [lab.move_slider(page, share) for share in (0.1, 0.9, 0.3, 0.7, 0.5)]
                    row(f"slider of chapter {name[1]}, median", ms(median(delays)))
                if "drawing_pad(" in code:
                    lab.run_chapter(page, url, name)
                    lab.reveal(page, ".digit-pad")
                    delays = [lab.draw(page, digit, seed=1) for digit in range(10)]
                    row("pad, from lifting the pen, median", ms(median(delays)))


def main():
    table("What a reader waits for", "what", "time")
    with tempfile.TemporaryDirectory() as folder:
        calls(Path(folder))
        for name, notebook in CHAPTERS.items():
            [took] = seconds(NotebookClient(notebook).execute)
            row(f"chapter {name[1]}, Run All", f"{took:.0f} s")
        try:
            widgets(Path(folder))
        except FileNotFoundError as missing:
            row("sliders and pad", f"not run: {missing}")
