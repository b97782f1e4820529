"""Your first scheduler."""

from typing import Any

Tasks = list[dict[str, Any]]  # a type hint: "a list of dicts"


def ready_ids(tasks: Tasks, done: list[str]) -> list[str]:
    """Return the ids of the ready tasks. `done` is a list of ids."""
    # TODO: replace this line and the next with your code
    raise NotImplementedError


def most_urgent(tasks: Tasks, ready: list[str]) -> str:
    """Return the id in `ready` with the smallest priority. A tie goes to the smaller id."""
    # TODO: task 2
    raise NotImplementedError


def make_plan(tasks: Tasks) -> list[str]:
    """Return the ids in the order in which to do the tasks. Stop when nothing is ready."""
    # TODO: task 3
    raise NotImplementedError


def blocked_ids(tasks: Tasks) -> list[str]:
    """Return the ids of the tasks that can never become ready."""
    # TODO: task 4
    raise NotImplementedError


# The rest is already written. It is for "Cook dinner" in README.md.


def show_plan(tasks: Tasks) -> None:
    """Print the plan as numbered steps, and then the blocked tasks."""
    plan = make_plan(tasks)
    for position in range(len(plan)):
        print(f"{position + 1}. {plan[position]}")
    for name in blocked_ids(tasks):
        print("blocked:", name)


def chores(count: int) -> Tasks:
    """Return as many tasks as you ask for. All of them are ready at the start."""
    tasks = []
    for number in range(count):
        tasks.append({"id": f"wash plate {number}", "priority": number, "depends_on": []})
    return tasks


DINNER: Tasks = [
    {"id": "eat", "priority": 0, "depends_on": ["cook pasta", "simmer sauce", "set the table"]},
    {"id": "wash up", "priority": 9, "depends_on": ["eat"]},
    {"id": "set the table", "priority": 5, "depends_on": []},
    {"id": "cook pasta", "priority": 4, "depends_on": ["boil water"]},
    {"id": "boil water", "priority": 1, "depends_on": []},
    {"id": "simmer sauce", "priority": 1, "depends_on": ["fry onions"]},
    {"id": "fry onions", "priority": 2, "depends_on": ["chop onions"]},
    {"id": "chop onions", "priority": 3, "depends_on": []},
]

if __name__ == "__main__":  # true when you run this file, and false when the tests load it
    show_plan(DINNER)
