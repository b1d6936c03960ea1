import os
from urllib.parse import quote

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from benchmarks import harness, postgres
from orders import demo
from orders.models import Customer
from supportbot.chat import loading
from supportbot.tools.registry import shop_tools
from tests import programs
from tests.talk import Talk

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

PASSWORD = "a-test-password"


def pytest_itemcollected(item):
    if {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db"):
        item.add_marker("database")


@pytest.fixture
def shop(db):
    """The demo shop. `an` owns DH1001-DH1005, `binh` DH2001-DH2002, `dao` DH4001-DH4004, `chi` nothing.

    DH3001 is a guest's.
    """
    demo.load(PASSWORD)


@pytest.fixture
def an(shop):
    return Customer.objects.get(user__username="an")


@pytest.fixture
def binh(shop):
    return Customer.objects.get(user__username="binh")


@pytest.fixture
def dao(shop):
    return Customer.objects.get(user__username="dao")


@pytest.fixture(scope="session")
def planner():
    """The real fast planner."""
    return loading.build_planner("fast", shop_tools(), None)


@pytest.fixture
def talk(planner, an):
    return Talk(planner, an)


@pytest.fixture(scope="session")
def running_server():
    with harness.serve() as server:
        yield server


@pytest.fixture
def server(running_server):
    """`serve --demo`, with its real web server, workers and Redis, and the demo shop put back."""
    running_server.reset()
    return running_server


@pytest.fixture(scope="module")
def postgresql():
    with programs.or_skip(), postgres.running() as started:
        yield started


@pytest.fixture(scope="module")
def browser():
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"  # Playwright keeps an event loop in this thread
    with sync_playwright() as playwright:
        yield programs.start_chromium(playwright)


@pytest.fixture
def open_page(browser, server):
    """Opens a path in a new browser profile, signed in as `username` if given. A script error fails the test."""
    contexts, errors = [], []

    def open_page(username=None, path="/", **options):
        contexts.append(browser.new_context(base_url=server.url, **{"locale": "en-GB", **options}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        if username:
            page.goto(f"/accounts/login/?next={quote(path)}")
            page.fill("[name=username]", username)
            page.fill("[name=password]", harness.PASSWORD)
            with page.expect_navigation():
                page.press("[name=password]", "Enter")
        else:
            page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
