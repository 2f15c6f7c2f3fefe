"""Signal handling for the commands that run until they are stopped."""

import asyncio
import signal


def interrupt_on(*numbers: signal.Signals) -> None:
    """Makes these raise `KeyboardInterrupt` at once, for work that blocks the event loop."""
    for number in numbers:
        signal.signal(number, signal.default_int_handler)


def stop_signal(*others: signal.Signals) -> asyncio.Event:
    """An event that SIGINT and SIGTERM set. Make it before the SDKs load, so that an early signal ends cleanly too."""
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM, *others):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop
