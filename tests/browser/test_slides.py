"""Page through every deck at 1280×720, with no network. SLIDES=folder keeps a picture of each."""

import os

import pytest
from playwright.sync_api import expect

from chapters import CHAPTERS, code_cells
from lab import move_slider, run_chapter

CURRENT = ".slides section section.present"

# How far the slide reaches off the screen, or anything on it beyond its box, in pixels.
OVERFLOW = """slide => {
    const all = selector => [...slide.querySelectorAll(selector)];
    const cells = all(':scope > .jp-Cell').map(cell => cell.getBoundingClientRect());
    const boxes = all('.cm-scroller, .jp-RenderedHTMLCommon, .jp-OutputArea-output');
    return Math.max(
        ...cells.flatMap(cell => [cell.bottom - innerHeight, cell.right - innerWidth]),
        ...boxes.map(box => box.scrollWidth - box.clientWidth - 1));
}"""


def slides(page, url, name):
    """Open a deck, and yield the number of each slide as it comes on screen."""
    count = sum(cell.metadata.slideshow.slide_type == "slide" for cell in CHAPTERS[name].cells)
    page.goto(url(f"rise/{name}.ipynb"))
    expect(page.locator(".slides section section")).to_have_count(count)
    expect(page.locator(".jp-Notebook-footer")).to_be_hidden()  # so rise.css has been read
    page.wait_for_timeout(2000)
    for number in range(count):
        expect(page.locator(CURRENT)).to_have_id(f"slide-{number}-0")
        page.wait_for_timeout(600)
        yield number
        page.keyboard.press("Space")


@pytest.mark.parametrize("name", CHAPTERS)
def test_every_slide_fits_and_shows_its_maths(page, url, name):
    faults = []
    for number in slides(page, url, name):
        slide = page.locator(CURRENT)
        if folder := os.environ.get("SLIDES"):
            page.screenshot(path=f"{folder}/{name}_{number:02}.png")
        if (excess := slide.evaluate(OVERFLOW)) > 0:
            faults.append(f"slide {number} overflows by {excess:.0f} pixels")
        prose = " ".join(slide.locator(".jp-RenderedMarkdown:visible").all_inner_texts())
        if "$" in prose or slide.locator("mjx-merror").count():
            faults.append(f"slide {number} shows raw TeX")
    assert faults == []


def test_cells_run_and_a_slider_is_live_inside_a_deck(page, url):
    """As docs/teaching.md advises: run the chapter in JupyterLab, and then present it."""
    run_chapter(page, url, "02_constant_step")
    page.keyboard.press("Control+s")
    page.wait_for_timeout(2000)
    for _ in slides(page, url, "02_constant_step"):
        slide = page.locator(CURRENT)
        if "last three losses" in slide.inner_text():
            prompt = slide.locator(".jp-CodeCell .jp-InputPrompt").first
            slide.locator(".cm-content").first.click()
            page.keyboard.press("Shift+Enter")
            expect(prompt).to_have_text(f"[{len(code_cells(CHAPTERS['02_constant_step'])) + 1}]:")
        if "Move the slider" in slide.inner_text():
            break
    before = slide.locator(".softmax-course-picture").screenshot()
    move_slider(page)
    assert slide.locator(".softmax-course-picture").screenshot() != before
    assert slide.evaluate(OVERFLOW) <= 0
