"""The pad and the sliders, in JupyterLab."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from lab import draw, move_slider, reveal, run_chapter
from softmax_course.teaching import photograph, sketch


def test_the_drawing_pad(page, url, tmp_path):
    run_chapter(page, url, "07_your_handwriting")
    pad = reveal(page, ".digit-pad")
    verdict = pad.locator("output")
    for digit in range(10):
        draw(page, digit, seed=digit)
        expect(verdict).to_have_text(f"Read as {digit}")
        shown = [float(text) for text in pad.locator("p span").all_inner_texts()]
        assert (np.argmax(shown), sum(shown)) == (digit, pytest.approx(1, abs=0.05))

    inked = pad.locator(".input").screenshot()
    pad.get_by_role("button", name="Clear").click()
    expect(verdict).to_have_text("Draw one digit.")
    assert pad.locator(".input").screenshot() != inked

    box, screen = pad.locator(".paper").bounding_box(), page.context.new_cdp_session(page)
    for kind, y in ("touchStart", 40), ("touchMove", 110), ("touchMove", 180), ("touchEnd", None):
        fingers = [{"x": box["x"] + 110, "y": box["y"] + y}] if y else []
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    expect(verdict).to_have_text("Read as 1")

    photograph(sketch(4, side=500)).resize((2400, 2400)).save(tmp_path / "17 MB.bmp")
    Image.new("L", (200, 200), "white").save(tmp_path / "blank.png")
    (tmp_path / "<b>.png").write_text("no picture")
    for file, answer in {
        "17 MB.bmp": "Read as 4",
        "blank.png": "is blank",
        "<b>.png": "not a",
    }.items():
        with page.expect_file_chooser() as chooser:
            pad.get_by_role("button", name="Upload a photo").click()
        chooser.value.set_files(tmp_path / file)
        expect(verdict).to_contain_text(answer)


@pytest.mark.parametrize(
    "name", ["02_constant_step", "03_armijo", "04_error_analysis", "05_regularisation"]
)
def test_a_slider_redraws_after_run_all(page, url, name):
    run_chapter(page, url, name)
    picture = reveal(page, ".softmax-course-picture")
    before = picture.screenshot()
    move_slider(page)
    assert picture.screenshot() != before
