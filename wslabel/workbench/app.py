"""The web application: the API, the page's files, and errors as the page shows them."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from wslabel.errors import WslabelError
from wslabel.patterns import PatternError
from wslabel.workbench.api import build, learn, rules
from wslabel.workbench.bench import Workbench
from wslabel.workbench.guard import Guard, refusal


def create_app(bench: Workbench, token: str | None = None) -> FastAPI:
    app = FastAPI(openapi_url=None)  # its documentation pages would fetch scripts
    app.state.bench = bench
    app.add_middleware(Guard, token=token)
    for module in (build, rules, learn):
        app.include_router(module.router, prefix="/api")
    for kind in (WslabelError, OSError, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    mimetypes.add_type("text/javascript", ".js")  # some Windows machines say text/plain
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, PatternError):
        return refusal(400, error.cause, offset=error.offset)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return refusal(422, f"{'.'.join(map(str, first['loc'][1:])) or 'request'}: {first['msg']}.")
    return refusal(400, str(error))
