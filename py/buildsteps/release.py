"""Gives the service worker the list of a release's files."""

import json

from buildsteps.workspace import Files, sha256

_WORKER = "service-worker.js"


def completed(files: Files) -> Files:
    # Only a debugger reads source maps.
    hashes = {
        path: sha256(data)[:16]
        for path, data in files.items()
        if path != _WORKER and not path.endswith(".map")
    }
    precached, vocabularies = {}, []
    for path, digest in hashes.items():
        versioned = f"{path}?v={digest}"  # The page asks so for each file in its manifest.
        if path.startswith("vocab/"):
            vocabularies.append(versioned)
        else:
            precached[versioned if path.startswith("static/vendor/") else path] = digest
    script = files[_WORKER]
    name = sha256(json.dumps(hashes).encode() + script)[:16]
    release = {"name": name, "files": precached, "vocabularies": vocabularies}
    return files | {_WORKER: f"globalThis.RELEASE = {json.dumps(release)};\n\n".encode() + script}
