"""Question 4: what a student's own code does on a small input. The key comes from running it."""

import ast
import io
import random
import re
import tokenize
from collections import defaultdict
from importlib.util import decode_source
from typing import Any

from exercises._kata.exam.graph_questions import Question, listed
from exercises._kata.graphs import Graph
from exercises._kata.running.child.values import joined
from exercises._kata.running.recordings import Step

MOST_ROWS, COLUMNS = 62, 100  # of code, on one side of a sheet
MOST_STEPS = 400  # lines and items; more is too much to follow by hand
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
LOOPS = (ast.For, ast.While)
# With these, the result may rest on what the paper does not show.
UNSEEN = {"id", "hash", "random", "time", "os", "static_order", "open", "eval", "exec", "queue"}
KEEP_ORDER = {"list", "tuple", "deque", "iter", "enumerate", "zip", "reversed", "extend", "join"}


def code_question(
    source: bytes, graph: Graph, steps: list[Step], rng: random.Random
) -> Question | None:
    """None if this run gives no question that a reader can work out by hand."""
    if not steps or len(steps) > MOST_STEPS or steps[-1]["kind"] != "return":
        return None
    ran = {frame["function"].partition(".")[0] for step in steps for frame in step["stack"]}
    body = [node for node in ast.parse(source).body if _is_needed(node, ran)]
    lines = _without_comments(decode_source(source), body)
    numbers = {line: number for number, line in enumerate(lines, start=1)}
    rows = sum(len(text) // COLUMNS + 1 for text in lines.values())
    if rows > MOST_ROWS or _is_unfair(body, steps):
        return None

    loops = _loops_around(body)
    runs = defaultdict(list)  # for each plain line in a loop, the frame each time that it had run
    for step in steps:
        if step["kind"] in ("line", "return") and loops.get(step["stack"][-1]["line"]):
            runs[step["stack"][-1]["line"]].append(step["stack"][-1])
    # Only in an outer loop: inside an inner one, the state may rest on an order that is not shown.
    states = [
        (each["is_changed"], line, each["name"], ids)
        for line, frames in runs.items()
        if len(loops[line]) == 1 and 1 < len(frames) <= len(graph)
        for each in frames[1]["variables"]
        if (ids := _ids_in(joined(each["parts"]), graph))
    ]
    if not states:
        return None
    _, line, name, ids = max(rng.sample(states, len(states)), key=lambda state: state[0])
    often = [n for n in rng.sample(list(runs), len(runs)) if len(runs[n]) <= 2 * len(graph)]
    obvious = len(graph), sum(len(node.depends_on) for node in graph)  # the same on every paper
    counted = max(often, key=lambda each: (len(runs[each]) not in obvious, each != line))
    times, loop = len(runs[counted]), loops[counted][-1]
    key = {"4a": listed(ids), "4b": str(times)}
    key["talk 1"] = (
        f"Ask: what is {name} for, and what is true of it each time that line {numbers[line]} has "
        f"run? A good answer says which tasks it holds and why ({listed(ids)}, the second time), "
        "and points to the lines that change it."
    )
    key["talk 2"] = (
        f"Ask: change the input so that line {numbers[counted]} runs once more. A good answer "
        f"starts from line {numbers[loop]} ({lines[loop].strip()}), explains the count of {times}, "
        "and adds a task or a dependency for a reason."
    )
    shown = {"code": list(lines.values()), "name": name.partition(" ")[0], "line": numbers[line]}
    return Question(shown | {"counted": numbers[counted]}, key)


def _is_needed(node: ast.stmt, ran: set[str]) -> bool:
    if isinstance(node, FUNCTIONS):
        return node.name in ran or isinstance(node, ast.ClassDef)
    is_text = isinstance(getattr(getattr(node, "value", None), "value", None), str)
    return not is_text and not (isinstance(node, ast.If) and "__main__" in ast.unparse(node.test))


def _without_comments(text: str, body: list[ast.stmt]) -> dict[int, str]:
    """The statements' lines, by their numbers in the file, without docstrings and blank lines."""
    lines = dict(enumerate(text.split("\n"), start=1))
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type == tokenize.COMMENT:
            lines[token.start[0]] = lines[token.start[0]][: token.start[1]]
    wanted = set()
    for statement in body:
        nodes: list[Any] = [node for node in ast.walk(statement) if hasattr(node, "lineno")]
        wanted |= set(range(min(node.lineno for node in nodes), nodes[0].end_lineno + 1))
        for node in nodes:
            is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            if is_docstring and not lines[node.lineno][: node.col_offset].strip():
                wanted -= set(range(node.lineno, (node.end_lineno or 0) + 1))
    return {n: lines[n].rstrip().expandtabs(4) for n in sorted(wanted) if lines[n].strip()}


def _loops_around(body: list[ast.stmt]) -> dict[int, list[int]]:
    """For each line that is one whole, plain statement, the lines of the loops that it is in."""
    nodes: list[Any] = [n for each in body for n in ast.walk(each) if isinstance(n, ast.stmt)]
    starts = [node.lineno for node in nodes]
    return {
        node.lineno: [
            n.lineno
            for n in nodes
            if isinstance(n, LOOPS) and n.lineno < node.lineno <= n.body[-1].end_lineno
        ]
        for node in nodes
        if node.lineno == node.end_lineno
        and starts.count(node.lineno) == 1
        and ":=" not in ast.unparse(node)
    }


def _ids_in(text: str, graph: Graph) -> list[str]:
    """The ids, if the text is a collection of some of them, perhaps with numbers beside them."""
    ids = re.findall(r"'(\w)'", text)
    is_plain = re.fullmatch(r"(deque)?[\[({]([\[\](){}, \d-]|'\w')*", text)
    return ids if is_plain and len(set(ids)) == len(ids) < len(graph) else []


def _is_unfair(body: list[ast.stmt], steps: list[Step]) -> bool:
    """Whether the run may rest on the order inside a set or a heap, or on something unseen."""
    heaps = {step["list"] for step in steps if step["kind"] == "heap"}
    unordered = set()
    for each in [each for step in steps for frame in step["stack"] for each in frame["variables"]]:
        if each["parts"][0] in heaps or re.search(r"\{'\w'[,}]", joined(each["parts"])):
            unordered.add(each["name"].partition(" ")[0])
    begun = min((n for n, step in enumerate(steps) if step["kind"] == "heap"), default=len(steps))
    later = [heap for step in steps[begun + 1 :] for heap in step["heaps"]]
    is_broken = any(heap["too_small"] for heap in later if heap["list"] in heaps)
    nodes = [node for statement in body for node in ast.walk(statement)]
    exposed = []  # the expressions whose order the code looks at
    for node in nodes:
        match node:
            case ast.For(iter=value) | ast.comprehension(iter=value) | ast.Starred(value):
                exposed.append(value)
            case ast.Call(ast.Attribute(value, "pop")):
                exposed.append(value)
            case ast.Subscript(value, ast.UnaryOp() | ast.Slice()):
                exposed.append(value)
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), given) if name in KEEP_ORDER:
                exposed += given
    names = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
    is_exposed = any(_has_no_order(value, unordered) for value in exposed)
    return is_exposed or bool(names & UNSEEN) or is_broken


def _has_no_order(value: ast.AST, unordered: set[str]) -> bool:
    match value:
        case ast.Call(ast.Name("sorted" | "range")):
            return False
        case ast.Set() | ast.SetComp() | ast.Name("set" | "frozenset"):
            return True
        case ast.BinOp(op=ast.Sub() | ast.BitAnd()):
            return True
        case ast.Name(name):
            return name in unordered
    return any(_has_no_order(child, unordered) for child in ast.iter_child_nodes(value))
