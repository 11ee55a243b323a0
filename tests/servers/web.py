"""A web server and a proxy that fail on demand."""

import hashlib
import http.client
import json
import re
import socket
import struct
import threading
from collections import deque
from contextlib import closing, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: http.client.HTTPMessage
    body: bytes


class FlakyServer(ThreadingHTTPServer):
    """Each request takes the next of `faults`, which may be:

    None     a normal answer
    503      or any other status, with no content
    "drop"   the connection is reset before any answer
    "reset"  half of the body, then a reset
    "short"  half of the body, then a clean close
    "stall"  half of the body, then silence
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.faults = deque()
        self.requests = []
        self.stopping = threading.Event()

    def answer(self, request):
        """The status, headers and body of a normal answer."""
        raise NotImplementedError

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.stopping.set()
        self.shutdown()
        self.server_close()


class WebServer(FlakyServer):
    """Serves `files` (a path such as "/a.gz", to its bytes), and lists those under /books/ as Google Storage does."""

    def __init__(self):
        super().__init__()
        self.files = {}
        self.redirects = {}
        self.headers = {}
        self.ranges = True
        self.etags = True
        self.lengths = True
        self.page_size = 1000

    def answer(self, request):
        url = urlsplit(request.path)
        path = unquote(url.path)
        if path == "/storage/v1/b/books/o":
            return 200, {}, self._listing(dict(parse_qsl(url.query)))
        if path in self.redirects:
            return 302, {"Location": self.redirects[path]}, b""
        if path not in self.files:
            return 404, {}, b""
        content = self.files[path]
        headers = self.headers | ({"ETag": f'"{hashlib.sha1(content).hexdigest()}"'} if self.etags else {})
        asked = re.fullmatch(r"bytes=(\d+)-(\d+)", request.headers.get("Range", ""))
        if not (asked and self.ranges):
            return 200, headers | ({} if self.lengths else {"Connection": "close"}), content
        first, last = int(asked[1]), min(int(asked[2]), len(content) - 1)
        if first > last:
            return 416, {}, b""
        return 206, headers | {"Content-Range": f"bytes {first}-{last}/{len(content)}"}, content[first : last + 1]

    def _listing(self, query):
        paths = sorted(path for path in self.files if path.startswith(f"/books/{query['prefix']}"))
        first = int(query.get("pageToken", 0))
        stop = first + self.page_size
        items = [{"name": path[len("/books/") :], "size": str(len(self.files[path]))} for path in paths[first:stop]]
        page = ({"items": items} if items else {}) | ({"nextPageToken": str(stop)} if stop < len(paths) else {})
        return json.dumps(page).encode()


class Proxy(FlakyServer):
    """Passes requests on unchanged, so that S3 signatures stay valid."""

    def __init__(self, upstream):
        super().__init__()
        self.upstream = urlsplit(upstream).netloc

    def answer(self, request):
        with closing(http.client.HTTPConnection(self.upstream)) as connection:
            headers = {name: value for name, value in request.headers.items() if name != "Expect"}
            connection.request(request.method, request.path, request.body, headers)
            response = connection.getresponse()
            kept = {name.title(): value for name, value in response.getheaders()}
            for name in ("Transfer-Encoding", "Connection"):
                kept.pop(name, None)
            return response.status, kept, response.read()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # Readers hang up when they seek.
            super().handle()

    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body)
        self.server.requests.append(request)
        try:
            fault = self.server.faults.popleft()
        except IndexError:
            fault = None
        if fault != "drop":
            status, headers, body = (fault, {}, b"") if isinstance(fault, int) else self.server.answer(request)
            self.send_response_only(status)
            for name, value in (({} if "Connection" in headers else {"Content-Length": len(body)}) | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if isinstance(fault, str) else body)
        if isinstance(fault, str):
            self._break_off(fault)

    def _break_off(self, fault):
        self.close_connection = True
        if fault == "stall":
            self.server.stopping.wait()
        elif fault != "short":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = respond

    def log_message(self, *message):
        pass
