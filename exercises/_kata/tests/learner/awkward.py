"""Python that is awkward to watch. Each `case_` function's docstring lists the steps that it must
have, apart from lines and items: `f>` for a call of f, `<` for a return, and the others by name.
"""

import contextlib
import enum
import heapq
from dataclasses import dataclass


def fail():
    raise KeyError("no")


def numbers():
    try:
        yield 1
        yield 2
    finally:
        print("closed")


def more_numbers():
    yield from numbers()


class Noisy:
    __slots__ = ("unset", "weight")

    def __init__(self, weight):
        self.weight = weight

    def __lt__(self, other):
        print("compared")
        return self.weight < other.weight

    def __repr__(self):
        print("shown")
        return "noisy"

    def __getattr__(self, name):
        print("asked for", name)
        raise RuntimeError(name)

    def __bool__(self):
        print("tested")
        return False


class Task:
    @property
    def task_id(self):
        raise RuntimeError("nobody asked")


class Colour(enum.Enum):
    RED = 1


@dataclass
class Box:
    items: list


def case_finally():
    """fail> raise leave arrive leave"""
    try:
        fail()
    finally:
        print("tidied")


def case_with():
    """raise leave"""
    with contextlib.nullcontext():
        return 1 / 0


def case_other_except():
    """raise leave"""
    try:
        [].pop()
    except KeyError:
        return "caught"


def case_caught():
    """fail> raise leave arrive <"""
    try:
        fail()
    except KeyError:
        return


def case_raised_again():
    """fail> raise leave arrive arrive leave"""
    try:
        fail()
    except KeyError as error:
        raise error


def case_generator():
    """numbers> pause resume pause resume < <"""
    total = 0
    for number in numbers():
        total += number
    return total


def case_yield_from():
    """more_numbers> numbers> pause pause resume resume pause pause resume resume < < <"""
    return list(more_numbers())


def case_any():
    """numbers> pause <"""
    return any(number == 1 for number in numbers())


def case_own_methods():
    """__init__> < __init__> < heap __lt__> < <"""
    ready = [Noisy(2)]
    heapq.heappush(ready, Noisy(1))
    return len(ready)


def case_truth_is_tested_once():
    """__init__> < __bool__> < <"""
    return [each for each in [Noisy(1)] if each]


def case_objects():
    """<"""
    things = [Task(), Colour.RED, Box([1]), KeyError("k"), {1: 2}.keys(), iter("ab")]
    things.append(things)
    return len(things)


def case_captured_variable():
    """<"""
    names = [name for name in "ab" if name]
    for name in "ac":
        names.append(any(name == other for other in names))
    return names


def case_comprehensions():
    """<"""
    pairs = {a: [b for b in range(a) if b % 2] for a in range(4) if a}
    return pairs, {n % 2 for n in range(50)}, [(last := n) for n in "xy"], last


def case_error_in_a_comprehension():
    """raise leave"""
    return [1 / n for n in [1, 0]]
