"""Listen, say where, and serve until Ctrl-C."""

import errno
import os
import re
import secrets
import socket
import sys
import threading
import webbrowser
from contextlib import suppress

import uvicorn

from wslabel.errors import WslabelError, logger
from wslabel.workbench.app import create_app
from wslabel.workbench.bench import Workbench
from wslabel.workbench.guard import is_loopback
from wslabel.workbench.settings import Settings

_USUAL_PORT = 8750


def serve(
    settings: Settings, host: str, port: int | None, token: str | None, open_browser: bool
) -> None:
    """Without `port`, the usual one if it is free, or else any."""
    token = token_for(host, token)
    with _listen(host, port) as listener:
        logger.info(f"Reading {settings.corpus}")
        bench = Workbench(settings)
        bench.book.rules()  # a broken file is told here, before a page is open
        threading.Thread(target=bench.warm_up, daemon=True).start()
        name = socket.gethostname() if host in ("0.0.0.0", "::") else host
        url = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/"
        url += f"?token={token}" if token else ""
        logger.info(f"Your work is saved in {settings.folder}, and rules in {bench.book.target}.")
        logger.info("Open this address, and stop with Ctrl-C:")
        print(url, flush=True)
        if open_browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        config = uvicorn.Config(
            create_app(bench, token),
            access_log=False,  # it would show the token
            log_level="warning",
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=2,
        )
        try:
            with suppress(KeyboardInterrupt):
                uvicorn.Server(config).run([listener])
        finally:
            bench.training.cancel()


def token_for(host: str, token: str | None) -> str | None:
    """Beyond loopback there is always a token: the user's, or else a new one."""
    if token and not re.fullmatch(r"[\w-]{16,}", token, re.ASCII):
        raise WslabelError("The token is too weak. Use 16 or more letters, digits, - and _.")
    return token or (None if is_loopback(host) else secrets.token_urlsafe(24))


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in the server's own terminal."""
    return sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, _USUAL_PORT if port is None else port), family=family
        )
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return _listen(host, 0)
        raise WslabelError(
            f"Cannot listen on {host}, port {port or _USUAL_PORT}: {error.strerror}. "
            "Choose another --port or --host."
        ) from None
    # Connections inherit this. Without it, each small reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
