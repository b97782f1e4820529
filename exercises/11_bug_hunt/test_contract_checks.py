"""Tests for contract_checks.py. They ask for nothing that README.md does not state."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import contract_checks
import given_scheduler

import scheduler
from exercises._kata.testing import ExerciseTask
from exercises._kata.testing.calls import shown
from exercises._kata.testing.errors import Failure, cause_of, explain
from exercises._kata.testing.variants import apply_edits, load, rejection

SOURCE = Path(given_scheduler.__file__).read_text(encoding="utf-8-sig")
CORRECT = {"the core": scheduler.schedule, "given_scheduler.py": given_scheduler.schedule}

PRIORITY = '_require(type(task["priority"]) is int, f"{where}: unusable priority")'
COLLECTION = "    _require(type(tasks) in (list, tuple),"
UNKNOWN = "_require(other in priority,"
STUCK = "    if stuck := [name for name in priority if waits_for[name]]:"
RETURN = "    return order"

# For each check: (what the faulty scheduler does, a question to ask, the edits that make it).
FAULTS = {
    "check_order": [
        (
            "works layer by layer",
            "Does your input release an urgent task while a less urgent one is ready?",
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
            "Do your priorities sort differently as numbers and as strings?",
            [("return priority[name], name", "return str(priority[name]), name")],
        ),
        (
            "breaks ties by input order",
            "Are two tied tasks listed against the alphabet?",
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
            "Is there a task with two dependencies that would overtake one of them?",
            [
                ("waits_for[name].discard(order[-1])", "waited = waits_for[name]"),
                ("if not waits_for[name]:\n", "waits_for[name] = set()\n            if waited:\n"),
            ],
        ),
    ],
    "check_validation": [
        (
            "accepts a bool as a priority",
            "Do you try True, and fail when nothing is raised?",
            [('type(task["priority"]) is int', 'isinstance(task["priority"], int)')],
        ),
        (
            "validates the priority with assert",
            "Does your `except` catch more than ScheduleInputError?",
            [(PRIORITY, 'assert type(task["priority"]) is int')],
        ),
        (
            "reads from an iterator before refusing it",
            "Do you look at what is left in the iterator afterwards?",
            [(COLLECTION, '    hasattr(tasks, "__next__") and next(tasks, None)\n' + COLLECTION)],
        ),
        (
            "reports an unknown dependency as a cycle",
            "A ScheduleCycleError is a ScheduleInputError too. Do you tell them apart?",
            [(UNKNOWN, "_require(True,")],
        ),
    ],
    "check_cycles": [
        (
            "silently drops a cycle if some other task can run",
            "Does your input have a runnable task, and do you fail when nothing is raised?",
            [("raise ScheduleCycleError(stuck)", "if not order: raise ScheduleCycleError(stuck)")],
        ),
        (
            "blames every task for a cycle",
            "Do you check `blocked` on input with a runnable task?",
            [("ScheduleCycleError(stuck)", "ScheduleCycleError(priority)")],
        ),
        (
            "leaves out of `blocked` a stuck task that nothing waits for",
            "Does a task wait behind your cycle?",
            [("ScheduleCycleError(stuck)", "ScheduleCycleError(n for n in stuck if needed_by[n])")],
        ),
        (
            "reports a cycle although the input also has an unknown dependency",
            "Do you try both faults in one input, and check which error you get?",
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
            "Is your list out of order, and do you compare it with a copy?",
            [(STUCK, "    type(tasks) is list and tasks.sort(key=lambda t: t['id'])\n" + STUCK)],
        ),
        (
            "empties the caller's depends_on lists",
            "Does a task have a dependency, and is your copy a deep one?",
            [(STUCK, "    for task in tasks: task['depends_on'].clear()\n" + STUCK)],
        ),
        (
            "returns the same list object from every call",
            "Do you look at the first result again after a call on other tasks?",
            [("(tasks: Any)", "(tasks, order=[])"), ("    order = []", "    order.clear()")],
        ),
    ],
}


def require_accepted(check, name, schedule):
    last_call = "It had not called the scheduler yet."

    def watched(tasks):
        nonlocal last_call
        last_call = f"Its last call: schedule({shown(tasks)})\n"
        try:
            order = schedule(tasks)
        except scheduler.ScheduleInputError as error:
            last_call += f"raised:   {shown(error)}"
            raise
        last_call += f"returned: {shown(order)}"
        return order

    if error := rejection(contract_checks, check, watched):
        raise Failure(
            f"{check} rejected {name}, which is correct:\n{explain(error)}\n{last_call}\n"
            "Expect only what the contract says. It does not fix the wording of messages.",
            rule="A check must accept every correct scheduler.",
            cause=cause_of(error),
        )


def hunt(check):
    for name, schedule in CORRECT.items():
        require_accepted(check, name, schedule)
    for fault, question, edits in FAULTS[check]:
        faulty = load(apply_edits(SOURCE, edits), "given_faulty.py")
        if rejection(contract_checks, check, faulty.schedule) is None:
            raise Failure(
                f"{check} accepted a scheduler that {fault}.\n{question}",
                rule=f"{check} must reject a scheduler that {fault}.",
            )


class Task1Order(ExerciseTask):
    title = "Hunt wrong orders"
    points = 3
    seconds = 10

    def test_hunt(self):
        hunt("check_order")


class Task2Validation(ExerciseTask):
    title = "Hunt lax validation"
    points = 3
    seconds = 10

    def test_hunt(self):
        hunt("check_validation")


class Task3Cycles(ExerciseTask):
    title = "Hunt mishandled cycles"
    points = 2
    seconds = 10

    def test_hunt(self):
        hunt("check_cycles")


class Task4SideEffects(ExerciseTask):
    title = "Hunt side effects"
    points = 2
    seconds = 10

    def test_hunt(self):
        hunt("check_side_effects")
