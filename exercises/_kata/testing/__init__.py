"""Helpers for exercise tests. Most need only the three names exported here."""

from exercises._kata.testing.base import ExerciseTask
from exercises._kata.testing.calls import Call, Typed

__all__ = ["Call", "ExerciseTask", "Typed"]
