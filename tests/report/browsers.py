"""Launches Chromium and Firefox offline, behind one interface."""

import os
import shutil
import socket
import time
from contextlib import contextmanager

import pytest
from marionette_driver import By
from marionette_driver.marionette import Marionette
from playwright.sync_api import sync_playwright

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
]
TIMEOUT_SECONDS = 30


def find_executable(name):
    """If `name` is not installed, skip the test, or in CI fail it."""
    fail_or_skip = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return shutil.which(name) or fail_or_skip(f"{name} was not found; on Debian, install that package")


@contextmanager
def launch_chromium():
    executable_path = find_executable("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable_path, args=CHROMIUM_FLAGS)


@contextmanager
def launch_firefox(directory):
    """Use Marionette, since Playwright supports only its own build of Firefox."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
    driver = Marionette(
        bin=find_executable("firefox-esr"),
        port=port,
        headless=True,
        workspace=str(directory),
        gecko_log=str(directory / "gecko.log"),
        prefs={"network.dns.disabled": True, "services.settings.server": "data:,"},
    )
    try:
        driver.start_session()
        driver.timeout.implicit = TIMEOUT_SECONDS
        yield FirefoxTab(driver)
    finally:
        driver.cleanup()


class ChromiumTab:
    def __init__(self, page):
        self.page = page
        self.goto, self.reload = page.goto, page.reload
        self.go_back, self.go_forward = page.go_back, page.go_forward
        self.click, self.evaluate, self.select_option = page.click, page.evaluate, page.select_option

    def type_text(self, selector, text):
        self.page.locator(selector).press_sequentially(text)


class FirefoxTab:
    def __init__(self, driver):
        self.driver = driver
        self.goto, self.reload = driver.navigate, driver.refresh
        self.go_back, self.go_forward = driver.go_back, driver.go_forward

    def click(self, selector):
        self.driver.find_element(By.CSS_SELECTOR, selector).click()

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def select_option(self, selector, value):
        self.click(f"{selector} option[value='{value}']")

    def type_text(self, selector, text):
        self.driver.find_element(By.CSS_SELECTOR, selector).send_keys(text)


def wait_until_equal(get_actual, expected):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while (actual := get_actual()) != expected and time.monotonic() < deadline:
        time.sleep(0.05)
    assert actual == expected
