"""No heap: takes the core's order, then adds each id to every round in which it was ready."""

from scheduler import parse_tasks, schedule


def schedule_with_snapshots(tasks: object) -> tuple[list[str], list[tuple[str, ...]]]:
    order = schedule(tasks)
    popped_in = {name: number for number, name in enumerate(order)}
    rounds: list[list[str]] = [[] for _ in order]
    for task in sorted(parse_tasks(tasks).values(), key=lambda task: (task.priority, task.task_id)):
        ready_in = max((popped_in[name] + 1 for name in task.depends_on), default=0)
        for number in range(ready_in, popped_in[task.task_id] + 1):
            rounds[number].append(task.task_id)
    return order, [tuple(names) for names in rounds]
