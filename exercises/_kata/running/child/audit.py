"""Refuse, on every system, what Python announces that an answer is about to do, and say why."""

import functools
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from os.path import abspath, isabs, isdir, normcase, realpath
from typing import Any
from urllib.parse import unquote

if sys.platform != "win32":
    import _posixsubprocess

FILES = "An answer may use only the files in its own folder, and temporary files."
PROGRAMS = "An answer may not start programs, signal other processes, or call the system directly."
NETWORK = "An answer may not use the network."
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
STANDARD_LIBRARY = os.path.dirname(os.__file__)  # noqa: PTH120

# For each event about files: what it does, and how many of its first arguments are paths.
FILE_EVENTS = {"open": ("open", 1), "sqlite3.connect": ("open", 1), "import": ("load", 1)}
FILE_EVENTS |= {f"os.{name}": ("list", 1) for name in ["listdir", "scandir", "chdir", "getxattr"]}
FILE_EVENTS |= dict.fromkeys(["os.remove", "os.rmdir", "shutil.rmtree"], ("remove", 1))
FILE_EVENTS |= dict.fromkeys(["os.rename", "_winapi.CopyFile2"], ("change", 2))
for _name in "mkdir chmod chown chflags utime truncate setxattr removexattr".split():  # noqa: SIM905
    FILE_EVENTS[f"os.{_name}"] = ("change", 1)
# The other events, by how their names start.
FORBIDDEN = {
    ("os.link", "os.symlink", "_winapi.CreateJunction"): ("make a link", FILES),
    ("socket.__new__", "socket.get", "syslog."): ("use the network", NETWORK),
    ("subprocess.", "_posixsubprocess.", "_winapi.CreateProcess"): ("start a program", PROGRAMS),
    ("os.system", "os.exec", "os.startfile"): ("start a program", PROGRAMS),
    ("os.fork", "os.spawn", "os.posix_spawn"): ("start a process", PROGRAMS),
    ("os.kill", "resource.prlimit", "_winapi.OpenProcess"): ("reach another process", PROGRAMS),
    ("ctypes.", "winreg.", "_winapi.CreateFile"): ("call the system directly", PROGRAMS),
    ("sqlite3.load", "cpython.PyInterpreterState_New"): ("run code that is unwatched", PROGRAMS),
}


def watch(readable: list[str], writable: list[str], refuse: Callable[[str, str], object]) -> None:
    """`refuse` gets what was tried and the rule. If it returns, the attempt raises an error."""
    own = tuple(form for path in writable for form in known_forms(path))
    seen = own + tuple(form for path in readable for form in known_forms(path))
    harmless = set()  # most events are, and some come with every call, so they must cost little

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in harmless:
            return
        if event in FILE_EVENTS:
            tried, rule = _on_files(event, arguments, seen, own), FILES
        elif found := [what for starts, what in FORBIDDEN.items() if event.startswith(starts)]:
            tried, rule = ("", "") if _is_needed(event, arguments) else found[0]
        else:
            harmless.add(event)
            return
        if tried:
            if not _is_only_a_look(event):
                refuse(tried, rule)
            raise PermissionError(f"it is not allowed to {tried}")

    sys.addaudithook(hook)
    if sys.platform != "win32":  # multiprocessing calls this, which has no event before 3.14
        start = _posixsubprocess.fork_exec

        def announced(*arguments: Any) -> object:
            sys.audit("_posixsubprocess.fork_exec")
            return start(*arguments)

        vars(_posixsubprocess)["fork_exec"] = announced


def _on_files(event: str, arguments: Any, seen: tuple[str, ...], own: tuple[str, ...]) -> str:
    """What is tried, if that is not allowed. It names a path only as the answer wrote it."""
    verb, count = FILE_EVENTS[event]
    for given in arguments[1:2] if event == "import" else arguments[:count]:
        if given is None or isinstance(given, int):  # no file, or one that is open already
            continue
        path = os.fsdecode(given)
        allowed = seen if verb == "list" else own
        if event == "open" and not arguments[2] & WRITING and not isdir(path):  # noqa: PTH112
            allowed = seen
        elif event == "import":  # only a module in C has a path here
            allowed = seen[len(own) :]
        elif event == "sqlite3.connect" and path.startswith("file:"):
            from urllib.request import url2pathname

            path = path.removeprefix("file:")
            path = url2pathname(path.partition("?")[0]) if os.name == "nt" else unquote(path)
        # These can start at any open folder, so it is not known where `..` would lead.
        has_start = arguments[1] is None if event == "open" else arguments[-1] not in (-1, None)
        has_start = has_start and event.startswith(("open", "os.")) and verb != "list"
        is_unclear = has_start and not isabs(path) and ".." in path.split("/")  # noqa: PTH117
        if is_unclear or not all(form.startswith(allowed) for form in _forms(path)):
            return f"{verb} {os.fsdecode(given)[:200]!r}"
    return ""


@functools.cache
def known_forms(path: str) -> list[str]:
    return list(_forms(path))


def _forms(path: str) -> Iterator[str]:
    """As it is written, and then with its links followed, which on Windows may use the network."""
    yield normcase(abspath(path)).rstrip(os.sep) + os.sep  # noqa: PTH100
    yield normcase(realpath(path)).rstrip(os.sep) + os.sep


def _is_needed(event: str, arguments: Any) -> bool:
    """asyncio needs a pair of sockets, and a test may start a Python that is confined too."""
    if event == "os.kill":
        return bool(arguments[0] == os.getpid())
    callers = {(frame.f_globals.get("__name__"), frame.f_code.co_name) for frame in _frames()}
    if event.startswith("socket."):
        pairs = {("socket", "socketpair"), ("socket", "_fallback_socketpair")}
        return event == "socket.gethostname" or bool(callers & pairs)
    return ("exercises._kata.testing.programs", "run_python") in callers


def _is_only_a_look(event: str) -> bool:
    """The standard library looks around by itself, and goes on if it is refused."""
    for frame in _frames():
        code = frame.f_code
        if not code.co_filename.startswith((STANDARD_LIBRARY, "<frozen", __file__)):
            break
        is_search = event == "os.listdir" and code.co_name == "_fill_cache"  # of sys.path
        if is_search or code.co_name == "<module>" or code.co_filename.endswith("platform.py"):
            return True
    return False


def _frames() -> list[Any]:
    return [frame for frame, _ in traceback.walk_stack(sys._getframe())]
