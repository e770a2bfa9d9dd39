"""Where things are, and what every step uses: commands, the lock and the cache."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
STEPS = ROOT / "py" / "buildsteps"
MODULES = ROOT / "node_modules"
BUILD = ROOT / "build"
CACHE = BUILD / "cache"
SITE = BUILD / "site"
ORIGINALS = BUILD / "originals"  # The makers' vocabularies lie here, for tests and the benchmark.

Files = dict[str, bytes]  # The keys are paths, with forward slashes.


class BuildError(Exception):
    """The build cannot go on. The message says what to do."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(
    *command: str | Path,
    failure: str,
    cwd: Path = ROOT,
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
) -> bytes:
    """Run a command quietly and return its output. If it fails, say why, and then `failure`."""
    # pip's isolated builds set PYTHONPATH so as to hide every installed package.
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    try:
        return subprocess.run(
            command,
            cwd=cwd,
            env={**inherited, **(env or {})},
            timeout=timeout,
            capture_output=True,
            check=True,
        ).stdout
    except subprocess.CalledProcessError as error:
        output = (error.stdout + error.stderr).decode(errors="replace")
        raise BuildError(f"{output[-4000:].strip()}\n{failure}") from None
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BuildError(f"{error}\n{failure}") from None


@contextmanager
def locked() -> Iterator[None]:
    """Wait for any other build. The system frees the lock even if this process is killed."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with (BUILD / "lock").open("w") as file:
        if sys.platform == "win32":
            import msvcrt

            while True:
                try:
                    msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
                    break
                except OSError:  # Windows gives up after ten seconds.
                    continue
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def read_tree(folder: Path, skip: tuple[str, ...] = ()) -> Files:
    """Every file under `folder`, but for hidden ones, bytecode caches and top folders in `skip`."""
    files = {}
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        hidden = any(part.startswith(".") or part == "__pycache__" for part in parts)
        if not hidden and parts[0] not in skip and path.is_file():
            files["/".join(parts)] = path.read_bytes()
    return files


def write_tree(folder: Path, files: Files) -> None:
    """Write the files that differ, each one whole, since a server may be reading them."""
    for name, data in files.items():
        path = folder / name
        if not (path.is_file() and path.read_bytes() == data):
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f".{path.name}.draft")
            draft.write_bytes(data)
            draft.replace(path)


def cached(name: str, inputs: Files, make: Callable[[], bytes]) -> Path:
    """A file of what `make` returns, made again only when the inputs or its module change."""
    recipe = Path(make.__code__.co_filename).read_bytes()
    listing = [(path, sha256(data)) for path, data in (*inputs.items(), ("", recipe))]
    path = CACHE / name / sha256(repr(listing).encode())
    if not path.exists():
        data = make()
        shutil.rmtree(path.parent, ignore_errors=True)
        write_tree(path.parent, {path.name: data})
    return path
