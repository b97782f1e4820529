"""Run the planner's `main` on files, and judge what it prints and returns."""

import contextlib
import io
import json
import tempfile
from pathlib import Path

import planner

from exercises._kata.testing import Call, ExerciseTask
from exercises._kata.testing.calls import same
from exercises._kata.testing.errors import Broken, report, shorten, with_clue


class CommandTask(ExerciseTask):
    files: dict[str, str]

    def run_main(self, command, status):
        """Require this exit status, and keep what was printed. Return the call."""
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        for name, text in self.files.items():
            Path(name).write_bytes(text.encode("utf-8"))
        out, errors = (io.TextIOWrapper(io.BytesIO(), "utf-8", newline="\n") for _ in range(2))
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(errors):
            call = Call(planner.main, command.split())
        self.out, self.errors = (each.detach().getvalue().decode("utf-8") for each in [out, errors])
        name = command.split()[0]
        self.facts = (
            f"{name} holds {self.files[name]!r}." if name in self.files else f"There is no {name}."
        )
        # argparse ends a wrong call with SystemExit, which gives the same exit status.
        found = call.error.code if isinstance(call.error, SystemExit) else call._value
        rule = f"For {'bad' if status else 'good'} input, main must return {status}."
        if (
            isinstance(call.error, SystemExit)
            and not same(found, status)
            and "usage:" in self.errors
        ):
            said = self.errors.splitlines()[-1]
            clue = "argparse refused the call. Does it know each argument, and get `arguments`?"
            lines = ["This call:", call.text, f"ended:    {said}"]
            raise report(lines, with_clue(rule, clue), example=call.text)
        self.require(call, same(found, status), rule)
        return call

    def require(self, call, holds, rule):
        out, errors = shorten(self.out), shorten(self.errors)
        printed = f"Standard output was {out!r}, and standard error {errors!r}."
        call.require(holds, Broken(f"{rule} {self.facts} {printed}", rule))

    def prints(self, command, text):
        call = self.run_main(command, 0)
        self.require(call, text in self.out, f"Print the report, whose chart has {text!r}.")

    def prints_json(self, command, result):
        call, found = self.run_main(command, 0), None
        with contextlib.suppress(ValueError):
            found = json.loads(self.out)
        self.require(
            call, isinstance(found, dict), "With --json, print one JSON object, and no more."
        )
        self.require(call, same(found, result), f"With --json, print {json.dumps(result)}.")

    def is_refused(self, command, words):
        call = self.run_main(command, 2)
        is_one_line = len(self.errors.splitlines()) == 1 and not self.out
        self.require(
            call, is_one_line, "Bad input gets one line on standard error, and nothing else."
        )
        for word in words:
            self.require(call, word in self.errors, f"The line must have {word!r} in it.")
