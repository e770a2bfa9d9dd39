"""The way from the benchmark's host to the browser, which all connections share."""

from collections.abc import Callable
from math import inf
from threading import Lock
from time import monotonic, sleep

PIECE = 8192  # Connections take turns, each sending this many bytes.


class Link:
    """Without arguments it is loopback, and only counts."""

    def __init__(self, bits_per_second: float = inf, round_trip_seconds: float = 0) -> None:
        self.sent = 0  # This counts bytes, as they are after compression.
        self._bytes_per_second = bits_per_second / 8
        self._round_trip_seconds = round_trip_seconds
        self._booked_until = 0.0
        self._lock = Lock()

    def round_trip(self) -> None:
        sleep(self._round_trip_seconds)

    def send(self, data: bytes, write: Callable[[bytes], object]) -> None:
        size = PIECE if self._bytes_per_second < inf else len(data)
        # Each piece is booked from the last one's end, so that a thread that wakes late on a busy
        # machine does not slow the link.
        due = monotonic()
        for start in range(0, len(data), size):
            piece = data[start : start + size]
            with self._lock:
                due = max(due, self._booked_until) + len(piece) / self._bytes_per_second
                self._booked_until = due
                self.sent += len(piece)
            sleep(max(0, due - monotonic()))
            write(piece)
