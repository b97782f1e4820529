"""Tests for variable_pool.py. new_pool(n=7) is a pool in which input.n is 7."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import variable_pool

from checks import pool_checks as checks
from checks.pool_checks import expect, new_pool, renders
from checks.pool_races import check_first_use, check_race
from checks.workflow_rules import broken
from exercises._kata.testing import ExerciseTask
from exercises._kata.testing.errors import Failure, report
from exercises._kata.testing.threads import Racer


class Task2Pool(ExerciseTask):
    title = "Share variables"
    points = 1
    seconds = 10
    concurrent = True

    # Each test adds one thing to what the earlier ones have shown, so a failure has one cause.
    def test_get(self):
        expect(new_pool(n=7).call("get", "input", "n"), 7, checks.STORED)
        for value in [None, 0, "", [], False]:
            call = new_pool(n=value).call("get", "input", "n")
            call.not_refused(variable_pool.MissingVariable, checks.ANY_VALUE)
            call.expect(value, checks.STORED)

    def test_two_pools(self):
        first = new_pool(n=1)
        first.note("now the test makes a second pool, and gives it input.n = 2")
        second = new_pool()
        second.note("another pool has input.n = 1")
        call = second.call("get", "input", "n")
        is_shared = call.error is None and call.result == 1
        call.refused(
            variable_pool.MissingVariable, checks.OWN_VALUES if is_shared else checks.MISSING
        )
        second.do("update", "input", {"n": 2})
        expect(first.call("get", "input", "n"), 1, checks.OWN_VALUES)

    def test_replace(self):
        for old, new in [(1, 2), ({"w": 1}, {"h": 2}), ({"w": 1}, [1]), ([1], [2]), ([2], None)]:
            pool = new_pool(size=old)
            pool.do("update", "input", {"size": new})
            expect(pool.call("get", "input", "size"), new, checks.REPLACE)
        pool = new_pool(name="old", kept=1)
        pool.do("update", "input", {"name": "new"})
        expect(pool.call("get", "input", "kept"), 1, checks.OTHER_KEYS)

    def test_scopes(self):
        scopes = ["input", "system", "environment", "session", "download", "Download"]
        pool = new_pool()
        for scope in scopes:
            pool.do("update", scope, {"name": f"from {scope}"})
            expect(pool.call("get", scope, "name"), f"from {scope}", checks.STORED)
        for scope in scopes:
            expect(pool.call("get", scope, "name"), f"from {scope}", checks.APART)

    def test_render(self):
        for value in [7, "a\\1.mp4", ["é", False], 0, None]:
            renders("{{ input.x }}", {"x": value}, value, checks.WHOLE)
        renders("{{input.x}}", {"x": 7}, 7, checks.WHOLE)
        for value, text in [
            ("talk", "talk"),
            (7, "7"),
            ("a\\1.mp4", "a\\1.mp4"),
            (True, "true"),
            (["é", False], '["é", false]'),
            ({"w": 1.5}, '{"w": 1.5}'),
            (0, "0"),
            (None, "null"),
            ("", ""),
        ]:
            renders("get {{ input.x }} now", {"x": value}, f"get {text} now", checks.INSIDE)
        for config, expected in [
            ("{{ input.n }}/{{ input.m }}", "7/8"),
            (" {{ input.n }}", " 7"),
            ("{{ input.n }}\n", "7\n"),
            ("{{input.n}}" * 12, "7" * 12),
            ("{{ plain }} {", "{{ plain }} {"),
        ]:
            renders(config, {"n": 7, "m": 8}, expected, checks.EVERY)
        renders("<{{  input.File-2.name  }}>", {"File-2.name": 7}, "<7>", checks.EVERY)

    def test_render_inside_lists_and_dicts(self):
        for wrap in [
            lambda item: [item],
            lambda item: {"k": item},
            lambda item: [[{"a": {"b": [[{"c": [item]}]]}}]],
        ]:
            renders(wrap("{{ input.n }}"), {"n": 7}, wrap(7), checks.ANY_DEPTH)
        others = {"k": [1.5, None, True, "text", [], {}]}
        renders(others, {"n": 7}, others, checks.OTHER_VALUES)
        renders({"{{ input.n }}": 1}, {"n": 7}, {"{{ input.n }}": 1}, checks.NOT_KEYS)

    def test_inserted_values_stay(self):
        inputs = {"n": 7, "trick": "{{ input.n }}", "tricks": ["{{ input.n }}"]}
        for config, expected in [
            ("{{ input.trick }}", "{{ input.n }}"),
            ("{{ input.trick }}{{ input.n }}", "{{ input.n }}7"),
            ("{{ input.tricks }}", ["{{ input.n }}"]),
            ({"k": "{{ input.tricks }}"}, {"k": ["{{ input.n }}"]}),
        ]:
            renders(config, inputs, expected, checks.ONLY_ONCE)

    def test_missing(self):
        for name in ["input.ghost", "session.url", "nobody.url", "input.URL", checks.LONG_NAME]:
            for method, *args in [
                ["get", *name.split(".")],
                ["render", "{{ " + name + " }}"],
                ["render", {"k": ["see {{ " + name + " }}"]}],
            ]:
                call = new_pool(url="talk.mp4").call(method, *args)
                error = call.refused(variable_pool.MissingVariable, checks.MISSING)
                call.require(
                    name in str(error), broken(checks.NAME_IT, f"It must contain {name!r}.")
                )

    def test_render_again(self):
        for config, results in [("{{ input.n }}", [1, 2]), ("n={{ input.n }}", ["n=1", "n=2"])]:
            pool = new_pool()
            pool.call("render", config).refused(variable_pool.MissingVariable, checks.MISSING)
            for n, expected in enumerate(results, 1):
                pool.do("update", "input", {"n": n})
                expect(pool.call("render", config), expected, checks.LATEST)

    def test_copies(self):
        for make, inner in [
            (lambda: [{"cells": [1]}], lambda value: value[0]["cells"]),
            (lambda: {"cells": [1]}, lambda value: value["cells"]),
        ]:
            pool = new_pool()
            for _ in range(2):  # the second time, the scope and the key exist already
                given = make()
                pool.do("update", "input", {"x": given})
                inner(given).append(2)
                pool.note("the caller appends 2 to the innermost list that it gave")
                expect(pool.call("get", "input", "x"), make(), checks.COPY_IN)
            for method, *args in [
                ["get", "input", "x"],
                ["render", "{{ input.x }}"],
                ["render", ["{{ input.x }}"]],
            ]:
                pool = new_pool(x=make())
                wanted = [make()] if isinstance(args[0], list) else make()
                for _ in range(2):
                    call = pool.call(method, *args)
                    expect(call, wanted, checks.COPY_OUT)
                    inner(call.result[0] if isinstance(args[0], list) else call.result).append(2)
                    pool.note("the caller appends 2 to the innermost list that came back")
                expect(pool.call("get", "input", "x"), make(), checks.COPY_OUT)

    def test_render_copies_its_config(self):
        config = {"plain": [{"cells": [1]}]}
        call = new_pool().call("render", config)
        call.expect(config, checks.OTHER_VALUES)
        shared = call.result["plain"][0]["cells"] is config["plain"][0]["cells"]
        here = "But the list [1] in this result is the very list that was passed in."
        call.require(not shared, broken(checks.COPY_OUT, here))

    def test_render_is_atomic(self):
        update = "pool.update('session', {'a': 1, 'b': 1})"
        for config, before, after in [
            (["{{ session.a }}", "{{ session.b }}"], [0, 0], [1, 1]),
            ({"a": "{{ session.a }}", "b": "{{ session.b }}"}, {"a": 0, "b": 0}, {"a": 1, "b": 1}),
            ("{{ session.a }} {{ session.b }}", "0 0", "1 1"),
        ]:
            render = f"pool.render({config!r})"
            check_race(render, update, [before, after])
            check_race(update, render, [before, after])

    def test_render_across_scopes(self):
        render = "pool.render(['{{ session.a }}', '{{ system.c }}'])"
        updates = "pool.update('session', {'a': 1}); pool.update('system', {'c': 1})"
        check_race(render, updates, [[0, 0], [1, 0], [1, 1]])

    def test_get_during_update(self):
        update = "pool.update('session', {'a': 1, 'b': 1})"
        gets = "[pool.get('session', 'a'), pool.get('session', 'b')]"
        check_race(update, gets, [[0, 0], [0, 1], [1, 1]])

    def test_two_updates(self):
        for scope in ["session", "new"]:
            first = f"pool.update({scope!r}, {{'a': 1, 'b': 1, 'first': 1}})"
            second = f"pool.update({scope!r}, {{'a': 2, 'b': 2, 'second': 2}})"
            read = f"[pool.get({scope!r}, key) for key in ['a', 'b', 'first', 'second']]"
            check_race(first, second, [[1, 1, 1, 2], [2, 2, 1, 2]], afterwards=read)

    def test_first_use(self):
        update = "pool.update('session', {'a': 1, 'b': 1})"
        render = "pool.render(['{{ session.a }}', '{{ session.b }}'])"
        rival = f"pool.update('session', {{'a': 2, 'b': 2}}); {render}"
        check_first_use(update, rival, [[1, 1], [2, 2]])

    def test_usable_after_an_error(self):
        pool = new_pool(n=0)
        pool.call("get", "input", "ghost")
        pool.call("render", ["{{ input.ghost }}"])
        pool.note("both calls raised, and the next one is made by another thread")
        other = Racer(lambda: pool.do("update", "input", {"n": 1}))
        other.start()
        try:
            outcome = other.finish()
        except Failure as stuck:
            calls = "\n".join([*pool.lines, "pool.update('input', {'n': 1})"])
            lines = ["These calls:", calls, str(stuck)]
            raise report(lines, checks.AFTER_AN_ERROR, example=calls, cause=stuck.cause) from None
        if isinstance(outcome, BaseException):
            raise outcome
        expect(pool.call("get", "input", "n"), 1, checks.STORED)


if __name__ == "__main__":
    unittest.main()
