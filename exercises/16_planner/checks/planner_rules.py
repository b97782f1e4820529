"""Checkers for the planner. Each names the first broken rule, or returns None.

They read the README's rules off a finished result, and share no idea with a solution.
"""

from exercises._kata.testing.errors import Broken
from exercises._kata.testing.rules import is_ids, wrong_member

ENDED = "A task may start only when all its dependencies have ended."
AT_ONCE = "While a worker is free and a task is ready, that task starts."
URGENT = "The ready task with the smallest (priority, id) goes first."
WORKER = "A task goes to the free worker with the smallest number, counting from 1."


def task(name, duration, *depends_on, priority=0):
    return {"id": name, "priority": priority, "depends_on": list(depends_on), "duration": duration}


def slot(name, worker, start, end):
    return {"id": name, "worker": worker, "start": start, "end": end}


def _broken(case, rule):
    return Broken(f"{case} {rule}", rule)


def starts_fault(tasks, starts):
    if not isinstance(starts, dict) or set(starts) != {each["id"] for each in tasks}:
        return "Return a dict with each task's id as a key."
    durations = {each["id"]: each["duration"] for each in tasks}
    for each in tasks:  # the dependencies come first, so their starts have been found right
        wanted = max([starts[other] + durations[other] for other in each["depends_on"]], default=0)
        if type(starts[each["id"]]) is not int or starts[each["id"]] != wanted:
            case = f"{each['id']!r} can start at {wanted}, not at {starts[each['id']]!r}."
            return _broken(
                case, "A task starts when its last dependency ends, or at 0 if it has none."
            )
    return None


def path_fault(tasks, path):
    by_id = {each["id"]: each for each in tasks}
    if not is_ids(path) or not set(path) <= set(by_id):
        return "Return a list of the tasks' ids."
    for first, second in zip(path, path[1:], strict=False):
        if first not in by_id[second]["depends_on"]:
            case = f"{second!r} does not depend on {first!r}."
            return _broken(case, "Each task of the path depends on the one before it.")
    rest = dict.fromkeys(by_id, 0)  # the longest chain after each task
    for each in reversed(tasks):
        for other in each["depends_on"]:
            rest[other] = max(rest[other], each["duration"] + rest[each["id"]])
    longest = max([by_id[name]["duration"] + rest[name] for name in by_id], default=0)
    if (length := sum(by_id[name]["duration"] for name in path)) != longest:
        case = f"This path takes {length}, but another takes {longest}."
        return _broken(case, "No chain of dependencies may take longer than the critical path.")
    return None


def plan_fault(tasks, workers, plan):
    by_id = {each["id"]: each for each in tasks}
    if not isinstance(plan, list) or not all(map(_is_slot, plan)):
        return (
            "Return a list of dicts, each with an id, and whole numbers for worker, start and end."
        )
    if (name := wrong_member([each["id"] for each in plan], by_id)) is not None:
        times = sum(each["id"] == name for each in plan)
        return _broken(f"{name!r} has {times} slots.", "The plan has one slot for each task.")
    ends = {each["id"]: each["end"] for each in plan}
    for each in plan:
        name, start = each["id"], each["start"]
        if start < 0 or each["end"] != start + by_id[name]["duration"]:
            case = f"{name!r} runs from {start} to {each['end']}."
            return _broken(case, "Time starts at 0, and a task ends when its duration has passed.")
        for other in by_id[name]["depends_on"]:
            if ends[other] > start:
                return _broken(
                    f"{name!r} starts at {start}, but {other!r} ends at {ends[other]}.", ENDED
                )
    for now in sorted({0, *ends.values(), *(each["start"] for each in plan)}):
        if fault := _moment_fault(by_id, workers, plan, ends, now):
            if (ending := list(ends.values()).count(now)) > 1:
                fact = f"{ending} tasks end at that time, and all of them are finished first."
                return Broken(f"{fault} {fact}", fault.rule)
            return fault
    if plan != sorted(plan, key=lambda each: (each["start"], each["worker"])):
        return "List the slots in the order in which they are given out: by start, then by worker."
    return None


def _is_slot(value):
    if not isinstance(value, dict) or set(value) != {"id", "worker", "start", "end"}:
        return False
    return isinstance(value["id"], str) and all(type(value[k]) is int for k in value if k != "id")


def _moment_fault(by_id, workers, plan, ends, now):
    busy = {each["worker"] for each in plan if each["start"] < now < each["end"]}
    free = [worker for worker in range(1, min(workers, len(plan)) + 1) if worker not in busy]
    waiting = [by_id[each["id"]] for each in plan if each["start"] >= now]
    ready = [each for each in waiting if all(ends[other] <= now for other in each["depends_on"])]
    ready.sort(key=lambda each: (each["priority"], each["id"]))
    given = {each["id"]: each["worker"] for each in plan if each["start"] == now}
    if len(given) > len(free):
        case = f"At time {now}, {len(given)} tasks start, but the free workers are {free}."
        return _broken(case, "A worker does one task at a time.")
    for each, worker in zip(ready, free, strict=False):
        name, others = (
            each["id"],
            [other["id"] for other in ready[len(free) :] if other["id"] in given],
        )
        if name not in given and others:
            return _broken(f"At time {now}, {others[0]!r} starts while {name!r} is ready.", URGENT)
        if name not in given:
            return _broken(f"At time {now}, {name!r} is ready and a worker is free.", AT_ONCE)
        if given[name] != worker:
            case = f"At time {now}, {name!r} goes to worker {given[name]}, and not to {worker}."
            return _broken(case, f"{URGENT} {WORKER}")
    return None


def chart_fault(plan, lines):
    shown, more = plan[:40], [f"... and {len(plan) - 40} more"] * (len(plan) > 40)
    if not is_ids(lines):
        return "Return a list of strings, one for each line."
    if len(lines) != len(shown + more) or lines[len(shown) :] != more:
        rule = "The first 40 slots get a line each, and any others get '... and N more'."
        return _broken(f"There are {len(plan)} slots, and your last line is {lines[-1:]}.", rule)
    for each, line in zip(shown, lines, strict=False):
        last_end = max(other["end"] for other in shown)
        left, right = each["start"] * 50 // last_end, each["end"] * 50 // last_end
        bar = "".join("#" if n == left or left < n < right else " " for n in range(50))
        wanted = f"w{each['worker']:<3}{each['id']:<20} |{bar}|"
        if line != wanted:
            rule = "A line has the label, and then the bar between two | signs."
            case = f"For {each['id']!r}, the # signs must start at column {left}, and number "
            case += f"{bar.count('#')}, since the latest end among the lines is {last_end}."
            return Broken(f"{rule} {case}", rule, expected=f"the line {wanted!r}")
    return None
