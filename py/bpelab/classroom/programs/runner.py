"""Runs a student's program, and turns whatever it does into something to show.

This is no sandbox. The page gives the program a worker of its own, which it can end.
"""

import inspect
import io
import linecache
import sys
import traceback
from collections.abc import Iterable
from contextlib import redirect_stderr, redirect_stdout
from itertools import islice
from reprlib import repr as brief
from typing import NamedTuple, TypedDict

from bpelab.textbook.bpe import Pair, Word

FILE = "bpe.py"
MOST_OUTPUT_CHARACTERS = 100_000
MOST_FRAMES = 12
_SHAPE = "train must return a list of pairs, such as [(b'e', b's'), (b'es', b't')]"
_HINTS = {
    SystemExit: "The program ended itself before train returned. Take out the call to exit.",
    EOFError: "There is no keyboard for input() to read here. Put the value in the code.",
    RecursionError: "A function keeps calling itself. Give it a case in which it stops.",
    MemoryError: "The program ran out of memory. Look for a list that grows without end.",
}


class Arguments(TypedDict):
    words: dict[Word, int]
    merges: int
    ties: str
    alphabet: tuple[bytes, ...]


class ProgramError(TypedDict):
    message: str
    line: int | None
    traceback: str


class Outcome(NamedTuple):
    output: str
    merges: list[Pair] | None = None
    error: ProgramError | None = None


class _Flood(BaseException):
    """Not an Exception, so that the program's own `except Exception` lets it through."""


class _UnusableError(Exception):
    pass


class _Output(io.StringIO):
    flooded = False

    def write(self, text: str) -> int:
        remaining = MOST_OUTPUT_CHARACTERS - self.tell()
        if len(text) > remaining:
            super().write(text[:remaining])
            self.flooded = True
            raise _Flood
        return super().write(text)

    def close(self) -> None:
        """What was printed must outlive the program."""


def run(code: str, arguments: Arguments) -> Outcome:
    """Call the program's `train` with those of `arguments` that it takes."""
    output, merges = _Output(), None
    error: ProgramError | None = None
    lines = io.StringIO(code, newline=None).readlines()
    linecache.cache[FILE] = len(code), None, lines, FILE
    stdin, depth = sys.stdin, sys.getrecursionlimit()
    sys.stdin = io.StringIO()
    try:
        with redirect_stdout(output), redirect_stderr(output):
            merges = _call("".join(lines).removeprefix("\ufeff"), arguments)
    except _UnusableError as fault:
        error = {"message": str(fault), "line": None, "traceback": ""}
    except BaseException as fault:
        sys.setrecursionlimit(depth)
        error = _describe(fault)
    finally:
        sys.stdin = stdin
        sys.setrecursionlimit(depth)
    if output.flooded:
        message = (
            f"The program printed more than {MOST_OUTPUT_CHARACTERS:,} characters, "
            "so the run was ended. Print less, or choose a smaller corpus."
        )
        line = error["line"] if error else None
        merges, error = None, {"message": message, "line": line, "traceback": ""}
    return Outcome(output.getvalue(), merges, error)


def _call(code: str, arguments: Arguments) -> list[Pair]:
    names: dict[str, object] = {"__name__": "__main__"}
    exec(compile(code, FILE, "exec", dont_inherit=True), names)
    if not callable(train := names.get("train")):
        raise _UnusableError("There is no function called train. Define train(words, merges).")
    words, merges = arguments["words"], arguments["merges"]
    try:
        signature = inspect.signature(train)
        taken = list(signature.parameters)[2:]
        offered = {"ties": arguments["ties"], "alphabet": arguments["alphabet"]}
        options = {name: value for name, value in offered.items() if name in taken}
        signature.bind(words, merges, **options)
    except (TypeError, ValueError):
        raise _UnusableError(
            "train must take the words and the number of merges, as in train(words, merges). "
            "Give any further parameter of your own a default value."
        ) from None
    result = train(words, merges, **options)
    if isinstance(result, str | bytes | set) or not isinstance(result, Iterable):
        raise _UnusableError(f"{_SHAPE}. It returned {brief(result)}.")
    # One too many is enough to show that there are too many.
    return [_pair(item, number) for number, item in enumerate(islice(result, merges + 1), 1)]


def _pair(item: object, number: int) -> Pair:
    if isinstance(item, tuple | list) and len(item) == 2:
        left, right = (s.encode(errors="replace") if isinstance(s, str) else s for s in item)
        if isinstance(left, bytes) and isinstance(right, bytes):
            return left, right
    raise _UnusableError(f"{_SHAPE}. Item {number} of what it returned is {brief(item)}.")


def _describe(fault: BaseException) -> ProgramError:
    own = [frame for frame in traceback.extract_tb(fault.__traceback__) if frame.filename == FILE]
    line = own[-1].lineno if own else None
    if isinstance(fault, SyntaxError) and fault.filename == FILE:
        line = fault.lineno
    frames = traceback.format_list(own)
    if len(frames) > MOST_FRAMES:
        frames[MOST_FRAMES // 2 : -MOST_FRAMES // 2] = ["  ...\n"]
    ending = traceback.format_exception_only(fault)
    headline = next((each for each in ending if not each.startswith(" ")), ending[-1])
    text = ["Traceback (most recent call last):\n", *frames, *ending] if frames else ending
    return {
        "message": _HINTS.get(type(fault)) or _cut(headline).strip(),
        "line": line,
        "traceback": "".join(map(_cut, text)),
    }


def _cut(text: str) -> str:
    return text if len(text) <= 1000 else text[:1000] + "…\n"
