import json

import pytest

from bpelab.web import compare, compare_audit, jobs
from references import ROOT


@pytest.fixture(scope="session")
def ask():
    """Sends a request again and again, with the bytes that it needs, as the page does."""

    def send(op, request, supplies=None, progress=None):
        function = getattr(compare, op, None) or getattr(compare_audit, op)
        for _ in range(100_000):
            jobs.start_slice()
            try:
                return json.loads(json.dumps(function(request)))
            except jobs.NeedsBytes as need:
                path = ROOT / "build/site" / need.key
                if need.key.startswith("vocab/") and not path.exists():
                    pytest.skip(f"the site was built without {need.key}")
                jobs.supply(
                    need.key, supplies[need.key] if not path.exists() else path.read_bytes()
                )
            except jobs.Unfinished as unfinished:
                if progress is not None:
                    progress.append(unfinished.progress)
        pytest.fail("the request never ends")

    return send
