"""`run`: start a file with `scheduler` and the learner's own answers importable."""

import contextlib
import subprocess
import sys
from pathlib import Path

from exercises._kata.course import Course, UsageError

# This does what `python FILE` does, with the top folder on the search path too. PYTHONPATH cannot
# hold a name with a colon, and would let a learner's own heapq.py hide the standard library's.
START = """\
import glob, os, sys, types
_, top, *sys.argv = sys.argv
main = sys.modules["__main__"] = types.ModuleType("__main__")
main.__file__ = sys.argv[0]
after = next((n for n, path in enumerate(sys.path) if path.endswith("-packages")), len(sys.path))
sys.path[after:after] = [os.path.dirname(os.path.realpath(main.__file__)), top]
sys.path += sorted(glob.glob(os.path.join(glob.escape(top), "exercises", "[0-9]*")))
with open(main.__file__, "rb") as file:
    source = file.read()
try:
    exec(compile(source, main.__file__, "exec"), vars(main))
except BaseException as error:
    error.__traceback__ = error.__traceback__.tb_next  # show the file's own lines only
    raise
"""


def run(course: Course, file: Path, arguments: list[str], interactive: bool) -> int:
    """Return the file's exit status. If this process is told to end, it ends the file's first."""
    if not file.is_file():
        raise UsageError(f"there is no file {str(file)!r}; give the path of a Python file")
    python = [sys.executable, "-BPi" if interactive else "-BP", "-c", START]
    with subprocess.Popen([*python, str(course.root), str(file.absolute()), *arguments]) as child:
        try:
            while True:
                with contextlib.suppress(KeyboardInterrupt):  # Ctrl-C is the child's to answer
                    return child.wait()
        finally:
            child.terminate()
