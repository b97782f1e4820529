"""A line is charged for the items that it goes through: for all of them, and for no others."""

import contextlib
import importlib.util
import sys
import tempfile
import textwrap
import unittest
from collections import deque
from pathlib import Path
from unittest import mock

from exercises._kata.testing import builtin_work
from exercises._kata.testing.growth import count_work
from exercises._kata.tests.toy import write

TOP = """
import copy, functools, heapq, itertools, operator
from collections import Counter, OrderedDict, deque

def values(n):
    items = list(range(1, n + 1))
    return dict(
        n=n, items=items, twin=items[:], row=tuple(items), queue=deque(items), zeros=[0] * n,
        pool=set(items), other=set(items), frozen=frozenset(items), few={1, 2}, absent={-1},
        table=dict.fromkeys(items, 1), words=list(map(str, items)), lists=[items, items[:]],
    )

smallest = lambda items: min(items)
by_name = {"smallest": lambda items: min(items)}
first, last = (lambda items: items[0]), (lambda items: items[-1])

def decorator(function):
    def wrapper(items):
        return function(items)
    return wrapper

@decorator
def decorated(items):
    return min(items)

class Box:
    def __init__(self, items):
        self.items = items

    @property
    def smallest(self):
        return min(self.items)

    def __contains__(self, item):
        return True

    def __next__(self):
        return self.items.pop()
"""
NAMES = "n, items, twin, row, queue, zeros, pool, other, frozen, few, absent, table, words, lists"
# Each line sets `result`, or is an expression. Its time grows with n.
GROWS = """
min(items) ;; max(pool) ;; sum(table.values()) ;; sorted(table.items()) ;; list(table)
tuple(items) ;; set(row) ;; frozenset(pool) ;; dict(table) ;; deque(items) ;; Counter(items)
OrderedDict(table) ;; copy.copy(items) ;; all(items) ;; any(zeros)
heapq.heapify(items) ;; heapq.nsmallest(1, items) ;; heapq.nlargest(1, items) ;; "".join(words)
min(zip(items, twin)) ;; max(enumerate(items)) ;; min(map(abs, items)) ;; list(reversed(items))
sum(range(n)) ;; list(itertools.chain(items, twin)) ;; dict(zip(items, twin)) ;; [*iter(items)]
next(filter(None, zeros), 0) ;; next(itertools.filterfalse(None, items), 0)
next(itertools.compress(items, zeros), 0) ;; next(itertools.dropwhile(bool, items), 0)
next(itertools.islice(items, n - 1, None)) ;; functools.reduce(operator.add, items)
operator.countOf(items, 0) ;; sorted([n], key=items.index) ;; list(map(min, lists))
list(filter(items.__contains__, [n])) ;; functools.reduce(set.union, [pool, few]) ;; sum(lists, [])
0 in items ;; n in row ;; 0 not in queue ;; 0 in table.values() ;; 0 in map(abs, items)
items == twin ;; pool != other ;; pool <= other ;; pool >= frozen ;; table.keys() == pool
pool | few ;; pool & other ;; pool - few ;; pool ^ few ;; table.keys() - few ;; table.keys() & items
pool - other ;; items + [1] ;; [0] * n ;; items[1:] ;; [*items] ;; {**table} ;; table | {0: 0}
few |= pool; result = few ;; pool &= other; result = pool ;; pool -= other; result = pool
zeros += items; result = zeros ;; head, *result = items
items.sort() ;; items.copy() ;; items.count(0) ;; items.reverse() ;; items.index(n)
items.remove(n) ;; zeros.extend(items) ;; queue.extendleft(items) ;; list.sort(items)
pool.union(few) ;; few.union(pool) ;; pool.intersection(other) ;; few.intersection(zeros)
pool.difference(few) ;; absent.difference(items) ;; few.symmetric_difference(pool)
few.update(pool) ;; pool.difference_update(other) ;; pool.intersection_update(other)
few.symmetric_difference_update(pool) ;; pool.issubset(other) ;; absent.issubset(items)
pool.issuperset(items) ;; pool.issuperset(other) ;; absent.isdisjoint(items) ;; set.union(pool, few)
table.update(table.items()) ;; dict.fromkeys(items) ;; few - table.keys()
absent.isdisjoint(table) ;; absent.issubset(table)
functools.reduce(operator.or_, [pool, few])
functools.reduce(operator.sub, [pool, few]) ;; row += (0,); result = row ;; frozen |= few
absent.intersection(table) ;; absent.intersection(table.keys()) ;; few.difference(table.keys())
smallest(items) ;; by_name["smallest"](items) ;; decorated(items) ;; Box(items).smallest
"""
# The time of these does not.
STAYS = """
len(items) ;; items[-1] ;; items[:2] ;; range(n)[1:] ;; n in pool ;; n in table ;; n in range(n)
n in table.keys() ;; (n, 1) in table.items() ;; 1 in items ;; items.index(1) ;; pool.remove(n)
items.index(n, n - 1) ;; any(items) ;; all(zeros) ;; next(iter(table)) ;; next(filter(None, items))
list(itertools.islice(items, 2)) ;; list(zip(few, items)) ;; next(reversed(items))
len(max(items, twin, key=len)) ;; len(tuple(row)) ;; len(frozenset(frozen)) ;; items == []
len(dict.fromkeys(few, items)) ;; pool == few ;; few <= pool ;; pool <= few ;; pool > few
few & pool ;; pool & few ;; few - pool ;; table.keys() & few ;; few & table.keys()
few &= pool; result = few ;; few -= pool; result = few ;; pool -= few ;; pool |= few ;; items += [1]
few.intersection(pool) ;; pool.intersection(few) ;; few.difference(pool) ;; few.issubset(pool)
pool.issuperset(few) ;; few.issuperset(items) ;; absent.isdisjoint(pool) ;; pool.isdisjoint(absent)
pool.isdisjoint(items) ;; few.difference_update(pool) ;; pool.difference_update(few)
few.intersection_update(pool) ;; lists.append(items) ;; items.pop() ;; queue.popleft()
queue.appendleft(0) ;; queue.rotate() ;; pool.add(0) ;; pool.discard(1) ;; table.popitem()
len(table.get(0, items)) ;; len(table.setdefault(0, items)) ;; heapq.heappop(items)
few.difference(table) ;; table.keys().isdisjoint(absent) ;; few <= table.keys()
0 in Box(items) ;; first(items), last(items) ;; table[items.pop()] -= 1; result = len(items)
"""
# clear drops what other lines have paid for, insert only moves items, and maxlen is a number.
NOT_CHARGED = {"clear", "insert", "maxlen"}


def lines_of(table):
    return [each for line in table.strip().splitlines() for each in line.split(" ;; ")]


def function_for(number, line):
    with contextlib.suppress(SyntaxError):
        compile(line, "", "eval")
        line = f"result = {line}"
    body = textwrap.indent(f"result = None\n{line}\nreturn result", "    ")
    return f"def case_{number}({NAMES}):\n{body}\n"


class Charges(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.lines = lines_of(GROWS) + lines_of(STAYS)
        file = Path(cls.enterClassContext(tempfile.TemporaryDirectory()), "01_toy", "cases.py")
        write(file, TOP + "".join(function_for(*each) for each in enumerate(cls.lines)))
        spec = importlib.util.spec_from_file_location("cases", file)
        cls.answer = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(cls.answer)
        cls.enterClassContext(mock.patch.dict(sys.modules, cases=cls.answer))

    def function(self, line):
        return getattr(self.answer, f"case_{self.lines.index(line)}")

    def steps(self, line, size):
        function, values = self.function(line), self.answer.values(size)
        return count_work(lambda: function(**values))

    def outcome(self, line):
        values = self.answer.values(9)
        return self.function(line)(**values), values

    def test_a_line_that_goes_through_a_collection_is_charged_for_its_items(self):
        cheap = [x for x in lines_of(GROWS) if self.steps(x, 120) - self.steps(x, 20) < 100]
        self.assertEqual(cheap, [])

    def test_a_line_that_does_not_is_charged_the_same_at_every_size(self):
        dear = [x for x in lines_of(STAYS) if self.steps(x, 120) != self.steps(x, 20)]
        self.assertEqual(dear, [])

    def test_counting_changes_no_result_and_no_collection(self):
        with builtin_work.counted():
            counted = {line: self.outcome(line) for line in self.lines}
        self.assertEqual(counted, {line: self.outcome(line) for line in self.lines})

    def test_the_tables_have_every_method_of_the_collections(self):
        kinds = [list, tuple, deque, set, frozenset, dict]
        methods = {name for kind in kinds for name in dir(kind) if not name.startswith("_")}
        missing = {name for name in methods if f".{name}(" not in GROWS + STAYS}
        self.assertEqual(missing, NOT_CHARGED)
