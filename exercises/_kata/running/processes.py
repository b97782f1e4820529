"""Start a child process, wait for it, and leave nothing of it running."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from exercises._kata.running.workspace import Workspace

# What Python itself may need in order to start. No other variable reaches an answer.
INHERITED = ["PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"]
# -S hides installed packages, so that an answer gets the same marks on every machine.
CHILD = [sys.executable, "-B", "-P", "-s", "-S", "-c"]
CHILD += ["from exercises._kata.running.child import main; main()"]


class Cancelled(Exception):
    """Nobody wants the result any more."""


class Processes:
    def __init__(self, workspace: Workspace, cancelled: Callable[[], bool]) -> None:
        self.workspace = workspace
        self._cancelled = cancelled

    def run(self, plan: dict[str, Any], seed: int, seconds: float) -> int:
        """Return the exit status. The child keeps its own limits; `seconds` is for a frozen one."""
        child = self._start(json.dumps(plan), seed, subprocess.DEVNULL)
        self._finish(child.pid, child.wait, seconds)
        return child.returncode

    def _start(self, argument: str, seed: int, streams: int) -> subprocess.Popen[bytes]:
        environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
        environment |= {
            "PYTHONPATH": str(self.workspace.library),
            "KATA_SEED": str(seed),
            "PYTHONHASHSEED": str(seed % 2**32),
            "PYTHONUTF8": "1",
            "PYTHONBREAKPOINT": "0",
        }
        return subprocess.Popen(
            [*CHILD, argument],
            cwd=self.workspace.home,
            env=environment,
            stdin=streams,
            stdout=streams,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def _finish(self, pid: int, wait: Callable[[], object], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        waiter = threading.Thread(target=wait)  # Popen.wait(timeout) would notice the end late
        waiter.start()
        try:
            while waiter.is_alive() and time.monotonic() < deadline:
                if self._cancelled():
                    raise Cancelled
                waiter.join(0.1)
        finally:
            with contextlib.suppress(OSError):  # it has ended already
                if sys.platform == "win32":
                    os.kill(pid, signal.SIGTERM)  # its job object ends its children
                else:
                    os.killpg(pid, signal.SIGKILL)
            waiter.join()
