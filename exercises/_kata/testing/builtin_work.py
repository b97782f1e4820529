"""Count the work inside built-in operations, such as `min(ready)` or `seen | more`, too.

One such line can go through a whole collection. So while work is counted, each function of the
answer runs as a copy in which those operations first report how many items they will touch.
"""

import ast
import builtins
import contextlib
import functools
import heapq
from collections import Counter, deque
from types import BuiltinMethodType
from typing import Any

from exercises._kata.testing.variants import call_of, rewritten

SETS: tuple[type, ...] = (set, frozenset, type({}.keys()))
VIEWS: tuple[type, ...] = (type({}.values()), type({}.items()))
COLLECTIONS: tuple[type, ...] = (*SETS, *VIEWS, list, tuple, dict, deque)
OWNERS = (*COLLECTIONS, str, type)  # of the methods that are counted
# These go through the collections that they are given. Moving a list's items, as pop(0) does, is
# so quick that it is not counted.
FUNCTIONS: list[Any] = [min, max, sum, sorted, list, tuple, set, frozenset, dict, deque, Counter]
FUNCTIONS += [heapq.heapify, heapq.nsmallest, heapq.nlargest]
BY_NAME = {each.__name__: each for each in FUNCTIONS}
ON_ITSELF = {"sort", "copy", "count", "reverse", "union", "difference", "symmetric_difference"}
ON_ARGUMENTS = {"union", "update", "extend", "difference_update", "join", "fromkeys"}
SEARCHES = {"index", "remove"}
NAMES = {*BY_NAME, *ON_ITSELF, *ON_ARGUMENTS, *SEARCHES}


class Meter:
    items = 0  # that built-in operations have gone through, since the last line was counted

    def whole(self, value: Any) -> Any:
        self.items += len(value) if issubclass(type(value), COLLECTIONS) else 0
        return value

    def if_set(self, value: Any) -> Any:
        return self.whole(value) if isinstance(value, SETS) else value

    def contains(self, item: object, collection: Any) -> bool:
        if type(collection) in (list, tuple, deque):  # the search ends at the item
            self.items += collection.index(item) if item in collection else len(collection)
        return item in collection

    def called(self, function: Any) -> Any:
        if (name := getattr(function, "__name__", "")) not in NAMES:  # as for most calls
            return function
        owner = getattr(function, "__self__", None)
        is_method = type(function) is BuiltinMethodType and isinstance(owner, OWNERS)
        if is_method and name in ON_ITSELF:
            self.whole(owner)
        if is_method and name in SEARCHES:
            return lambda *args: (args[1:] or self.contains(args[0], owner), function(*args))[1]
        if (is_method and name in ON_ARGUMENTS) or BY_NAME.get(name) is function:
            return lambda *args, **options: function(*map(self.whole, args), **options)
        return function


METER = vars(builtins)["_kata_meter"] = Meter()
GLOBALS = globals()  # the meter's own lines are not the answer's work


class _Rewriter(ast.NodeTransformer):
    def generic_visit(self, node: Any) -> Any:
        match super().generic_visit(node):
            case ast.Call():
                node.func = _metered("called", node.func)
            case ast.Compare(item, [ast.In() | ast.NotIn() as operator], [collection]):
                found = _metered("contains", item, collection)
                return found if isinstance(operator, ast.In) else ast.UnaryOp(ast.Not(), found)
            case ast.BinOp(op=ast.Sub()):
                node.left = _metered("if_set", node.left)
            case ast.BinOp() | ast.Subscript(slice=ast.Slice(), ctx=ast.Load()):
                return _metered("whole", node)
            case ast.AugAssign() | ast.Starred(ctx=ast.Load()):
                node.value = _metered("whole", node.value)
        return node

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.MatchValue:
        return node  # a pattern may hold no call


_metered = functools.partial(call_of, "_kata_meter")


def counted() -> contextlib.AbstractContextManager[None]:
    return rewritten(_Rewriter)
