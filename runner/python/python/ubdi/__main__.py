"""The `ubdi` command."""

import signal
import sys

from ._ubdi import command


def main() -> int:
    # Python's own handler would only set a flag, which nothing reads until the command is over.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return command(["ubdi", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
