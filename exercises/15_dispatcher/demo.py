"""Play the requests in a JSON file: who gets which item, and why. demo.md describes the file."""

import random
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

# The top folder of the course, which has scheduler.py. The answer's own folder stays first.
sys.path.insert(1, str(Path(__file__).resolve().parents[2]))

from dispatcher import Annotation, Batch, Dispatcher, Item, LockError, Project, User, can_see

from exercises._kata import demos
from exercises._kata.demos import BOOLEAN, LIST, NULL, NUMBER, TEXT, WHOLE, BadInput, Kind
from exercises._kata.text import some

# For each list of records in the file: its required fields, and its optional ones.
RECORDS: dict[str, tuple[Mapping[str, Kind], Mapping[str, Kind]]] = {
    "projects": (
        {"id": TEXT},
        {"sampling": TEXT, "maximum_annotations": WHOLE, "task_lock_ttl_seconds": NUMBER},
    ),
    "batches": ({"id": TEXT}, {"status": TEXT, "priority": WHOLE, "assignee_id": TEXT + NULL}),
    "items": (
        {"id": TEXT, "project_id": TEXT, "batch_id": TEXT},
        {"sequence_order": WHOLE + NULL, "created_at": NUMBER, "score": NUMBER + NULL},
    ),
    "users": ({"id": TEXT}, {"role": TEXT}),
    "annotations": ({"item_id": TEXT, "user_id": TEXT}, {"label": TEXT, "cancelled": BOOLEAN}),
}
# For each action, the fields that its request needs.
ACTIONS = {
    "next_item": ["user_id", "project_id"],
    "renew": ["user_id", "item_id"],
    "release": ["user_id", "item_id"],
    "submit": ["user_id", "item_id", "label"],
    "mark_labelled": ["item_id"],
}

Record = TypeVar("Record")
Named = TypeVar("Named", Project, Batch, Item, User)


def read_records(data: dict[str, Any], name: str, make: Callable[..., Record]) -> list[Record]:
    records = []
    for index, fields in enumerate(data.get(name, [])):
        demos.check_fields(fields, f"{name}[{index}]", *RECORDS[name])
        try:
            records.append(make(**fields))
        except ValueError as error:
            raise BadInput(f"{name}[{index}]: {error}") from None
    return records


def read_by_id(data: dict[str, Any], name: str, make: Callable[..., Named]) -> dict[str, Named]:
    found: dict[str, Named] = {}
    for record in read_records(data, name, make):
        if record.id in found:
            raise BadInput(f"two {name} have the id {record.id!r}")
        found[record.id] = record
    return found


class Desk:
    """Passes requests to a dispatcher, and takes notes in order to explain its answers."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.projects = read_by_id(data, "projects", Project)
        self.batches = read_by_id(data, "batches", Batch)
        self.items = read_by_id(data, "items", Item)
        self.users = read_by_id(data, "users", User)
        annotations = read_records(data, "annotations", Annotation)
        self.now: float = 0
        # A dispatcher does not show its locks, so we note them: item id -> user id -> expiry.
        self.expiries: dict[str, dict[str, float]] = {item_id: {} for item_id in self.items}
        self.marked: set[str] = set()
        try:
            self.dispatcher = Dispatcher(
                list(self.projects.values()),
                list(self.batches.values()),
                list(self.items.values()),
                annotations,
                clock=lambda: self.now,
                rng=random.Random(data.get("seed", 0)),
            )
        except ValueError as error:
            raise BadInput(str(error)) from None

    def read_requests(self, requests: list[Any]) -> list[dict[str, Any]]:
        """Check every request before the first is played, and fill in `at` and `action`."""
        ids = {"user_id": set(self.users), "project_id": set(self.projects)}
        ids["item_id"] = set(self.items)
        complete = []
        time = 0
        for index, given in enumerate(requests):
            place = f"requests[{index}]"
            demos.check_kind(given, place, demos.OBJECT)
            request = {"at": time, "action": "next_item", **given}
            demos.check_kind(request["action"], f"{place}: 'action'", TEXT)
            if request["action"] not in ACTIONS:
                raise BadInput(f"{place}: the action must be one of {', '.join(ACTIONS)}")
            required = dict.fromkeys(ACTIONS[request["action"]], TEXT)
            demos.check_fields(request, place, required, {"at": NUMBER, "action": TEXT})
            for field, known in ids.items():
                if field in request and request[field] not in known:
                    raise BadInput(f"{place} has the unknown {field} {request[field]!r}")
            if request["at"] < time:
                raise BadInput(f"{place}: 'at' goes back in time, from {time} to {request['at']}")
            time = request["at"]
            complete.append(request)
        return complete

    def play(self, request: dict[str, Any]) -> list[str]:
        """Make one call. Return a line that says what happened, and then any lines on why."""
        self.now = request["at"]
        action, item_id = request["action"], request.get("item_id", "")
        if action == "mark_labelled":
            self.dispatcher.mark_labelled(item_id)
            self.marked.add(item_id)
            return [f"{item_id} is marked as labelled"]
        user = self.users[request["user_id"]]
        if action == "next_item":
            return self._ask(user, self.projects[request["project_id"]])
        try:
            if action == "renew":
                expiry = self.expiries[item_id][user.id] = self.dispatcher.renew(user, item_id)
                return [f"{user.id} renews {item_id} until {seconds(expiry)}"]
            if action == "submit":
                self.dispatcher.submit(user, item_id, request["label"])
                happened = f"{user.id} labels {item_id} as '{request['label']}'"
            else:
                self.dispatcher.release(user, item_id)
                happened = f"{user.id} releases {item_id}"
        except LockError:
            return [f"{user.id} cannot {action} {item_id}", self._why_no_lock(user, item_id)]
        self.expiries[item_id].pop(user.id, None)
        return [happened]

    def _ask(self, user: User, project: Project) -> list[str]:
        item = self.dispatcher.next_item(user, project.id)
        asks = f"{user.id} asks for work in {project.id}, and gets"
        if item is not None and user.id in self._holders(item):
            expiry = seconds(self.expiries[item.id][user.id])
            return [f"{asks} {item.id} again", f"why: {user.id} still holds it, until {expiry}"]

        candidates = []
        passed_over = defaultdict(list)  # item ids, by the reason
        for each in self.items.values():
            if each.project_id == project.id:
                if reason := self._obstacle(user, each):
                    passed_over[reason].append(each.id)
                else:
                    candidates.append(each.id)
        others = [f"not {some(ids)}: {reason}" for reason, ids in passed_over.items()]

        if item is None:
            lines = [f"{asks} nothing", "why: there is no candidate"]
            is_right = not candidates
        else:
            self.expiries[item.id][user.id] = self.now + project.task_lock_ttl_seconds
            until = seconds(self.expiries[item.id][user.id])
            lines = [f"{asks} {item.id} until {until}", self._why_chosen(item, candidates)]
            is_right = item.id in candidates
        if not is_right:
            lines[1] = f"this breaks the contract; the candidates are: {some(candidates) or 'none'}"
        return lines + others

    def _obstacle(self, user: User, item: Item) -> str | None:
        """Why the item is not a candidate, or None if it is one."""
        batch = self.batches[item.batch_id]
        labellers = self._labellers(item)
        if self._is_finished(item):
            return "finished"
        if user.id in labellers:
            return f"{user.id} has labelled it"
        if batch.status not in ("active", "annotating"):
            return f"its batch is {batch.status}"
        if not can_see(user, batch):
            return f"{user.id} cannot see its batch"
        holders = self._holders(item)
        if len(labellers) + len(holders) >= self.projects[item.project_id].maximum_annotations:
            return f"no room, locked by {some(holders)}"
        return None

    def _why_chosen(self, item: Item, candidates: list[str]) -> str:
        if len(candidates) == 1:
            return "why: it is the only candidate"
        among = f"{len(candidates)} candidates"
        match self.projects[item.project_id].sampling:
            case "uniform":
                return f"why: a random choice among {among}"
            case "uncertainty" if item.score is None:
                return f"why: the smallest id of {among}, none of which has a score"
            case "uncertainty":
                return f"why: the lowest score ({item.score}) of {among}"
            case _:
                facts = f"batch priority {self.batches[item.batch_id].priority}, "
                facts += f"sequence_order {item.sequence_order}, created_at {item.created_at}"
                return f"why: the first of {among} ({facts})"

    def _why_no_lock(self, user: User, item_id: str) -> str:
        expiry = self.expiries[item_id].get(user.id)
        if self._is_finished(self.items[item_id]):
            return "why: the item is finished"
        if expiry is None:
            return f"why: {user.id} has no lock on it"
        if expiry <= self.now:
            return f"why: the lock expired at {seconds(expiry)}"
        return f"this breaks the contract; the lock is live until {seconds(expiry)}"

    def _labellers(self, item: Item) -> list[str]:
        return [each.user_id for each in self.dispatcher.annotations(item.id) if not each.cancelled]

    def _is_finished(self, item: Item) -> bool:
        needed = self.projects[item.project_id].maximum_annotations
        return item.id in self.marked or len(self._labellers(item)) >= needed

    def _holders(self, item: Item) -> list[str]:
        if self._is_finished(item):
            return []
        return [user_id for user_id, expiry in self.expiries[item.id].items() if self.now < expiry]


def seconds(time: float) -> str:
    return f"{time:.15g} s"


def main() -> int:
    data = demos.read_json(demos.Parser(__doc__).parse_args().file)
    lists = dict.fromkeys(["projects", "batches", "items", "users", "requests"], LIST)
    demos.check_fields(data, "the file", lists, {"annotations": LIST, "seed": WHOLE})
    desk = Desk(data)
    for request in desk.read_requests(data["requests"]):
        happened, *reasons = desk.play(request)
        demos.show(f"{seconds(desk.now):>6}  {happened}")
        for reason in reasons:
            demos.show(f"{'':>10}{reason}")
    if not data["requests"]:
        demos.show("The file has no requests.")
    return 0


if __name__ == "__main__":
    demos.run_demo(main, "dispatcher")
