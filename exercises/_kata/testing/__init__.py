"""Helpers for exercise tests. Most need only the four names exported here."""

from exercises._kata.testing.base import ExerciseTask, watched
from exercises._kata.testing.calls import Call, Typed

__all__ = ["Call", "ExerciseTask", "Typed", "watched"]
