"""The course runner. Learners never need to read it.

    cli, course, results, text   the command line, what exists, plain result data, shared wording
    source, zips                 comparing source files, and writing a zip
    demos                        what the projects' demo.py files share
    graphs, testing/             what exercise tests import
    running/                     the one way to run an answer
    learner/                     check, watch, hint, progress, trace, drill, reset, pack
    grading/                     download -> students -> their files -> results -> marks -> outputs
    authoring/                   verify, doc examples, handout and autograder, self-test, benchmark
    tests/                       the runner's own tests, in the same rooms

`learner`, `grading` and `authoring` use `running`, never the reverse. `graphs` and `testing` use
nothing else from here. CI checks both.

The path of one answer: a command hands it to `running.queue`, which asks the `store` first. For a
new answer, `workspace` makes a fresh folder, and `processes` starts or forks a fresh process. There
`child` runs the tests under `limits`. `scoring` turns the child's reports into a `Result`, which
the store keeps and the command shows.

The path of one page, in `learner`: `steps` lists what `schedule` should do, and `core` checks that
against the real one. `scene` makes a frame of each step, with `layout` and `wording`, and the drill
adds `questions`. `page` joins them to the HTML, CSS and JavaScript, which only show them.
"""
