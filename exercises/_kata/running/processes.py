"""Start a child process, wait for it, and leave nothing of it running."""

import contextlib
import itertools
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
CHILD += ["from exercises._kata.running.child.main import main; main()"]


class Cancelled(Exception):
    """Nobody wants the result any more."""


class Processes:
    """Any number of threads may call `run`, but at most `jobs` children run at once."""

    def __init__(
        self, workspace: Workspace, cancelled: Callable[[], bool], fork: bool, jobs: int
    ) -> None:
        self.workspace = workspace
        self._turns = threading.Semaphore(jobs)
        self._cancelled = cancelled
        # Windows cannot fork, and on macOS a forked process can crash in system libraries.
        self._fork = fork and sys.platform == "linux" and not os.environ.get("KATA_NO_FORK")
        # The idle fork servers, by seed: the order of a set is fixed when Python starts.
        self._servers: dict[int, list[subprocess.Popen[bytes]]] = {}

    def run(self, plan: dict[str, Any], seed: int, seconds: float) -> int:
        """Return the exit status. The child keeps its own limits; `seconds` is for a frozen one."""
        with self._turns:
            status = self._run_forked(plan, seed, seconds) if self._fork else None
            if status is not None:
                return status
            child = self._start(json.dumps(plan), seed, subprocess.DEVNULL)
            self._finish(child.wait, lambda: _kill(child), seconds)
            return child.returncode

    def close(self) -> None:
        for server in itertools.chain(*self._servers.values()):
            _close(server)

    def _run_forked(self, plan: dict[str, Any], seed: int, seconds: float) -> int | None:
        """None means that no child was started."""
        idle = self._servers.setdefault(seed, [])
        try:
            server = idle.pop()
        except IndexError:  # asking first would race with the other workers
            server = self._start("serve", seed, subprocess.PIPE)
        replies: dict[str, int] = {}

        def wait() -> None:
            assert server.stdin and server.stdout
            with contextlib.suppress(OSError):  # the server has died
                server.stdin.write(json.dumps(plan).encode("ascii") + b"\n")
                server.stdin.flush()
                while "status" not in replies and (line := server.stdout.readline()):
                    replies.update(json.loads(line))

        def stop() -> None:
            if "status" not in replies:
                server.kill()
            if "pid" in replies:
                _kill_group(replies["pid"])

        try:
            self._finish(wait, stop, seconds)
        finally:
            if "status" in replies and server.poll() is None:
                idle.append(server)
            else:
                stop()  # again, since the child may have reported its pid only just now
                _close(server)
        return replies.get("status", -signal.SIGKILL) if "pid" in replies else None

    def _start(self, argument: str, seed: int, streams: int) -> subprocess.Popen[bytes]:
        environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
        environment |= {
            "PYTHONPATH": str(self.workspace.library),
            "KATA_SEED": str(seed),
            "PYTHONHASHSEED": str(seed % 2**32),
            "PYTHONUTF8": "1",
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

    def _finish(self, wait: Callable[[], object], stop: Callable[[], None], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        waiter = threading.Thread(target=wait)  # Popen.wait(timeout) would notice the end late
        waiter.start()
        try:
            while waiter.is_alive() and time.monotonic() < deadline:
                if self._cancelled():
                    raise Cancelled
                waiter.join(0.1)
        finally:
            stop()
            waiter.join()


def _kill(child: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        child.kill()  # its job object ends its children
    else:
        _kill_group(child.pid)


def _kill_group(pid: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):  # it has ended already
        os.killpg(pid, signal.SIGKILL)


def _close(server: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError), server:  # leaving the block closes its pipes, and waits
        server.kill()
