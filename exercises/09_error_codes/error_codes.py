"""Errors that a program can tell apart. README.md has the contract."""

from collections.abc import Mapping
from enum import StrEnum, auto

from scheduler import ScheduleCycleError, ScheduleInputError, schedule


class ErrorCode(StrEnum):
    """What was wrong, such as ErrorCode.INVALID_ID, whose value is "invalid_id"."""

    # TODO: task 1


class CodedError(ScheduleInputError):
    """Bad input, with a code for programs and a message for people."""

    code: ErrorCode

    def __init__(self, code: ErrorCode, message: str) -> None:
        # TODO: task 1
        raise NotImplementedError


def schedule_with_codes(tasks: object) -> list[str]:
    """Like `schedule`, but every error is a CodedError: None gives invalid_collection."""
    # TODO: tasks 2 to 5
    raise NotImplementedError
