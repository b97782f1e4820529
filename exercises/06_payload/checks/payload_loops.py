"""Payloads in which a container contains itself, as source text that a learner can paste."""

import random
from typing import NamedTuple

from exercises._kata.graphs import FEW, SEED


class Loop(NamedTuple):
    source: str
    evidence: str  # two ways to reach one container, the second from inside it


SIMPLEST = [
    Loop("(lambda d: d.update(me=d) or d)({})", "payload['me'] is payload"),
    Loop(
        "(lambda inner: inner.append((inner,)) or {'n': inner})([])",
        "payload['n'][0][0] is payload['n']",
    ),
]

# Each pair is source text with a gap for a value, and the index that reads the value back.
BARE = [("[%s]", "[0]"), ("(%s,)", "[0]"), ("{'n': %s}", "['n']")]
CROWDED = [("[[], %s]", "[1]"), ("(1, %s, {})", "[1]"), ("{'a': [1], 'n': %s, 'z': 1}", "['n']")]
UNUSUAL = [("MappingProxyType({'n': %s})", "['n']"), ("TupleSubclass([%s])", "[0]")]

# A loop needs a container that can change. Each is: how it starts, how x is filled, the index.
PLAIN_STARTS = [("[]", "x.append(%s)", "[0]"), ("{}", "x.update(me=%s)", "['me']")]
UNUSUAL_STARTS = [
    ("ListSubclass()", "x.append(%s)", "[0]"),
    ("ChainMap()", "x.update(me=%s)", "['me']"),
]


def wrapped(containers):
    """Source text for x inside the containers, outermost first, and the indexes that reach x."""
    source, path = "%s", ""
    for text, index in containers:
        source, path = source % text, path + index
    return source % "x", path


def loop(start, between=(), around=()):
    """x holds itself through the containers `between`. The payload holds x inside `around`."""
    empty, fill, index = start
    inside, way_back = wrapped(between)
    outside, way_in = wrapped([("{'n': %s}", "['n']"), *around])
    return Loop(
        f"(lambda x: {fill % inside} or {outside})({empty})",
        f"payload{way_in}{index}{way_back} is payload{way_in}",
    )


def generated():
    """Every short loop of plain containers first, then unusual, longer and deeper ones."""
    for start in PLAIN_STARTS:
        yield loop(start)
    for start in PLAIN_STARTS:
        for container in BARE:
            yield loop(start, [container])
    for start in PLAIN_STARTS:
        yield loop(start, BARE[:2])
        yield loop(start, CROWDED, BARE)
    for start in UNUSUAL_STARTS:
        yield loop(start)
    rng = random.Random(SEED)
    for number in range(FEW):
        kinds = BARE + CROWDED + (UNUSUAL if number >= FEW // 2 else [])
        between = rng.choices(kinds, k=3 + number)
        yield loop(rng.choice(PLAIN_STARTS), between, rng.choices(kinds, k=rng.randint(0, 3)))
