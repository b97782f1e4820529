"""Errors that a program can tell apart."""

from collections.abc import Mapping
from enum import StrEnum, auto

from scheduler import ScheduleCycleError, ScheduleInputError, schedule

_FIELDS = {"id", "priority", "depends_on"}


class ErrorCode(StrEnum):
    """What was wrong, such as ErrorCode.INVALID_ID, whose value is "invalid_id"."""

    INVALID_COLLECTION = auto()
    INVALID_TASK = auto()
    MISSING_FIELD = auto()
    UNKNOWN_FIELD = auto()
    INVALID_ID = auto()
    INVALID_PRIORITY = auto()
    INVALID_DEPENDENCIES = auto()
    DUPLICATE_DEPENDENCY = auto()
    SELF_DEPENDENCY = auto()
    DUPLICATE_ID = auto()
    UNKNOWN_DEPENDENCY = auto()
    CYCLE = auto()


class CodedError(ScheduleInputError):
    """Bad input, with a code for programs and a message for people."""

    code: ErrorCode

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(code, message)  # pickle and copy call the class with these
        self.code = code
        self._message = message

    def __str__(self) -> str:
        return self._message


def schedule_with_codes(tasks: object) -> list[str]:
    """Like `schedule`, but every error is a CodedError: None gives invalid_collection."""
    if type(tasks) is not list and type(tasks) is not tuple:
        raise CodedError(ErrorCode.INVALID_COLLECTION, "tasks must be a list or a tuple")
    ids = set()
    for index, raw in enumerate(tasks):
        _check_task(raw, f"tasks[{index}]")
        if raw["id"] in ids:
            raise CodedError(ErrorCode.DUPLICATE_ID, f"tasks[{index}]: an earlier task has this id")
        ids.add(raw["id"])
    for index, raw in enumerate(tasks):
        if not ids.issuperset(raw["depends_on"]):
            raise CodedError(ErrorCode.UNKNOWN_DEPENDENCY, f"tasks[{index}]: no such dependency")
    try:
        return schedule(tasks)
    except ScheduleCycleError as error:
        raise CodedError(ErrorCode.CYCLE, str(error)) from error


def _check_task(raw: object, where: str) -> None:
    if not isinstance(raw, Mapping):
        raise CodedError(ErrorCode.INVALID_TASK, f"{where}: must be a mapping")
    if missing := _FIELDS - {name for name in raw if type(name) is str}:
        raise CodedError(ErrorCode.MISSING_FIELD, f"{where}: lacks {', '.join(sorted(missing))}")
    if len(raw) > len(_FIELDS):
        raise CodedError(ErrorCode.UNKNOWN_FIELD, f"{where}: has more than the three fields")
    if not _is_id(raw["id"]):
        raise CodedError(ErrorCode.INVALID_ID, f"{where}: id must be a trimmed, non-empty str")
    if type(raw["priority"]) is not int:
        raise CodedError(ErrorCode.INVALID_PRIORITY, f"{where}: priority must be an int")
    depends_on = raw["depends_on"]
    if not isinstance(depends_on, list) or not all(_is_id(other) for other in depends_on):
        raise CodedError(ErrorCode.INVALID_DEPENDENCIES, f"{where}: depends_on must list ids")
    if len(set(depends_on)) != len(depends_on):
        raise CodedError(ErrorCode.DUPLICATE_DEPENDENCY, f"{where}: depends_on repeats an id")
    if raw["id"] in depends_on:
        raise CodedError(ErrorCode.SELF_DEPENDENCY, f"{where}: depends on itself")


def _is_id(value: object) -> bool:
    return type(value) is str and value != "" and value == value.strip()
