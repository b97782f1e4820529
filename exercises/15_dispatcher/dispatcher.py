"""Decide which item a user should label now, and lend it to them for a while.

README.md has the contract. The records and their checks are done; the gaps are marked TODO.
"""

import math
import random
import sys
import threading
import time
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from typing import Literal, TypeVar, get_args

Role = Literal["super_admin", "owner", "reviewer", "annotator"]
Status = Literal["draft", "active", "annotating", "reviewing", "rejected", "approved"]
Sampling = Literal["sequence", "uniform", "uncertainty"]


class LockError(Exception):
    """The user holds no live lock on the item."""


@dataclass(frozen=True)
class User:
    id: str
    role: Role = "annotator"

    def __post_init__(self) -> None:
        _require_one_of("role", self.role, get_args(Role))


@dataclass(frozen=True)
class Project:
    id: str
    sampling: Sampling = "sequence"
    maximum_annotations: int = 1
    task_lock_ttl_seconds: float = 60

    def __post_init__(self) -> None:
        _require_one_of("sampling", self.sampling, get_args(Sampling))
        if self.maximum_annotations < 1:
            raise ValueError(f"project {self.id!r}: maximum_annotations must be at least 1")
        if not self.task_lock_ttl_seconds > 0:  # unlike <= 0, this refuses NaN too
            raise ValueError(f"project {self.id!r}: task_lock_ttl_seconds must be above 0")


@dataclass(frozen=True)
class Batch:
    id: str
    status: Status = "active"
    priority: int = 0
    assignee_id: str | None = None

    def __post_init__(self) -> None:
        _require_one_of("status", self.status, get_args(Status))


@dataclass(frozen=True)
class Item:
    id: str
    project_id: str
    batch_id: str
    sequence_order: int | None = None
    created_at: float = 0
    score: float | None = None

    def __post_init__(self) -> None:
        if self.score is not None and math.isnan(self.score):  # NaN has no place in an order
            raise ValueError(f"item {self.id!r}: score is NaN; give None for no score")


@dataclass(frozen=True)
class Annotation:
    item_id: str
    user_id: str
    label: str = ""
    cancelled: bool = False


def can_see(user: User, batch: Batch) -> bool:
    """Say whether the user may look at the batch: an owner may see even a draft."""
    # TODO: task 1
    raise NotImplementedError


class Dispatcher:
    """Lends items to users. Any number of threads may call its methods."""

    def __init__(
        self,
        projects: Iterable[Project],
        batches: Iterable[Batch],
        items: Iterable[Item],
        annotations: Iterable[Annotation] = (),
        *,
        clock: Callable[[], float] = time.monotonic,
        rng: random.Random | None = None,
    ) -> None:
        self._clock = clock
        self._rng = rng or random.Random()
        self._projects = _by_id("project", projects)
        self._batches = _by_id("batch", batches)
        self._items = _by_id("item", items)
        self._items_of: dict[str, list[Item]] = {project_id: [] for project_id in self._projects}
        for item in self._items.values():
            _require_known("project", item.project_id, self._projects)
            _require_known("batch", item.batch_id, self._batches)
            self._items_of[item.project_id].append(item)
        self._annotations: dict[str, list[Annotation]] = {item_id: [] for item_id in self._items}
        for annotation in annotations:
            _require_known("item", annotation.item_id, self._items)
            self._annotations[annotation.item_id].append(annotation)
        # TODO: tasks 4 to 6 need more state

    def next_item(self, user: User, project_id: str) -> Item | None:
        """Return the item that the user should work on, locked for them, or None."""
        _require_known("project", project_id, self._projects)
        # TODO: tasks 2, 3, 4 and 6
        raise NotImplementedError

    def renew(self, user: User, item_id: str) -> float:
        """Give the user's live lock its full time again, and return its new expiry."""
        _require_known("item", item_id, self._items)
        # TODO: tasks 5 and 6
        raise NotImplementedError

    def release(self, user: User, item_id: str) -> None:
        """End the user's lock on the item, if they have one."""
        _require_known("item", item_id, self._items)
        # TODO: tasks 5 and 6
        raise NotImplementedError

    def submit(self, user: User, item_id: str, label: str) -> None:
        """Turn the user's live lock into an annotation."""
        _require_known("item", item_id, self._items)
        # TODO: tasks 5 and 6
        raise NotImplementedError

    def mark_labelled(self, item_id: str) -> None:
        """Declare the item finished, however few annotations it has."""
        _require_known("item", item_id, self._items)
        # TODO: tasks 5 and 6
        raise NotImplementedError

    def annotations(self, item_id: str) -> tuple[Annotation, ...]:
        """Return the item's annotations, oldest first, cancelled ones included."""
        _require_known("item", item_id, self._items)
        return tuple(self._annotations[item_id])


_Record = TypeVar("_Record", Project, Batch, Item)


def _by_id(kind: str, records: Iterable[_Record]) -> dict[str, _Record]:
    by_id: dict[str, _Record] = {}
    for record in records:
        if record.id in by_id:
            raise ValueError(f"the {kind} id {record.id!r} is used twice")
        by_id[record.id] = record
    return by_id


def _require_known(kind: str, wanted: str, ids: Container[str]) -> None:
    if wanted not in ids:
        raise ValueError(f"no {kind} has the id {wanted!r}")


def _require_one_of(field: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{field} must be one of {', '.join(choices)}; found {value!r}")


def _demo() -> None:
    now = 0
    photos = [Item("cat", "pets", "week1", score=0.9), Item("blur", "pets", "week1", score=0)]
    photos += [Item("new", "pets", "week1")]
    desk = Dispatcher([Project("pets", "uncertainty")], [Batch("week1")], photos, clock=lambda: now)
    first, second = User("user1"), User("user2")

    def ask(user: User) -> None:
        item = desk.next_item(user, "pets")
        print(f"{now:>3} s  {user.id} asks, and gets {item.id if item else 'nothing'}")

    def submit(user: User, item_id: str) -> None:
        try:
            desk.submit(user, item_id, "a pet")
            print(f"{now:>3} s  {user.id} submits {item_id}")
        except LockError as error:
            print(f"{now:>3} s  refused: {error}")

    ask(first)
    ask(first)
    ask(second)
    now = 45
    print(f"{now:>3} s  {second.id} renews cat until {desk.renew(second, 'cat')} s")
    now = 60
    submit(second, "cat")
    ask(second)
    submit(first, "blur")
    ask(first)
    submit(first, "new")
    ask(first)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print("This demo takes no arguments. To run a file, use demo.py.", file=sys.stderr)
        sys.exit(2)
    _demo()
