"""static/icon.svg as PNG files, which phones want for an installed page."""

import struct
import zlib
from functools import cache
from xml.etree import ElementTree

from buildsteps.workspace import ROOT, Files

_SIZES = (192, 512)


@cache
def icons() -> Files:
    """The icon is rectangles with round corners. The first fills it, and the phone rounds that."""
    ground, *tiles = ElementTree.parse(ROOT / "static/icon.svg").iterfind("{*}rect")
    return {f"static/icon-{size}.png": _png(size, _rows(size, ground, tiles)) for size in _SIZES}


def _rows(size: int, ground: ElementTree.Element, tiles: list[ElementTree.Element]) -> bytes:
    rows = [bytearray(_colour(ground) * size) for _ in range(size)]
    scale = size / float(ground.attrib["width"])
    for tile in tiles:
        x, y, width, height, radius = (
            round(float(tile.attrib[name]) * scale) for name in ("x", "y", "width", "height", "rx")
        )
        for down in range(height):
            past = max(radius - min(down, height - 1 - down) - 0.5, 0)
            inset = round(radius - (radius**2 - past**2) ** 0.5)
            span = slice(3 * (x + inset), 3 * (x + width - inset))
            rows[y + down][span] = _colour(tile) * (width - 2 * inset)
    return b"".join(b"\0" + row for row in rows)


def _colour(rectangle: ElementTree.Element) -> bytes:
    return bytes.fromhex(rectangle.attrib["fill"].removeprefix("#"))


def _png(size: int, rows: bytes) -> bytes:
    header = struct.pack(">IIBBBBB", size, size, 8, 2, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
