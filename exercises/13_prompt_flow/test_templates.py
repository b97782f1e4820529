"""Tests for templates.py. They ask for nothing that README.md does not state."""

import contextlib
import random
import signal
import sys
import threading
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import templates

from exercises._kata.graphs import SEED
from exercises._kata.testing import Call, ExerciseTask, Typed
from exercises._kata.testing.calls import same, shown
from exercises._kata.testing.errors import Broken, Cause, report

KEYS = ["a", "b", "0", "1", "items", "x-y", "é", "_id", "__x", "x__", "constructors", "Prototype"]
REFUSED = ["__proto__", "constructor", "prototype", "__class__", "__anything__", "__x-1__", "____"]
NOT_PATHS = ["", ".a", "a.", "a..b", "a[", "a[b", "a]", "a[]", "a[b]c", "a.[b]", "a[b.c]", "[a]"]
NOT_PATHS += ["a[[b]]", "a b", "a\xa0b", "a. b", "a[ 0 ]", "ghost..b", "a.b|c", "a[{b}]", "a.b}"]
WHITESPACE = [letter for letter in map(chr, range(0x3001)) if letter.isspace()]  # that is all of it
ODD_STEPS = ["007", "-1", "'a'", '"a"', "$a/b:c,d", "a\\b", "(*+?)", "任务", "a\u200b", "x" * 300]
ODD_STEPS += ["A", "Constructor", "prototypes", "my_prototype", "_x_", "a__b__c"]

OUTPUTS = {
    "a": {"word": "hi", "zero": 0, "no": False, "empty": "", "none": None, "list": [1, "é"]},
    "echo": "{{ a.word }}",
    "open": "{{",
    "slash": r"\1\n",
    "nil": None,
}
# Pieces of a template, what each becomes, and why.
PIECES = [
    ("{{ a.word }}", "hi", "A string is inserted as it is."),
    ("{{a[word]}}", "hi", "The spaces are optional, and any way to write the path works."),
    ("{{\n\ta.word\n| x }}", "hi", "Any whitespace may surround the path."),
    ("{{\xa0a.word\u3000}}", "hi", "Whitespace is all that str.isspace() accepts."),
    ("{{ ghost |\xa0x\u3000}}", "x", "Whitespace is all that str.isspace() accepts."),
    ("{{ a.list[1] | x }}", "é", "The fallback is not used when there is a value."),
    (" plain\n", " plain\n", "Text outside a placeholder is kept."),
    ("{{ ghost.x }}", "{{ ghost.x }}", "An absent node with no fallback leaves the placeholder."),
    ("{{ghost  }}", "{{ghost  }}", "A placeholder that stays keeps its exact spacing."),
    ("{{ ghost.x | n/a }}", "n/a", "An absent node gives the fallback."),
    ("{{ ghost | }}", "", "An empty fallback is still a fallback."),
    ('{{ ghost | "" }}', "", "An empty fallback is still a fallback."),
    ("{{ a.nope }}", "", "A missing path in a present node, with no fallback, gives nothing."),
    ("{{ a[nope].x }}", "", "A missing path in a present node, with no fallback, gives nothing."),
    ("{{ a.nope|two words }}", "two words", "A missing path gives the fallback."),
    ("{{ a.none }}", "", "None, with no fallback, gives nothing."),
    ("{{ a.none | x }}", "x", "None gives the fallback."),
    ("{{ nil }}", "", "A node whose output is None is present."),
    ("{{ nil.x }}", "", "A node whose output is None is present."),
    ("{{ a.zero | x }}", "0", "0 is a value, so the fallback is not used."),
    ("{{ a.no | x }}", "false", "False is a value, and in JSON it is false."),
    ("{{ a.empty | x }}", "", "The empty string is a value, so the fallback is not used."),
    ("{{ a.list }}", '[1,"é"]', "What is not a string becomes compact JSON, non-ASCII kept."),
    ('{{ ghost | " x " }}', " x ", "A quoted fallback loses its quotes, and nothing else."),
    ("{{ a.nope | 'x' }}", "x", "A quoted fallback loses its quotes."),
    ("{{ ghost | ''x'' }}", "'x'", "A fallback loses only one pair of quotes."),
    ("{{ ghost | \"x' }}", "\"x'", "Quotes that do not match are kept."),
    ('{{ ghost | " }}', '"', "One quote is not a pair."),
    ("{{ ghost | wow }}", "wow", "Only quotes are taken off a fallback."),
    ("{{ ghost | x | y }}", "x | y", "The fallback is all that follows the first bar."),
    ("{{ ghost | x  y\nz }}", "x  y\nz", "Whitespace inside a fallback is kept."),
    (r"{{ ghost | '\1\n' }}", r"\1\n", "A backslash in a fallback is ordinary text."),
    ("{{ ghost | '' }}", "", "An empty fallback is still a fallback."),
    ("{{ ghost | \"'x'\" }}", "'x'", "A fallback loses only one pair of quotes."),
    ("{{ ghost | '\"x\"' }}", '"x"', "A fallback loses only one pair of quotes."),
    ("{{ ghost | 'x' or 'y' }}", "x' or 'y", "Only a fallback's first and last quotes count."),
    ("{{ ghost[0] }}", "{{ ghost[0] }}", "An absent node with no fallback leaves the placeholder."),
    ("{{ A.word }}", "{{ A.word }}", "A and a are different ids, so this node is absent."),
    ("{{ nil | x }}", "x", "None gives the fallback."),
    ("{{ | x }}", "{{ | x }}", "What holds no well-formed path is plain text."),
    ("{{ ghost | a.word }}", "a.word", "A fallback is text, not a path."),
    ("{{ echo }}", "{{ a.word }}", "Inserted text is never expanded again."),
    ("{{ open }} a.word }}", "{{ a.word }}", "Inserted text is never expanded again."),
    ("{{ slash }}", r"\1\n", "Inserted text is not changed, backslashes included."),
    ("{{ a.__class__ }}", "", "A refused path counts as missing."),
    ("{{ a.constructor | x }}", "x", "A refused path counts as missing."),
    ("{{ ghost.prototype }}", "{{ ghost.prototype }}", "The node is absent, whatever the path."),
    ("{{ a..word | x }}", "{{ a..word | x }}", "What holds no well-formed path is plain text."),
    ("{{ a word }}", "{{ a word }}", "What holds no well-formed path is plain text."),
    ("{{ }}", "{{ }}", "What holds no well-formed path is plain text."),
    ("{ a.word }", "{ a.word }", "A placeholder has two braces on each side."),
    ("{{{ a.word }}}", "{hi}", "A placeholder has no brace inside, so the outer pair is text."),
    ("{{ x {{ a.word }}", "{{ x hi", "A placeholder has no brace inside: it starts later."),
    ("{{ ghost | {} }}", "{{ ghost | {} }}", "A placeholder has no brace inside."),
    ("{{ ghost | x } y }}", "{{ ghost | x } y }}", "A placeholder has no brace inside."),
    ("{{ ghost | x { y }}", "{{ ghost | x { y }}", "A placeholder has no brace inside."),
]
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
    call.not_refused(templates.PathError, f"This path is well formed, and is not refused. {rule}")
    if expected is templates.MISSING:
        if call.error is not None or call.result is not expected:
            call.fail(rule, expected="MISSING")
    elif call.result is templates.MISSING:
        call.fail(f"That object is MISSING. {rule}", expected=shown(expected))
    else:
        call.expect(expected, rule)
    call.kept_input()


def check_rendered(template, expected, rule):
    """Pass only the outputs that the template could need, to keep a failure short."""
    outputs = {name: value for name, value in OUTPUTS.items() if name in template}
    if "echo" in template:
        outputs["a"] = OUTPUTS["a"]
    if "a" in outputs:
        outputs["a"] = {k: v for k, v in outputs["a"].items() if k == "word" or k in template}
    call = Call(templates.render, template, outputs)
    call.expect(expected, rule)
    call.kept_input()


class Task3Lookup(ExerciseTask):
    title = "Follow a path"
    points = 1

    def test_examples(self):
        for path in ["a.b[0].c", "a[b][0][c]", "a.b.0.c"]:
            check_found({"a": {"b": [{"c": 7}]}}, path, 7, "A step follows a dot, or is in [ ].")
        for value in [None, 0, False, "", [], {"b": 1}]:
            check_found({"a": value}, "a", value, "Whatever is there is returned, even None.")
        check_found(Typed("MappingProxyType({'a': (5, 6)})"), "a.1", 6, "Any mapping will do.")
        check_found(Typed("range(20)"), "12", 12, "Any sequence will do.")
        check_found([5, 6], "0", 5, "A step made of digits is an index.")
        check_found({"0": "text", 0: "int"}, "0", "text", "In a mapping, a step is a str key.")

    def test_indexes(self):
        for step, value in [("00", 0), ("007", 7), ("010", 10), ("1234567", 1234567)]:
            rule = "An index may have several digits, and may start with zeros."
            check_found(Typed("range(1_234_568)"), step, value, rule)

    def test_odd_keys(self):
        rule = "Any characters but whitespace and . [ ] { } | make a step."
        for step in KEYS + ODD_STEPS:
            for path in [f"{step}.{step}", f"{step}[{step}]"]:
                check_found({step: {step: 7}}, path, 7, rule)

    def test_nothing_is_kept(self):
        data = {}
        for value in [1, 2]:
            data["a"] = value
            check_found(data, "a", value, "Each call reads the data as it is now.")

    def test_missing(self):
        for data, path, rule in [
            ({"a": 1}, "b", "A key that is not there gives MISSING, not None."),
            ({"a": 1}, "b.c.0", "Nothing lies beyond a missing step."),
            ({"a": None}, "a.b", "None has nothing inside it."),
            ({0: "x"}, "0", "In a mapping, a step is a str key."),
            (Typed("defaultdict(list)"), "a", "A key that is not there is missing, and not added."),
            ({"a": 1}, "A", "A key must match exactly, in upper and lower case too."),
            ([], "0", "An index past the end gives MISSING."),
            ([5, 6], "2", "An index past the end gives MISSING."),
            ([5, 6], Typed("'9' * 5000"), "That index is past the end, and too long for int()."),
            ({"a": "text"}, "a[0]", "A string is never indexed."),
            (Typed("StrSubclass('text')"), "0", "A string is never indexed."),
            ({"a": b"text"}, "a[0]", "Bytes are never indexed."),
            ({"a": bytearray(b"text")}, "a[0]", "A bytearray is never indexed."),
            ({"a": {5}}, "a[0]", "A set is neither a mapping nor a sequence."),
            ({"a": 3}, "a.real", "An attribute is never read."),
            ({"a": {}}, "a.items", "An attribute is never read."),
            ({"a": [5]}, "a.count", "An attribute is never read."),
        ]:
            check_found(data, path, templates.MISSING, rule)
        for step in ["-1", "+1", "0_1", "1x", "\N{SUPERSCRIPT ONE}", "\N{FULLWIDTH DIGIT ONE}"]:
            check_found([5, 6], step, templates.MISSING, "An index has only the digits 0 to 9.")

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
            call.refused(templates.PathError, "This path is not well formed.")
        for space in WHITESPACE:
            call = Call(templates.lookup, {f"a{space}b": 1}, f"a{space}b")
            call.refused(templates.PathError, "A step has nothing that str.isspace() accepts.")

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
            check_found(data, path, value, "Each step is a key or an index, and none is refused.")
            check_found(data, path + ".a", templates.MISSING, "A number has nothing inside it.")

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
        for template, expected, rule in PIECES:
            check_rendered(template, expected, rule)
            rule = "The text before and after a placeholder is kept, whatever it turns into."
            check_rendered(f"<{template}>", f"<{expected}>", rule)
        check_rendered("", "", "An empty template gives an empty string.")

    def test_values(self):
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
            call = Call(templates.render, "{{ n-1 | x }}", {"n-1": value})
            rule = "What is not a string becomes compact JSON, with its keys in their own order."
            call.expect(expected, rule)
        call = Call(templates.render, "{{ a }}", {"a": ' "x" '})
        call.expect(' "x" ', "Only a fallback loses spaces or quotes. A value never does.")
        call = Call(templates.render, "{{ a }}", Typed("{'a': 'x' * 50_000}"))
        call.expect("x" * 50_000, "A value is inserted whole, however long it is.")
        call = Call(templates.render, "{{ a }}", Typed("MappingProxyType({'a': StrSubclass('x')})"))
        call.expect("x", "The outputs may be any mapping, and any str is inserted as it is.")

    def test_values_with_no_json_form(self):
        rule = "A value with no JSON form is an error: let json.dumps raise it."
        ring = Typed("{'a': (ring := []).append(ring) or ring}")
        for template in ["{{ a }}", "{{ a | x }}"]:
            Call(templates.render, template, {"a": {1}}).refused(TypeError, rule)
            Call(templates.render, template, ring).refused(ValueError, rule)

    def test_odd_whitespace(self):
        rule = "Whitespace is all that str.isspace() accepts."
        for space in WHITESPACE:
            check_rendered("{{_ghost_|_x_}}".replace("_", space), "x", rule)

    def test_odd_ids(self):
        rule = "A node's id may be any step of task 3, and so may the steps after it."
        for step in KEYS + ODD_STEPS:
            template = "{{ " + step + "[" + step + "] }}"
            Call(templates.render, template, {step: {step: "x"}}).expect("x", rule)
            Call(templates.render, template, {step: {}}).expect("", rule)

    def test_refused_paths(self):
        for name in REFUSED:
            call = Call(templates.render, f"{{{{ a.{name} | no }}}}", {"a": {name: "secret"}})
            call.expect("no", "A refused path counts as missing, even if the key is there.")
            template = "{{ " + name + " }}"
            call = Call(templates.render, template, {name: "secret"})
            call.expect("", "The node is there, but its id is refused, so the placeholder goes.")
            call = Call(templates.render, template, {})
            call.expect(template, "The node is absent, whatever the path.")

    def test_nothing_is_kept(self):
        for outputs, expected in [({"a": 1}, "1"), ({"a": 2}, "2"), ({}, "{{ a }}")]:
            Call(templates.render, "{{ a }}", outputs).expect(expected, "Each call stands alone.")
        call = Call(templates.render, "{{ a }}", Typed("defaultdict(str)"))
        call.expect("{{ a }}", "A node that is not in the outputs is absent.")
        call.kept_input()

    def test_generated(self):
        rule = (
            "Fill each placeholder of the template once, and keep the text between them. "
            "A placeholder inside an inserted value stays as it is."
        )
        by_text = {piece[0]: piece for piece in PIECES}
        echo, word = by_text["{{ echo }}"], by_text["{{ a.word }}"]
        rng = random.Random(SEED)
        rows = [[echo, word], [word, echo], [word, word]]
        for row in rows + [rng.choices(PIECES, k=2 + number // 50) for number in range(300)]:
            glue = rng.choice(["", " ", "\n", "|", "$1"])
            template, expected, _ = (glue.join(column) for column in zip(*row, strict=True))
            check_rendered(template, expected, rule)

    def test_long_templates(self):
        cases = [(trap, eval(trap)) for trap in TRAPS] + LONG_TEMPLATES
        for source, expected in cases:
            try:
                with processor_limit(2):
                    call = Call(templates.render, Typed(source), {"a": 1})
            except Runaway:
                example = f"render({source}, {{'a': 1}})"
                lines = ["This call:", example, "was stopped after 2 seconds of processor time."]
                rule = (
                    "Go through the template once. Can your regular expression match the same "
                    "text, such as spaces, in several ways? It then tries them all. "
                    "Or does a search run to the end of the template from every '{{'?"
                )
                raise report(lines, rule, example=example, cause=Cause.WAITED) from None
            rule = "Every placeholder is filled, and all other text is kept, however long."
            call.require(same(call.result, expected), rule)
