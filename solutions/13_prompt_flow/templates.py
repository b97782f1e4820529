"""Fill placeholders such as {{ node.path | fallback }} from the outputs of earlier nodes."""

import json
import re
from collections.abc import Mapping, Sequence

MISSING = object()  # what a path that leads nowhere gives; None is a value that can be found

# No character can be matched in two ways, so a failed match has nothing else to try.
_PLACEHOLDER = re.compile(r"\{\{([^{}]*)\}\}")
_STEP = r"[^\s.\[\]{}|]+"
_PATH = re.compile(rf"{_STEP}(?:\.{_STEP}|\[{_STEP}\])*")
_INDEX = re.compile(r"[0-9]+")  # isdigit() would also accept superscripts and other scripts' digits


class PathError(ValueError):
    """A path is not well formed, or has a refused step."""


def lookup(data: object, path: str) -> object:
    """Return what the path leads to, or MISSING: "a[0]" in {"a": [7]} gives 7."""
    steps = _steps(path)
    if not steps:
        raise PathError(f"{path!r} is not a path such as a.b[0].c")
    for step in steps:
        if _is_refused(step):
            raise PathError(f"the step {step!r} of {path!r} is refused")
    for step in steps:
        data = _child(data, step)
    return data


def render(template: str, outputs: Mapping[str, object]) -> str:
    """Fill each placeholder: "{{ a.n }}!" with {"a": {"n": 0}} gives "0!"."""
    # sub() never searches what a function returns, nor reads backslashes in it.
    return _PLACEHOLDER.sub(lambda placeholder: _fill(placeholder, outputs), template)


def _steps(path: str) -> list[str]:
    """Split a path into its steps. Text that is not a path has none."""
    return re.findall(_STEP, path) if _PATH.fullmatch(path) else []


def _is_refused(step: str) -> bool:
    return step in ("constructor", "prototype") or (step.startswith("__") and step.endswith("__"))


def _child(data: object, step: str) -> object:
    if isinstance(data, Mapping):
        return data.get(step, MISSING)  # data[step] would add a key to a defaultdict
    is_text = isinstance(data, str | bytes | bytearray)
    if isinstance(data, Sequence) and not is_text and _INDEX.fullmatch(step):
        return _item(data, step)
    return MISSING


def _item(data: Sequence[object], digits: str) -> object:
    try:
        index = int(digits.lstrip("0") or "0")  # leading zeros would count towards int()'s limit
    except ValueError:  # thousands of digits: no sequence in memory has that many items
        return MISSING
    try:
        return data[index]
    except IndexError:  # we do not ask len(), because it fails on a very long range
        return MISSING


def _fill(placeholder: re.Match[str], outputs: Mapping[str, object]) -> str:
    path, bar, fallback = (part.strip() for part in placeholder[1].partition("|"))
    steps = _steps(path)
    if not steps:
        return placeholder[0]
    try:
        value = lookup(outputs, path)
    except PathError:
        value = MISSING
    if value is not MISSING and value is not None:
        return _as_text(value)
    if bar:
        return _unquoted(fallback)
    return "" if steps[0] in outputs else placeholder[0]


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _unquoted(text: str) -> str:
    is_quoted = len(text) >= 2 and text[0] in "'\"" and text[-1] == text[0]
    return text[1:-1] if is_quoted else text
