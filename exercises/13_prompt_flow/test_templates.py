"""Tests for templates.py. Each check takes the input, the expected result, and the rule."""

import random
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import templates

from checks import template_checks as checks
from checks.template_checks import check_filled, check_found, check_rendered
from exercises._kata.graphs import MANY, SEED
from exercises._kata.testing import Call, ExerciseTask, Typed
from exercises._kata.testing.errors import Broken
from exercises._kata.testing.patches import usual_recursion_limit


class Task3Lookup(ExerciseTask):
    """The cases go from simple to hard, so the first one that fails shows which rule is broken."""

    title = "Follow a path"
    points = 1

    def test_examples(self):
        check_found({"a": 7}, "a", 7, "In a mapping, a step leads to the value of that key.")
        rule = "A dot is followed by the next step of a path."
        check_found({"a": {"b": {"c": 7}}}, "a.b.c", 7, rule)
        rule = "A step in brackets, a[b], means the same as one after a dot, a.b."
        for path in ["a[b][c]", "a[b].c", "a.b[c]"]:
            check_found({"a": {"b": {"c": 7}}}, path, 7, rule)
        rule = "In a sequence, a step made of digits is an index, counted from 0."
        check_found([5, 6], "0", 5, rule)
        for path in ["a.b[0].c", "a[b][0][c]", "a.b.0.c"]:
            check_found({"a": {"b": [{"c": 7}]}}, path, 7, rule)
        rule = "lookup returns the value that is there, even if it is None, false or empty."
        for value in [None, 0, False, "", [], {"b": 1}]:
            check_found({"a": value}, "a", value, rule)
        rule = "A step looks inside any Sequence, not only a list."
        check_found((5, 6), "1", 6, rule)
        check_found(Typed("range(20)"), "2", 2, rule)
        rule = "A step looks inside any Mapping, not only a dict."
        check_found(Typed("MappingProxyType({'a': (5, 6)})"), "a.1", 6, rule)
        check_found({"0": "text", 0: "int"}, "0", "text", "In a mapping, a step is a str key.")

    def test_indexes(self):
        for step, value in [("12", 12), ("00", 0), ("007", 7), ("010", 10), ("1234567", 1234567)]:
            rule = "An index may have several digits, and may start with zeros."
            check_found(Typed(f"range({value + 1})"), step, value, rule)

    def test_odd_keys(self):
        for step in checks.KEYS + checks.ODD_STEPS:
            rule = checks.ONLY_REFUSED if step in checks.ALLOWED else checks.ANY_STEP
            for path in [f"{step}.{step}", f"{step}[{step}]"]:
                check_found({step: {step: 7}}, path, 7, rule)

    def test_nothing_is_kept(self):
        data = {}
        for value in [1, 2]:
            data["a"] = value
            check_found(data, "a", value, checks.NOTHING_KEPT)

    def test_missing(self):
        no_key = "A key that is not in the mapping gives MISSING."
        past_the_end = "An index past the end gives MISSING."
        not_indexed = "A step never indexes a str, bytes or a bytearray."
        for data, path, rule in [
            ({"a": 1}, "b", no_key),
            ({"a": 1}, "b.c.0", "If one step of a path is missing, the whole path gives MISSING."),
            ({"a": None}, "a.b", checks.ONLY_INSIDE),
            ({0: "x"}, "0", "In a mapping, a step is a str key."),
            ({"a": 1}, "A", "A step must match a key exactly, in upper and lower case too."),
            ([], "0", past_the_end),
            ([5, 6], "2", past_the_end),
            ({"a": "text"}, "a[0]", not_indexed),
            ({"a": 3}, "a.real", checks.ONLY_INSIDE),
            ({"a": {}}, "a.items", "A step never reads an attribute."),
            ({"a": [5]}, "a.x", checks.ONLY_DIGITS),
            ({"a": [5]}, "a.count", "A step never reads an attribute."),
            ({"a": b"text"}, "a[0]", not_indexed),
            ({"a": bytearray(b"text")}, "a[0]", not_indexed),
            ({"a": {5}}, "a[0]", checks.ONLY_INSIDE),
            (Typed("defaultdict(list)"), "a", no_key),
            (Typed("StrSubclass('text')"), "0", not_indexed),
        ]:
            check_found(data, path, templates.MISSING, rule)
        for step in ["-1", "+1", "0_1", "1x", "\N{SUPERSCRIPT ONE}", "\N{FULLWIDTH DIGIT ONE}"]:
            check_found([5, 6], step, templates.MISSING, checks.ONLY_DIGITS)

    def test_refused(self):
        for name in checks.REFUSED:
            rule = Broken(
                f"The step {name!r} is refused anywhere in a path, whatever the data holds.",
                "A refused step is refused anywhere in a path.",
            )
            for path in [name, f"a.{name}", f"a[{name}]", f"ghost.{name}.b"]:
                call = Call(templates.lookup, {name: 1, "a": {name: 1}}, path)
                call.refused(templates.PathError, rule)
        for path in [*checks.NOT_PATHS, " a", "a\n", "a|b", "{a}"]:
            call = Call(templates.lookup, {"a": {"b": {"c": 1}}}, path)
            call.refused(templates.PathError, "A path of the wrong form raises PathError.")
        for space in checks.WHITESPACE:
            call = Call(templates.lookup, {f"a{space}b": 1}, f"a{space}b")
            call.refused(templates.PathError, "A path with any whitespace raises PathError.")

    def test_generated(self):
        """Bury a value under more and more steps, with something else beside it at each."""
        rng = random.Random(SEED)
        for number in range(6 * MANY):
            data = value = rng.randrange(1000)
            steps = []
            for _ in range(1 + number // MANY):
                key, other = rng.sample(checks.KEYS, 2)
                index = rng.randrange(3)
                row = [None] * index + [data]
                choices = [(key, {other: None, key: data}), (index, row), (index, tuple(row))]
                step, data = rng.choice(choices)
                steps.insert(0, step)
            path = str(steps[0]) + "".join(rng.choice([f".{s}", f"[{s}]"]) for s in steps[1:])
            check_found(data, path, value, "A path may mix keys, indexes, dots and brackets.")
            check_found(data, path + ".a", templates.MISSING, checks.ONLY_INSIDE)

    def test_long_path(self):
        self.enterContext(usual_recursion_limit())
        ring = Typed("(ring := [7]).append(ring) or ring")
        for path in ["'1.' * 3000 + '0'", "'1' + '[1]' * 3000 + '[0]'"]:
            call = Call(templates.lookup, ring, Typed(path))
            call.expect(7, "A path may have any number of steps.")

    def test_long_index(self):
        rule = "An index past the end gives MISSING."
        check_found([5, 6], Typed("'9' * 5000"), templates.MISSING, rule)


# For each rule: pieces of a template, and what each becomes. A piece needs only its own rule and
# the ones above it, so the first piece that fails shows which rule is broken. The nodes'
# outputs are checks.OUTPUTS: a.word is "hi", a.list is [1, "é"], and there is no node ghost.
CASES = {
    "Text outside a placeholder is kept.": [(" plain\n", " plain\n")],
    "A placeholder whose value is a str is replaced by that str.": [("{{ a.word }}", "hi")],
    "The spaces around a placeholder's path are optional.": [("{{a.word}}", "hi")],
    "A placeholder's path may have brackets and indexes, which work as in task 3.": [
        ("{{a[word]}}", "hi"),
        ("{{ a.list[1] }}", "é"),
    ],
    "If the node is absent and there is no fallback, the placeholder stays exactly as it is.": [
        ("{{ ghost.x }}", "{{ ghost.x }}"),
        ("{{ghost  }}", "{{ghost  }}"),
        ("{{ ghost[0] }}", "{{ ghost[0] }}"),
    ],
    "Ids that differ in upper and lower case are different nodes.": [
        ("{{ A.word }}", "{{ A.word }}")
    ],
    "If the node is there but the path is missing, a placeholder with no fallback disappears.": [
        ("{{ a.nope }}", ""),
        ("{{ a[nope].x }}", ""),
    ],
    "If the path leads to None, a placeholder with no fallback disappears.": [("{{ a.none }}", "")],
    "A node whose output is None is still there, so its placeholder does not stay.": [
        ("{{ nil }}", ""),
        ("{{ nil.x }}", ""),
    ],
    "If the node is absent, the fallback is inserted, without the whitespace around it.": [
        ("{{ ghost.x | n/a }}", "n/a")
    ],
    "If the path is missing, the fallback is inserted.": [("{{ a.nope | x }}", "x")],
    "The spaces around the | of a placeholder are optional.": [("{{ a.nope|x }}", "x")],
    "If the path leads to None, the fallback is inserted.": [
        ("{{ a.none | x }}", "x"),
        ("{{ nil | x }}", "x"),
    ],
    "The fallback is not used when there is a value.": [("{{ a.list[1] | x }}", "é")],
    "Whitespace is every character for which str.isspace() is true.": [
        ("{{\n\ta.word\n| x }}", "hi"),
        ("{{\xa0a.word\xa0}}", "hi"),  # a no-break space, which text pasted from the web often has
        ("{{ ghost |\xa0x\xa0}}", "x"),
        ("{{\xa0a.word\u3000}}", "hi"),
        ("{{ ghost |\xa0x\u3000}}", "x"),
    ],
    "0, False and the empty string are values, so they are inserted.": [
        ("{{ a.zero | x }}", "0"),
        ("{{ a.empty | x }}", ""),
    ],
    "A value that is not a str is written as JSON, with no spaces and with non-ASCII unchanged.": [
        ("{{ a.list }}", '[1,"é"]')
    ],
    "False is a value, and is inserted in its JSON form, false.": [("{{ a.no | x }}", "false")],
    "A fallback inside a matching pair of quotes loses that one pair, and nothing else.": [
        ("{{ a.nope | 'x' }}", "x"),
        ('{{ ghost | " x " }}', " x "),
        ("{{ ghost | ''x'' }}", "'x'"),
        ("{{ ghost | \"'x'\" }}", "'x'"),
        ("{{ ghost | '\"x\"' }}", '"x"'),
        ("{{ ghost | 'x' or 'y' }}", "x' or 'y"),
    ],
    "A fallback that is not inside a matching pair of quotes keeps all its characters.": [
        ("{{ ghost | \"x' }}", "\"x'"),
        ('{{ ghost | " }}', '"'),
        ("{{ ghost | wow }}", "wow"),
    ],
    "An empty fallback is still a fallback.": [
        ("{{ ghost | }}", ""),
        ('{{ ghost | "" }}', ""),
        ("{{ ghost | '' }}", ""),
    ],
    "The fallback is everything after the first |.": [("{{ ghost | x | y }}", "x | y")],
    "Whitespace inside a fallback is kept.": [
        ("{{ a.nope|two words }}", "two words"),
        ("{{ ghost | x  y\nz }}", "x  y\nz"),
    ],
    "A fallback is text, not a path.": [("{{ ghost | a.word }}", "a.word")],
    "A backslash in a value or a fallback is ordinary text.": [
        (r"{{ ghost | '\1\n' }}", r"\1\n"),
        ("{{ slash }}", r"\1\n"),
    ],
    "Inserted text is never searched for placeholders.": [
        ("{{ echo }}", "{{ a.word }}"),
        ("{{ open }} a.word }}", "{{ a.word }}"),
    ],
    "In a placeholder, a refused path counts as a missing one.": [
        ("{{ a.__class__ }}", ""),
        ("{{ a.constructor | x }}", "x"),
        ("{{ ghost.prototype }}", "{{ ghost.prototype }}"),
    ],
    "Text is a placeholder only if its path is well formed.": [
        ("{{ | x }}", "{{ | x }}"),
        ("{{ a..word | x }}", "{{ a..word | x }}"),
        ("{{ a word }}", "{{ a word }}"),
        ("{{ }}", "{{ }}"),
    ],
    "A placeholder has two braces on each side, and no brace between them.": [
        ("{ a.word }", "{ a.word }"),
        ("{{{ a.word }}}", "{hi}"),
        ("{{ x {{ a.word }}", "{{ x hi"),
        ("{{ ghost | {} }}", "{{ ghost | {} }}"),
        ("{{ ghost | x } y }}", "{{ ghost | x } y }}"),
        ("{{ ghost | x { y }}", "{{ ghost | x { y }}"),
    ],
}
PIECES = [piece for pieces in CASES.values() for piece in pieces]


class Task4Render(ExerciseTask):
    title = "Fill a template"
    points = 2
    seconds = 10

    def test_examples(self):
        around = "The text before and after a placeholder is kept, whatever it turns into."
        for rule, pieces in CASES.items():
            for template, expected in pieces:
                check_rendered(template, expected, rule)
                check_rendered(f"<{template}>", f"<{expected}>", around)
        check_rendered("", "", "An empty template gives an empty string.")

    def test_values(self):
        rule = "A value that is not a str is inserted as the README's json.dumps call writes it."
        for value, expected in [
            ({"b": [1.5, None], "a": "任务, ok: yes"}, '{"b":[1.5,null],"a":"任务, ok: yes"}'),
            (True, "true"),
            (0.0, "0.0"),
            ([], "[]"),
            ({}, "{}"),
            (("x",), '["x"]'),
            ({1: {"z": 'say "hi"\n', "y": False}}, r'{"1":{"z":"say \"hi\"\n","y":false}}'),
            (float("inf"), "Infinity"),
        ]:
            check_filled("{{ a | x }}", {"a": value}, expected, rule, {"a": value})
        call = Call(templates.render, "{{ a }}", {"a": ' "x" '})
        call.expect(' "x" ', "A value keeps the spaces and quotes around it.")
        call = Call(templates.render, "{{ a }}", Typed("{'a': 'x' * 50_000}"))
        call.expect("x" * 50_000, "A value is inserted whole, however long it is.")
        rule = "A value of a subclass of str is inserted as it is, like any str."
        check_filled("{{ a }}", Typed("{'a': StrSubclass('x')}"), "x", rule)
        rule = "The outputs may be any Mapping, not only a dict."
        check_filled("{{ a }}", Typed("MappingProxyType({'a': 'x'})"), "x", rule, {"a": "x"})

    def test_values_with_no_json_form(self):
        rule = "If json.dumps cannot write a value, its error reaches the caller of render."
        ring = Typed("{'a': (ring := []).append(ring) or ring}")
        for template in ["{{ a }}", "{{ a | x }}"]:
            Call(templates.render, template, {"a": {1}}).refused(TypeError, rule)
            Call(templates.render, template, ring).refused(ValueError, rule)

    def test_odd_whitespace(self):
        rule = "Whitespace is every character for which str.isspace() is true."
        for space in checks.WHITESPACE:
            check_rendered("{{_ghost_|_x_}}".replace("_", space), "x", rule)

    def test_odd_ids(self):
        for step in checks.KEYS + checks.ODD_STEPS:
            rule = checks.ONLY_REFUSED if step in checks.ALLOWED else checks.ANY_STEP
            path = f"{step}[{step}]"
            template = "{{ " + path + " }}"
            check_filled(template, {step: {step: "x"}}, "x", rule, {path: "x"})
            check_filled(template, {step: {}}, "", rule, {path: templates.MISSING})

    def test_refused_paths(self):
        rule = "In a placeholder, a refused path counts as a missing one, even if the key is there."
        for name in checks.REFUSED:
            for path, outputs in [(f"a.{name}", {"a": {name: "secret"}}), (name, {name: "secret"})]:
                lookups = {path: templates.PathError}
                check_filled("{{ " + path + " | no }}", outputs, "no", rule, lookups)
                check_filled("{{ " + path + " }}", outputs, "", rule, lookups)
            template = "{{ " + name + " }}"
            absent = "A placeholder for an absent node stays, even if its path is refused."
            check_filled(template, {}, template, absent)

    def test_nothing_is_kept(self):
        outputs = {}
        for value in ["x", "y"]:
            outputs["a"] = value
            check_filled("{{ a }}", outputs, value, checks.NOTHING_KEPT)
        check_filled("{{ a }}", {}, "{{ a }}", checks.NOTHING_KEPT)
        rule = "A node that is not in the outputs is absent, even if they are a defaultdict."
        check_filled(
            "{{ a }}", Typed("defaultdict(str)"), "{{ a }}", rule, {"a": templates.MISSING}
        )

    def test_generated(self):
        rule = "Among several placeholders, each is filled just as it would be on its own."
        echo, word = ("{{ echo }}", "{{ a.word }}"), ("{{ a.word }}", "hi")
        rng = random.Random(SEED)
        rows = [[echo, word], [word, echo], [word, word]]
        for row in rows + [rng.choices(PIECES, k=2 + number // MANY) for number in range(6 * MANY)]:
            glue = rng.choice(["", " ", "\n", "|", "$1"])
            template, expected = (glue.join(column) for column in zip(*row, strict=True))
            check_rendered(template, expected, rule)

    def test_long_templates(self):
        checks.long_templates()


if __name__ == "__main__":
    unittest.main()
