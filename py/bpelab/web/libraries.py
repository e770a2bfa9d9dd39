"""Libraries that the page downloads only when Python first imports them."""

import sys
from importlib import invalidate_caches
from pathlib import Path
from tempfile import mkdtemp

# The build puts each library on the site as a zip archive, at the path that is its key.
# Only Chat needs the last two. Like all else under vocab/, the page stores them on first use.
KEYS = {
    "chardet": "static/vendor/chardet.zip",
    "jinja2": "vocab/jinja2.zip",
    "markupsafe": "vocab/markupsafe.zip",
}


def key_of(missing: ModuleNotFoundError) -> str:
    """The key of the bytes that would mend a failed import. Any other failure is raised again."""
    if missing.name not in KEYS:
        raise missing
    return KEYS[missing.name]


def install(key: str, archive: bytes) -> None:
    path = Path(mkdtemp(), Path(key).name)
    path.write_bytes(archive)
    sys.path.append(str(path))
    invalidate_caches()
