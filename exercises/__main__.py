"""The course runner: `python -B -m exercises --help`."""

import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 (this line is for the older ones)
    print("This kata needs Python 3.11 or newer, not " + sys.version.split()[0], file=sys.stderr)
    sys.exit(2)

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))  # the launchers start this file from any folder

from exercises._kata.cli import main  # noqa: E402

sys.exit(main(sys.argv[1:], ROOT))
