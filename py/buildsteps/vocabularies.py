"""The bundled vocabularies, each checked against the hash in the catalog."""

from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import urlopen

from bpelab.formats.catalog import Download, downloads
from buildsteps.workspace import CACHE, MODULES, BuildError, Files, say, sha256, write_tree

HUB = "https://huggingface.co"


def vocabularies() -> Files:
    """The site works without the Hub's files, so those that cannot be had are left out."""
    files = {}
    reachable = True
    for download in downloads():
        kept = CACHE / "hub" / download.sha256
        if download.npm:
            files[f"vocab/{download.file}"] = _from_npm(download)
            continue
        if reachable and not kept.exists():
            reachable = _try_hub(download)
        if kept.exists():
            files[f"vocab/{download.file}"] = kept.read_bytes()
        else:
            say(f"Warning: the site is built without {download.file}. Build again to retry.")
    return files


def _from_npm(download: Download) -> bytes:
    path = MODULES / download.npm
    if not path.exists() or sha256(data := path.read_bytes()) != download.sha256:
        raise BuildError(f"{path} is not the pinned file. Delete node_modules and try again.")
    return data


def _try_hub(download: Download) -> bool:
    """Put a file in the cache if it can be had, and say whether the Hub answered at all."""
    url = f"{HUB}/{download.hub}"
    say(f"Downloading {url}...")
    try:
        with urlopen(url, timeout=15) as response:
            data = response.read()
    except (OSError, HTTPException) as error:
        say(f"Warning: that failed ({error}).")
        return isinstance(error, HTTPError)
    if sha256(data) == download.sha256:
        write_tree(CACHE / "hub", {download.sha256: data})
    else:
        say("Warning: that is not the pinned file.")
    return True
