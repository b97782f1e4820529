"""Decide which item a user should label now, and lend it to them for a while."""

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
    if user.role in ("super_admin", "owner"):
        return True
    if user.role == "reviewer":
        return batch.status in ("active", "annotating", "reviewing")
    if batch.status in ("active", "annotating"):
        return batch.assignee_id in (user.id, None)
    return batch.status == "rejected" and batch.assignee_id == user.id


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

        # For each item, when each user's lock ends. An entry may have expired: ask _holders.
        self._expiries: dict[str, dict[str, float]] = {item_id: {} for item_id in self._items}
        self._finished = {item.id for item in self._items.values() if self._has_enough(item)}
        # Guards all that changes. Public methods take it; private ones rely on their caller.
        self._mutex = threading.Lock()

    def next_item(self, user: User, project_id: str) -> Item | None:
        """Return the item that the user should work on, locked for them, or None."""
        _require_known("project", project_id, self._projects)
        project = self._projects[project_id]
        with self._mutex:
            now = self._clock()  # read in here: a thread may have waited long for the mutex
            unfinished = [i for i in self._items_of[project_id] if i.id not in self._finished]
            for item in unfinished:
                if self._holds(user, item.id, now):
                    return item
            candidates = [item for item in unfinished if self._is_candidate(user, item, now)]
            if not candidates:
                return None
            chosen = self._choose(project.sampling, candidates)
            self._expiries[chosen.id][user.id] = now + project.task_lock_ttl_seconds
            return chosen

    def renew(self, user: User, item_id: str) -> float:
        """Give the user's live lock its full time again, and return its new expiry."""
        _require_known("item", item_id, self._items)
        project = self._projects[self._items[item_id].project_id]
        with self._mutex:
            now = self._clock()
            self._require_lock(user, item_id, now)
            expiry = now + project.task_lock_ttl_seconds
            self._expiries[item_id][user.id] = expiry
            return expiry

    def release(self, user: User, item_id: str) -> None:
        """End the user's lock on the item, if they have one."""
        _require_known("item", item_id, self._items)
        with self._mutex:
            self._expiries[item_id].pop(user.id, None)

    def submit(self, user: User, item_id: str, label: str) -> None:
        """Turn the user's live lock into an annotation."""
        _require_known("item", item_id, self._items)
        with self._mutex:
            self._require_lock(user, item_id, self._clock())
            del self._expiries[item_id][user.id]
            self._annotations[item_id].append(Annotation(item_id, user.id, label))
            if self._has_enough(self._items[item_id]):
                self._finished.add(item_id)

    def mark_labelled(self, item_id: str) -> None:
        """Declare the item finished, however few annotations it has."""
        _require_known("item", item_id, self._items)
        with self._mutex:
            self._finished.add(item_id)
            self._expiries[item_id].clear()

    def annotations(self, item_id: str) -> tuple[Annotation, ...]:
        """Return the item's annotations, oldest first, cancelled ones included."""
        _require_known("item", item_id, self._items)
        with self._mutex:
            return tuple(self._annotations[item_id])

    def _is_candidate(self, user: User, item: Item, now: float) -> bool:
        batch = self._batches[item.batch_id]
        if batch.status not in ("active", "annotating") or not can_see(user, batch):
            return False
        authors = self._authors(item)
        taken = len(authors) + len(self._holders(item.id, now))
        places = self._projects[item.project_id].maximum_annotations
        return user.id not in authors and taken < places

    def _choose(self, sampling: Sampling, candidates: list[Item]) -> Item:
        if sampling == "uniform":
            return self._rng.choice(candidates)
        if sampling == "uncertainty":
            return min(candidates, key=lambda item: (_missing_last(item.score), item.id))
        return min(
            candidates,
            key=lambda item: (
                -self._batches[item.batch_id].priority,
                _missing_last(item.sequence_order),
                item.created_at,
                item.id,
            ),
        )

    def _authors(self, item: Item) -> list[str]:
        return [each.user_id for each in self._annotations[item.id] if not each.cancelled]

    def _has_enough(self, item: Item) -> bool:
        return len(self._authors(item)) >= self._projects[item.project_id].maximum_annotations

    def _holders(self, item_id: str, now: float) -> list[str]:
        """The users with a live lock. This is the only place that compares times."""
        return [user_id for user_id, expiry in self._expiries[item_id].items() if now < expiry]

    def _holds(self, user: User, item_id: str, now: float) -> bool:
        return user.id in self._holders(item_id, now)

    def _require_lock(self, user: User, item_id: str, now: float) -> None:
        if not self._holds(user, item_id, now):
            why = "it has expired" if user.id in self._expiries[item_id] else "ask next_item first"
            raise LockError(f"{user.id!r} holds no live lock on {item_id!r}: {why}")


def _missing_last(value: float | None) -> tuple[bool, float]:
    """A sort key that puts None after every number, infinity included."""
    return (True, 0) if value is None else (False, value)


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
