"""An answer that never ends, and is never silent for long enough to time out."""

import time
from typing import NamedTuple


class Drip(NamedTuple):
    from_the_start: bool = False
    """Whether even the headers drip."""
    every: float = 0.05
    status = 200

    def send(self, stream):
        """Ends by raising, once the other side has hung up."""
        stream.write(b"HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n" + (b"Via:" if self.from_the_start else b"\r\n"))
        while True:
            time.sleep(self.every)
            stream.write(b" ")
