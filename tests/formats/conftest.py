from functools import cache
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from buildsteps.workspace import CACHE, write_tree


@pytest.fixture(scope="session")
def hub():
    """The bytes of "maker/model/file" on the Hub, kept under build/. Skips if it can't be had."""
    unreachable = []

    @cache
    def get(name):
        kept = CACHE / "test-models" / name
        if kept.exists():
            return kept.read_bytes()
        if unreachable:
            pytest.skip(f"huggingface.co cannot be reached: {unreachable[0]}")
        model, _, file = name.rpartition("/")
        try:
            with urlopen(
                f"https://huggingface.co/{model}/resolve/main/{file}", timeout=60
            ) as reply:
                data = reply.read()
        except (OSError, HTTPException) as error:
            if not isinstance(error, HTTPError):
                unreachable.append(error)
            pytest.skip(f"{name} cannot be had from huggingface.co: {error}")
        write_tree(kept.parent, {kept.name: data})
        return data

    return get
