"""Puts the static site together in build/site."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

from bpelab.web import libraries
from buildsteps import release, runtime, tools
from buildsteps.languages import declarations
from buildsteps.vendor import notices, vendored
from buildsteps.vocabularies import vocabularies
from buildsteps.workspace import (
    ROOT,
    SITE,
    Files,
    cached,
    locked,
    read_tree,
    run,
    sha256,
    write_tree,
)


def build_site() -> None:
    with locked():
        tools.install_node_modules()
        vocab = vocabularies() | declarations()
        write_tree(SITE, vocab)  # the engine reads them from there
        vendor = vendored()
        files = _page() | vendor | vocab | _python(vendor, vocab)
        files = release.completed(files)
        write_tree(SITE, files)
        for path in list(SITE.rglob("*")):
            if path.is_file() and path.relative_to(SITE).as_posix() not in files:
                path.unlink()


def _page() -> Files:
    static = read_tree(ROOT / "static")
    files = {f"static/{name}": data for name, data in static.items() if not name.endswith(".d.ts")}
    return files | {"index.html": (ROOT / "index.html").read_bytes()}


def _python(vendor: Files, vocab: Files) -> Files:
    """All that Python runs from in the browser, and what it works out beforehand."""
    sources = runtime.engine_sources()
    with ThreadPoolExecutor() as pool:
        opening = pool.submit(cached, "opening", sources | vocab, _opening)
        stdlib = runtime.standard_library()
        micropip = runtime.library("micropip", stdlib).read_bytes()
        on_first_use = {
            path: runtime.library(name, stdlib).read_bytes()
            for name, path in libraries.KEYS.items()
        }
        wheel_name, wheel = runtime.engine_wheel(sources, stdlib)
    parts = {
        "script": "static/vendor/pyodide/pyodide.asm.mjs",
        "wasm": "static/vendor/pyodide/pyodide.asm.wasm",
        "stdlib": "static/vendor/pyodide/python_stdlib.zip",
        "micropip": "static/vendor/micropip.zip",
        "wheel": f"static/vendor/{wheel_name}",
    }
    files = on_first_use | {
        parts["stdlib"]: stdlib.read_bytes(),
        parts["micropip"]: micropip,
        parts["wheel"]: wheel.read_bytes(),
    }
    manifest = {
        "info": runtime.pyodide_info(),
        "parts": {part: _asset(path, vendor | files) for part, path in parts.items()},
        "libraries": {path: _asset(path, files) for path in on_first_use},
        "vocab": {path: _asset(path, vocab) for path in vocab},
    }
    return files | {
        "static/generated/manifest.js": _module(json.dumps(manifest).encode()),
        "static/generated/opening.js": _module(opening.result().read_bytes()),
        "notices.txt": notices(runtime.unzipped(micropip)),
    }


def _opening() -> bytes:
    command = (sys.executable, "-m", "buildsteps.opening", SITE / "vocab")
    return run(*command, cwd=ROOT / "py", failure="The engine failed on the opening example.")


def _asset(path: str, files: Files) -> dict[str, object]:
    return {"path": path, "size": len(files[path]), "hash": sha256(files[path])[:16]}


def _module(value: bytes) -> bytes:
    return b"export default " + value.strip() + b";\n"
