import hashlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from huggingface_hub import constants


class Hub(ThreadingHTTPServer):
    """Serves `content` as every file of every repository, and can misbehave."""

    content = bytes(range(256)) * 4096
    checksum = None
    drop_after = None
    honours_ranges = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.starts = []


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


@pytest.fixture
def hub_server(monkeypatch, tmp_path):
    monkeypatch.setenv("BDDASSIST_MODELS_DIR", str(tmp_path / "models"))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    with Hub() as server:
        server.handle_error = lambda *_: None  # a paused download hangs up
        template = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
