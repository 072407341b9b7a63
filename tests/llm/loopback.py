"""What the tests' own servers share."""

import socket
import time
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from threading import Thread
from urllib.request import ProxyHandler, build_opener


class LoopbackServer(ThreadingHTTPServer):
    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, request, address):
        """A client that was paused or cancelled hangs up."""

    @contextmanager
    def serving(self):
        with self:
            Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
            try:
                yield self
            finally:
                self.shutdown()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(url):
    for _ in range(600):
        try:
            return build_opener(ProxyHandler({})).open(url).close()
        except OSError:
            time.sleep(0.1)
    raise TimeoutError(url)
