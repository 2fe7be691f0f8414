"""Run `wslabel serve`, and work its page in Chromium. The browser tests use this too."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from playwright.sync_api import Browser, Locator, sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = os.environ.get("WSLABEL_CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
LAPTOP: Any = {"width": 1366, "height": 768}


@dataclass
class Server:
    url: str
    process: "subprocess.Popen[str]"


@contextmanager
def serving(*arguments: object, **popen: Any) -> Iterator[Server]:
    """On a free port of loopback, unless the arguments name one."""
    command = [sys.executable, "-m", "wslabel", "serve", "--no-browser", "--port", "0"]
    command += map(str, arguments)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **popen) as process:
        try:
            assert process.stdout is not None
            if not (url := process.stdout.readline().strip()):
                raise RuntimeError(f"wslabel serve ended with {process.wait()}")
            yield Server(url, process)
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(10)
            finally:
                process.kill()


@contextmanager
def chromium() -> Iterator[Browser]:
    """The installed one, or else Playwright's own."""
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-sync"]
        with playwright.chromium.launch(executable_path=CHROMIUM, args=flags) as browser:
            yield browser


def drag(passage: Locator, first: str, last: str | None = None) -> None:
    """From inside the first token spelled `first`, to inside the next one spelled `last`."""
    tokens = passage.locator(".token")
    tokens.first.scroll_into_view_if_needed()
    words = tokens.all_text_contents()
    start = words.index(first)
    boxes = [tokens.nth(n).bounding_box() for n in (start, words.index(last or first, start))]
    mouse = passage.page.mouse
    for box, press in zip(boxes, (mouse.down, mouse.up)):
        assert box is not None
        mouse.move(box["x"] + min(box["width"] / 2, 12), box["y"] + min(box["height"] / 2, 8))
        press()
