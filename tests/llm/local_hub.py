"""A stand-in for the Hugging Face hub, on loopback."""

import hashlib
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


class Hub(ThreadingHTTPServer):
    """Serves `content` as every file of every repository, and can misbehave."""

    content = bytes(range(256)) * 4096
    checksum = None
    drop_after = None
    honours_ranges = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.starts = []

    def handle_error(self, *_):
        """A paused download hangs up."""


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.answer(404 if "unknown" in self.path else 200, len(self.server.content))

    def do_GET(self):
        hub = self.server
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-")) if hub.honours_ranges else 0
        hub.starts.append(start)
        self.answer(206 if hub.honours_ranges else 200, len(hub.content) - start)
        self.wfile.write(hub.content[start : hub.drop_after])

    def answer(self, status, length):
        self.send_response(status)
        self.send_header("Content-Length", str(length))
        self.send_header("ETag", self.server.checksum or hashlib.sha256(self.server.content).hexdigest())
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with Hub() as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
