"""A static file server for this computer alone."""

import errno
import sys
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bpelab.errors import BpeLabError

HOST = "127.0.0.1"
USUAL_PORT = 8000
# The system's own table can't be trusted: on Windows it may call JavaScript plain text.
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".mjs": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
    ".woff2": "font/woff2",
}


class SiteServer(ThreadingHTTPServer):
    """Serves `folder` at `url`. Port 0 takes any free one."""

    allow_reuse_address = sys.platform != "win32"  # there it would share a port that is in use
    request_queue_size = 128

    def __init__(self, folder: Path, port: int, base: str = "/") -> None:
        super().__init__((HOST, port), SiteHandler)
        self.folder = folder.resolve()
        self.base = base
        self.url = f"http://{HOST}:{self.server_port}{base}"

    def find(self, target: str) -> Path | None:
        path = unquote(target.partition("?")[0])
        if path.startswith(self.base):
            name = path.removeprefix(self.base) or "index.html"
            with suppress(OSError, ValueError):
                file = (self.folder / name).resolve()
                if file.is_relative_to(self.folder) and file.is_file():
                    return file
        return None


class SiteHandler(BaseHTTPRequestHandler):
    server: SiteServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        file = self.server.find(self.path)
        if not file:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        about = file.stat()
        tag = f'"{about.st_mtime_ns:x}-{about.st_size:x}"'
        unchanged = self.headers["If-None-Match"] == tag
        self.send_response(HTTPStatus.NOT_MODIFIED if unchanged else HTTPStatus.OK)
        self.send_header("Content-Type", _TYPES.get(file.suffix, "application/octet-stream"))
        self.send_header("Content-Length", str(about.st_size))
        self.send_header("Cache-Control", "no-cache")
        self.send_header("ETag", tag)
        self.end_headers()
        if self.command == "GET" and not unchanged:
            self.wfile.write(file.read_bytes())

    def do_HEAD(self) -> None:
        self.do_GET()

    def handle(self) -> None:
        with suppress(ConnectionError):  # the tab was closed
            super().handle()

    def log_message(self, *_: Any, **__: Any) -> None:
        """Requests are not worth a line each."""


def open_server(folder: Path, port: int | None) -> SiteServer:
    """Listen on `port`, or if none is asked for, on the first free one from the usual."""
    if port is not None and not 0 <= port <= 65535:
        raise BpeLabError(f"There is no port {port}. Choose one from 1024 to 65535.")
    reason = ""
    for candidate in [*range(USUAL_PORT, USUAL_PORT + 10), 0] if port is None else [port]:
        try:
            return SiteServer(folder, candidate)
        except OSError as error:
            reason = "it is in use" if error.errno == errno.EADDRINUSE else str(error.strerror)
    raise BpeLabError(f"Cannot serve on port {port or 0}: {reason}. Choose another with --port.")
