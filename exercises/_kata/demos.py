"""What the four demo.py files share: reading a user's JSON file, printing, and the node types."""

import argparse
import io
import json
import math
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NoReturn

from exercises._kata.text import harmless, launcher, say

MAX_BYTES = 5_000_000
MAX_DIGITS = 100
MAX_ERROR_LENGTH = 600
MAX_DELAY_SECONDS = 60
MAX_OUTPUT_LENGTH = 100_000

# The types that a field may have. They are compared exactly, so that `true` is not a number.
Kind = tuple[type, ...]
TEXT, WHOLE, NUMBER, BOOLEAN = (str,), (int,), (int, float), (bool,)
LIST, OBJECT, NULL = (list,), (dict,), (type(None),)
SIMPLE = TEXT + NUMBER + BOOLEAN
JSON_NAMES: dict[type, str] = {
    str: "text",
    int: "a whole number",
    float: "a decimal number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
    type(None): "null",
}


class BadInput(ValueError):
    """The user's file or arguments cannot be used. Shown as one line, with exit status 2."""


class Parser(argparse.ArgumentParser):
    """The command line of a demo. A wrong argument gets one line, as a wrong file does."""

    def __init__(self, description: str | None) -> None:
        super().__init__(description=description, allow_abbrev=False)
        self.add_argument("file", type=Path, metavar="FILE", help="a JSON file like sample.json")

    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message} (--help lists the arguments)")


def run_demo(main: Callable[[], int], exercise: str) -> NoReturn:
    """Exit with main's status. A bug in the answer keeps its traceback, which helps to find it."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a cp1252 console lacks most scripts
    try:
        sys.exit(main())
    except BadInput as error:
        warn(f"error: {error}")
        sys.exit(2)
    except NotImplementedError:
        warn(f"This exercise is not finished. To see what is left: {launcher()} check {exercise}")
        sys.exit(1)
    except KeyboardInterrupt:
        warn("Stopped.")
        sys.exit(130)


def show(line: str) -> None:
    say(_one_line(line))


def warn(line: str) -> None:
    ending = "..." if len(line) > MAX_ERROR_LENGTH else ""
    print(_one_line(line[:MAX_ERROR_LENGTH]) + ending, file=sys.stderr)


def _one_line(text: str) -> str:
    return harmless(text).replace("\n", "\\n")


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


# Reading a file


def read_json(path: Path) -> Any:
    try:
        if path.is_dir():  # Windows would call this "Permission denied"
            raise BadInput(f"{path} is a folder; give the path of a JSON file")
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise BadInput(f"{path} is too large: the limit is {MAX_BYTES:,} bytes")
    return parse_json(content, str(path))


def parse_json(content: str | bytes, source: str) -> Any:
    try:
        return json.loads(
            content,
            object_pairs_hook=_object,
            parse_int=_integer,
            parse_float=_decimal,
            parse_constant=_constant,
        )
    except UnicodeDecodeError:
        raise BadInput(f"{source} is not UTF-8 text; save it as UTF-8") from None
    except RecursionError:
        raise BadInput(f"{source} is nested too deeply") from None
    except ValueError as error:
        raise BadInput(f"cannot read {source} as JSON: {error}") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:  # json itself would silently drop the first value
            raise ValueError(f"one object has the field {key!r} twice")
        found[key] = value
    return found


def _integer(digits: str) -> int:
    if len(digits.lstrip("-")) > MAX_DIGITS:
        raise ValueError(f"a number has more than {MAX_DIGITS} digits")
    return int(digits)


def _decimal(digits: str) -> float:
    """Some programs write 5 as 5.0, which JSON counts as the same number."""
    return _integer(digits.removesuffix(".0")) if digits.endswith(".0") else float(digits)


def _constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


def check_kind(value: object, place: str, kind: Kind) -> None:
    if type(value) not in kind:
        wanted = " or ".join(JSON_NAMES[each] for each in kind)
        wanted = wanted.replace("a whole number or a decimal number", "a number")
        raise BadInput(f"{place} must be {wanted}, but is {JSON_NAMES[type(value)]}")


def check_fields(
    record: Any, place: str, required: Mapping[str, Kind], optional: Mapping[str, Kind]
) -> None:
    """An unknown field is refused, because it is usually a known one with a typing mistake."""
    check_kind(record, place, OBJECT)
    kinds = {**required, **optional}
    for field, value in record.items():
        if field not in kinds:
            known = ", ".join(kinds)
            raise BadInput(f"{place} has the unknown field {field!r}; its fields are {known}")
        check_kind(value, f"{place}: {field!r}", kinds[field])
    for field in required:
        if field not in record:
            raise BadInput(f"{place} needs the field {field!r}")


# The node types of exercises 13 and 14. A node's settings are its `inputs` or its `config`.

NODE_TYPES = ("template", "condition", "delay", "failure")
OPERATORS = ("equals", "contains", "above", "below")
SETTINGS: dict[str, dict[str, Kind]] = {
    "condition": {"left": SIMPLE, "operator": TEXT, "right": SIMPLE},
    "delay": {"seconds": NUMBER + TEXT},
    "failure": {"message": TEXT},
}


def check_node(
    place: str, node_type: str, settings: Mapping[str, Any], optional: Mapping[str, Kind]
) -> None:
    """Refuse what is already wrong before the placeholders are filled."""
    if node_type not in NODE_TYPES:
        known = ", ".join(NODE_TYPES)
        raise BadInput(f"{place} has the unknown type {node_type!r}; the types are {known}")
    if node_type == "template":  # it may have any settings
        return
    check_fields(settings, place, SETTINGS[node_type], optional)
    fixed = {name: value for name, value in settings.items() if "{{" not in as_text(value)}
    try:
        if "seconds" in fixed:
            delay_seconds(settings)
        if node_type == "condition" and settings["operator"] not in OPERATORS:
            raise ValueError(f"the operator must be one of {', '.join(OPERATORS)}")
        if settings.get("operator") in ("above", "below"):
            for side in ("left", "right"):
                _number(fixed.get(side, 0))
    except ValueError as error:
        raise BadInput(f"{place}: {error}") from None


def template_output(settings: Mapping[str, Any]) -> dict[str, Any]:
    # Without a limit, a chain of templates that each double their text would fill the memory.
    if len(as_text(settings)) > MAX_OUTPUT_LENGTH:
        raise ValueError(f"the output is longer than {MAX_OUTPUT_LENGTH:,} characters")
    return dict(settings)


def condition_holds(settings: Mapping[str, Any]) -> bool:
    left, right = settings["left"], settings["right"]
    match settings["operator"]:
        case "equals":
            return as_text(left) == as_text(right)
        case "contains":
            return as_text(right) in as_text(left)
        case "above":
            return _number(left) > _number(right)
        case _:
            return _number(left) < _number(right)


def delay_seconds(settings: Mapping[str, Any]) -> float:
    seconds = _number(settings["seconds"])
    if not 0 <= seconds <= MAX_DELAY_SECONDS:
        raise ValueError(f"seconds must be from 0 to {MAX_DELAY_SECONDS}, but is {seconds:g}")
    return seconds


def _number(value: object) -> float:
    try:
        number = float(as_text(value))
    except ValueError:
        number = math.nan
    if math.isnan(number):
        raise ValueError(f"{as_text(value)!r} is not a number")
    return number
