"""Runs in a process of its own: load one test file, run its tasks, and report on each.

The reports are lines of JSON on the standard output that this process started with: first
`{"loaded": true}`, then a verdict for each task. The answer's own output never gets there.
"""

import builtins
import faulthandler
import importlib
import io
import json
import os
import re
import site
import sys
import unittest
from pathlib import Path
from typing import Any, NoReturn

from exercises._kata import limits
from exercises._kata.testing import calls
from exercises._kata.testing.errors import NOT_STARTED, OUT_OF_MEMORY, explain, shorten

OUTPUT_LIMIT = 2000
MESSAGE_LIMIT = 6000


class Tail(io.RawIOBase):
    """A stream that keeps only the end of what is written to it."""

    name = "<printed>"
    kept = b""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.kept = (self.kept + bytes(data))[-OUTPUT_LIMIT:]
        return len(data)


class FirstProblem(unittest.TestResult):
    """Counts passes, and keeps the message of the first test that did anything else."""

    passes = 0
    message = ""

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.passes += 1

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.message = self.message or explain(err[1])

    addError = addFailure

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            self.addFailure(test, err)


class Session:
    def __init__(self) -> None:
        self.channel = os.fdopen(os.dup(1), "w", encoding="ascii")
        self.log = os.dup(2)
        self.tail = Tail()
        self.printed = io.TextIOWrapper(self.tail, encoding="utf-8", errors="backslashreplace")
        self.call = ""
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, 1)
        os.dup2(nowhere, 2)
        sys.stdout = sys.stderr = self.printed
        builtins.input = self.refuse_input
        calls.listeners.append(self.begin)
        faulthandler.enable(self.log)

    def begin(self, call: str = "") -> None:
        """Forget earlier output: a failure shows only what the failing call printed."""
        self.call = call
        self.take_output()

    def take_output(self) -> str:
        if not self.printed.closed:
            self.printed.flush()
        kept, self.tail.kept = self.tail.kept, b""
        return ("..." if len(kept) == OUTPUT_LIMIT else "") + kept.decode("utf-8", "replace")

    def send(self, **record: object) -> None:
        print(json.dumps(record), file=self.channel, flush=True)

    def verdict(self, status: str, message: str, **more: object) -> None:
        message = shorten(message, MESSAGE_LIMIT)
        self.send(status=status, message=message, output=self.take_output(), **more)

    def stop(self, message: str, stalled: bool = False) -> NoReturn:
        """End the process in the middle of a task. The log shows the line it was on."""
        faulthandler.dump_traceback(self.log)
        self.verdict("stopped", message, stalled=stalled, call=shorten(self.call, MESSAGE_LIMIT))
        os._exit(1)

    def refuse_input(self, prompt: object = "", /) -> NoReturn:
        self.stop("your code called input(), but nobody types while the tests run")

    def run_task(self, case: type[unittest.TestCase]) -> None:
        # In the order written, so that worked examples come before generated input.
        for name in [name for name in vars(case) if name.startswith("test")]:
            self.begin()
            outcome = FirstProblem()
            try:
                unittest.TestSuite([case(name)]).run(outcome)
            except KeyboardInterrupt as error:  # the only exception that unittest lets through
                outcome.message = explain(error)
            if outcome.passes != 1 or outcome.skipped or outcome.message:
                message = outcome.message or "a test was skipped, and skips do not pass"
                if out_of_memory := re.search(f"{OUT_OF_MEMORY}.*", message):
                    self.stop(out_of_memory[0])  # the other tasks get a new process
                self.verdict(NOT_STARTED if message.startswith(NOT_STARTED) else "failed", message)
                return
        self.send(status="passed")


def why_not_loaded(error: BaseException, answer_files: list[str]) -> str:
    for name in filter(os.path.exists, answer_files):
        try:
            compile(Path(name).read_bytes(), name, "exec")
        except (SyntaxError, ValueError) as cause:
            if isinstance(cause, SyntaxError) and cause.lineno and "unicode error" not in cause.msg:
                problem = f"{name}, line {cause.lineno}: {type(cause).__name__}: {cause.msg}"
                return f"{problem}\n{shorten((cause.text or '').rstrip())}".rstrip()
            return f"Python cannot read {name}: {cause}. Save it as UTF-8, not UTF-16 or ANSI."
    if isinstance(error, ModuleNotFoundError):
        return (
            f"{explain(error)}\nAn answer may import the standard library, scheduler, "
            f"and its own files: {', '.join(answer_files)}."
        )
    return f"while loading: {explain(error)}"


def main() -> None:
    plan = json.loads(sys.argv.pop())
    limits.confine()
    session = Session()
    site.setquit()  # -S left out exit() and quit()
    sys.path.insert(0, str(Path.cwd()))
    watchdog = limits.Watchdog(plan["tasks"][0]["seconds"], session.stop, session.log)
    try:
        module = importlib.import_module(plan["module"])
    except BaseException as error:
        session.verdict("stopped", why_not_loaded(error, plan["answer_files"]))
    else:
        session.send(loaded=True)
        for task in plan["tasks"]:
            watchdog.restart(task["seconds"])
            session.run_task(getattr(module, task["class_name"]))
    os._exit(0)  # without waiting for threads that the answer left running
