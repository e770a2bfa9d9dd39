"""Makes npm packages that import one another loadable in a browser, with no bundler."""

import json
import posixpath
import re

from buildsteps.workspace import MODULES, Files

_IMPORT = re.compile(rb"""(?m)^((?:import|export)\b[^'"\n]*\bfrom )['"]([@\w][^'"]*)['"]""")


def linked(packages: tuple[str, ...]) -> dict[str, Files]:
    """By package, with all that they import: its one module, naming the others by path."""
    found: dict[str, Files] = {}
    waiting = list(packages)
    while waiting:
        if (package := waiting.pop()) not in found:
            source = (MODULES / (path := _entry(package))).read_bytes()
            found[package] = {path: _with_paths(source, posixpath.dirname(path))}
            waiting += (name.decode() for _, name in _IMPORT.findall(source))
    return found


def _entry(package: str) -> str:
    about = json.loads((MODULES / package / "package.json").read_bytes())
    return posixpath.normpath(f"{package}/{about.get('module') or about['exports']['import']}")


def _with_paths(source: bytes, folder: str) -> bytes:
    def by_path(match: re.Match[bytes]) -> bytes:
        path = posixpath.relpath(f"/{_entry(match[2].decode())}", f"/{folder}")
        return match[1] + f'"./{path}"'.encode()

    return _IMPORT.sub(by_path, source)
