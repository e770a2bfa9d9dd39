"""Gives the service worker the list of a release's files."""

import json

from buildsteps.workspace import Files, sha256

_WORKER = "service-worker.js"


def completed(files: Files) -> Files:
    hashes = {path: sha256(data)[:16] for path, data in files.items() if _is_precached(path)}
    script = files[_WORKER]
    release = {"name": sha256(json.dumps(hashes).encode() + script)[:16], "files": hashes}
    return files | {_WORKER: f"globalThis.RELEASE = {json.dumps(release)};\n\n".encode() + script}


def _is_precached(path: str) -> bool:
    """The page keeps each vocabulary as it is used, and only a debugger reads source maps."""
    return not (path == _WORKER or path.startswith("vocab/") or path.endswith(".map"))
