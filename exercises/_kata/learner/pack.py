"""`pack`: zip the answer files to hand in, and show the score that they get."""

from pathlib import Path

from exercises._kata.course import ANSWER_SIZE, Course, UsageError
from exercises._kata.learner.warnings import changed_files, misnamed_answers
from exercises._kata.results import Answer, Result
from exercises._kata.running.queue import Queue, my_answer
from exercises._kata.text import harmless, launcher, say, scores
from exercises._kata.zips import check_destination, score_line, write_zip


def pack(course: Course, out: Path, names: list[str], force: bool) -> int:
    check_destination(out, force)  # at once, because scoring takes a while
    # Each file is read once, so the bytes that are scored are the bytes that are packed.
    answers = [my_answer(exercise) for exercise in course.select(names) or course.exercises]
    for answer in answers:
        for question in misnamed_answers(answer.exercise):
            say(question)
    untouched = [answer.exercise.name for answer in answers if not answer.exercise.is_begun()]
    if len(untouched) == len(answers):
        raise UsageError(
            f"there is nothing to pack: no answer differs from its starter in "
            f"{', '.join(untouched) or 'this copy'}. Did you save your work in this copy, "
            f"{course.root}?"
        )
    if not names:
        answers = [answer for answer in answers if answer.exercise.name not in untouched]
    files = {path: content for answer in answers for path, content in _files(answer).items()}

    with Queue(course.cache, rerun=True, fork=True) as queue:
        results = list(queue.results(answers))
    scored = zip(answers, results, strict=True)
    lines = [score_line(each.exercise.name, each.files, result.score) for each, result in scored]
    write_zip(out, files, force, "\n".join(lines))  # so that `grade` can tell if it gives less

    _show_scores(results, named=bool(names))
    if not names:  # nobody needs to be told that they skipped a warm-up
        untouched = [name for name in untouched if not course.find(name).is_warm_up]
    if untouched:
        verdict = "Packed, but not started" if names else "Not started, so not packed"
        say(f"{verdict}: {', '.join(untouched)}")
    say(harmless("\n  ".join([f"\nWrote {out}. Hand in this zip. It holds:", *files])))
    if warning := changed_files(course, [each.exercise for each in answers]):
        say(warning)
    return 0


def _files(answer: Answer) -> dict[str, bytes]:
    """All the exercise's answer files, changed or not, by their paths in the course."""
    files = {}
    for name in answer.exercise.answer_files:
        path = f"exercises/{answer.exercise.name}/{name}"
        if name not in answer.files:
            raise UsageError(
                f"{path} is missing. To get the starter back, run: "
                f"{launcher()} reset {answer.exercise.short_name}"
            )
        if len(answer.files[name]) > ANSWER_SIZE:
            raise UsageError(f"{path} is over 1 MB, so it would not be graded; make it smaller")
        files[path] = answer.files[name]
    return files


def _show_scores(results: list[Result], named: bool) -> None:
    say("\n\n".join(scores(result) for result in results))
    counting = [result for result in results if named or not result.exercise.is_warm_up]
    if counting and counting != results:
        say("\nThe warm-up is packed too, but its points are not counted.")
        results = counting
    score = sum(result.score for result in results)
    max_score = sum(result.max_score for result in results)
    say(f"\nThese files get {score} of {max_score} points. Your teacher may use other inputs.")
    unfinished = [result.exercise.short_name for result in results if not result.passed]
    if unfinished:
        say(f"To see what fails: {launcher()} check {' '.join(unfinished)}")
