"""The parts of the site that depend on all the rest: the service worker, and what to preload."""

import json
import posixpath
import re

from buildsteps.icons import icons
from buildsteps.workspace import Files, sha256

_WORKER = "service-worker.js"
_MAIN = "static/js/main.js"
_EARLY = "static/js/runtime/early.js"
_STYLES = "static/css/all.css"
_STYLE_LINK = re.compile(r' *<link rel="stylesheet" href="(static/css/[\w-]+\.css)">\n')
_IMPORT = re.compile(r"""(?:^|(?<=;))(?:import|export)\b[^;"(]*"(\.[^"]+)";""", re.MULTILINE)


def completed(files: Files) -> Files:
    files = files | icons()
    script = files.pop(f"static/{_WORKER}")  # it can serve only what lies beside and below it
    files["index.html"] = _with_preloads(files)
    _join_styles(files)
    # Vocabularies are kept by the page, as they are used.
    kept = {path: sha256(data)[:16] for path, data in files.items() if "vocab/" not in path}
    release = {"name": sha256(json.dumps(kept).encode() + script)[:16], "files": kept}
    return files | {_WORKER: f"globalThis.RELEASE = {json.dumps(release)};\n\n".encode() + script}


def _with_preloads(files: Files) -> bytes:
    """A browser would find the first screen's modules one level, and one round trip, at a time."""
    found = [_EARLY, _MAIN]
    for path in found:
        for name in _IMPORT.findall(files[path].decode()):
            if (target := posixpath.normpath(f"{path}/../{name}")) not in found:
                found.append(target)
    links = "".join(f'  <link rel="modulepreload" href="{path}">\n  ' for path in found[2:])
    main = f'<script type="module" src="{_MAIN}">'
    early = f'<script type="module" async src="{_EARLY}"></script>\n    '
    page = files["index.html"].decode().replace(main, early + main)
    return page.replace("</head>", f"{links}</head>").encode()


def _join_styles(files: Files) -> None:
    """Nothing is painted until the last sheet has come, so they come as one."""
    page = files["index.html"].decode()
    first, *_ = paths = _STYLE_LINK.findall(page)
    files[_STYLES] = b"\n".join(files[path] for path in paths)
    page = _STYLE_LINK.sub(lambda link: link[0].replace(first, _STYLES) * (link[1] == first), page)
    files["index.html"] = page.encode()
