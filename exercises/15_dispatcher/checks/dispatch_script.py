"""Run calls on a dispatcher as lines of Python, so that a failure can be pasted and repeated."""

import dataclasses
import functools
from collections.abc import Iterator
from types import CodeType, ModuleType
from typing import Any, NamedTuple, NoReturn

from checks.dispatch_rules import Facts, Referee, World
from exercises._kata.graphs import failure_of, shrink
from exercises._kata.testing import calls
from exercises._kata.testing.errors import (
    MUST_RETURN,
    Broken,
    Cause,
    as_failure,
    cause_of,
    explain,
    report,
    with_clue,
)
from exercises._kata.testing.slips import clue_for
from exercises._kata.testing.threads import watched_mutexes
from exercises._kata.testing.variants import fresh_copy

_IMPORTS = "from math import inf; from random import Random"
_PLAIN = Facts()
REPEATABLE = (
    "The same calls on a new dispatcher give the same results: "
    "dispatchers share no state, read the time only from clock, and choose at random only with rng."
)


class Step(NamedTuple):
    action: str  # a method's name, or "wait"
    user: Any = None
    target: Any = None  # an id, or seconds; None is the item that the user was last given
    label: str = "cat"  # for submit


Case = tuple[World, list[Step]]


def source(record: Any) -> str:
    """Like repr, without the fields that have their default."""
    values = [(field, getattr(record, field.name)) for field in dataclasses.fields(record)]
    arguments = [
        repr(value) if field.default is dataclasses.MISSING else f"{field.name}={value!r}"
        for field, value in values
        if value != field.default
    ]
    return f"{type(record).__name__}({', '.join(arguments)})"


@functools.cache
def compiled(code: str, mode: str = "eval") -> CodeType:
    """The tests run the same few lines thousands of times."""
    return compile(code, "<string>", mode)


class Script:
    """A dispatcher `d`, whose clock reads the variable `now`, and the lines run on it so far."""

    def __init__(
        self,
        module: ModuleType,
        world: World | None,
        users: list[Any],
        seed: int = 0,
        now: float = 0,
    ) -> None:
        """Without a world there is no `d`: the script makes its own dispatchers."""
        self.module = module
        self._cause = Cause.WRONG  # until a line raises an error that tells more
        self._slip = ""  # a clue from the error of the last call, if it raised one
        self.names = dict(vars(module))
        self.lines = [f"from dispatcher import *; {_IMPORTS}"]
        exec(compiled(_IMPORTS, "exec"), self.names)
        self.run("; ".join([f"now = {now}", *(f"{user.id} = {source(user)}" for user in users)]))
        if world:
            lists = "".join(f"    [{', '.join(map(source, records))}],\n" for records in world)
            with watched_mutexes():
                self.run(f"d = Dispatcher(\n{lists}    clock=lambda: now, rng=Random({seed}))")

    def announce(self, *coming: str) -> None:
        """Tell the runner what is about to run, in case it never ends."""
        for listener in calls.listeners:
            listener("\n".join([*self.lines, *coming]))

    def run(self, statement: str) -> None:
        error = self._outcome(statement, "exec")
        if error is not None:
            self.note(statement, error)
            self.fail(MUST_RETURN)
        self.lines.append(statement)

    def result(self, expression: str, keep_as: str = "") -> Any:
        """Return what the expression gives. The test fails if it raises."""
        outcome = self.call(expression, keep_as)
        self.require(succeeded(outcome), MUST_RETURN)
        return outcome

    def call(self, expression: str, keep_as: str = "") -> Any:
        """Return what the expression gives, or the exception that it raises."""
        outcome = self._outcome(expression, "eval")
        if keep_as:
            self.names[keep_as] = outcome
            expression = f"{keep_as} = {expression}"
        self.note(expression, outcome)
        return outcome

    def _outcome(self, code: str, mode: str) -> Any:
        self.announce(code)
        try:
            return eval(compiled(code, mode), self.names)
        except (NotImplementedError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            return error

    def note(self, expression: str, outcome: object) -> None:
        self._slip = ""
        if isinstance(outcome, BaseException):
            self._slip = clue_for(outcome)
            text = f"raised {explain(outcome).removeprefix(self.module.__name__ + '.')}"
            if cause_of(outcome) is not Cause.WRONG:
                self._cause = cause_of(outcome)
        elif isinstance(outcome, self.module.Item):
            text = f"returned the item {outcome.id!r}"
        elif isinstance(outcome, list):
            text = f"returned {calls.shown([getattr(each, 'id', each) for each in outcome], 60)}"
        else:
            text = f"returned {calls.shown(outcome)}"
        self.lines.append(f"{expression}  # {text}")

    def require(self, holds: object, rule: str) -> None:
        if not holds:
            self.fail(rule)

    def expect(self, holds: object, rule: str, expected: str) -> None:
        if not holds:
            self.fail(Broken(rule, rule, expected=expected))

    def fail(self, rule: str, *remarks: str) -> NoReturn:
        if self._slip and not getattr(rule, "clue", ""):
            rule = with_clue(rule, self._slip)
        example = "\n".join(self.lines)
        raise report(["These lines:", example, *remarks], rule, example=example, cause=self._cause)


def succeeded(outcome: object) -> bool:
    return not isinstance(outcome, BaseException)


def play(module: ModuleType, world: World, steps: list[Step], facts: Facts = _PLAIN) -> list[Any]:
    """Judge each step, and return the ids that next_item gave. A failure is shrunk first."""

    def check(case: Case, module: ModuleType = module) -> None:
        _play(module, *case, facts)

    try:
        return _play(module, world, steps, facts)
    except AssertionError as error:
        case = world, steps
        if not failure_of(lambda case: check(case, fresh_copy(module)), case):
            example = as_failure(error).example
            remark = "The last line went wrong. With your file loaded anew, the same lines passed."
            raise report(["These lines:", example, remark], REPEATABLE, example=example) from None
        raise shrink(case, error, check, _simpler) from None


def _play(module: ModuleType, world: World, steps: list[Step], facts: Facts) -> list[Any]:
    # The referee compares records, so they must be of this very module's classes.
    world = World(*([_rebuilt(module, record) for record in records] for records in world))
    users = list(dict.fromkeys(step.user for step in steps if step.user))
    script = Script(module, world, users, now=facts.start)
    referee = Referee(world, facts)
    given: list[str | None] = []
    latest: dict[Any, str] = {}
    for action, user, target, label in steps:
        if action == "wait":
            referee.now += target
            script.run(f"now = {referee.now}")
        elif action == "next_item":
            item = script.result(f"d.next_item({user.id}, {target!r})")
            if broken := referee.judge_next(user, target, item):
                script.fail(broken)
            given.append(item and item.id)
            if item:
                latest[user] = item.id
        elif (item_id := target or latest.get(user)) in referee.items:
            _act(script, referee, Step(action, user, item_id, label))
    return given


def _act(script: Script, referee: Referee, step: Step) -> None:
    action, user, item_id, label = step
    if action == "mark_labelled":
        outcome = script.call(f"d.mark_labelled({item_id!r})")
        script.require(succeeded(outcome), "mark_labelled accepts any item, at any time.")
        referee.marked.add(item_id)
        return
    extra = f", {label!r}" if action == "submit" else ""
    outcome = script.call(f"d.{action}({user.id}, {item_id!r}{extra})")
    if action == "release":
        script.require(succeeded(outcome), "release does not raise, with a lock or without one.")
        referee.expiries.pop((user.id, item_id), None)
    elif why := referee.why_no_lock(user.id, item_id):
        refused = isinstance(outcome, script.module.LockError)
        script.require(
            refused,
            Broken(
                f"{why} So {action} must raise LockError.",
                f"Without a live lock, {action} must raise LockError.",
                expected="raise LockError",
            ),
        )
    elif not succeeded(outcome):
        expiry = referee.expiries[user.id, item_id]
        script.fail(
            Broken(
                f"{user.id}'s lock lives while now < {expiry}, so {action} must succeed.",
                f"With a live lock, {action} must succeed.",
            )
        )
    elif action == "renew":
        expiry = referee.lock(user, item_id)
        rule = "renew returns the new expiry, which is now + task_lock_ttl_seconds."
        script.expect(outcome == expiry, rule, str(expiry))
    else:
        del referee.expiries[user.id, item_id]
        referee.annotations.append(script.module.Annotation(item_id, user.id, label))
    if action == "submit":
        expected = tuple(each for each in referee.annotations if each.item_id == item_id)
        _check_annotations(script, item_id, expected, refused=not succeeded(outcome))


def _check_annotations(
    script: Script, item_id: str, expected: tuple[Any, ...], *, refused: bool
) -> None:
    found = script.result(f"d.annotations({item_id!r})")
    if found == expected:
        return
    if not isinstance(found, tuple):
        rule = "annotations returns a tuple, as it does in the starter."
    elif refused:
        rule = "A submit that is refused changes no annotation."
    elif len(found) == len(expected) and found[:-1] == expected[:-1]:
        rule = "submit adds Annotation(item_id, user.id, label), with the label exactly as given."
    else:
        rule = "submit adds one Annotation at the end, and changes no other."
    script.fail(Broken(rule, rule, expected=repr(expected)))


def _rebuilt(module: ModuleType, record: Any) -> Any:
    return getattr(module, type(record).__name__)(**vars(record))


def _simpler(case: Case) -> Iterator[Case]:
    """Yield the case without one step, or without one record that nothing else needs."""
    world, steps = case
    for place in range(len(steps)):
        yield world, steps[:place] + steps[place + 1 :]
    needed = {step.target for step in steps if step.action == "next_item"}
    needed |= {name for item in world.items for name in (item.project_id, item.batch_id)}
    needed |= {annotation.item_id for annotation in world.annotations}
    for field, records in world._asdict().items():
        for record in records:
            if getattr(record, "id", "") not in needed:
                rest = [other for other in records if other is not record]
                yield world._replace(**{field: rest}), steps
