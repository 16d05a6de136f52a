"""The site that `make site` built, with no network."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

from chapters import CHAPTERS, ROOT, tagged

SITE = ROOT / "docs/_build/html"
PAGES = ["index", *(f"notebooks/{name}" for name in CHAPTERS)]
PAGES += [f"docs/{path.stem}" for path in ROOT.glob("docs/*.md")]


@pytest.fixture(scope="module")
def site():
    handler = partial(SimpleHTTPRequestHandler, directory=SITE)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("name", PAGES)
def test_no_raw_tex_broken_image_or_dead_link(page, site, name):
    page.goto(f"{site}/{name}.html", wait_until="networkidle")
    expect(page.locator(".math:not(:has(mjx-container)), mjx-merror")).to_have_count(0)
    links = page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)")
    for link in {link for link in links if link.startswith(site)}:
        target = urlsplit(link)
        content = (SITE / unquote(target.path[1:])).read_bytes()
        assert not target.fragment or f'id="{unquote(target.fragment)}"'.encode() in content, link
    for image in page.locator("article img").all():
        assert image.evaluate("image => image.naturalWidth > 0 && image.alt.length > 30")
    page.evaluate("document.querySelectorAll('pre, code, .math').forEach(node => node.remove())")
    assert not re.findall(r"\$|\\[a-z(\[]", page.locator("article.bd-article").text_content())


def test_solutions_are_folded(page, site):
    page.goto(f"{site}/notebooks/01_derivation.html")
    folds = page.locator("details", has=page.locator("summary", has_text="Solution"))
    expect(folds).to_have_count(len(tagged(CHAPTERS["01_derivation"], "solution")))
    expect(folds.first.locator("p")).to_be_hidden()
    folds.first.locator("summary").click()
    expect(folds.first.locator("mjx-container").first).to_be_visible()


def test_search_finds_chapters_and_the_reference(page, site):
    for word, title in ("Wolfe", "Armijo"), ("wilson_interval", "Library"):
        page.goto(f"{site}/search.html?q={word}")
        expect(page.locator("#search-results")).to_contain_text(title)
