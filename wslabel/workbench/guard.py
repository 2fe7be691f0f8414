"""Keep other sites and other machines away from the user's text."""

import secrets
from dataclasses import dataclass
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wslabel.workbench.faults import log_fault

LARGEST_BODY = 4_000_000  # bytes
_JSON = "application/json"
_OWN_SITE = (None, "none", "same-origin")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "object-src 'none'; require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    """
    >>> is_loopback("::1"), is_loopback("0.0.0.0"), is_loopback("localhost.example")
    (True, False, False)
    """
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass
class Guard:
    """Without a token, only loopback names are served, which defeats DNS rebinding."""

    app: ASGIApp
    token: str | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] != "http":
            return
        try:
            await (self._intercept(Request(scope)) or self.app)(scope, receive, send_with_headers)
        except Exception as error:
            await refusal(500, log_fault(error))(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        headers, host = request.headers, request.headers.get("host", "")
        name, _, port = host.rpartition(":")
        name = (name if port.isdigit() else host).strip("[]")
        opens_page = request.method == "GET" and request.scope["path"] == "/"
        if not (self.token or is_loopback(name)):
            return refusal(403, "This address is not served. Open the one in the terminal.")
        is_own = headers.get("origin") in (None, f"http://{host}", f"https://{host}")
        if not (is_own and (opens_page or headers.get("sec-fetch-site") in _OWN_SITE)):
            return refusal(403, "Requests from other sites are refused.")
        if self.token:
            cookie = f"wslabel-{port if port.isdigit() else ''}"  # browsers share them across ports
            if opens_page and self._is_token(request.query_params.get("token")):
                response = RedirectResponse(".", 303)
                response.set_cookie(cookie, self.token, httponly=True, samesite="lax")
                return response
            bearer = headers.get("authorization", "").removeprefix("Bearer ")
            if not self._is_token(bearer or request.cookies.get(cookie)):
                return refusal(401, "This needs the token. Open the address in the terminal.")
        return _refuse_body(headers) if request.method == "POST" else None

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(), (self.token or "").encode())


def _refuse_body(headers: Headers) -> Response | None:
    if not headers.get("content-type", "").startswith(_JSON):
        return refusal(415, f"Send {_JSON}.")
    if "transfer-encoding" in headers:
        return refusal(411, "Send a Content-Length.")
    if int(headers.get("content-length", 0)) > LARGEST_BODY:
        limit = f"{LARGEST_BODY // 10**6} MB"
        return refusal(413, f"This is over {limit}. Put a list this long in a file of terms.")
    return None


def refusal(status: int, error: str, **more: object) -> Response:
    return JSONResponse({"error": error, **more}, status)
