"""The lab's download server. It serves https://HOST/PATH as /HOST/PATH, which is how a mirror is laid out."""

import http.server
import socket
import threading
from urllib.parse import unquote, urlsplit

from lab.packages import as_bytes

IP_FREEBIND = 15
ERROR_PAGE = b"<!DOCTYPE html>\n<html><head><title>Access denied</title></head><body>Ask your proxy.</body></html>\n"


class _Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        owner = self.server.owner
        path = unquote(urlsplit(self.path).path)
        owner.requests.append(path)
        owner.queries.append(urlsplit(self.path).query)
        fault = owner.next_fault(path, self.client_address[0])
        if fault is None:
            super().do_GET()
        elif fault in ("flaky", "missing"):
            self.send_error(503 if fault == "flaky" else 404)
        else:
            body = ERROR_PAGE if fault == "html" else (owner.root / path.lstrip("/")).read_bytes()
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(
                {"cut": body[: len(body) // 2], "corrupt": body[:-1] + bytes([body[-1] ^ 1])}.get(fault, body)
            )

    def log_message(self, *arguments):
        pass


class _Listener(http.server.ThreadingHTTPServer):
    request_queue_size = 64

    def server_bind(self):
        # The lab's bridge gets its address only when the first node starts.
        self.socket.setsockopt(socket.IPPROTO_IP, IP_FREEBIND, 1)
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.socket.bind(self.server_address)


class Server:
    """.url is its address, .requests the paths asked for so far, .root the folder that it serves."""

    def __init__(self, root, address):
        self.root, self.address, self.port = root, address, 0
        self.requests, self.queries = [], []
        self._faults = []
        self._listener = None
        root.mkdir(exist_ok=True)

    @property
    def url(self):
        return f"http://{self.address}:{self.port}"

    def start(self):
        if not self._listener:
            self._listener = _Listener(
                (self.address, self.port), lambda *request: _Handler(*request, directory=self.root)
            )
            self._listener.owner = self
            self.port = self._listener.socket.getsockname()[1]
            threading.Thread(target=self._listener.serve_forever, daemon=True).start()

    def stop(self):
        """Close the port; start() opens the same one again."""
        if self._listener:
            self._listener.shutdown()
            self._listener.server_close()
            self._listener = None

    def path(self, url):
        """Where the file or folder for https://HOST/PATH lies."""
        return self.root / url.split("://")[-1]

    def add(self, url, content):
        """Serve a Path, bytes or text in place of url, and return the address at which it really is."""
        path = self.path(url)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        if isinstance(content, str | bytes):
            path.write_bytes(as_bytes(content))
        else:
            path.symlink_to(content.resolve())
        return f"{self.url}/{path.relative_to(self.root)}"

    def fault(self, kind, match="", node=None, times=None):
        """Spoil paths that contain match, for one node or all: "cut", "corrupt", "html", "missing" or "flaky" (503).

        It applies to that many requests; by default to one if flaky, else to all.
        """
        assert kind in ("cut", "corrupt", "html", "missing", "flaky"), kind
        times = times or (1 if kind == "flaky" else float("inf"))
        self._faults.append({"kind": kind, "match": match, "client": node and node.address, "left": times})

    def next_fault(self, path, client):
        for fault in self._faults:
            if fault["left"] and fault["match"] in path and fault["client"] in (None, client):
                fault["left"] -= 1
                return fault["kind"]
        return None
