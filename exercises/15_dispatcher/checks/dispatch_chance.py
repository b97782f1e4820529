"""Judge whether `uniform` sampling is fair, without failing a fair answer by bad luck.

Each test counts how often something happens in n draws. By Hoeffding's inequality, a fair count is
more than 3.5 * sqrt(n) away from its mean less than once in 20 billion times. That margin is wide,
so each input is built to make one kind of bias far wider. No draw depends on the tests' seed.
"""

import math
from typing import NamedTuple

from checks.dispatch_rules import SOME_ITEM
from checks.dispatch_script import Script
from checks.dispatch_worlds import NOT_OPEN
from exercises._kata.testing.errors import Broken

FAIR = "Under uniform sampling, each call makes a new choice, and each candidate is equally likely."


class Lottery(NamedTuple):
    """Items of project p, as source text. We count the draws that give an id starting with x."""

    items: str
    chance: float
    draws: int
    clue: str
    # The chances that the clue's mistake would give. There are none if the clue only says how this
    # lottery differs from the first one, which has passed by then.
    suspects: tuple[float, ...] = ()
    annotations: str = "[]"


BATCHES = "[Batch('b'), Batch('high', priority=100), Batch('closed', 'draft')]"
LOTTERIES = [
    Lottery(
        "[Item(name, 'p', 'b') for name in 'xy']",
        chance=1 / 2,
        draws=1600,
        clue="This is the count for a choice among three, of which two give the same item. "
        "randint(a, b) includes b, and randrange(a, b) does not.",
        suspects=(1 / 3, 2 / 3),
    ),
    Lottery(
        "[Item('x', 'p', 'high', 1, 0, 0), Item('y', 'p', 'b', 100, 100, 100)]",
        chance=1 / 2,
        draws=300,
        clue="Your choice was fair when the items differed only in their ids. "
        "Uniform sampling ignores priority, sequence_order, created_at and score.",
    ),
    Lottery(
        "[Item('x', 'p', 'b'), Item('y', 'p', 'b')]",
        annotations="[Annotation('x', 'bob')] * 19",
        chance=1 / 2,
        draws=300,
        clue="Your choice was fair when neither item had an annotation. "
        "An item with more room is not more likely, and not less likely.",
    ),
    Lottery(
        "[Item('x', 'p', 'high')] + [Item(f'y{n}', 'p', 'b') for n in range(19)]",
        chance=1 / 20,
        draws=300,
        clue="If you choose a batch first, the items of a small batch are more likely.",
        suspects=(1 / 2,),
    ),
    Lottery(
        "[Item('x', 'p', 'b'), *(Item(f'x{n}', 'p', 'closed') for n in range(30)),\n"
        "    Item('y', 'p', 'b')]",
        chance=1 / 2,
        draws=300,
        clue="Only x and y are candidates. If you start at a random item and move on to the "
        "next candidate, one that follows many other items is more likely.",
        suspects=(1 / 32, 31 / 32),
    ),
    Lottery(
        "[Item(f'{letter}{n}', 'p', 'b') for letter in 'wx' for n in range(120)]",
        chance=1 / 2,
        draws=100,
        clue="Choose among all the candidates, not only the first ones or the last ones.",
        suspects=(0, 1),
    ),
    Lottery(
        "[Item(name, 'p', 'b') for name in 'wxy']",
        chance=1 / 3,
        draws=1600,
        clue="Rounding a random number gives the first and the last index half of their chance.",
        suspects=(1 / 2,),
    ),
]


def hold(script: Script, lottery: Lottery) -> None:
    """Ask a new dispatcher for each draw, so that locks play no part."""
    script.run(f"projects, batches = [Project('p', 'uniform', 20)], {BATCHES}")
    script.run(f"items = {lottery.items}")
    script.run(
        f"def new(seed): return Dispatcher(projects, batches, items, {lottery.annotations}, "
        "rng=Random(seed))"
    )
    draw(script, "new(n).next_item(ann, 'p')", lottery.draws)
    if closed := [item.id for item in script.names["drawn"] if item.batch_id == "closed"]:
        rule = f"An item is not a candidate if {NOT_OPEN}."
        script.fail(Broken(f"{closed[0]!r} was drawn. {rule}", rule))
    count = script.result("sum(item.id.startswith('x') for item in drawn)")
    fits = [_fits(count, lottery.draws, chance) for chance in lottery.suspects]
    clue = lottery.clue if any(fits) or not lottery.suspects else ""
    require_about(script, count, lottery.draws, lottery.chance, clue=clue)


def draw(script: Script, call: str, times: int) -> None:
    """Make the call for each n in range(times), and keep the items in `drawn`."""
    drawn = script.result(f"[{call} for n in range({times})]", keep_as="drawn")
    all_items = all(isinstance(item, script.module.Item) for item in drawn)
    script.require(all_items, SOME_ITEM)


def require_no_pattern(script: Script) -> None:
    """With two candidates, a new draw repeats the one before it half of the time."""
    script.lines.append("# How many draws gave the same item as the draw before?")
    count = script.result("sum(one == other for one, other in zip(drawn, drawn[1:]))")
    require_about(script, count, len(script.names["drawn"]) - 1, 1 / 2)


def require_about(script: Script, count: int, draws: int, chance: float, clue: str = "") -> None:
    mean, margin = draws * chance, 3.5 * math.sqrt(draws)
    if abs(count - mean) > margin:
        script.fail(Broken(FAIR, FAIR, expected=f"about {mean:.0f} out of {draws}", clue=clue))


def _fits(count: int, draws: int, chance: float) -> bool:
    """Is the count within four standard deviations of what this chance gives?"""
    return abs(count - draws * chance) <= 4 * math.sqrt(draws * chance * (1 - chance))
