"""Load one test file, run its tasks, and report on each.

The reports are lines of JSON in a file that the plan names: first `{"loaded": true}`, then a
verdict for each task. The answer's own output never gets there. Another file always holds
the current test and call, so that the parent can name them even after a crash.
"""

import ast
import builtins
import contextlib
import faulthandler
import functools
import importlib
import json
import mmap
import os
import site
import sys
import traceback
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from exercises._kata.running.child import PLACE, confinement, fork_server, imports, limits
from exercises._kata.testing import calls, streams
from exercises._kata.testing.errors import (
    OUT_OF_MEMORY,
    Cause,
    Failure,
    as_failure,
    cause_of,
    explain,
    is_answer,
    shorten,
)
from exercises._kata.testing.oddities import comments_on

MESSAGE_LIMIT = 6000
PLACE_SIZE = 7 * MESSAGE_LIMIT  # bytes; an escape may need six for one character
SHORTAGE = "the computer had no more threads, files or memory to give your code"
BREAKPOINT = 'Your breakpoint() was skipped. See "Debug one test" in exercises/README.md.'
FOR_TESTS = (
    " The same holds for tests: keep their data beside them in a file called given_..., and start"
    " Python with run_python, from exercises._kata.testing.programs."
)
# Nearly every run needs these. Imported before a fork, they are imported only once.
COMMON = ["copy", "dataclasses", "graphlib", "heapq", "string"]
COMMON += [f"exercises._kata.testing.{name}" for name in ["faults", "growth", "rules"]]


class FirstProblem(unittest.TestResult):
    """Counts passes, and keeps the failure of the first test that did anything else."""

    passes = 0
    failure: Failure | None = None

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.passes += 1

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.failure = self.failure or as_failure(err[1])

    addError = addFailure

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            self.addFailure(test, err)


class Session:
    def __init__(self, plan: dict[str, Any]) -> None:
        self.channel = os.open(plan["reports"], os.O_WRONLY | os.O_CREAT)
        self.log = os.open(plan["log"], os.O_WRONLY | os.O_CREAT)
        self.printed = streams.capture()
        self.place: dict[str, Any] = dict(zip(PLACE, [0, 0, 0, "", ""], strict=True))
        with Path(plan["place"]).open("w+b") as file:
            file.truncate(PLACE_SIZE)
            self.place_file = mmap.mmap(file.fileno(), 0)  # far quicker than a write for each call
        self.plan = plan
        self.to_record = 0  # the number of this task's call that `replay` asks for
        self.restart_clock: Callable[[], object] = tuple
        self.after_the_call: Callable[[], object] = tuple
        calls.Call.around = self.around
        builtins.input = self.refuse_input
        self.has_skipped_a_breakpoint = False
        sys.breakpointhook = lambda *_, **__: setattr(self, "has_skipped_a_breakpoint", True)
        imports.forbid_course_imports(lambda message: self.stop(message, Cause.WRONG))
        calls.listeners.append(self.begin)
        faulthandler.enable(self.log)

    def begin(self, call: str = "") -> None:
        """Forget earlier output: a failure shows only what the failing call printed."""
        self.note_place(example=shorten(call, MESSAGE_LIMIT), call_number=0)
        self.printed.take()

    def around(self, call_number: int) -> contextlib.AbstractContextManager[None]:
        self.note_place(call_number=call_number)
        return self.recording() if call_number == self.to_record else contextlib.nullcontext()

    def recording(self) -> contextlib.AbstractContextManager[None]:
        from exercises._kata.running.child.recorder import Recorder  # only a replay waits for it

        replay = self.plan["replay"]
        end = functools.partial(self.stop, "the recording is over", Cause.ENDLESS)
        # The time that recording took is not the answer's.
        on_cut = end if replay["is_endless"] else self.restart_clock
        recorder = Recorder(replay["file"], self.plan["answer_files"], self.printed.take, on_cut)
        self.after_the_call = recorder.finish
        return recorder.recording() if replay["file"] else contextlib.nullcontext()

    def note_place(self, **facts: object) -> None:
        self.place |= facts
        text = "\n".join(map(str, self.place.values())).encode("utf-8", "backslashreplace") + b"\0"
        self.place_file[: len(text)] = text

    def send(self, record: dict[str, Any]) -> None:
        os.write(self.channel, json.dumps(record).encode("ascii") + b"\n")

    def verdict(self, status: str, failure: Failure) -> dict[str, Any]:
        texts = {"message": str(failure), "rule": failure.rule, "example": failure.example}
        texts["expected"] = failure.expected
        facts = self.place | {name: shorten(text, MESSAGE_LIMIT) for name, text in texts.items()}
        if status != "stopped":  # the call that failed need not be the last one
            facts["call_number"] = failure.call_number
        facts |= {"cause": failure.cause, "is_outside": failure.is_outside}
        output = self.printed.take(start=status == "stopped" or failure.cause is Cause.ENDLESS)
        if self.has_skipped_a_breakpoint:
            facts["message"] += f"\nnote:     {BREAKPOINT}"
        return facts | {"status": status, "output": output}

    def stop(self, message: str, cause: Cause, rule: str = "") -> NoReturn:
        """End the process in the middle of a task. The log shows the line it was on."""
        faulthandler.dump_traceback(self.log)
        call = self.place["example"]
        failure = Failure(message, cause=cause, rule=rule or message, example=call)
        self.send(self.verdict("stopped", failure))
        os._exit(1)

    def refuse(self, tried: str, rule: str) -> NoReturn:
        if any(is_answer(frame.f_code.co_filename) for frame, _ in traceback.walk_stack(None)):
            self.stop(f"your code tried to {tried}", Cause.REFUSED, rule)
        message = f"a test, or code that it was given, tried to {tried}"
        self.stop(message, Cause.REFUSED, rule + FOR_TESTS)

    def refuse_input(self, prompt: object = "", /) -> NoReturn:
        is_debugger = sys._getframe(1).f_globals.get("__name__") in ("cmd", "pdb")
        what = "started the debugger" if is_debugger else "called input()"
        message = f"your code {what}, but nobody types while the tests run"
        self.stop(message, Cause.ASKED_FOR_INPUT)

    def run_task(self, case: type[unittest.TestCase]) -> None:
        # In the order written, so that worked examples come before generated input.
        names = dict.fromkeys(name for base in reversed(case.__mro__) for name in vars(base))
        tests = [n for n in names if n.startswith("test") and callable(getattr(case, n))]
        if not tests:
            self.stop(f"{case.__name__} has no tests, so any answer would pass", Cause.NO_TESTS)
        calls.Call.count = 0
        passed, first = 0, None
        for name in [self.plan["only_test"]] if self.plan["only_test"] else tests:
            self.note_place(tests=len(tests), tests_passed=passed, test=name)
            self.begin()
            failure = first_problem(case(name))
            self.after_the_call()
            self.after_the_call = tuple
            if failure is None:
                passed += 1
                continue
            if failure.cause is Cause.OUT_OF_MEMORY:  # the other tasks get a new process
                self.stop(str(failure), failure.cause, OUT_OF_MEMORY)
            if failure.cause is Cause.MACHINE:
                self.stop(str(failure), failure.cause, SHORTAGE)
            started = failure.cause is not Cause.NOT_STARTED
            verdict = self.verdict("failed" if started else "not started", failure)
            # An odd input may hide an ordinary fault, so look for a failure on a plain one.
            is_odd = started and bool(comments_on(failure.example))
            if not first or (started and not is_odd):
                first = verdict
            if not is_odd:
                break
        self.send(first or {"status": "passed"})

    def run_expression(self, expression: str) -> None:
        """For `replay --call`. It may use the answer's names, and those of a failure's call."""
        self.begin(expression)
        names: dict[str, Any] = {}
        exec("\n".join(calls.DEFINITIONS.values()), names)
        try:
            for file in self.plan["answer_files"]:
                names |= vars(importlib.import_module(Path(file).stem))
            *setup, last = ast.parse(expression).body  # a failure prints its imports first
            exec(ast.unparse(ast.Module(setup, [])), names)
            with self.recording():
                value = eval(ast.unparse(last), names)
        except BaseException as error:
            status, message = "failed", f"raised:   {explain(error)}"
        else:
            status, message = "passed", f"returned: {calls.shown(value, MESSAGE_LIMIT)}"
        self.send(self.verdict(status, Failure(message, example=expression)))


def first_problem(test: unittest.TestCase) -> Failure | None:
    outcome = FirstProblem()
    try:
        unittest.TestSuite([test]).run(outcome)
    except KeyboardInterrupt as error:  # the only exception that unittest lets through
        return as_failure(error)
    if outcome.failure is None and (outcome.passes != 1 or outcome.skipped):
        return Failure("a test was skipped, and skips do not pass")
    return outcome.failure


def move_into(folder: Path) -> None:
    """Make the answer's own copy of the course this process's whole world."""
    root = str(folder.parents[1])
    os.chdir(folder)
    sys.path[:0] = [str(folder), root]
    os.environ.update(dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], root))


def main() -> None:
    for name in COMMON:
        importlib.import_module(name)
    confinement.prepare()
    argument = sys.argv.pop()
    plan = fork_server.serve() if argument == "serve" else json.loads(argument)
    move_into(Path(plan["folder"]))
    if "advice" in plan:
        os.environ["KATA_ADVICE"] = plan["advice"]
    limits.apply()
    session = Session(plan)
    confinement.confine(plan["writable"], session.refuse, plan["starts_python"])
    site.setquit()  # -S left out exit() and quit()
    watchdog = limits.Watchdog(plan["tasks"][0]["seconds"], session.stop, session.log)
    try:
        module = importlib.import_module(plan["module"])
    except BaseException as error:
        message = imports.why_not_loaded(error, plan["answer_files"], Path(plan["folder"]))
        cause = cause_of(error)
        if cause not in (Cause.OUT_OF_MEMORY, Cause.MACHINE):  # these may pass, so are not cached
            cause = Cause.NOT_LOADED
        failure = Failure(message, cause=cause, rule=message.split("\n")[0])
        failure.is_outside = imports.is_the_tests_fault(error, plan["answer_files"])
        session.send(session.verdict("stopped", failure))
    else:
        session.send({"loaded": True})
        for task in plan["tasks"]:
            session.restart_clock = functools.partial(watchdog.restart, task["seconds"])
            session.restart_clock()
            replay = plan["replay"]
            if replay and replay["task"] == task["number"]:
                session.to_record = replay["call_number"]
            if replay and replay["expression"]:
                session.run_expression(replay["expression"])
            else:
                session.run_task(getattr(module, task["class_name"]))
    os._exit(0)  # without waiting for threads that the answer left running
