"""One real Chromium for a whole run, and tabs in it that are signed in to the console."""

import os
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.tester import Tercet, eventually

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 900}


class Browser:
    """Scripts are off, since the console must work without them."""

    def __init__(self, chromium, console):
        self._chromium, self._console, self.complaints = chromium, console, []

    def tab(self, viewport=DESKTOP, **options):
        """A blank tab with cookies of its own. Its addresses may be relative to the console."""
        context = self._chromium.new_context(
            base_url=self._console.url, java_script_enabled=False, viewport=viewport, **options
        )
        context.on("console", lambda message: self.complaints.append(message.text))
        return context.new_page()

    def signed_in(self, token, path="/", **options):
        page = self.tab(**options)
        page.goto(path)
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()
        return page


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    """The address at which Chromium takes orders."""
    if not CHROMIUM:
        pytest.skip("Chromium is not on the PATH. `scripts/provide chromium` installs it.")
    profile = tmp_path_factory.mktemp("chromium")
    port = profile / "DevToolsActivePort"
    flags = [
        "--headless",
        "--no-sandbox",
        "--no-first-run",
        "--hide-scrollbars",
        "--disable-dev-shm-usage",
        "--remote-debugging-port=0",
    ]
    command = [CHROMIUM, *flags, *OFFLINE, f"--user-data-dir={profile}", "about:blank"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, process_group=0) as process:
        try:
            yield f"http://127.0.0.1:{eventually(lambda: port.exists() and port.read_text().split())[0]}"
        finally:
            os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture
def browser(chromium, console, monkeypatch):
    """Playwright occupies this thread's event loop, so it lasts for one test, whose commands run on another thread."""
    expect.set_options(timeout=30_000)
    command = Tercet.__call__
    with (
        sync_playwright() as playwright,
        playwright.chromium.connect_over_cdp(chromium) as connected,
        ThreadPoolExecutor(1) as elsewhere,
    ):
        monkeypatch.setattr(Tercet, "__call__", lambda *args, **env: elsewhere.submit(command, *args, **env).result())
        opened = Browser(connected, console)
        yield opened
        assert [complaint for complaint in opened.complaints if "Content Security Policy" in complaint] == []
