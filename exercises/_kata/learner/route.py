"""Which exercise a command goes to when none is named."""

from exercises._kata.course import Course, Exercise, UsageError
from exercises._kata.results import Answer, Result
from exercises._kata.running.queue import Queue, my_answer


def in_turn(course: Course) -> list[Exercise]:
    """The exercises that are begun, the last edited first, and then the rest in course order.

    A warm-up is left out once anything else is begun.
    """
    begun = sorted(filter(Exercise.is_begun, course.exercises), key=_edited_at, reverse=True)
    exercises = begun + [each for each in course.exercises if each not in begun]
    if all(each.is_warm_up for each in begun):
        return exercises
    return [each for each in exercises if not each.is_warm_up]


def _edited_at(exercise: Exercise) -> float:
    paths = [exercise.folder / name for name in exercise.answer_files]
    return max(path.stat().st_mtime for path in paths if path.is_file())


def until_unfinished(exercises: list[Exercise], seed: int, queue: Queue) -> list[Result]:
    """Their results, up to and including the first that does not pass."""
    if not exercises:
        raise UsageError("this copy has no exercises")
    results = []
    for exercise in exercises:
        results.append(queue.result(my_answer(exercise, seed, stops_early=True)))
        if not results[-1].passed:
            break
    return results


def chosen(course: Course, names: list[str], seed: int, task: int | None) -> list[Answer]:
    """The answers to the named exercises, or else the one that the learner is working on."""
    exercises = course.select(names)
    if not exercises:
        with Queue(course.cache) as queue:
            results = until_unfinished(in_turn(course), seed, queue)
        exercises = [results[0 if results[-1].passed else -1].exercise]
    return [my_answer(exercise, seed, task, stops_early=True) for exercise in exercises]
