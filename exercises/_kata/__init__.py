"""The course runner. Learners never need to read it.

    cli                  the command line. It imports each command only when that is run.
    learner/             check, watch, hint, replay, progress, pack, reset, run; backups
    exam/                a paper for each student, and its key
    pages/               trace and drill, and the offline pages of these and of replay
    authoring/           verify, handout and autograder, and the course's test of itself
    grading/             grade: from a download to a gradebook. It has a map of its own.
    running/             the one way to run an answer
    running/child/       what runs in the answer's own process
    graphs, testing/     what exercise tests import. Teachers' exercises rely on these names.
    demos                what the projects' demo.py files share
    course, results      what exists; an answer, and what running it gave
    package, source, text, zips
                         the runner's own files, comparing source, shared wording, writing a zip
    tests/               the runner's own tests, in folders of the same names

A part imports only from parts that are listed below it, and a learner's command imports nothing
from `authoring`, `exam` or `grading`.
`.ci/check_project.py` has the exact table, and checks it.

The path of one answer: a command hands it to `running.queue`, which asks the `cache` first. For a
new answer, `workspace` makes a fresh folder, and `processes` starts or forks a fresh process. There
`child.main` runs the tests under `child.limits` and `child.confinement`. `scoring` turns the
child's reports into a `Result`, which the cache keeps and the command shows.
"""
