import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """Finds an outside test file, such as "cases/x.json", or skips the test."""

    def find(name):
        vectors = os.environ.get("BPELAB_VECTORS")
        if not vectors:
            pytest.skip("BPELAB_VECTORS does not name the folder of outside test vectors")
        folder, _, rest = name.partition("/")
        path = Path(vectors, rest) if folder == "vectors" else Path(vectors).parent / name
        if not path.exists():
            pytest.skip(f"the outside test file {name} is absent")
        return path

    return find
