import pytest

from tests.browser.lab import CHROMIUM, LAPTOP, chromium, served


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def address(scratch):
    if not CHROMIUM:
        pytest.skip("Chromium is not on the PATH, and CHROMIUM does not name it")
    with served(scratch) as address:
        yield address


@pytest.fixture
def page(address):
    with chromium() as page:
        yield page


@pytest.fixture
def laptop(address):
    with chromium(**LAPTOP, density=2) as page:
        yield page
