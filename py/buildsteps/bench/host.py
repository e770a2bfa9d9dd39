"""Serves the site and its peers as a good static host would: compressed, and fit to be cached."""

import gzip
from functools import cache
from pathlib import Path

from bpelab.cli.server import SiteHandler, SiteServer
from buildsteps.workspace import MODULES

_FOLDERS = {"/npm/": MODULES.resolve(), "/bench/": Path(__file__).resolve().with_name("web")}
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
}


class Host(SiteServer):
    def __init__(self, site: Path) -> None:
        super().__init__(site, 0)
        self.RequestHandlerClass = _Handler
        self.sent = 0  # bytes, compressed

    def find(self, target: str) -> Path | None:
        for prefix, folder in _FOLDERS.items():
            if target.startswith(prefix):
                file = (folder / target.removeprefix(prefix).partition("?")[0]).resolve()
                return file if file.is_relative_to(folder) and file.is_file() else None
        return super().find(target)


class _Handler(SiteHandler):
    server: Host

    def do_GET(self) -> None:  # noqa: N802
        if not (file := self.server.find(self.path)):
            self.send_error(404)
            return
        data = _compressed(file)
        self.server.sent += len(data)
        self.send_response(200)
        self.send_header("Content-Type", _TYPES.get(file.suffix, "application/octet-stream"))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Cache-Control", "max-age=600")  # as on GitHub Pages
        self.end_headers()
        self.wfile.write(data)


@cache
def _compressed(file: Path) -> bytes:
    return gzip.compress(file.read_bytes(), 6)
