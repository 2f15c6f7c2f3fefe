"""The entry point. `python main.py` alone starts the daemon; with arguments it is `tercet`."""

import atexit
import gc
import sys
from pathlib import Path


def main(default: tuple[str, ...] = ()) -> None:
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    from cli.app import run

    # At exit Python would search all of the SDKs' objects for garbage, several times.
    atexit.register(gc.freeze)
    run(sys.argv[1:] or list(default))


if __name__ == "__main__":
    main(default=("serve",))
