"""Judges each call to a dispatcher by the README's rules, and words the one that it broke.

The referee cannot work out the order of items, or who may use a batch. Each test knows those facts
from how it built its input, and passes them in. So this file is not an answer to the exercise.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from exercises._kata.testing.errors import Broken

BY_ID = "a tie goes to the smaller id, compared as a string"
SAME_ITEM = "A user who holds a live lock gets that item again."
SOME_ITEM = "If there is a candidate, next_item returns one."
IN_ORDER = "A candidate keeps its place in the order, whoever holds or held a lock on it."


class World(NamedTuple):
    """What a dispatcher is made from. The records are of dispatcher.py's classes."""

    projects: list[Any]
    batches: list[Any]
    items: list[Any]
    annotations: list[Any]


class Facts(NamedTuple):
    """What a test knows about its world. By default, batches are open and only ids differ."""

    # By user id and batch id: why that user is given no item of that batch.
    barred: Mapping[tuple[str, str], str] = {}
    # By item id: its place under each rule of the sampling, with that rule. Place 0 is the best.
    places: Mapping[str, list[tuple[int, str]]] = {}
    ordered: bool = True  # if not, any candidate will do
    start: float = 0  # what the clock reads at first


class Referee:
    """Follows the calls, and keeps the locks and annotations that there should be."""

    def __init__(self, world: World, facts: Facts) -> None:
        self.projects = {project.id: project for project in world.projects}
        self.items = {item.id: item for item in world.items}
        self.annotations = list(world.annotations)
        self.facts = facts
        self.now = facts.start
        self.expiries: dict[tuple[str, str], float] = {}  # by user id and item id
        self.marked: set[str] = set()
        self._ever_lent: set[str] = set()

    def lock(self, user: Any, item_id: str) -> float:
        expiry: float = (
            self.now + self.projects[self.items[item_id].project_id].task_lock_ttl_seconds
        )
        self.expiries[user.id, item_id] = expiry
        self._ever_lent.add(item_id)
        return expiry

    def why_no_lock(self, user_id: str, item_id: str) -> str | None:
        expiry = self.expiries.get((user_id, item_id))
        if expiry is None:
            return f"{user_id} holds no lock on {item_id!r}."
        if item_id in self.marked:
            return f"{item_id!r} is marked as labelled, which ends every lock on it."
        if self.now >= expiry:
            return f"{user_id}'s lock on {item_id!r} has expired: it was live while now < {expiry}."
        return None

    def judge_next(self, user: Any, project_id: str, given: object) -> str | None:
        """Name the rule that next_item broke, or note the new lock and return None."""
        items = self.items.values()
        if given is not None and given not in items:
            return "next_item returns one of the dispatcher's Items, or None."
        for item in items:
            if item.project_id == project_id and not self.why_no_lock(user.id, item.id):
                text = f"{user.id} holds a live lock on {item.id!r}, and so gets that item again."
                rule = Broken(text, SAME_ITEM, expected=f"the item {item.id!r}")
                return None if given == item else rule
        candidates = [item for item in items if not any(self._obstacles(user, project_id, item))]
        if given is None:
            if not candidates:
                return None
            first = candidates[0]
            return Broken(
                f"{first.id!r} is a candidate, so the result must not be None. "
                f"{self._why_candidate(first)}{self._old_locks(first)}",
                SOME_ITEM,
                expected=self._expected(candidates),
            )
        [chosen] = [item for item in items if item == given]
        for obstacle, general in self._obstacles(user, project_id, chosen):
            return Broken(
                f"{chosen.id!r} is not a candidate: {obstacle}.{self._old_locks(chosen)}",
                f"An item is not a candidate if {general}.",
                expected=self._expected(candidates),
            )
        for rival in candidates if self.facts.ordered else []:
            if reason := self._beats(rival, chosen):
                notes = self._old_locks(rival) + self._old_locks(chosen)
                # The order itself may be right, and only a lock has moved the item.
                lent = self._ever_lent & {rival.id, chosen.id}
                return Broken(
                    f"{rival.id!r} is a candidate, and comes before {chosen.id!r}: "
                    f"{reason}.{notes}",
                    IN_ORDER if lent else f"Among candidates, {reason}.",
                    expected=self._expected(candidates),
                )
        self.lock(user, chosen.id)
        return None

    def _expected(self, candidates: list[Any]) -> str:
        best = candidates
        if self.facts.ordered:
            best = [one for one in best if not any(self._beats(other, one) for other in best)]
        return " or ".join(f"the item {item.id!r}" for item in best) or "None"

    def _obstacles(self, user: Any, project_id: str, item: Any) -> Iterator[tuple[str, str]]:
        """Yield each reason why the item is no candidate: for this case, and in general."""
        limit = self.projects[project_id].maximum_annotations
        valid, holders = self._annotators(item), self._holders(item)
        if item.project_id != project_id:
            yield "it is in another project", "it is in another project"
        if item.id in self.marked:
            reason = "mark_labelled was called for it"
            yield f"it is finished, because {reason}", reason
        if len(valid) >= limit:
            reason = f"it is finished. It has {len(valid)} valid annotation(s), and needs {limit}"
            if len(set(valid)) < limit:
                reason += ". Every valid annotation counts, even two by the same user"
            yield reason, "it has maximum_annotations valid annotations, or more"
        if user.id in valid:
            yield f"{user.id} has a valid annotation on it", "the user has a valid annotation on it"
        if barred := self.facts.barred.get((user.id, item.batch_id)):
            yield barred, barred
        if len(valid) + len(holders) >= limit:
            yield f"it has no room, with {self._room(item)}", "live locks leave no room on it"

    def _annotators(self, item: Any) -> list[str]:
        """The user of each valid annotation on the item."""
        return [a.user_id for a in self.annotations if a.item_id == item.id and not a.cancelled]

    def _holders(self, item: Any) -> list[str]:
        """The users who hold a live lock on the item."""
        return sorted({who for who, _ in self.expiries if not self.why_no_lock(who, item.id)})

    def _room(self, item: Any) -> str:
        limit, holders = self.projects[item.project_id].maximum_annotations, self._holders(item)
        held_by = f" (held by {', '.join(holders)})" if holders else ""
        return (
            f"{len(self._annotators(item))} valid annotation(s) and {len(holders)} live lock(s)"
            f"{held_by}, when maximum_annotations is {limit}"
        )

    def _why_candidate(self, item: Any) -> str:
        reasons = [f"It has room, with {self._room(item)}."]
        if any(a.item_id == item.id and a.cancelled for a in self.annotations):
            reasons.append("A cancelled annotation does not count.")
        if self.projects[item.project_id].sampling == "uncertainty" and item.score is None:
            reasons.append("An item whose score is None comes last, but is still a candidate.")
        return " ".join(reasons)

    def _old_locks(self, item: Any) -> str:
        ended = [self.why_no_lock(who, what) for who, what in self.expiries if what == item.id]
        return "".join(f" {why}" for why in ended if why)

    def _beats(self, rival: Any, chosen: Any) -> str | None:
        """The rule by which the rival comes first, if it does."""
        if self.projects[chosen.project_id].sampling == "uniform":
            return None
        ours, theirs = (self.facts.places.get(item.id, []) for item in (rival, chosen))
        for (place, rule), (other, _) in zip(ours, theirs, strict=True):
            if place != other:
                return rule if place < other else None
        return BY_ID if rival.id < chosen.id else None
