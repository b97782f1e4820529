"""The odd paths and long templates for test_templates.py, and the checks of a result."""

import contextlib
import re
import signal
import sys
import threading
import traceback
from pathlib import Path

import templates

from exercises._kata.testing import Call, Typed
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


def long_templates():
    cases = [(trap, eval(trap)) for trap in TRAPS] + LONG_TEMPLATES
    for source, expected in cases:
        try:
            with processor_limit(2):
                call = Call(templates.render, Typed(source), {"a": 1})
        except Runaway as stop:
            example = f"render({source}, {{'a': 1}})"
            lines = [
                "This call:",
                example,
                f"was stopped after 2 seconds{place_of(stop)}.",
            ]
            rule = "A template of 200,000 characters takes under 2 seconds of processor time."
            raise report(lines, rule, example=example, cause=Cause.WAITED) from None
        rule = "Every placeholder is filled, and all other text is kept, however long."
        call.require(same(call.result, expected), rule)
