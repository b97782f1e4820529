"""The course runner: `python -B -m exercises --help`."""

import os
import sys

if sys.version_info < (3, 11):  # noqa: UP036 (this line is for the older ones)
    print("This kata needs Python 3.11 or newer, not " + sys.version.split()[0], file=sys.stderr)
    sys.exit(2)

# A learner's own queue.py or heapq.py must not hide the standard library's. So the course comes
# after that on the search path, and nothing more is imported until it does.
HERE = os.path.dirname(os.path.realpath(__file__))  # noqa: PTH120
TOP = os.path.dirname(HERE)  # noqa: PTH120
sys.path[:] = [path for path in sys.path if os.path.realpath(path) not in (HERE, TOP)]
installed = [place for place, path in enumerate(sys.path) if path.endswith("-packages")]
sys.path.insert(min(installed, default=len(sys.path)), TOP)

from pathlib import Path  # noqa: E402

from exercises._kata.cli import main  # noqa: E402

sys.exit(main(sys.argv[1:], Path(TOP)))
