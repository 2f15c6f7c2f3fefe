"""A parser process of `build`. It imports little, since each one pays for that anew."""

import gc
import signal
from contextlib import suppress
from multiprocessing.connection import Connection

from codemap.parsing.extract import extract
from codemap.registry import Registry, UnusableLanguage
from codemap.store import pack


def work(pipe: Connection, registry: Registry, max_seconds: float) -> None:
    """Answers each path and content with packed facts, or with nothing if the language cannot be used."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()  # Reading a file makes millions of objects, and no cycles.
    with suppress(EOFError, OSError):
        pipe.send_bytes(b"")
        while True:
            path, content = pipe.recv()
            # With no handler, the signal ends the process even inside the parser's C code.
            signal.setitimer(signal.ITIMER_PROF, max_seconds)
            try:
                facts = pack(extract(path, content, registry))
            except UnusableLanguage:
                facts = b""
            signal.setitimer(signal.ITIMER_PROF, 0)
            pipe.send_bytes(facts)
