"""The limits that the child process puts on itself before it loads an answer."""

import contextlib
import faulthandler
import sys
import threading
import time
from collections.abc import Callable

from exercises._kata.results import Cause
from exercises._kata.running.child import SLOWDOWN

MEMORY = 512 * 2**20
FILE_SIZE = 64 * 2**20
THREAD_STACK = 8 * 2**20  # it counts as memory, and would otherwise follow the user's `ulimit -s`
BUSY = 1.5  # stretched by more than this, a run that had its time is given another chance


class Watchdog:
    """Calls `stop(message, cause)` from its own thread when a task has had its time.

    Processor time is the limit, because it hardly depends on how busy the machine is.
    The clock only catches code that waits for ever; such a run is tried again.
    """

    def __init__(self, seconds: float, stop: Callable[[str, Cause], None], log: int) -> None:
        self._stop = stop
        self._log = log
        self.restart(seconds)
        threading.Thread(target=self._watch, daemon=True).start()

    def restart(self, seconds: float) -> None:
        self._task = (seconds, time.process_time(), time.monotonic())

    def _watch(self) -> None:
        while True:
            seconds, processor_start, clock_start = self._task
            # A loop inside C code starves this thread. faulthandler then ends the process.
            faulthandler.dump_traceback_later(1 + 2 * seconds, file=self._log, exit=True)
            used = time.process_time() - processor_start
            passed = time.monotonic() - clock_start
            if used > seconds:
                # Sharing a core makes code use somewhat more processor time too.
                cause = Cause.CROWDED if passed > BUSY * used else Cause.OUT_OF_TIME
                self._stop(f"your code was still running after {seconds:g} seconds", cause)
            if passed > seconds + SLOWDOWN * used:
                self._stop(f"your code was still waiting after {seconds:g} seconds", Cause.WAITED)
            time.sleep(0.1)


if sys.platform == "win32":
    import ctypes

    class _JobLimits(ctypes.Structure):
        """Windows' JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with the unused fields grouped."""

        _fields_ = [
            ("times", ctypes.c_int64 * 2),
            ("flags", ctypes.c_uint32),
            ("working_set", ctypes.c_size_t * 2),
            ("process_count", ctypes.c_uint32),
            ("affinity", ctypes.c_size_t),
            ("classes", ctypes.c_uint32 * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("process_memory", ctypes.c_size_t),
            ("other_memory", ctypes.c_size_t * 3),
        ]

    def apply() -> None:
        """Cap memory, and have Windows end this process's children when it ends."""
        limit_memory, kill_on_close, extended_limits = 0x100, 0x2000, 9
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        limits = _JobLimits(flags=limit_memory | kill_on_close, process_memory=MEMORY)
        size = ctypes.sizeof(limits)
        kernel.SetInformationJobObject(job, extended_limits, ctypes.byref(limits), size)
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))  # -1 is this process

else:
    import resource

    def apply() -> None:
        """Cap memory and files. RLIMIT_AS would also count what thread pools merely reserve."""
        threading.stack_size(THREAD_STACK)
        for limit, size in [
            (resource.RLIMIT_DATA, MEMORY),
            (resource.RLIMIT_FSIZE, FILE_SIZE),
            (resource.RLIMIT_CORE, 0),
        ]:
            with contextlib.suppress(ValueError, OSError):  # already lower, or not supported
                resource.setrlimit(limit, (size, size))
