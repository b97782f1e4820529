"""The two zips that a teacher sends out: the students' handout, and a Gradescope autograder."""

import itertools
import json
import os
import posixpath
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from exercises._kata.authoring.verify import wrong_points
from exercises._kata.course import HANDOUT_RECORD, ORIGINAL_CORE, Course, Exercise, UsageError
from exercises._kata.grading.assignment import Assignment
from exercises._kata.grading.notes import Note, note, texts
from exercises._kata.grading.review.gradebook import on_the_core
from exercises._kata.grading.self_check import check_solutions
from exercises._kata.package import runner_files
from exercises._kata.running.queue import Queue
from exercises._kata.text import harmless, launcher, say
from exercises._kata.zips import check_destination, write_zip

LAUNCHER = ["run_tests.sh", "exercises/__main__.py"]
FOR_LEARNERS = ["README.md", "exercises/README.md", "test_scheduler.py", "run_tests.ps1"]
FOR_LEARNERS += [".gitattributes", ".gitignore", ".pytest.ini", "exercises/*.png"]
FOR_LEARNERS += [".vscode/settings.json", ".vscode/launch.json"]
OPTIONAL = ["demo.py", "demo.md", "sample.*", "dinner.toml", "scheduler.py"]
NOT_IN_AUTOGRADER = ["late_penalty", "written_points", "adjustments"]
TEACHER_ONLY, END = "<!-- not in the handout -->", "<!-- end -->"

SETUP = """\
#!/bin/sh
# Gradescope runs this once, as root, while it builds the image.
ready() { sh "$(dirname "$0")/run_tests.sh" --help >/dev/null 2>&1; }
ready && exit 0
export DEBIAN_FRONTEND=noninteractive
apt-get update
for package in python3.12 python3.11 python3; do
    apt-get install -y "$package" && ready && exit 0
done
echo 'error: found no Python 3.11 or newer; choose a newer base image' >&2
exit 1
"""
RUN_AUTOGRADER = """\
#!/bin/sh
# To try it locally, set AUTOGRADER to a folder that holds source/ and submission/.
home=${{AUTOGRADER:-/autograder}}
exec sh "$home/source/run_tests.sh" gradescope "$home" --seed={seed}
"""


def handout(course: Course, assignment: Assignment, out: Path, force: bool) -> int:
    """Write the students' copy. Refuse if it might give away an answer, or promise wrong points."""
    if course.is_handout:
        raise UsageError("this copy is itself a handout; make one from the full course")
    exercises = assignment.exercises
    pairs = itertools.pairwise(course.exercises)
    warm_ups = [first for first, second in pairs if first.is_warm_up and second in exercises]
    exercises = [each for each in course.exercises if each in exercises + warm_ups]
    files = _course_files(course, exercises, FOR_LEARNERS)
    files[HANDOUT_RECORD] = course.record_for_handout().encode("utf-8")
    files[ORIGINAL_CORE] = files["scheduler.py"]
    for exercise in exercises:
        for name in exercise.unrecorded_starters():
            raise UsageError(
                f"exercises/{exercise.name}/{name} is not the recorded starter, and may hold your "
                f"own answer. To get the starter back, run {launcher()} reset {exercise.name}. "
                "If you meant to change it, run "
                f"{launcher()} verify --record {exercise.name}"
            )
        if disagreements := list(wrong_points(exercise)):
            raise UsageError(f"{exercise.name}: {'; '.join(disagreements)}. Make them agree")
        demo = [path.name for pattern in OPTIONAL for path in exercise.folder.glob(pattern)]
        record = exercise.tests_record.relative_to(course.root).as_posix()
        files[record] = exercise.tests_fingerprints()
        for name in ["README.md", "hints.md", *exercise.answer_files, *demo]:
            files[f"exercises/{exercise.name}/{name}"] = (exercise.folder / name).read_bytes()
    # An exercise builds on the lessons before it, whether or not their exercises are handed out.
    for exercise in course.exercises[: course.exercises.index(exercises[-1]) + 1]:
        for lesson in exercise.lessons:
            files[f"exercises/{exercise.name}/{lesson.name}"] = lesson.read_bytes()
    for name in [name for name in files if name.endswith(".md")]:
        text = _without_marked_passages(files[name].decode("utf-8-sig"), name)
        files[name] = _unlinked(text, name, course, files).encode("utf-8")
    return _send(out, files, replace(assignment, exercises=exercises), force, on_the_core(course))


def autograder(course: Course, assignment: Assignment, out: Path, force: bool) -> int:
    """Write the zip that Gradescope runs: the runner, the tests, the seed and the marking."""
    exercises = assignment.exercises
    files = _course_files(course, exercises, [])
    files["setup.sh"] = SETUP.encode("ascii")
    files["run_autograder"] = RUN_AUTOGRADER.format(seed=assignment.seed).encode("ascii")
    lines = ["[weights]"]
    for each in exercises:
        lines.append(f"{json.dumps(each.name, ensure_ascii=False)} = {assignment.weight(each):f}")
    lines.append("[tasks]")
    for name, ruling in assignment.tasks.items():
        if name.rpartition(".")[0] in [each.short_name for each in exercises]:
            lines.append(f'{json.dumps(name, ensure_ascii=False)} = "{ruling}"')
    files["marking.toml"] = "\n".join(lines).encode("utf-8")
    unused = [key for key in NOT_IN_AUTOGRADER if getattr(assignment, key)]
    warnings = on_the_core(course) + [note("not_in_autograder", key=key) for key in unused]
    return _send(out, files, assignment, force, warnings)


def _course_files(course: Course, exercises: list[Exercise], more: list[str]) -> dict[str, bytes]:
    """Only what is listed goes out, so a teacher's stray files never do."""
    paths = [path for pattern in LAUNCHER + more for path in course.root.glob(pattern)]
    paths += [exercise.folder / "exercise.toml" for exercise in exercises]
    files = {path.relative_to(course.root).as_posix(): path.read_bytes() for path in paths}
    files |= runner_files()
    for exercise in exercises:
        files |= exercise.sources
        for name in exercise.answer_files:
            if starter := exercise.starter(name):
                files[exercise.starter_copy(name).relative_to(course.root).as_posix()] = starter
    return files


def _without_marked_passages(text: str, file: str) -> str:
    kept, *rest = text.replace("\r\n", "\n").split(TEACHER_ONLY)
    for piece in rest:
        _, end, after = piece.partition(END)
        if not end:
            raise UsageError(f"{file}: a {TEACHER_ONLY} has no {END}")
        kept += after.lstrip("\n") if kept.endswith("\n\n") else after
    return kept


def _unlinked(text: str, file: str, course: Course, sent: Collection[str]) -> str:
    """A link to a part of the course that is not being sent becomes its plain text."""
    kept, *rest = text.split("](")
    for piece in rest:
        link, _, after = piece.partition(")")
        target = posixpath.normpath(posixpath.join(posixpath.dirname(file), link.partition("#")[0]))
        is_sent = any(f"{name}/".startswith(f"{target}/") for name in sent) or target == "."
        # Code such as `table[0](x)` is no link, and names nothing in the course.
        if not is_sent and os.path.lexists(course.root / target):
            before, _, label = kept.rpartition("[")
            kept = before + label + after
        else:
            kept += "](" + piece
    return kept


def _send(
    out: Path, files: dict[str, bytes], assignment: Assignment, force: bool, warnings: list[Note]
) -> int:
    check_destination(out, force)
    with Queue(fork=True) as queue:
        check_solutions(assignment, queue)
    write_zip(out, files, force)
    for text in texts(warnings, "teacher"):
        say(f"Warning: {text}")
    say(harmless(f"Wrote {out}: {', '.join(exercise.name for exercise in assignment.exercises)}"))
    return 0
