"""Standard streams for an answer. What it may do to the real ones, it may do to these."""

import contextlib
import io
import sys
from collections.abc import Iterator
from typing import Any

OUTPUT_LIMIT = 2000

# Python closes a stream, and the file under it, when the last reference to it goes.
_kept_open: list[object] = []


class Tail(io.BufferedIOBase):
    """Keeps the start and the end of what is written to it. No answer can close it."""

    name = "<printed>"
    mode = "wb"
    kept = first = b""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.kept = (self.kept + bytes(data))[-OUTPUT_LIMIT:]
        self.first += bytes(data)[: OUTPUT_LIMIT - len(self.first)]
        return len(data)

    def fileno(self) -> int:
        return 1  # the real one. Writing to it works, but is not kept.

    def close(self) -> None:
        pass

    def detach(self) -> Any:
        return self

    @property
    def raw(self) -> Any:
        return self

    def as_text(self) -> io.TextIOWrapper:
        stream = io.TextIOWrapper(self, encoding="utf-8", errors="backslashreplace")
        vars(stream)["mode"] = "w"  # as `open` does
        return stream

    def take(self, start: bool = False) -> str:
        """What has been printed since the last time: its end or, of an endless loop, its start."""
        for stream in [sys.stdout, sys.stderr]:
            with contextlib.suppress(Exception):  # the answer may have put anything there
                stream.flush()
        first, kept, self.first, self.kept = self.first, self.kept, b"", b""
        if start and len(kept) == OUTPUT_LIMIT:
            return "\n".join([*first.decode("utf-8", "replace").splitlines()[:20], "..."])
        return ("..." if len(kept) == OUTPUT_LIMIT else "") + kept.decode("utf-8", "replace")


def capture() -> Tail:
    """From now on, keep the end of what is printed."""
    tail = Tail()
    sys.stdout = sys.__stdout__ = tail.as_text()  # type: ignore[misc]
    sys.stderr = sys.__stderr__ = tail.as_text()  # type: ignore[misc]
    return tail


@contextlib.contextmanager
def spare_streams() -> Iterator[None]:
    """For loading an answer a second time: it finds streams that its first copy has not wrapped."""
    previous = sys.stdin, sys.stdout, sys.stderr
    spares = io.TextIOWrapper(_NoInput(), encoding="utf-8"), Tail().as_text(), Tail().as_text()
    sys.stdin, sys.stdout, sys.stderr = spares
    try:
        yield
    finally:
        _kept_open.extend({sys.stdin, sys.stdout, sys.stderr}.difference(spares))
        sys.stdin, sys.stdout, sys.stderr = previous


class _NoInput(io.BytesIO):
    name = "<nothing>"

    def fileno(self) -> int:
        return 0
