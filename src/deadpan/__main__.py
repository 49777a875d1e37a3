"""The `deadpan` command, and `python -m deadpan`."""

import os
import signal


def main() -> None:
    """Load the command line and run it.

    Loading takes a moment, and a library that is interrupted in it may raise anything.
    """
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, _leave)
    from deadpan import cli

    signal.signal(signal.SIGINT, usual)
    cli.main()


def _leave(*_: object) -> None:
    os.write(2, b"deadpan: Interrupted.\n")
    os._exit(1)


if __name__ == "__main__":
    main()
