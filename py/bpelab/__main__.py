"""Starts the command line, for `bpelab` and for `python -m bpelab`."""

import signal
import sys


def main() -> int:
    # While the engine is imported there is nothing to tidy up, so Ctrl-C simply ends the process.
    handler = signal.getsignal(signal.SIGINT)
    if handler is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from bpelab import cli

    try:
        signal.signal(signal.SIGINT, handler)
        return cli.main()
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
