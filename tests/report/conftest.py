"""One publication, report and browser, which all tests of the report share."""

import csv
from urllib.parse import urlencode

import browsers
import duckdb
import pytest
from report_pages import (
    MARKUP,
    MARKUP_COLLECTION,
    SEED_DIRECTORY,
    TITLES,
    UNLISTED_ID,
    run_command,
    write_report,
)


@pytest.fixture(scope="session")
def input_arguments(tmp_path_factory):
    """The audited demo, with an unlisted item, and markup in titles and in a collection id."""
    directory = tmp_path_factory.mktemp("report")
    with (SEED_DIRECTORY / "fairrank_demo_items.csv").open(encoding="utf-8") as file:
        items = list(csv.DictReader(file))
    for item in items:
        item["title"] = TITLES.get(item["item_id"], f"{item['title']} {MARKUP}")
        item["collection_id"] = item["collection_id"].replace("woodwork", MARKUP_COLLECTION)
        item["is_listed"] = item["item_id"] != UNLISTED_ID
    with (directory / "items.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, items[0])
        writer.writeheader()
        writer.writerows(items)
    return [
        SEED_DIRECTORY / "fairrank_demo_votes.csv",
        "--items",
        directory / "items.csv",
        "--set",
        "audit=true",
    ]


@pytest.fixture(scope="session")
def publication(input_arguments, tmp_path_factory):
    """Published at two `as_of` times."""
    directory = tmp_path_factory.mktemp("publication")
    for as_of in ("2025-04-15", "latest"):
        result = run_command(
            "refresh", *input_arguments, "--set", f"as_of={as_of}", "--publish", directory / "ranks"
        )
        assert result.exit_code == 0, result.output
    return directory / "ranks"


@pytest.fixture(scope="session")
def database(publication):
    with duckdb.connect(publication / "fairrank.duckdb", read_only=True) as database:
        yield database


@pytest.fixture(scope="session")
def run_query(database):
    return lambda sql, *parameters: database.execute(sql, parameters).fetchall()


@pytest.fixture(scope="session")
def report_path(publication):
    return write_report(publication.parent, publication)


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop in this thread, which must not outlive the report's tests."""
    with browsers.launch_chromium() as browser:
        yield browser


@pytest.fixture
def open_page(browser):
    """Fail the test if a page logs an error or requests a subresource."""
    context, errors = browser.new_context(offline=True), []
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("console", lambda message: message.type == "error" and errors.append(message.text))
    context.on("request", lambda request: request.is_navigation_request() or errors.append(request.url))

    def open_page(path, width=1200, **view):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(f"{path.as_uri()}#{urlencode(view)}")
        page.wait_for_selector("body:not(.loading)")
        return page

    yield open_page
    context.close()
    assert errors == []
