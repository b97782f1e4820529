"""Keep an answer to its own folder. Two layers hold it there: `landlock`, and `audit`."""

import contextlib
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path

from exercises._kata.running.child import audit

landlock = None
if sys.platform == "linux":
    with contextlib.suppress(ImportError):  # a Python can be built without ctypes
        from exercises._kata.running.child import landlock  # type: ignore[assignment]

VARIABLE = "KATA_WRITABLE"  # tells a Python that a test starts what to confine itself to
PYTHON = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
# With -S, the search path has only the runner and the standard library. On Windows it also has the
# whole of Python's folder, in which someone may keep a course.
READABLE = [path for path in sys.path if path != sys.base_prefix] + [PYTHON, "/dev/urandom"]
READABLE += ["/usr/share/zoneinfo", "/etc/localtime"]
STREAMS = [os.devnull, "/dev/stdout", "/dev/stderr"]  # all three lead nowhere


def prepare() -> None:
    """Do once what every forked copy would."""
    if landlock and landlock.version():
        landlock.shared_libraries()
    for path in READABLE + STREAMS:
        audit.known_forms(path)


def confine(writable: list[str], refuse: Callable[[str, str], object], starts_python: bool) -> None:
    os.environ[VARIABLE] = json.dumps(writable)
    if landlock:
        landlock.restrict(READABLE, [*writable, os.devnull], PYTHON if starts_python else "")
    audit.watch(READABLE, writable + STREAMS, refuse)


def run_confined() -> None:
    """The start of a Python that a test has started: run the file that its arguments name."""
    import runpy

    writable = json.loads(os.environ[VARIABLE])
    del sys.argv[0]
    sys.path[:0] = [str(Path(sys.argv[0]).parent), writable[0]]
    audit.watch(READABLE, writable + STREAMS, lambda tried, rule: None)  # Landlock is inherited
    runpy.run_path(sys.argv[0], run_name="__main__")
