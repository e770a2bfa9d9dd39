"""Serve the page on this computer."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from bpelab.cli.server import USUAL_PORT, open_server
from bpelab.cli.site import built_site, note_gaps


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help=f"default: {USUAL_PORT}, or the next free one")


def run(options: Namespace) -> None:
    site = built_site()
    note_gaps(site)
    serve(site, options.port)


def serve(folder: Path, port: int | None) -> None:
    with open_server(folder, port) as server, suppress(KeyboardInterrupt):
        print(f"BPE Lab is at {server.url} (Ctrl-C stops it)", flush=True)
        server.serve_forever()
