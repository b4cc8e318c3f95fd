"""Times the preview in Chromium: from a save, until the page has drawn the changed card."""

import os
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

FIRST_CARD = "document.querySelector('figure img')"
# Chromium must reach nothing but the preview.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@contextmanager
def chromium() -> Iterator[Any]:
    from playwright.sync_api import sync_playwright

    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or sys.exit("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@contextmanager
def opened(browser: Any, program: str, folder: Path) -> Iterator[Any]:
    """Runs the preview, and gives its page."""
    command = [program, "preview", str(folder), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            page = browser.new_page()
            page.goto(process.stdout.readline().strip() if process.stdout else "")
            page.wait_for_selector("figure img")
            yield page
        finally:
            process.kill()


def seconds_to_show(page: Any, file: Path, old: str, new: str) -> float:
    """Saves the file with `old` and `new` in each other's place, which must change the first card."""
    # The last save's pictures must have come, and this one may fall at any moment between two polls.
    time.sleep(1 + random.random() / 10)
    page.evaluate(f"void (window.shown = new Promise((done) => {FIRST_CARD}.addEventListener('load', done)))")
    text = file.read_text(encoding="utf-8")
    file.write_text(text.replace(new, old, 1) if new in text else text.replace(old, new, 1), encoding="utf-8")
    start = time.perf_counter()
    page.evaluate("shown.then(() => new Promise(requestAnimationFrame))")
    return time.perf_counter() - start
