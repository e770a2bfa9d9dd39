"""Build, serve and test BPE Lab. Needs Python 3.11+ and Node 20+, and sets up the rest."""

import sys
from pathlib import Path

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 (an older Python must get this far)
        sys.exit("BPE Lab needs Python 3.11 or later. Get it from https://www.python.org/.")
    sys.path.insert(0, str(Path(__file__).resolve().parent / "py"))
    from buildsteps.commands import main

    sys.exit(main(sys.argv[1:]))
