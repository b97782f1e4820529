"""Before a test judges any student, it must pass the solution."""

from exercises._kata.course import UsageError
from exercises._kata.grading.assignment import Assignment
from exercises._kata.running.queue import Queue, solution
from exercises._kata.text import explanation


def check_solutions(assignment: Assignment, queue: Queue) -> None:
    solved = [each for each in assignment.exercises if each.has_solution]
    for result in queue.results([solution(each, assignment.seed) for each in solved]):
        for each in result.tasks:
            if each.passed or assignment.ruling(result.exercise, each.task):
                continue
            test = ".".join(filter(None, [each.task.module, each.task.class_name, each.test]))
            raise UsageError(
                f"the test {test} fails on the solution of {result.exercise.name}, so it would "
                f"cost right answers their points. Mend the test, the solution or scheduler.py:\n"
                f"{explanation(each)}"
            )
