import pytest

import lab


@pytest.fixture(scope="session")
def browser():
    with lab.chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with lab.server(tmp_path_factory.mktemp("lab")) as url:
        yield url


@pytest.fixture
def page(browser):
    with lab.offline_page(browser) as page:
        yield page
