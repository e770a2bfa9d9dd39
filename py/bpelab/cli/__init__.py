"""The command line. A command is a module with a docstring, `configure` and `run`.

`run` may return an exit status.
"""

import os
import sys
from argparse import ArgumentParser
from io import TextIOWrapper
from typing import NoReturn

from bpelab.cli import audit, check, compare, decode, encode, exercise, grade, serve, site, train
from bpelab.cli.terminal import note
from bpelab.errors import BpeLabError

COMMANDS = (serve, site, encode, decode, train, compare, audit, exercise, check, grade)


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        note(f"{self.prog}: {message}. See `{self.prog} --help`.")
        sys.exit(2)


def main(arguments: list[str] | None = None) -> int:
    # The output is the same bytes on every system and locale.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    options = _parser().parse_args(arguments)
    try:
        status = options.run(options)
        sys.stdout.flush()
    except BpeLabError as error:
        note(f"bpelab: {error}")
        return 1
    except MemoryError:
        note("bpelab: There is not enough memory for this. Try a smaller file.")
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python flushes again on its way out, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # The reader has all that it wants.
            return 141
        note(f"bpelab: Input or output failed: {error.strerror or error}.")
        return 1
    return status or 0


def _parser() -> ArgumentParser:
    parser = _Parser(prog="bpelab", description="See how text becomes tokens.")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for module in COMMANDS:
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.set_defaults(run=module.run)
        module.configure(command)
    return parser
