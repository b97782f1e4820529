"""Count the work inside built-in operations, such as `min(ready)` or `seen | more`, too.

The rule: a line is charged for the items that it goes through. So while work is counted, each
function of the answer runs as a copy in which such operations report to a meter. Two things are
free: moving a list's items, as `pop(0)` does, and making text, as `print(order)` does.
"""

import ast
import builtins
import contextlib
import copy
import functools
import heapq
import itertools
import operator
from collections import Counter, OrderedDict, deque
from types import GeneratorType, MethodDescriptorType, MethodType, WrapperDescriptorType
from typing import Any

from exercises._kata.testing.variants import call_of, rewritten

SETS: Any = (set, frozenset, type({}.keys()), type({}.items()))
SEARCHED: Any = (list, tuple, deque, type({}.values()))  # `in` goes through these
COLLECTIONS: Any = (*SETS, *SEARCHED, dict)

# Functions that go through all of a collection, and those that may stop early.
EAGER: list[Any] = [min, max, sum, sorted, list, tuple, set, frozenset, dict, deque, Counter]
EAGER += [OrderedDict, heapq.heapify, heapq.nsmallest, heapq.nlargest, operator.countOf]
TAKE_A_FUNCTION: list[Any] = [map, filter, itertools.filterfalse, itertools.dropwhile]
LAZY: list[Any] = [any, all, itertools.islice, itertools.compress, *TAKE_A_FUNCTION]
JOINING = [operator.add, operator.or_, operator.xor, operator.sub, operator.and_]  # as for reduce
FUNCTIONS = {each.__name__: each for each in [*EAGER, *LAZY, *JOINING, copy.copy, functools.reduce]}
# Methods, by what they go through.
ON_ITSELF = {"sort", "copy", "count", "reverse", "union", "difference", "symmetric_difference"}
ON_ARGUMENTS = {"union", "update", "extend", "extendleft", "join", "symmetric_difference"}
ON_ARGUMENTS |= {"symmetric_difference_update"}
ON_THE_SMALLER = {"intersection", "intersection_update", "difference", "difference_update"}
ON_THE_SMALLER |= {"isdisjoint", "issubset", "issuperset"}
SEARCHES = {"index", "remove", "__contains__"}
METHODS = {*ON_ITSELF, *ON_ARGUMENTS, *ON_THE_SMALLER, *SEARCHES, "fromkeys"}
# The operators whose cost their result does not show, by their names in the module `operator`.
OPERATORS = {ast.BitAnd: "and_", ast.Sub: "sub", ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt"}
OPERATORS |= {ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}


def _is_hidden_iterator(value: object) -> bool:
    """Such as a zip. A generator, or an iterator written in Python, has lines that are counted."""
    step = getattr(type(value), "__next__", None)
    return type(step) is WrapperDescriptorType and type(value) is not GeneratorType


class Meter:
    """A method that is given an operand returns it, or something that acts the same."""

    items = 0  # that built-in operations have gone through, since the last line was counted

    def made(self, value: Any) -> Any:
        self.items += len(value) if isinstance(value, COLLECTIONS) else 0
        return value

    def whole(self, value: Any) -> Any:
        return self.made(value) if isinstance(value, COLLECTIONS) else self.as_taken(value)

    def as_taken(self, value: Any) -> Any:
        """Count each item when it is taken."""
        if _is_hidden_iterator(value) or isinstance(value, (*COLLECTIONS, range)):
            return map(self._one, value)
        return value

    def _one(self, item: object) -> object:
        self.items += 1
        return item

    def searched(self, value: Any) -> Any:
        is_searched = type(value) in SEARCHED or _is_hidden_iterator(value)
        return self.as_taken(value) if is_searched else value

    def smaller(self, first: Any, second: Any) -> Any:
        """Of two sets, Python goes through only the smaller one."""
        if isinstance(first, SETS) and isinstance(second, SETS):
            self.items += min(len(first), len(second))
        return second

    def in_place(self, target: Any, value: Any, removes: bool) -> Any:
        if isinstance(target, tuple | frozenset):  # it cannot change, so a new one is made
            self.made(target)
        return self.smaller(target, value) if removes else self.whole(value)

    def operate(self, left: Any, right: Any, name: str) -> Any:
        if isinstance(left, COLLECTIONS) and isinstance(right, COLLECTIONS):
            part, everything = (right, left) if name in ("gt", "ge") else (left, right)
            if name == "and_":  # with a view of a dict, the other may be a list
                self.made(min(left, right, key=len) if isinstance(right, SETS) else right)
            elif name == "sub":  # only a set's items can be looked up from the other side
                self.items += len(left) + len(right) * (not isinstance(right, set | frozenset))
            elif name in ("eq", "ne") and len(left) == len(right):
                self.made(left)
            elif name in ("lt", "le", "gt", "ge") and isinstance(left, SETS):
                self._subset(part, everything)
        return getattr(operator, name)(left, right)

    def _subset(self, part: Any, everything: Any) -> None:
        if len(part) <= len(everything):  # it stops at the first item that is missing
            all(map(everything.__contains__, self.as_taken(part)))

    def called(self, function: Any) -> Any:
        name = getattr(function, "__name__", "")
        if name in FUNCTIONS and FUNCTIONS[name] is function:
            return functools.partial(self._function, function)
        if name not in METHODS:  # as for most calls
            return function
        if type(function) is MethodDescriptorType:  # as in set.union(a, b)
            return lambda owner, *args, **more: self.called(function.__get__(owner))(*args, **more)
        is_ours = isinstance(getattr(function, "__self__", None), (*COLLECTIONS, str, type))
        is_built_in = is_ours and type(function) is not MethodType
        return functools.partial(self._method, function) if is_built_in else function

    def _function(self, function: Any, /, *args: Any, **options: Any) -> Any:
        if "key" in options:  # as in key=order.index
            options["key"] = self.called(options["key"])
        match args:
            case [step, items, *start] if function is functools.reduce:
                return function(self.called(step), self.whole(items), *start, **options)
            case [step, *rest] if function in TAKE_A_FUNCTION:
                return function(self.called(step), *map(self.as_taken, rest), **options)
            case [items, list() | tuple() as start] if function is sum:  # each + makes a new one
                return functools.reduce(lambda a, b: self.made(a + b), items, start)
            case [_, _, *_] if function in (min, max):  # it only chooses among its arguments
                return function(*args, **options)
            case [a, b] if function in JOINING:
                return self.made(self.operate(a, b, function.__name__))
            case [tuple() | frozenset() as value] if function is type(value):  # it is not copied
                return value
            case [value] if function is copy.copy:
                return function(self.made(value))
        return function(*map(self.as_taken if function in LAZY else self.whole, args), **options)

    def _method(self, method: Any, /, *args: Any, **options: Any) -> Any:
        name, owner = method.__name__, method.__self__
        if name in ON_ITSELF:
            self.made(owner)
        match args:
            case [item] if name in SEARCHES:
                _ = type(owner) in SEARCHED and item in self.as_taken(owner)
            case [set() | frozenset() as other] if name in ("issubset", "issuperset"):
                self._subset(*((owner, other) if name == "issubset" else (other, owner)))
            case [keys, *value] if name == "fromkeys":
                args = (self.whole(keys), *value)
            case [dict()] if name == "difference":  # it looks up each of its own items
                pass
            case [set() | frozenset(), *_] if name in ON_THE_SMALLER:
                args = tuple(map(functools.partial(self.smaller, owner), args))
            case _ if name in ON_THE_SMALLER:  # even a dict's keys are then taken one by one
                args = tuple(map(self.as_taken, args))
            case _ if name in ON_ARGUMENTS:
                args = tuple(map(self.whole, args))
        return method(*args, **options)


METER = vars(builtins)["_kata_meter"] = Meter()
GLOBALS = globals()  # the meter's own lines are not the answer's work
_metered = functools.partial(call_of, "_kata_meter")


class _Rewriter(ast.NodeTransformer):
    def generic_visit(self, node: Any) -> Any:
        match super().generic_visit(node):
            case ast.Call():
                node.func = _metered("called", node.func)
            case ast.Compare(_, [ast.In() | ast.NotIn()], [collection]):
                node.comparators = [_metered("searched", collection)]
            case ast.Compare(comparators=[ast.Constant()]) | ast.AugAssign(value=ast.Constant()):
                pass  # these are common, and go through nothing
            case ast.Compare(a, [op], [b]) | ast.BinOp(a, op, b) if type(op) in OPERATORS:
                return _metered("operate", a, b, ast.Constant(OPERATORS[type(op)]))
            case ast.BinOp() | ast.Subscript(slice=ast.Slice(), ctx=ast.Load()):
                return _metered("made", node)
            case ast.Dict(keys) if None in keys:  # as in {**table}
                return _metered("made", node)
            case ast.AugAssign(target, op, value):
                # The target is read a second time, which is harmless only if it calls nothing.
                again: Any = copy.copy(target)
                again.ctx = ast.Load()
                if any(isinstance(part, ast.Call | ast.Await) for part in ast.walk(target)):
                    again = ast.copy_location(ast.Constant(None), target)
                node.value = _metered("in_place", again, value, ast.Constant(type(op) in OPERATORS))
            case ast.Starred(ctx=ast.Load()):
                node.value = _metered("whole", node.value)
            case ast.Assign([ast.Tuple(names)]) if ast.Starred in map(type, names):
                node.value = _metered("whole", node.value)
        return node

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.MatchValue:
        return node  # a pattern may hold no call


def counted() -> contextlib.AbstractContextManager[None]:
    return rewritten(_Rewriter)
