"""Another right answer: a mutex for each project, one lease a user, and items sorted once."""

import contextlib
import math
import random
import time
from collections import Counter
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from threading import RLock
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
    working = batch.status in {"active", "annotating"}
    own = batch.assignee_id == user.id
    return {
        "reviewer": working or batch.status == "reviewing",
        "annotator": (working and (own or batch.assignee_id is None))
        or (own and batch.status == "rejected"),
    }.get(user.role, True)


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
        self._mutexes = {project_id: RLock() for project_id in self._projects}
        # For each project, each user's item and expiry.
        self._leases: dict[str, dict[str, tuple[str, float]]] = {p: {} for p in self._projects}
        self._marked: set[str] = set()
        for project_id, queue in self._items_of.items():
            # Stable sorts, the weakest rule first.
            queue.sort(key=lambda item: item.id)
            if self._projects[project_id].sampling == "uncertainty":
                queue.sort(key=lambda item: (item.score is None, item.score))
            else:
                queue.sort(key=lambda item: item.created_at)
                queue.sort(key=lambda item: (item.sequence_order is None, item.sequence_order))
                queue.sort(key=lambda item: self._batches[item.batch_id].priority, reverse=True)

    def next_item(self, user: User, project_id: str) -> Item | None:
        """Return the item that the user should work on, locked for them, or None."""
        _require_known("project", project_id, self._projects)
        project, queue = self._projects[project_id], self._items_of[project_id]
        with self._mutexes[project_id]:
            leases = self._live_leases(project_id)
            if user.id in leases:
                return self._items[leases[user.id][0]]
            lent = Counter(item_id for item_id, _ in leases.values())
            if project.sampling == "uniform":
                queue = self._rng.sample(queue, len(queue))
            for item in queue:
                batch = self._batches[item.batch_id]
                valid = [a.user_id for a in self._annotations[item.id] if not a.cancelled]
                if (
                    len(valid) + lent[item.id] < project.maximum_annotations
                    and user.id not in valid
                    and item.id not in self._marked
                    and batch.status in {"active", "annotating"}
                    and can_see(user, batch)
                ):
                    leases[user.id] = item.id, self._clock() + project.task_lock_ttl_seconds
                    return item
        return None

    def renew(self, user: User, item_id: str) -> float:
        """Give the user's live lock its full time again, and return its new expiry."""
        _require_known("item", item_id, self._items)
        project = self._projects[self._items[item_id].project_id]
        with self._mutexes[project.id]:
            self._end_lease(user, item_id)
            expiry = self._clock() + project.task_lock_ttl_seconds
            self._leases[project.id][user.id] = item_id, expiry
        return expiry

    def release(self, user: User, item_id: str) -> None:
        """End the user's lock on the item, if they have one."""
        _require_known("item", item_id, self._items)
        with contextlib.suppress(LockError):
            self._end_lease(user, item_id)

    def submit(self, user: User, item_id: str, label: str) -> None:
        """Turn the user's live lock into an annotation."""
        _require_known("item", item_id, self._items)
        with self._mutexes[self._items[item_id].project_id]:
            self._end_lease(user, item_id)
            self._annotations[item_id].append(Annotation(item_id, user.id, label))

    def mark_labelled(self, item_id: str) -> None:
        """Declare the item finished, however few annotations it has."""
        _require_known("item", item_id, self._items)
        with self._mutexes[self._items[item_id].project_id]:
            self._marked.add(item_id)

    def annotations(self, item_id: str) -> tuple[Annotation, ...]:
        """Return the item's annotations, oldest first, cancelled ones included."""
        _require_known("item", item_id, self._items)
        return tuple(self._annotations[item_id])

    def _live_leases(self, project_id: str) -> dict[str, tuple[str, float]]:
        leases = self._leases[project_id]
        for user_id, (item_id, expiry) in list(leases.items()):
            if expiry <= self._clock() or item_id in self._marked:
                del leases[user_id]
        return leases

    def _end_lease(self, user: User, item_id: str) -> None:
        project_id = self._items[item_id].project_id
        with self._mutexes[project_id]:
            leases = self._live_leases(project_id)
            if user.id not in leases or leases[user.id][0] != item_id:
                raise LockError(f"{item_id} is not lent to {user.id}")
            del leases[user.id]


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
