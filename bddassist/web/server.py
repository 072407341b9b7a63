"""What stands around the pages: the checks on every request, and starting and stopping."""

import os
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Thread
from urllib.parse import urlencode

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from bddassist.web import services
from bddassist.web.gate import Gate, secret
from bddassist.web.worker import cancel_all

# Streamlit checks the host name of WebSockets only.
MIDDLEWARE = [
    Middleware(TrustedHostMiddleware, allowed_hosts=st.get_option("server.allowedHosts")),
    Middleware(Gate),
]


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    link = f"http://127.0.0.1:{st.get_option('server.port')}/?{urlencode({'secret': secret()})}"
    print(f"bddassist is running. Open this link, and keep it to yourself:\n\n  {link}\n", flush=True)
    print("Press Ctrl+C to stop it.", flush=True)
    if not os.environ.get("BDDASSIST_NO_BROWSER"):
        Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    Thread(target=services.default_project, daemon=True).start()
    yield
    cancel_all()
