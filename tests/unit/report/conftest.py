"""Headless Chromium, and a web server on loopback for the report folders that tests make."""

import functools
import http.server
import os
import shutil
import threading

import pytest

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
TIMEOUT_MS = 60_000


class Files(http.server.SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *_arguments):
        pass


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    program = os.environ.get("GPUFLEET_CHROMIUM") or shutil.which("chromium")
    assert program, "The page's tests need chromium on PATH, or its path in GPUFLEET_CHROMIUM."
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture(scope="module")
def address_of(tmp_path_factory):
    root = tmp_path_factory.getbasetemp()
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Files, directory=root)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield lambda path: f"http://127.0.0.1:{server.server_port}/{path.relative_to(root)}"
        server.shutdown()


@pytest.fixture
def visit(browser, address_of):
    """Open a report. Afterwards it must have logged no error and asked for nothing but itself."""
    tab, complaints = browser.new_page(viewport={"width": 1280, "height": 900}), []
    tab.set_default_timeout(TIMEOUT_MS)
    # Browsers count loopback as secure, and give it what a page over plain HTTP lacks.
    tab.add_init_script("delete Navigator.prototype.clipboard")
    tab.on("pageerror", lambda error: complaints.append(str(error)))
    tab.on("console", lambda message: complaints.append(message.text))
    tab.on("request", lambda request: "/fleet.html" in request.url or complaints.append(request.url))

    def open_report(path, anchor="", as_file=False):
        page = path / "fleet.html"
        tab.goto((page.as_uri() if as_file else address_of(page)) + anchor)
        return tab

    yield open_report
    tab.close()
    assert complaints == []
