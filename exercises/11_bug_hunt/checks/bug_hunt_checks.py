"""The faulty schedulers for test_contract_checks.py, and the clues that explain a failure."""

import sys
from collections.abc import Iterator
from pathlib import Path

import contract_checks
import given_scheduler

import scheduler
from exercises._kata.testing.calls import shown
from exercises._kata.testing.errors import cause_of, explain, report, shorten, with_clue
from exercises._kata.testing.slips import clue_for
from exercises._kata.testing.variants import apply_edits, load, rejection

SOURCE = Path(given_scheduler.__file__).read_text(encoding="utf-8-sig")
CORRECT = {"the core": scheduler.schedule, "given_scheduler.py": given_scheduler.schedule}

PRIORITY = '_require(type(task["priority"]) is int, f"{where}: unusable priority")'
COLLECTION = "    _require(type(tasks) in (list, tuple),"
UNKNOWN = "_require(other in priority,"
STUCK = "    if stuck := [name for name in priority if waits_for[name]]:"
RETURN = "    return order"

# For each check: (what the faulty scheduler does, the input that shows it, the edits that make it).
FAULTS = {
    "check_order": [
        (
            "works layer by layer",
            "input that releases an urgent task while a less urgent one is ready",
            [
                ("    while queue:", "    later = []\n    while queue:"),
                (
                    "insort(queue, name, key=rank)",
                    "insort(later, name, key=rank)\n"
                    "        if not queue:\n"
                    "            queue, later = later, []",
                ),
            ],
        ),
        (
            "compares priorities as text",
            "ready tasks whose priorities sort differently as numbers and as strings",
            [("return priority[name], name", "return str(priority[name]), name")],
        ),
        (
            "breaks ties by input order",
            "two ready tasks that tie, with the larger id listed first",
            [
                (
                    "    def rank",
                    "    place = {n: i for i, n in enumerate(priority)}\n    def rank",
                ),
                ("return priority[name], name", "return priority[name], place[name]"),
            ],
        ),
        (
            "releases a task as soon as one of its dependencies is selected",
            "a task with two dependencies, which is more urgent than both",
            [
                ("waits_for[name].discard(order[-1])", "waited = waits_for[name]"),
                ("if not waits_for[name]:\n", "waits_for[name] = set()\n            if waited:\n"),
            ],
        ),
    ],
    "check_validation": [
        (
            "accepts a bool as a priority",
            "True as a priority, in input that has no other fault",
            [('type(task["priority"]) is int', 'isinstance(task["priority"], int)')],
        ),
        (
            "validates the priority with assert",
            "a priority that is not an int, in input that has no other fault",
            [(PRIORITY, 'assert type(task["priority"]) is int')],
        ),
        (
            "reads from an iterator before refusing it",
            "an iterator that holds at least one task",
            [(COLLECTION, '    hasattr(tasks, "__next__") and next(tasks, None)\n' + COLLECTION)],
        ),
        (
            "reports an unknown dependency as a cycle",
            "an unknown dependency, in input that has no other fault",
            [(UNKNOWN, "_require(True,")],
        ),
    ],
    "check_cycles": [
        (
            "silently drops a cycle if some other task can run",
            "a cycle beside a task that can run",
            [("raise ScheduleCycleError(stuck)", "if not order: raise ScheduleCycleError(stuck)")],
        ),
        (
            "blames every task for a cycle",
            "a cycle beside a task that can run",
            [("ScheduleCycleError(stuck)", "ScheduleCycleError(priority)")],
        ),
        (
            "leaves out of `blocked` a stuck task that nothing waits for",
            "a task that waits for a cycle, and that nothing waits for",
            [("ScheduleCycleError(stuck)", "ScheduleCycleError(n for n in stuck if needed_by[n])")],
        ),
        (
            "reports a cycle although the input also has an unknown dependency",
            "a cycle and an unknown dependency in one input",
            [
                (UNKNOWN, "_require(True,"),
                (
                    "    def rank",
                    "    for n in priority: waits_for[n] &= set(priority)\n    def rank",
                ),
                (RETURN, "    _require(len(needed_by) == len(priority), 'stray')\n" + RETURN),
            ],
        ),
    ],
    "check_side_effects": [
        (
            "sorts the caller's list by id",
            "a list of valid tasks that is not sorted by id",
            [(STUCK, "    type(tasks) is list and tasks.sort(key=lambda t: t['id'])\n" + STUCK)],
        ),
        (
            "empties the caller's depends_on lists",
            "valid tasks, one of which has a dependency",
            [(STUCK, "    for task in tasks: task['depends_on'].clear()\n" + STUCK)],
        ),
        (
            "returns the same list object from every call",
            "two calls, on valid tasks that give different orders",
            [("(tasks: Any)", "(tasks, order=[])"), ("    order = []", "    order.clear()")],
        ),
    ],
}


class Watched:
    """A faulty scheduler that notes each call on which a check could see its fault."""

    def __init__(self, faulty):
        self.faulty = faulty
        self.sightings = []  # (the call, what it did wrong, how a check can see that)
        self.last_order = None

    def __call__(self, tasks):
        call, before, read = f"schedule({shown(tasks)})", whole(tasks), []
        if isinstance(tasks, Iterator):
            call, before = "schedule(an iterator)", None
            tasks = (read.append(task) or task for task in tasks)
        earlier = whole(self.last_order)
        right = outcome(given_scheduler.schedule, tasks)
        found = outcome(self.faulty, tasks)

        if summary(found) != summary(right):
            lines = [f"it gave:  {shorten(summary(found))}", f"expected: {shorten(summary(right))}"]
            self.sightings.append((call, lines, advice_on(found, right)))
        if read:
            lines = [f"it took {shown(read[0])} from the iterator"]
            self.sightings.append((call, lines, "Look at what is left in the iterator."))
        if before and whole(tasks) != before:
            lines = [f"it changed its input to {shown(tasks)}"]
            advice = "Compare the input with a copy.deepcopy of it, made before the call."
            self.sightings.append((call, lines, advice))
        if whole(self.last_order) != earlier:
            later = shown(self.last_order)
            lines = [f"it changed an earlier result from {shorten(earlier)} to {later}"]
            self.sightings.append((call, lines, "Look at the earlier result again."))

        if isinstance(found, Exception):
            raise found
        self.last_order = found
        return found


def whole(value):
    return shown(value, sys.maxsize)


def outcome(schedule, tasks):
    """The order that comes back, or the exception."""
    try:
        return schedule(tasks)
    except Exception as error:
        return error


def summary(result):
    """What the contract fixes about an outcome. That leaves out the words of a message."""
    if isinstance(result, scheduler.ScheduleCycleError):
        return f"a ScheduleCycleError with blocked == {result.blocked}"
    if isinstance(result, Exception):
        return f"an exception of exactly the class {type(result).__name__}"
    return whole(result)


def advice_on(found, right):
    """How a check can tell the outcome that it found from the right one."""
    if not isinstance(right, Exception):
        return "Compare the whole order with the right one."
    if not isinstance(found, Exception):
        return "Your check must raise an exception if the scheduler raises none."
    if not isinstance(found, scheduler.ScheduleInputError):
        return "Catch only ScheduleInputError, so that any other exception rejects the scheduler."
    if type(found) is not type(right):
        return "A ScheduleCycleError is a ScheduleInputError too, so test which one you caught."
    return "Compare the whole of `blocked` with the right tuple."


def wrongly_rejected(check, name):
    """The failure to report if the check rejects this correct scheduler, or else None."""
    last_call = ["It had not called the scheduler yet."]
    saw_a_message = False

    def watched(tasks):
        nonlocal saw_a_message
        last_call[:] = [f"Its last call: schedule({shown(tasks)})"]
        try:
            order = CORRECT[name](tasks)
        except scheduler.ScheduleInputError as error:
            saw_a_message = True
            last_call.append(f"raised:   {shown(error)}")
            raise
        last_call.append(f"returned: {shown(order)}")
        return order

    if error := rejection(contract_checks, check, watched):
        [other] = CORRECT.keys() - {name}
        clue = clue_for(error)
        if saw_a_message and rejection(contract_checks, check, CORRECT[other]) is None:
            clue = (
                f"Your check accepts {other}, which differs only in the words of its messages. "
                "The contract does not fix those."
            )
        lines = [f"{check} rejected {name}, which is correct:", explain(error), *last_call]
        rule = with_clue("A check must accept every correct scheduler.", clue)
        return report(lines, rule, cause=cause_of(error))
    return None


def missed(check, fault, needed, edits):
    """Run the check once more, to see whether its input hid the fault or it overlooked it."""
    watched = Watched(faulty_scheduler(edits))
    lines, clue = [f"{check} accepted a faulty scheduler."], ""
    if rejection(contract_checks, check, watched):
        clue = "Run again, your check rejected it. A check must give the same verdict every time."
    elif watched.sightings:
        call, what_it_did, advice = watched.sightings[0]
        lines += [f"Your check called {call}", *what_it_did]
        clue = f"Your input shows the fault, but your check does not notice it. {advice}"
    else:
        clue = f"On all of your calls, it does what a correct scheduler does. Try {needed}."
    return report(lines, with_clue(f"{check} must reject a scheduler that {fault}.", clue))


def faulty_scheduler(edits):
    return load(apply_edits(SOURCE, edits), "given_faulty.py").schedule


class WrongVerdict(str):
    """It keeps its explanation, because a check with random input may not go wrong twice."""

    def __new__(cls, word, failure):
        wrong = super().__new__(cls, word)
        wrong.failure = failure
        return wrong


def verdict(check, name):
    """What the check makes of a scheduler that is named in CORRECT or in FAULTS."""
    if name in CORRECT:
        failure = wrongly_rejected(check, name)
        return WrongVerdict("rejected", failure) if failure else "accepted"
    [(needed, edits)] = [rest for fault, *rest in FAULTS[check] if fault == name]
    if rejection(contract_checks, check, faulty_scheduler(edits)) is None:
        return WrongVerdict("accepted", missed(check, name, needed, edits))
    return "rejected"


def diagnose(call):
    """Explain a call of `verdict`. It has an error if the check could not be run to its end."""
    raise call.error or call.result.failure
