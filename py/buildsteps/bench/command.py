"""The peak memory of `bpelab encode` on a large file, in each of its forms of output."""

import os
import pty
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress

from buildsteps.bench import inputs
from buildsteps.bench.figures import Row
from buildsteps.bench.inputs import MEGABYTE
from buildsteps.bench.lab import Lab
from buildsteps.workspace import ROOT

SIZE = 26
# A process starts out with its parent's peak, so a small one in between does the measuring.
_MEASURE = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "bpelab", *sys.argv[1:]], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""
_BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024


def measure(lab: Lab) -> Iterator[Row]:
    (file := lab.folder / "large.txt").write_bytes(inputs.mixed(SIZE * MEGABYTE).encode())
    for form, flags in {"ids": [], "`--json`": ["--json"], "in colour": []}.items():
        peak = _peak_megabytes(["encode", "-f", str(file), *flags], form == "in colour")
        yield Row(f"`bpelab encode`, {form}, memory", peak, SIZE, "its input", 6, "MB")


def _peak_megabytes(arguments: list[str], on_terminal: bool) -> float:
    reader, writer = pty.openpty() if on_terminal else os.pipe()
    with subprocess.Popen(
        [sys.executable, "-c", _MEASURE, *arguments],
        cwd=ROOT / "py",
        env=os.environ | {"TERM": "xterm", "NO_COLOR": ""},
        stdout=writer,
        stderr=subprocess.PIPE,
    ) as process:
        os.close(writer)
        with suppress(OSError):  # A terminal ends with an error, and a pipe with no bytes.
            while os.read(reader, MEGABYTE):
                pass
        os.close(reader)
        return int(process.communicate()[1]) * _BYTES_PER_UNIT / MEGABYTE
