"""Tests for variable_pool.py. They ask for nothing that README.md does not state."""

import itertools
import sys
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import variable_pool

from exercises._kata.testing import Call, ExerciseTask
from exercises._kata.testing.errors import Broken, report, with_clue
from exercises._kata.testing.threads import Interleaver, Racer, watched_mutexes
from exercises._kata.testing.variants import fresh_copy

VALUES = {"url": "a\\1.mp4", "n": 0, "no": None, "tags": ["é", False], "trick": "{{ input.n }}"}
VALUES |= {"tricks": ["{{ input.n }}"], "ok": True, "size": {"w": 1.5}, "File-2.name": ""}
INTERLEAVER = Interleaver()
LONG_NAME = "download_the_video_from_the_archive.address_of_the_smallest_preview_picture"


def filled_pool():
    pool = variable_pool.VariablePool()
    pool.update("input", VALUES)
    return pool


def racing_pool(module):
    with watched_mutexes():
        pool = module.VariablePool()
    pool.update("session", {"a": 0, "b": 0})
    pool.update("system", {"c": 0})
    return pool


def action(source):
    """A function that runs this code on a pool. A failure can then show the very same code."""

    def run(pool):
        try:
            return eval(source, {"pool": pool})
        except sys.modules[type(pool).__module__].MissingVariable as error:
            return error  # a key was lost, which no outcome allows

    return run


def returned(outcome):
    if isinstance(outcome, BaseException):
        raise outcome
    return outcome


def races(held, rival):
    """Hold one action at each of its lines in turn. Yield where, the pool, and both results."""
    with watched_mutexes():  # the module or the class may own the lock
        module = fresh_copy(variable_pool)
    for lines in itertools.count():
        pool = racing_pool(module)
        place, *outcomes = INTERLEAVER.race(partial(held, pool), partial(rival, pool), lines)
        if not place:
            return
        yield place, pool, [returned(outcome) for outcome in outcomes]


def check_race(held, rival, allowed, afterwards="None"):
    """`allowed` has each right outcome: what `held`, `rival` and `afterwards` may return."""
    for place, pool, results in races(action(held), action(rival)):
        outcome = (*results, action(afterwards)(pool))
        if outcome not in allowed:
            lines = [
                "In a pool where session.a, session.b and system.c are 0, one thread ran",
                f"    {held}",
                f"and was held at {place}, while another thread ran",
                f"    {rival}",
            ]
            if afterwards != "None":
                lines += ["Afterwards, the test ran", f"    {afterwards}"]
            lines.append(f"returned: {outcome[2] or outcome[0] or outcome[1]!r}")
            rule = "To other threads, a whole update happens at once, and so does a whole render."
            clue = "Do update, get and render all hold the same lock, from start to end?"
            raise report(lines, with_clue(rule, clue))


class Task2Pool(ExerciseTask):
    title = "Share variables"
    points = 1
    seconds = 10
    concurrent = True

    def test_scopes(self):
        pool = variable_pool.VariablePool()
        scopes = ["input", "system", "environment", "session", "download", "Download"]
        for scope in scopes:
            pool.update(scope, {"name": "old", "kept": 1})
            pool.update(scope, {"name": f"from {scope}"})
        for scope in scopes:
            rule = Broken(
                f"Its last update was {{'name': 'from {scope}'}}, and scopes are kept apart.",
                "Scopes are kept apart.",
            )
            Call(pool.get, scope, "name").expect(f"from {scope}", rule)
            call, rule = Call(pool.get, scope, "kept"), "An update leaves the scope's other keys."
            call.not_refused(variable_pool.MissingVariable, rule)
            call.expect(1, rule)
        call = Call(variable_pool.VariablePool().get, "input", "name")
        call.refused(variable_pool.MissingVariable, "A new pool is empty, whatever others hold.")

    def test_replace(self):
        pool = variable_pool.VariablePool()
        for value in [{"w": 1}, {"h": 2}, [1], [2], None]:
            pool.update("input", {"size": value})
            rule = "An update replaces a key's whole value, with None too. It merges nothing."
            call = Call(pool.get, "input", "size")
            call.not_refused(variable_pool.MissingVariable, "Even None is a value.")
            call.expect(value, rule)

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
            ("{{ input.tricks }}", ["{{ input.n }}"], "An inserted list is never filled again."),
            ("{{ input.n }}\n", "0\n", inside),
            ("{{ input.ok }} {{ input.size }}", 'true {"w": 1.5}', inside),
            ("{{input.n}}" * 12, "0" * 12, "Every placeholder in a string is filled."),
            ("<{{  input.File-2.name  }}>", "<>", "PLACEHOLDER says what a placeholder is."),
            (
                [[{"a": {"b": [[{"c": ["{{ input.n }}"]}]]}}]],
                [[{"a": {"b": [[{"c": [0]}]]}}]],
                "Values are filled at any depth.",
            ),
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
        for name in ["input.ghost", "session.url", "nobody.url", "input.URL", LONG_NAME]:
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
        values = {"rows": [{"cells": [1]}]}
        pool.update("input", values)
        for origin, find in [
            ("given to update", lambda: values["rows"]),
            ("returned by get", lambda: pool.get("input", "rows")),
            ("returned by render", lambda: pool.render("{{ input.rows }}")),
            ("returned by render, inside a list", lambda: pool.render(["{{ input.rows }}"])[0]),
        ]:
            find()[0]["cells"].append(2)
            rule = f"Changing a nested list that was {origin} must not change the pool."
            Call(pool.get, "input", "rows").expect([{"cells": [1]}], rule)

    def test_render_is_atomic(self):
        update = "pool.update('session', {'a': 1, 'b': 1})"
        for config, before, after in [
            (["{{ session.a }}", "{{ session.b }}"], [0, 0], [1, 1]),
            ({"a": "{{ session.a }}", "b": "{{ session.b }}"}, {"a": 0, "b": 0}, {"a": 1, "b": 1}),
            ("{{ session.a }} {{ session.b }}", "0 0", "1 1"),
        ]:
            render = f"pool.render({config!r})"
            check_race(render, update, [(before, None, None), (after, None, None)])
            check_race(update, render, [(None, before, None), (None, after, None)])

    def test_render_across_scopes(self):
        render = "pool.render(['{{ session.a }}', '{{ system.c }}'])"
        updates = "pool.update('session', {'a': 1}), pool.update('system', {'c': 1})"
        allowed = [(seen, (None, None), None) for seen in [[0, 0], [1, 0], [1, 1]]]
        check_race(render, updates, allowed)

    def test_get_during_update(self):
        update = "pool.update('session', {'a': 1, 'b': 1})"
        gets = "[pool.get('session', 'a'), pool.get('session', 'b')]"
        check_race(update, gets, [(None, seen, None) for seen in [[0, 0], [0, 1], [1, 1]]])

    def test_two_updates(self):
        for scope in ["session", "new"]:
            first = f"pool.update({scope!r}, {{'a': 1, 'b': 1, 'first': 1}})"
            second = f"pool.update({scope!r}, {{'a': 2, 'b': 2, 'second': 2}})"
            read = f"[pool.get({scope!r}, key) for key in ['a', 'b', 'first', 'second']]"
            allowed = [(None, None, [last, last, 1, 2]) for last in [1, 2]]
            check_race(first, second, allowed, afterwards=read)

    def test_usable_after_an_error(self):
        pool = filled_pool()
        Call(pool.get, "input", "ghost")
        Call(pool.render, ["{{ input.ghost }}"])
        other = Racer(lambda: pool.update("input", {"n": 1}))
        other.start()
        returned(other.finish())
        Call(pool.get, "input", "n").expect(1, "Another thread has set input.n to 1.")
