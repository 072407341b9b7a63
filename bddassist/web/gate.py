"""Admits only the user's own browser: the app writes files and runs code."""

import hashlib
import os
import secrets

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from step_index.folders import data_folder

HEALTH = "/_stcore/health"
COOKIE_SECONDS = 30 * 24 * 3600
HEADERS = [
    # Whatever ends up on a page, the browser fetches nothing from elsewhere, and no other site can frame it.
    (
        b"content-security-policy",
        b"default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'",
    ),
    (b"referrer-policy", b"same-origin"),
]
ASK_FOR_SECRET = """<!doctype html><html lang="en"><meta charset="utf-8"><title>bddassist</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<body style="font: 16px/1.5 system-ui; max-width: 28rem; margin: 20vh auto; padding: 1rem">
<h1>This bddassist is private</h1>
<p>{}Open the link that was printed when it started, or paste the secret from the end of that link.
<form><label>Secret <input name="secret" type="password" autofocus required></label>
<button>Open</button></form>
"""


def secret() -> str:
    """Made once and kept, so that links and open tabs outlive a restart."""
    if chosen := os.environ.get("BDDASSIST_SECRET"):
        return chosen
    path = data_folder() / "secret"
    path.touch(mode=0o600)
    if not path.read_text("utf-8").strip():
        path.write_text(secrets.token_urlsafe(24), "utf-8")
    return path.read_text("utf-8").strip()


class Gate:
    """ASGI middleware. The secret arrives once in the link, and from then on in a cookie."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.secret = secret()
        self.ticket = hashlib.sha256(self.secret.encode()).hexdigest()
        # Browsers share cookies among ports, so apps with other secrets need other names.
        self.cookie = f"bddassist-{self.ticket[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *HEADERS]
            await send(message)

        answer: ASGIApp = self.app
        if scope["type"] != "lifespan" and (instead := self._instead(HTTPConnection(scope))):
            answer = instead if scope["type"] == "http" else WebSocketClose(1008)
        await answer(scope, receive, send_with_headers)

    def _instead(self, request: HTTPConnection) -> Response | None:
        # Streamlit's own check ignores the port, which would admit any other page on localhost.
        origin = request.headers.get("origin")
        if origin and origin.partition("://")[2] != request.headers.get("host"):
            return PlainTextResponse("Other sites may not use bddassist.", 403)
        given = request.query_params.get("secret")
        if given is not None and _same(given.strip(), self.secret):
            welcome = RedirectResponse(request.url.remove_query_params("secret"), 303)
            welcome.set_cookie(self.cookie, self.ticket, COOKIE_SECONDS, httponly=True, samesite="lax")
            return welcome
        if request.scope["path"] == HEALTH or _same(request.cookies.get(self.cookie, ""), self.ticket):
            return None
        return HTMLResponse(ASK_FOR_SECRET.format("" if given is None else "That is not its secret. "), 401)


def _same(given: str, expected: str) -> bool:
    return secrets.compare_digest(given.encode(), expected.encode())
