"""The rules for test_variable_pool.py, and the checks of what a pool returns."""

import variable_pool

from checks.call_history import History

STORED = "`get` returns the value that the last `update` gave to that variable."
APART = "Scopes are separate: an update of one scope changes no other."
OTHER_KEYS = "An update leaves the other keys of its scope as they are."
REPLACE = "An update replaces the whole value of each key that it is given."
ANY_VALUE = "A variable exists whatever its value is, even None, 0 or an empty string."
OWN_VALUES = "Each pool has its own variables, and a new pool has none."
WHOLE = "A string that is exactly one placeholder becomes the value itself, with its own type."
INSIDE = (
    "Inside a longer string, a str goes in as it is, and any other value as "
    "json.dumps(value, ensure_ascii=False)."
)
EVERY = "`render` replaces every placeholder in a string, and leaves the rest of the text."
ONLY_ONCE = "A placeholder inside an inserted value is not replaced."
ANY_DEPTH = "`render` replaces placeholders however deep they are inside lists and dicts."
NOT_KEYS = "`render` does not replace placeholders in the keys of a dict."
OTHER_VALUES = "`render` leaves a value that is not a placeholder as it is."
LATEST = "`render` uses the values that the pool has at the time of the call."
MISSING = "`get` and `render` raise MissingVariable if a variable does not exist."
NAME_IT = "MissingVariable's message names the variable as `scope.key`."
COPY_IN = "The pool makes a deep copy of every value that it takes."
COPY_OUT = "The pool makes a deep copy of every value that it returns."
AFTER_AN_ERROR = "After a call has raised MissingVariable, other threads can still use the pool."
LONG_NAME = "download_the_video_from_the_archive.address_of_the_smallest_preview_picture"


def new_pool(**inputs):
    pool = History("pool", variable_pool.VariablePool)
    if inputs:
        pool.do("update", "input", inputs)
    return pool


def expect(call, expected, rule):
    call.not_refused(variable_pool.MissingVariable, rule)
    call.expect(expected, rule)


def renders(config, inputs, expected, rule):
    call = new_pool(**inputs).call("render", config)
    call.not_refused(variable_pool.MissingVariable, rule if all(inputs.values()) else ANY_VALUE)
    call.expect(expected, rule)
    call.kept_input()
