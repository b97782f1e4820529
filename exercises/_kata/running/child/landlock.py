"""Have Linux itself refuse what an answer may not do, with its Landlock system calls."""

import contextlib
import ctypes
import functools
import importlib
import os
import stat
import struct
import sys
from pathlib import Path

CREATE_RULESET, ADD_RULE, RESTRICT_SELF, NO_NEW_PRIVILEGES = 444, 445, 446, 38
EXECUTE, WRITE_FILE, READ_FILE, READ_FOLDER, TRUNCATE = 1, 2, 4, 8, 1 << 14
MAKE_DEVICES = 1 << 6 | 1 << 11
# How many rights each version of Landlock has: over files, the network, and other processes.
RIGHTS = {1: (13, 0, 0), 2: (14, 0, 0), 3: (15, 0, 0), 4: (15, 2, 0), 5: (16, 2, 0), 6: (16, 2, 2)}
RIGHTS |= {11: (17, 4, 2)}
LIBC = ctypes.CDLL(None, use_errno=True)


@functools.cache
def version() -> int:
    """0 if the kernel has no Landlock, or does not let us use it."""
    return max(0, int(LIBC.syscall(CREATE_RULESET, None, ctypes.c_size_t(0), 1)))


@functools.cache
def shared_libraries() -> set[str]:
    """Where the C libraries lie that the standard library loads."""
    for name in ["_sqlite3", "zlib"]:  # these may lie anywhere, and loading them shows where
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
    found = {"/lib", "/lib64", "/usr/lib", "/usr/lib64", "/nix/store", f"{sys.base_prefix}/lib"}
    with contextlib.suppress(OSError):
        lines = os.fsdecode(Path("/proc/self/maps").read_bytes()).splitlines()
        loaded = {line[line.index("/") :] for line in lines if "/" in line and ".so" in line}
        found |= {path for path in loaded if "/ld-" in path or not path.startswith(tuple(found))}
    return {path for path in found | {"/etc/ld.so.cache"} if os.access(path, os.F_OK)}


def restrict(readable: list[str], writable: list[str], python: str = "") -> None:
    """Call it while there is only one thread. With `python`, that program may still be started."""
    if not version():
        return

    def call(*arguments: int | bytes) -> int:
        words = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
        if (result := int(LIBC.syscall(*words))) < 0:
            raise OSError(ctypes.get_errno(), "Landlock refused a rule")
        return result

    files, network, processes = (
        (1 << count) - 1 for count in RIGHTS[max(known for known in RIGHTS if known <= version())]
    )
    ruleset = call(CREATE_RULESET, struct.pack("=QQQ", files, network, processes), 24, 0)
    rules = dict.fromkeys([*readable, *shared_libraries()], READ_FILE | READ_FOLDER)
    rules |= dict.fromkeys(writable, files & ~(EXECUTE | MAKE_DEVICES))
    if python:  # the system's loader is what starts it
        loaders = [path for path in shared_libraries() if "/ld-" in path]
        rules |= dict.fromkeys([python, *loaders], READ_FILE | EXECUTE)
    for path, rights in rules.items():
        with contextlib.suppress(FileNotFoundError, PermissionError):
            descriptor = os.open(path, os.O_PATH)
            if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
                rights &= EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE
            call(ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, descriptor), 0)
            os.close(descriptor)
    LIBC.prctl(NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, [1, 0, 0, 0]))
    call(RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
    vars(LIBC).clear()  # a call through a function that is already loaded has no audit event
