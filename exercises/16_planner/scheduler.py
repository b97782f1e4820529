"""Lets a file in this folder import the course's scheduler.py, which is two folders up.

There is nothing to read or change here.
"""

from pathlib import Path

__file__ = str(Path(__file__).resolve().parents[2] / "scheduler.py")
exec(compile(Path(__file__).read_bytes(), __file__, "exec"))
