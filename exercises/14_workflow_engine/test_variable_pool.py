"""Tests for variable_pool.py. They ask for nothing that README.md does not state."""

import sys
import threading
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import variable_pool

from exercises._kata.testing import Call, ExerciseTask
from exercises._kata.testing.errors import Broken, is_answer, report

VALUES = {"url": "a\\1.mp4", "n": 0, "no": None, "tags": ["é", False], "trick": "{{ input.n }}"}


def filled_pool():
    pool = variable_pool.VariablePool()
    pool.update("input", VALUES)
    return pool


def interrupted(action, rival):
    """Run `action`, and before each of its lines let `rival` run on another thread."""
    threads = []

    def trace(frame, event, arg):
        if not is_answer(frame.f_code.co_filename):
            return None
        if len(threads) < 100 and not any(thread.is_alive() for thread in threads):
            threads.append(threading.Thread(target=rival, daemon=True))
            threads[-1].start()
            threads[-1].join(0.05)
        threads[-1].join(0.003)  # if it is still going, a lock may be rightly holding it back
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        return action()
    finally:
        sys.settrace(previous)
        for thread in threads:
            thread.join()


class Task2Pool(ExerciseTask):
    title = "Share variables"
    points = 1
    seconds = 10

    def test_scopes(self):
        pool = variable_pool.VariablePool()
        scopes = ["input", "system", "environment", "session", "download"]
        for scope in scopes:
            pool.update(scope, {"name": "old", "kept": 1})
            pool.update(scope, {"name": f"from {scope}"})
        for scope in scopes:
            rule = Broken(
                f"Its last update was {{'name': 'from {scope}'}}, and scopes are kept apart.",
                "Scopes are kept apart.",
            )
            Call(pool.get, scope, "name").expect(f"from {scope}", rule)
            Call(pool.get, scope, "kept").expect(1, "An update leaves the scope's other keys.")
        call = Call(variable_pool.VariablePool().get, "input", "name")
        call.refused(variable_pool.MissingVariable, "A new pool is empty, whatever others hold.")

    def test_render(self):
        pool = filled_pool()
        whole = "A string that is just one placeholder becomes the value itself."
        inside = "Inside text, a str goes in as it is, and any other value as JSON."
        for config, expected, rule in [
            ("{{ input.url }}", "a\\1.mp4", whole),
            ("{{input.n}}", 0, whole),
            ("{{ input.no }}", None, whole),
            ("{{ input.tags }}", ["é", False], whole),
            ("get {{ input.url }} now", "get a\\1.mp4 now", inside),
            ("{{ input.n }}/{{ input.no }}", "0/null", inside),
            (" {{ input.tags }}", ' ["é", false]', inside),
            ("{{ input.trick }}", "{{ input.n }}", "Inserted text is never filled again."),
            ("{{ input.trick }}{{ input.n }}", "{{ input.n }}0", "Inserted text stays as it is."),
            ("{{ plain }} {", "{{ plain }} {", "What is not a placeholder stays."),
            (
                {"{{ input.n }}": [{"k": "{{ input.n }}"}, 1.5, None]},
                {"{{ input.n }}": [{"k": 0}, 1.5, None]},
                "Values are filled at any depth, and keys are not.",
            ),
        ]:
            call = Call(pool.render, config)
            if isinstance(call.error, variable_pool.MissingVariable):
                rule = f"No variable is missing here: even 0 and None are values. {rule}"
            rule = Broken(f"{rule} The scope input holds {VALUES}.", rule)
            call.require(call.error is None, rule)
            call.expect(expected, rule)
            call.kept_input()

    def test_missing(self):
        pool = filled_pool()
        for name in ["input.ghost", "session.url", "nobody.url"]:
            for call in [
                Call(pool.get, *name.split(".")),
                Call(pool.render, "{{ " + name + " }}"),
                Call(pool.render, {"k": ["see {{ " + name + " }}"]}),
            ]:
                error = call.refused(
                    variable_pool.MissingVariable,
                    Broken(
                        f"The pool has no {name}.", "A missing variable raises MissingVariable."
                    ),
                )
                call.require(
                    name in str(error),
                    Broken(
                        f"The message must name {name}.",
                        "The message must name the missing variable.",
                    ),
                )

    def test_copies(self):
        pool = variable_pool.VariablePool()
        values = {"rows": [[1]]}
        pool.update("input", values)
        for origin, find in [
            ("given to update", lambda: values["rows"]),
            ("returned by get", lambda: pool.get("input", "rows")),
            ("returned by render", lambda: pool.render("{{ input.rows }}")),
        ]:
            find()[0].append(2)
            rule = f"Changing a nested list that was {origin} must not change the pool."
            Call(pool.get, "input", "rows").expect([[1]], rule)

    def test_threads(self):
        pool = variable_pool.VariablePool()
        numbers = iter(range(10**6))
        seen = []

        def write():
            number = next(numbers)
            pool.update("session", {"a": number, "b": number, f"only{number}": True})

        def read():
            seen.append(pool.render(["{{ session.a }}", "{{ session.b }}"] * 2))

        write()
        interrupted(read, write)
        interrupted(write, read)
        for found in seen:
            if len(set(found)) != 1:
                lines = [
                    "One thread called update('session', {'a': n, 'b': n}) while another rendered",
                    f"['{{{{ session.a }}}}', '{{{{ session.b }}}}'] * 2, and got {found}.",
                ]
                rule = (
                    "The four values must be equal, because no update may happen in the middle "
                    "of a render. Do update and render hold the same lock from start to end?"
                )
                raise report(lines, rule)
        interrupted(write, write)
        for number in range(next(numbers)):
            call = Call(pool.get, "session", f"only{number}")
            call.require(call.error is None, "Two threads updated one scope, and a key was lost.")
