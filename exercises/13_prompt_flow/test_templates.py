"""Tests for templates.py. They ask for nothing that README.md does not state."""

import contextlib
import random
import re
import signal
import sys
import threading
import traceback
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import templates

from exercises._kata.graphs import SEED
from exercises._kata.testing import Call, ExerciseTask, Typed
from exercises._kata.testing.calls import evaluate, same, shown
from exercises._kata.testing.errors import Broken, Cause, is_answer, report, with_clue
from exercises._kata.testing.growth import probe

KEYS = ["a", "b", "0", "1", "items", "x-y", "é", "_id", "__x", "x__", "constructors", "Prototype"]
REFUSED = ["__proto__", "constructor", "prototype", "__class__", "__anything__", "__x-1__", "____"]
NOT_PATHS = ["", ".a", "a.", "a..b", "a[", "a[b", "a]", "a[]", "a[b]c", "a.[b]", "a[b.c]", "[a]"]
NOT_PATHS += ["a[[b]]", "a b", "a\xa0b", "a. b", "a[ 0 ]", "ghost..b", "a.b|c", "a[{b}]", "a.b}"]
WHITESPACE = [letter for letter in map(chr, range(0x3001)) if letter.isspace()]  # that is all of it
ODD_STEPS = ["007", "-1", "'a'", '"a"', "$a/b:c,d", "a\\b", "(*+?)", "任务", "a\u200b", "x" * 300]
ODD_STEPS += ["A", "Constructor", "prototypes", "my_prototype", "_x_", "a__b__c"]
# These look like refused steps, but are not.
ALLOWED = ["_id", "__x", "x__", "_x_", "a__b__c", "constructors", "Constructor"]
ALLOWED += ["Prototype", "prototypes", "my_prototype"]

NOTHING_KEPT = "No function keeps anything from one call to the next."
ANY_STEP = "A step may have any characters except whitespace and . [ ] { } |."
ONLY_REFUSED = "Only constructor, prototype and steps that start and end with __ are refused."
ONLY_INSIDE = "A step looks only inside a Mapping or a Sequence, and never reads an attribute."
ONLY_DIGITS = "In a sequence, a step that is not made of the digits 0 to 9 gives MISSING."

OUTPUTS = {
    "a": {"word": "hi", "zero": 0, "no": False, "empty": "", "none": None, "list": [1, "é"]},
    "echo": "{{ a.word }}",
    "open": "{{",
    "slash": r"\1\n",
    "nil": None,
}
# What `lookup` must give for some paths into OUTPUTS.
LOOKUPS = {f"a.{key}": value for key, value in OUTPUTS["a"].items()}
LOOKUPS |= {"a[word]": "hi", "a.list[1]": "é", "a.nope": templates.MISSING}

# For each rule: pieces of a template, and what each becomes. A piece needs only its own rule and
# the ones above it, so the first piece that fails shows which rule is broken.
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
# Long templates with no placeholder in them.
TRAPS = [
    "'{{' * 100_000",
    "'{{ a ' * 40_000",
    "'{{' + ' ' * 200_000",
    "'{{ a' + ' ' * 200_000 + 'b }}'",
    "'{{ a |' + ' ' * 200_000 + '}'",
    "'{{ ' + 'a' * 200_000 + '[ }}'",
    "'{{ ' + 'a.' * 100_000 + ' }}'",
    "'{{ a' + '[0]' * 66_000 + '[ }}'",
    "'{{ a |' * 33_000",
]
# Long templates with placeholders in them, and what each becomes when a is 1.
LONG_TEMPLATES = [
    ("'{{a}} ' * 20_000", "1 " * 20_000),
    ("'{{' * 99_000 + 'a}}'", "{{" * 98_999 + "1"),
    ("'{{' + ' ' * 99_000 + 'a' + ' ' * 99_000 + '}}'", "1"),
    ("'{{ b | x' + ' ' * 199_000 + 'y }}'", "x" + " " * 199_000 + "y"),
    ("'{{ a' + '.b' * 99_000 + ' | x }}'", "x"),
    ("'{{b}}' * 40_000", "{{b}}" * 40_000),
    ("'{{a.b}}' * 28_000", ""),
    ("'{{a.____}}' * 20_000", ""),
    ("'{{ a' + '.b' * 99_000 + '.____ | x }}'", "x"),
]


class Runaway(BaseException):
    """Not an Exception, so that an answer's `except Exception` does not swallow it."""


@contextlib.contextmanager
def processor_limit(seconds):
    """Interrupt even a regular expression. Where that cannot be done, the task's limit acts."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return

    def interrupt(number, frame):
        raise Runaway

    previous = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def check_found(data, path, expected, rule):
    call = Call(templates.lookup, data, path)
    valid = "lookup raises PathError only for a path of the wrong form, or with a refused step."
    call.not_refused(templates.PathError, rule if rule in (ANY_STEP, ONLY_REFUSED) else valid)
    if expected is templates.MISSING:
        if call.error is not None or call.result is not expected:
            call.fail(rule, expected="MISSING")
    elif call.result is templates.MISSING:
        call.fail(Broken(f"That object is MISSING. {rule}", rule), expected=shown(expected))
    else:
        call.expect(expected, rule)
    call.kept_input()


def lookup_clue(outputs, lookups):
    """Say so if the fault shows in `lookup` alone. `lookups` has what each path must give."""

    def is_right(path):
        try:
            found = templates.lookup(outputs, path)
        except templates.PathError:
            return lookups[path] is templates.PathError
        return same(found, lookups[path])

    for path in lookups:
        if not probe(is_right, path):
            return f"Your lookup gets the path {path!r} wrong too. Mend task 3 first."
    return ""


def check_filled(template, outputs, expected, rule, lookups=None):
    call = Call(templates.render, template, outputs)
    refused = isinstance(call.error, templates.PathError)
    if refused:
        rule = "render never raises PathError, whatever the template holds."
    else:
        call.require(isinstance(call.result, str), "render returns a str.")
    if refused or call.result != expected:
        fresh = evaluate(outputs) if isinstance(outputs, Typed) else outputs
        call.fail(with_clue(rule, lookup_clue(fresh, lookups or {})), shown(expected))
    call.kept_input()


def check_rendered(template, expected, rule):
    """Pass only the outputs that the template could need, to keep a failure short."""
    outputs = {name: value for name, value in OUTPUTS.items() if name in template}
    if "echo" in template:
        outputs["a"] = OUTPUTS["a"]
    if "a" in outputs:
        outputs["a"] = {k: v for k, v in outputs["a"].items() if k == "word" or k in template}
    paths = re.findall(r"\{\{\s*([^\s{}|]+)", template)
    lookups = {path: LOOKUPS[path] for path in paths if path in LOOKUPS}
    check_filled(template, outputs, expected, rule, lookups)


def place_of(error):
    """The last line of the answer that the error passed through."""
    frames = [
        each for each in traceback.extract_tb(error.__traceback__) if is_answer(each.filename)
    ]
    return f", at {Path(frames[-1].filename).name}, line {frames[-1].lineno}" if frames else ""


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
        for step in KEYS + ODD_STEPS:
            rule = ONLY_REFUSED if step in ALLOWED else ANY_STEP
            for path in [f"{step}.{step}", f"{step}[{step}]"]:
                check_found({step: {step: 7}}, path, 7, rule)

    def test_nothing_is_kept(self):
        data = {}
        for value in [1, 2]:
            data["a"] = value
            check_found(data, "a", value, NOTHING_KEPT)

    def test_missing(self):
        no_key = "A key that is not in the mapping gives MISSING."
        past_the_end = "An index past the end gives MISSING."
        not_indexed = "A step never indexes a str, bytes or a bytearray."
        for data, path, rule in [
            ({"a": 1}, "b", no_key),
            ({"a": 1}, "b.c.0", "If one step of a path is missing, the whole path gives MISSING."),
            ({"a": None}, "a.b", ONLY_INSIDE),
            ({0: "x"}, "0", "In a mapping, a step is a str key."),
            (Typed("defaultdict(list)"), "a", no_key),
            ({"a": 1}, "A", "A step must match a key exactly, in upper and lower case too."),
            ([], "0", past_the_end),
            ([5, 6], "2", past_the_end),
            ([5, 6], Typed("'9' * 5000"), past_the_end),
            ({"a": "text"}, "a[0]", not_indexed),
            (Typed("StrSubclass('text')"), "0", not_indexed),
            ({"a": b"text"}, "a[0]", not_indexed),
            ({"a": bytearray(b"text")}, "a[0]", not_indexed),
            ({"a": {5}}, "a[0]", ONLY_INSIDE),
            ({"a": 3}, "a.real", ONLY_INSIDE),
            ({"a": {}}, "a.items", "A step never reads an attribute."),
            ({"a": [5]}, "a.x", ONLY_DIGITS),
            ({"a": [5]}, "a.count", "A step never reads an attribute."),
        ]:
            check_found(data, path, templates.MISSING, rule)
        for step in ["-1", "+1", "0_1", "1x", "\N{SUPERSCRIPT ONE}", "\N{FULLWIDTH DIGIT ONE}"]:
            check_found([5, 6], step, templates.MISSING, ONLY_DIGITS)

    def test_refused(self):
        for name in REFUSED:
            rule = Broken(
                f"The step {name!r} is refused anywhere in a path, whatever the data holds.",
                "A refused step is refused anywhere in a path.",
            )
            for path in [name, f"a.{name}", f"a[{name}]", f"ghost.{name}.b"]:
                call = Call(templates.lookup, {name: 1, "a": {name: 1}}, path)
                call.refused(templates.PathError, rule)
        for path in [*NOT_PATHS, " a", "a\n", "a|b", "{a}"]:
            call = Call(templates.lookup, {"a": {"b": {"c": 1}}}, path)
            call.refused(templates.PathError, "A path of the wrong form raises PathError.")
        for space in WHITESPACE:
            call = Call(templates.lookup, {f"a{space}b": 1}, f"a{space}b")
            call.refused(templates.PathError, "A path with any whitespace raises PathError.")

    def test_generated(self):
        """Bury a value under more and more steps, with something else beside it at each."""
        rng = random.Random(SEED)
        for number in range(120):
            data = value = rng.randrange(1000)
            steps = []
            for _ in range(1 + number // 20):
                key, other = rng.sample(KEYS, 2)
                index = rng.randrange(3)
                row = [None] * index + [data]
                choices = [(key, {other: None, key: data}), (index, row), (index, tuple(row))]
                step, data = rng.choice(choices)
                steps.insert(0, step)
            path = str(steps[0]) + "".join(rng.choice([f".{s}", f"[{s}]"]) for s in steps[1:])
            check_found(data, path, value, "A path may mix keys, indexes, dots and brackets.")
            check_found(data, path + ".a", templates.MISSING, ONLY_INSIDE)

    def test_long_path(self):
        self.addCleanup(sys.setrecursionlimit, sys.getrecursionlimit())
        sys.setrecursionlimit(1000)
        self.enterContext(mock.patch("sys.setrecursionlimit"))
        ring = Typed("(ring := [7]).append(ring) or ring")
        for path in ["'1.' * 3000 + '0'", "'1' + '[1]' * 3000 + '[0]'"]:
            call = Call(templates.lookup, ring, Typed(path))
            call.expect(7, "A path may have any number of steps.")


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
        for space in WHITESPACE:
            check_rendered("{{_ghost_|_x_}}".replace("_", space), "x", rule)

    def test_odd_ids(self):
        for step in KEYS + ODD_STEPS:
            rule = ONLY_REFUSED if step in ALLOWED else ANY_STEP
            path = f"{step}[{step}]"
            template = "{{ " + path + " }}"
            check_filled(template, {step: {step: "x"}}, "x", rule, {path: "x"})
            check_filled(template, {step: {}}, "", rule, {path: templates.MISSING})

    def test_refused_paths(self):
        rule = "In a placeholder, a refused path counts as a missing one, even if the key is there."
        for name in REFUSED:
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
            check_filled("{{ a }}", outputs, value, NOTHING_KEPT)
        check_filled("{{ a }}", {}, "{{ a }}", NOTHING_KEPT)
        rule = "A node that is not in the outputs is absent, even if they are a defaultdict."
        check_filled(
            "{{ a }}", Typed("defaultdict(str)"), "{{ a }}", rule, {"a": templates.MISSING}
        )

    def test_generated(self):
        rule = "Among several placeholders, each is filled just as it would be on its own."
        echo, word = ("{{ echo }}", "{{ a.word }}"), ("{{ a.word }}", "hi")
        rng = random.Random(SEED)
        rows = [[echo, word], [word, echo], [word, word]]
        for row in rows + [rng.choices(PIECES, k=2 + number // 50) for number in range(300)]:
            glue = rng.choice(["", " ", "\n", "|", "$1"])
            template, expected = (glue.join(column) for column in zip(*row, strict=True))
            check_rendered(template, expected, rule)

    def test_long_templates(self):
        cases = [(trap, eval(trap)) for trap in TRAPS] + LONG_TEMPLATES
        for source, expected in cases:
            try:
                with processor_limit(2):
                    call = Call(templates.render, Typed(source), {"a": 1})
            except Runaway as stop:
                example = f"render({source}, {{'a': 1}})"
                lines = ["This call:", example, f"was stopped after 2 seconds{place_of(stop)}."]
                rule = "A template of 200,000 characters takes under 2 seconds of processor time."
                raise report(lines, rule, example=example, cause=Cause.WAITED) from None
            rule = "Every placeholder is filled, and all other text is kept, however long."
            call.require(same(call.result, expected), rule)
