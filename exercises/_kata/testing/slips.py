"""Name a beginner's usual slip from the error that it raised. Each clue rests on what is there."""

import ast
import traceback
from types import FrameType

from exercises._kata.testing.errors import is_answer, syntax_of

TASK = "A Task is not a dict. Its fields are task.task_id, task.priority and task.depends_on."
CHANGE_IN_PLACE = ("heapify", "heappush", "sort", "append", "extend", "add", "update", "reverse")


def clue_for(error: BaseException) -> str:
    walk = traceback.walk_tb(error.__traceback__)
    frames = [(frame, line) for frame, line in walk if is_answer(frame.f_code.co_filename)]
    # `while ready:` skips a heap that was lost to None, and the tasks then look blocked.
    is_usual = isinstance(error, AttributeError | TypeError | KeyError) or hasattr(error, "blocked")
    if not frames or not is_usual:
        return ""
    frame, line = frames[-1]
    name, owner = getattr(error, "name", ""), getattr(error, "obj", None)
    if error.args[:1] == (id,):
        return 'Without quotes, id is a built-in function. The key is the string "id".'
    is_task = hasattr(type(owner), "__dataclass_fields__") and hasattr(owner, "task_id")
    if is_task or "'Task' object is not subscriptable" in str(error):
        return TASK
    if type(owner) is dict and name in owner:
        return f'This is a dict, so read it with ["{name}"], and not with a dot.'
    return _from_the_code(error, frame, line)


def clue_for_no_result(function: object) -> str:
    """`while ready:` skips a heap that was lost to None, and no error shows where."""
    file = getattr(getattr(function, "__code__", None), "co_filename", "")
    nodes = list(ast.walk(syntax_of(file))) if is_answer(file) else []
    read = [node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Load]
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(call)) if name in read:
                if ast.unparse(call) in ("heapify", "heapq.heapify"):
                    return _sets_to_none("heapify", node.lineno, name)
    return ""


def _sets_to_none(call: str, line: int, name: str) -> str:
    return (
        f"{call} changes its collection in place, and returns None. So line {line} sets {name} "
        f"to None. Call it without `{name} =`."
    )


def _from_the_code(error: BaseException, frame: FrameType, line: int) -> str:
    """Look for where a name on the failing line got a value that it was not meant to have."""
    nodes = list(ast.walk(syntax_of(frame.f_code.co_filename)))
    used = {node.id for node in nodes if isinstance(node, ast.Name) and node.lineno == line}
    values = (frame.f_back.f_locals if frame.f_back else {}) | dict(frame.f_locals)
    is_about_text = "'str'" in str(error) or "string indices" in str(error)
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(attr=call) | ast.Name(call))):
                is_none = (name in used or call == "heapify") and values.get(name, 0) is None
                is_here = frame.f_code.co_firstlineno <= node.lineno
                if is_none and is_here and call in CHANGE_IN_PLACE:
                    return _sets_to_none(call, node.lineno, name)
            case ast.For(ast.Name(name), ast.Name(over)) | ast.comprehension(
                ast.Name(name), ast.Name(over)
            ):
                key, keys = values.get(name), values.get(over)
                # From Python 3.12 on, a comprehension's variable is gone after an error.
                if isinstance(node, ast.comprehension) and type(keys) is dict and key is None:
                    key = next(iter(keys), None) if node.iter.lineno == line else None
                is_key = type(keys) is dict and type(key) is str and key in keys
                if is_about_text and name in used and is_key:
                    return (
                        f"A loop over the dict {over} gives its keys, so {name} is a string such "
                        f"as {key!r}. For the values, loop over {over}.values()."
                    )
    return ""
