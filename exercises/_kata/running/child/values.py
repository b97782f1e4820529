"""Copy an answer's values as text, for the replay. Looking never runs any of the answer's code.

So nothing here calls `repr`, `isinstance`, `getattr`, `==` or a method on a value of unknown type.
"""

import contextlib
import gc
import itertools
import re
import types
from collections import OrderedDict, deque
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import Any

Piece = str | int  # some text, or the id of the changeable object whose text starts here

MOST_PIECES = 3000  # of one value
MOST_DRAWN = 31  # entries of a heap: five rows
ATOMS = (bool, int, float, complex, str, bytes, range, type(None), type(...))
BRACKETS: dict[Any, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", deque: "[]"}
BRACKETS |= {OrderedDict: "{}", dict: "{}"}
VIEWS: Any = (types.MappingProxyType, type({}.keys()), type({}.values()), type({}.items()))
SLOTS = (types.GetSetDescriptorType, types.MemberDescriptorType)
NAMED = (type, types.FunctionType, types.BuiltinFunctionType)


def pieces_of(value: object) -> list[Piece]:
    found = list(itertools.islice(_pieces(value, ()), MOST_PIECES + 1))
    if len(found) > MOST_PIECES:
        base = _base(value, BRACKETS)
        found[-1] = f" ... ({base.__len__(value):,} items in all)" if base else " ..."
    return found


def text_of(value: object, limit: int = 400) -> str:
    text = joined(list(itertools.islice(_pieces(value, ()), limit + 1)))
    return text if len(text) <= limit else text[:limit] + " ..."


def joined(pieces: list[Piece]) -> str:
    return "".join(piece for piece in pieces if isinstance(piece, str))


def fields_of(value: object) -> dict[str, Any]:
    """What the object itself stores, in its __dict__ or its __slots__."""
    fields: dict[str, Any] = {}
    slots = [item for cls in type(value).__mro__[:-1] for item in vars(cls).items()]
    for name, slot in [item for item in slots if issubclass(type(item[1]), SLOTS)]:
        with contextlib.suppress(AttributeError):  # a slot may have no value yet
            if name == "__dict__" and type(slot) is types.GetSetDescriptorType:
                fields |= slot.__get__(value)
            elif type(slot) is types.MemberDescriptorType and not name.startswith("__"):
                fields[name] = slot.__get__(value)
    return fields


def _base(value: object, bases: Any) -> Any:
    return next((base for base in bases if issubclass(type(value), base)), None)


def _pieces(value: Any, around: tuple[int, ...]) -> Iterator[Piece]:
    """`around` has the ids of the objects that this one is inside."""
    name, inside = type(value).__name__, (*around, id(value))
    if type(value) is not str and issubclass(type(value), Enum):
        yield f"{name}.{fields_of(value).get('_name_')}"
    elif base := _base(value, ATOMS):
        is_huge = base is int and int.bit_length(value) > 4000  # Python may refuse to write it
        yield "<a huge int>" if is_huge else base.__repr__(value)[:20_000]
    elif type(value) in NAMED or type(value) is type(Path()):
        yield re.sub(r" at 0x\w+", "", repr(value))
    elif id(value) in around or len(around) > 12:
        yield id(value)
        yield "..."
    elif type(value) in VIEWS:
        yield from [f"<{name} of ", *_pieces(gc.get_referents(value)[0], inside), ">"]
    elif base := _base(value, BRACKETS):
        yield from [] if base in (tuple, frozenset) else [id(value)]
        is_plain = type(value) in (list, tuple, dict) or (type(value) is set and value)
        yield BRACKETS[base][0] if is_plain else f"{name}({BRACKETS[base][0]}"
        is_dict = issubclass(base, dict)
        for place, item in enumerate(base.items(value) if is_dict else base.__iter__(value)):
            yield from [", "] if place else []
            yield from _pieces(item[0] if is_dict else item, inside)
            if is_dict:
                yield ": "
                yield from _pieces(item[1], inside)
        comma = "," if base is tuple and tuple.__len__(value) == 1 else ""
        yield comma + BRACKETS[base][1] + ("" if is_plain else ")")
    else:
        yield id(value)
        yield f"{name}("
        is_error = _base(value, [BaseException])
        given = BaseException.__dict__["args"].__get__(value) if is_error else ()
        fields = {} if _base(value, [type, types.ModuleType]) else fields_of(value)
        parts = [("", each) for each in given] + [(f"{k}=", v) for k, v in fields.items()]
        for place, (label, each) in enumerate(parts):
            yield ", " * bool(place) + label
            yield from _pieces(each, inside)
        yield ")"


def heap_of(entries: list[Any]) -> dict[str, Any]:
    """The first entries as text, and the places of those that are smaller than their parent."""
    drawn = entries[:MOST_DRAWN]
    too_small = [n for n in range(1, len(drawn)) if _is_less(drawn[n], drawn[(n - 1) // 2])]
    labels = [text_of(entry, 100) for entry in drawn]
    return {"list": id(entries), "entries": labels, "size": len(entries), "too_small": too_small}


def _is_less(a: Any, b: Any) -> bool | None:
    """None if they are equal. False if only the answer's own code could tell."""
    if type(a) is type(b) and type(a) in (tuple, list):
        return next((less for less in map(_is_less, a, b) if less is not None), None)
    if {type(a), type(b)} <= {int, float} or type(a) is type(b) is str:
        return None if a == b else bool(a < b)
    return False


def graph_of(value: Any) -> list[tuple[str, str, list[str]]]:
    """Each task's id, priority and dependencies, if the value is a small graph. Otherwise []."""
    records = list(value.values()) if type(value) is dict else value
    if type(records) not in (list, tuple) or len(records) > MOST_DRAWN:
        return []
    graph = []
    for record in records:
        fields = record if type(record) is dict else fields_of(record)
        name = fields.get("id", fields.get("name", fields.get("task_id")))
        needs: Any = fields.get("depends_on", fields.get("dependencies", []))
        if type(name) is not str or type(needs) not in (list, tuple):
            return []
        priority = text_of(fields["priority"]) if "priority" in fields else ""
        priority = "..." if len(priority) > 12 else priority  # it must fit in a box
        graph.append((name, priority, [each for each in needs if type(each) is str]))
    return graph
