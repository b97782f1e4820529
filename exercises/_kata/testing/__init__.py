"""Helpers for exercise tests. Most need only the four names exported here."""

from exercises._kata.testing.base import ExerciseTask
from exercises._kata.testing.calls import Call, Typed
from exercises._kata.testing.watching import watched

__all__ = ["Call", "ExerciseTask", "Typed", "watched"]
