"""Count the steps of run_order on graphs of several shapes, and explain a slow line."""

import contextlib
import linecache
import math
import random
import re
import sys

import heap_scheduler

from exercises._kata.graphs import SEED
from exercises._kata.testing.calls import listeners
from exercises._kata.testing.growth import (
    SMALL,
    CountedInt,
    CountedStr,
    OverBudget,
    count_work,
    near_linear,
)
from exercises._kata.testing.streams import spare_streams
from scheduler import ScheduleCycleError, Task

# What to say if the line that took the most steps has this pattern.
SLOW_CODE = {
    r"\b(min|max|sorted|sort)\(": "min, max and sorting look at every item. heappop does not.",
    r"\bheapify\(": "heapify goes through the whole list. To add one task, use heappush.",
    r"\b(all|any)\(.*depends_on": "Count the dependencies that are left, and subtract 1 from that.",
}
# Finds `items` in `if x in items` and in `items.remove(x)`.
SEARCHED = r"\b(?:if|while|and|or) \S+ (?:not )?in ([\w.\[\]]+)|([\w.\[\]]+)\.(?:remove|index)\("
# A quick first look, at sizes TINY and 8 * TINY. Work that is quadratic enough to fail the full
# test grows about 11 times or more here. Anything over CLEARLY_FINE gets the full test.
TINY, CLEARLY_FINE = 12, 10.5
LONG = 5  # items; searching a shorter list is not what makes an answer slow


def counted(size, needs, in_turn=False):
    """Shuffled tasks whose comparisons count. Task n depends on the tasks `needs(n)`."""
    rng = random.Random(SEED)
    priorities = range(size) if in_turn else rng.sample(range(size), size)
    by_id = {}
    for n in rng.sample(range(size), size):
        depends_on = tuple(CountedStr(f"t{other}") for other in needs(n))
        task = Task(CountedStr(f"t{n}"), CountedInt(priorities[n]), depends_on)
        by_id[task.task_id] = task
    return by_id


def watch_line(line, work):
    """How often this line of the answer runs during the work, and the long lists it searches."""
    code, runs, lists = linecache.getline(heap_scheduler.__file__, line), 0, []
    names = ["".join(groups) for groups in re.findall(SEARCHED, code)]
    # In `[x for x in items if x in other]`, the last bracket is no part of the name.
    names = [name if "[" in name else name.rstrip("]") for name in names]

    def watch(frame, event, arg):
        nonlocal runs
        if frame.f_code.co_filename != heap_scheduler.__file__:
            return None
        if event == "line" and frame.f_lineno == line:
            runs += 1
            for name in [] if lists else names:
                with contextlib.suppress(Exception):
                    value = eval(name, frame.f_globals, frame.f_locals)
                    if isinstance(value, list | tuple) and len(value) >= LONG:
                        lists.append(name)
        return watch

    previous = sys.gettrace()
    sys.settrace(watch)
    try:
        with spare_streams():
            work()
    finally:
        sys.settrace(previous)
    return runs, lists


def run_order(by_id):
    with contextlib.suppress(ScheduleCycleError):  # task 4 judges those
        heap_scheduler.run_order(by_id)


def is_clearly_fine(shape, make_input):
    for listener in listeners:
        listener(f"run_order(...)  # on {shape}, at size {TINY} and then {8 * TINY}")
    tiny, larger = make_input(TINY), make_input(8 * TINY)
    with contextlib.suppress(OverBudget, Exception):  # the full test reports an error
        steps = count_work(lambda: run_order(tiny))
        count_work(lambda: run_order(larger), steps * CLEARLY_FINE)
        return True
    return False


def grows_well(shape, make_input):
    if not is_clearly_fine(shape, make_input):
        full_test(shape, make_input)


def full_test(shape, make_input):
    def advice_on(file, line):
        code = linecache.getline(heap_scheduler.__file__, line)
        for pattern, advice in SLOW_CODE.items():
            if re.search(pattern, code):
                return advice
        runs, lists = watch_line(line, lambda: run_order(make_input(SMALL)))
        if lists:
            return (
                f"It searches {lists[0]} item by item. A set or a dict finds an item in one step."
            )
        if runs > LONG * SMALL:
            return f"That line runs {runs:,} times at size {SMALL}. Look for a loop inside a loop."
        return ""

    near_linear(run_order, make_input, shape, advice_on)


def all_ready_at_once():
    grows_well("tasks that are all ready at once", lambda size: counted(size, lambda n: []))


def chains_of_two():
    shape = "many chains of two"
    grows_well(shape, lambda size: counted(size, lambda n: [n - 1] if n % 2 else []))


def one_chain():
    grows_well("one long chain", lambda size: counted(size, lambda n: [n - 1] if n else []))


def all_wait_for_one():
    shape = "one task that all the others wait for"
    grows_well(shape, lambda size: counted(size, lambda n: [0] if n else []))


def one_waits_for_all():
    def join(size, in_turn=False):
        return counted(size, lambda n: [] if n else range(1, size), in_turn)

    shape = "one task that waits for all the others"
    grows_well(shape, lambda size: join(size, in_turn=True))
    grows_well(shape, join)


def many_dependencies():
    shape = "tasks that each wait for all the earlier ones (the size counts dependencies)"
    # At size TINY there would be too few tasks to tell anything.
    full_test(shape, lambda size: counted(math.isqrt(2 * size) + 1, range))


def cycles():
    def ring_and_tail(size):
        half = size // 2
        return counted(size, lambda n: [(n + 1) % half] if n < half else [n - 1])

    shape = "a cycle beside many runnable tasks"
    grows_well(shape, lambda size: counted(size, lambda n: [1 - n] if n < 2 else []))
    grows_well("a long cycle, and a long chain that waits for it", ring_and_tail)
