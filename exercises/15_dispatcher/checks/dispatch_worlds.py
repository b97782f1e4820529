"""Build the projects, batches, items and annotations that the tests give to a dispatcher."""

import random
from collections.abc import Iterable
from typing import Any

from dispatcher import Annotation, Batch, Item, Project, User

from checks.dispatch_rules import Facts, World

ROLES = ["super_admin", "owner", "reviewer", "annotator"]
OPEN = ["active", "annotating"]
CLOSED = ["draft", "reviewing", "rejected", "approved"]
SAMPLINGS = ["sequence", "uniform", "uncertainty"]

NOT_OPEN = "its batch is not 'active' or 'annotating'"
ASSIGNED = "an annotator cannot see its batch, which is assigned to someone else"
_NONE_LAST = "goes first, even if it is 0, and None goes after every number, even inf"
BY_PRIORITY = "the higher batch priority goes first"
BY_ORDER = f"the lowest sequence_order {_NONE_LAST}"
BY_AGE = "all else being equal, the earlier created_at goes first"
BY_SCORE = f"the lowest score {_NONE_LAST}"

# The values that random worlds use, best first. A repeat makes a tie more likely.
_PRIORITIES = [10, 2, 1, 0, 0, 0, -1]
_ORDERS = [-1, 0, 0, 2, 10, None, None]
_TIMES = [0, 0, 2.5, 10]
_SCORES = [-0.5, 0, 0, 0.25, 2, 10, None, None]


def world_of(ids: Iterable[str], *annotations: Annotation, **settings: Any) -> World:
    """One project p and one batch b, with an item for each letter or listed id."""
    items = [Item(item_id, "p", "b") for item_id in ids]
    return World([Project("p", **settings)], [Batch("b")], items, list(annotations))


def two_projects(**settings: Any) -> World:
    """Item x in project p, and item y in project q, which has the settings."""
    items = [Item("x", "p", "b"), Item("y", "q", "b")]
    return World([Project("p"), Project("q", **settings)], [Batch("b")], items, [])


def random_world(
    rng: random.Random, size: int, users: list[User], *, unusual: float
) -> tuple[World, Facts]:
    """`unusual` is the chance that a batch is closed or assigned, and is not simply open."""
    pick: Any = rng.choice  # mypy cannot see that the lists hold only allowed words
    projects = {
        name: Project(name, pick(SAMPLINGS), rng.randint(1, 3), pick([60, 30, 0.5]))
        for name in "pq"
    }
    batches = []
    barred: dict[tuple[str, str], str] = {}
    for name in ["b1", "b2", "b3"]:
        status, assignee = pick(OPEN), None
        if rng.random() < unusual:
            if rng.random() < 0.6:
                status, assignee = pick(CLOSED), pick([None, "ann", "bob"])
                barred |= {(user.id, name): NOT_OPEN for user in users}
            else:
                assignee = pick(["ann", "bob"])
                others = [user for user in users if user.id != assignee]
                barred |= {(user.id, name): ASSIGNED for user in others if user.role == "annotator"}
        batches.append(Batch(name, status, pick(_PRIORITIES), assignee))

    items, places = [], {}
    for number in rng.sample(range(1, 20), size):
        project, batch = projects[pick("pppq")], pick(batches)
        order, time, score = pick(_ORDERS), pick(_TIMES), pick(_SCORES)
        item = Item(f"i{number}", project.id, batch.id, order, time, score)
        items.append(item)
        if project.sampling == "uncertainty":
            places[item.id] = [(_SCORES.index(score), BY_SCORE)]
        else:
            places[item.id] = [
                (_PRIORITIES.index(batch.priority), BY_PRIORITY),
                (_ORDERS.index(order), BY_ORDER),
                (_TIMES.index(time), BY_AGE),
            ]
    annotations = [
        Annotation(item.id, user_id, cancelled=rng.random() < 0.5)
        for item in items
        for user_id in ["ann", "bob", "eve"]
        if rng.random() < 0.25
    ]
    return World(list(projects.values()), batches, items, annotations), Facts(barred, places)
