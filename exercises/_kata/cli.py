"""The command line. Exit status: 0 passed, 1 did not pass, 2 wrong call."""

import argparse
import io
import signal
import sys
from pathlib import Path
from typing import NoReturn

from exercises._kata.course import Course, UsageError
from exercises._kata.running.scratch import STOP_SIGNALS
from exercises._kata.text import harmless, launcher

OVERVIEW = """\
With no command: test the course itself, not your answers.

for learners:
  check [NAME...]    score my answer, and explain the first failure
  hint [NAME] [1-3]  a nudge, the idea, or an outline for the first failing task
  replay [NAME]      step through my own code on the failing call, in my browser
  progress           points, the acceptance checklist, and what to do next
  trace [TASK...]    watch the scheduler round by round: trace a:1 b:0:a c:2:a+b
  trace --page ...   the same run as a picture to step through, in my browser
  drill              a quiz in my browser: predict what the scheduler does next
  reset NAME         bring back the starter, and keep my answer as a backup
  pack OUT.zip       zip my answers for handing in, and show their score
  run FILE           run a file with `scheduler` importable

for teachers and authors:
  handout OUT.zip              the students' copy, with no solutions
  autograder OUT.zip           an autograder for Gradescope
  grade SUBMISSIONS --out DIR  a gradebook and feedback, from folders or zips
  exam --roster FILE --out DIR a paper for each student, to print, and its key
  verify [NAME...]             check starters, solutions, mistakes, hints and examples

NAME is 04, 4, fifo, 04_fifo or the folder's path. For options: COMMAND --help
Exit status: 0 passed, 1 did not pass, 2 wrong call."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see {self.prog} --help")


def make_parser(arguments: list[str]) -> Parser:
    parser = Parser(
        prog=launcher(),
        usage="%(prog)s [COMMAND ...]",
        description=OVERVIEW,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(dest="command", prog=parser.prog, help=argparse.SUPPRESS)

    check = commands.add_parser("check")
    check.add_argument("names", nargs="*", metavar="NAME", help="default: the one I am working on")
    style = check.add_mutually_exclusive_group()
    style.add_argument("--watch", action="store_true", help="check on every save, and move on")
    style.add_argument("--json", action="store_true", help="print the results as JSON")

    hint = commands.add_parser("hint", usage="%(prog)s [NAME] [LEVEL] [--task N]")
    hint.add_argument("words", nargs="*", metavar="NAME LEVEL", help="as in: hint fifo 2")

    replay = commands.add_parser("replay")
    replay.add_argument("name", nargs="?", metavar="NAME", help="default: the one I am working on")
    what = replay.add_mutually_exclusive_group()
    what.add_argument("--call", metavar="EXPRESSION", help="replay this, and not the failing call")
    for each in [check, hint, what]:
        each.add_argument("--task", type=int, metavar="N", help="only this task")
    for command in [check, replay]:
        command.add_argument("--seed", type=int, default=0, metavar="N", help="other inputs")

    commands.add_parser("progress")

    trace = commands.add_parser("trace")
    trace.add_argument("tasks", nargs="*", metavar="TASK", help="ID:PRIORITY[:DEP+DEP]")
    trace.add_argument("--page", action="store_true", help="step through it in a browser")
    trace.add_argument("--code", action="store_true", help="show the real lines, which answer 03")

    drill = commands.add_parser("drill")
    drill.add_argument("--seed", type=int, metavar="N", help="default: new questions each time")
    for command in [replay, trace, drill]:
        command.add_argument("--out", type=Path, metavar="FILE", help="only write the page, here")

    commands.add_parser("reset").add_argument("name", metavar="NAME")

    pack = commands.add_parser("pack")
    pack.add_argument("out", type=Path, metavar="OUT.zip")
    pack.add_argument("names", nargs="*", metavar="NAME", help="default: those that I changed")
    pack.add_argument("--force", action="store_true", help="replace an earlier zip")

    run = commands.add_parser("run")
    run.add_argument("-i", dest="interactive", action="store_true", help="then open a prompt")
    run.add_argument("file", type=Path, metavar="FILE")
    run.add_argument("arguments", nargs=argparse.REMAINDER, default=[], help="passed to FILE")

    verify = commands.add_parser("verify")
    verify.add_argument("names", nargs="*", metavar="NAME", help="default: every exercise")
    verify.add_argument("--record", action="store_true", help="accept a changed starter or core")
    verify.add_argument("--seeds", type=positive, default=5, metavar="N", help="how many to try")

    exam = commands.add_parser("exam")
    people = exam.add_mutually_exclusive_group(required=True)
    people.add_argument("--roster", dest="people", type=Path, metavar="FILE", help="the class list")
    people.add_argument("--copies", dest="people", type=positive, metavar="N", help="with no names")
    exam.add_argument("--marks", type=Path, metavar="DIR", help="from grade; adds their own code")
    exam.add_argument("--out", type=Path, metavar="DIR", required=True)
    exam.add_argument("--seed", type=int, metavar="N", help="repeats an exam; default: random")
    exam.add_argument("--force", action="store_true", help="move an earlier exam to kept/")

    handout, autograder, grade = map(commands.add_parser, ["handout", "autograder", "grade"])
    gradescope = commands.add_parser("gradescope")  # only the autograder calls this one
    gradescope.add_argument("home", type=Path)
    for command in [handout, autograder]:
        command.add_argument("out", type=Path, metavar="OUT.zip")
    downloads = "a folder or a zip; later ones replace the answers of earlier ones"
    grade.add_argument("submissions", nargs="+", type=Path, metavar="SUBMISSIONS", help=downloads)
    if arguments[:1] == ["grade"]:  # no learner's command waits for this import
        from exercises._kata.grading.platforms import PLATFORMS

        grade.add_argument("--layout", choices=PLATFORMS, help="default: told from the names")
    grade.add_argument("--dry-run", action="store_true", help="only show what would be graded")
    grade.add_argument("--out", type=Path, metavar="DIR", help="for the results")
    grade.add_argument("--jobs", type=positive, metavar="N", help="default: one for each core")
    grade.add_argument("--roster", type=Path, metavar="FILE", help="the class list, as CSV")
    decisions = "your decisions, as CSV; give it once for each file"
    grade.add_argument("--adjustments", type=Path, action="append", metavar="FILE", help=decisions)
    grade.set_defaults(typed=arguments)
    grade.add_argument("--column", metavar="TITLE", help="the assignment in a Canvas roster")
    gradescope.add_argument("--seed", type=int, default=0)
    for command in [autograder, grade]:
        command.add_argument("--seed", type=int, metavar="N", help="other inputs; default: 0")
    for command in [handout, autograder, grade]:
        command.add_argument("--force", action="store_true", help="replace an earlier output")
        command.add_argument("--assignment", type=Path, metavar="FILE", help="a flag wins over it")
        which = command.add_mutually_exclusive_group()
        which.add_argument("--only", nargs="+", metavar="NAME", help="these, and not Part 1")
        which.add_argument("--all", action="store_true", help="every exercise")
    return parser


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def run_command(course: Course, args: argparse.Namespace) -> int:
    """Each command is imported only when it is run, so that all of them start quickly."""
    if args.command in ("check", "hint", "replay", "progress", "pack"):
        from exercises._kata.learner.backups import keep_answers

        if warning := keep_answers(course):
            print(f"{warning}\n", file=sys.stderr, flush=True)  # the output may have to stay JSON
    match args.command:
        case "check" if args.watch:
            from exercises._kata.learner.watch import watch

            return watch(course, args.names, args.seed, args.task)
        case "check":
            from exercises._kata.learner.check import check

            return check(course, args.names, args.seed, args.task, args.json)
        case "hint":
            from exercises._kata.learner.hint import hint

            return hint(course, args.words, args.task)
        case "replay":
            from exercises._kata.learner.replay import replay

            names = [args.name] if args.name else []
            return replay(course, names, args.seed, args.task, args.call, args.out)
        case "progress":
            from exercises._kata.learner.progress import progress

            return progress(course)
        case "reset":
            from exercises._kata.learner.reset import reset

            return reset(course, args.name)
        case "run":
            from exercises._kata.learner.run import run

            return run(course, args.file, args.arguments, args.interactive)
        case "pack":
            from exercises._kata.learner.pack import pack

            return pack(course, args.out, args.names, args.force)
        case "drill":
            from exercises._kata.pages.drill import drill

            return drill(course, args.seed, args.out)
        case "trace":
            from exercises._kata.pages.trace import trace, trace_page

            if args.page or args.out or args.code:
                return trace_page(course, args.tasks, args.out, args.code)
            return trace(args.tasks)
        case "verify":
            from exercises._kata.authoring.verify import verify

            return verify(course, args.names, args.record, range(args.seeds))
        case "exam":
            from exercises._kata.exam.command import exam

            return exam(course, args.people, args.marks, args.out, args.seed, args.force)
        case "gradescope":
            from exercises._kata.grading.autograder import run_autograder

            return run_autograder(course, args.home, args.seed)
        case "handout" | "autograder" | "grade":
            return run_teachers_command(course, args)
        case _:
            from exercises._kata.authoring.selftest import run_project_tests

            return run_project_tests(course)


def run_teachers_command(course: Course, args: argparse.Namespace) -> int:
    from exercises._kata.authoring.bundles import autograder, handout
    from exercises._kata.grading.assignment import assignment_of
    from exercises._kata.grading.grade import dry_run, grade

    assignment = assignment_of(course, vars(args))
    if args.command == "handout":
        return handout(course, assignment, args.out, args.force)
    if args.command == "autograder":
        return autograder(course, assignment, args.out, args.force)
    if args.dry_run:
        return dry_run(course, assignment, args.submissions, args.out)
    if args.out is None:
        raise UsageError("give --out DIR for the results, or --dry-run")
    return grade(course, assignment, args.submissions, args.out, args.jobs, args.force, args.typed)


def main(arguments: list[str], root: Path) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a cp1252 console lacks most scripts
    for number in STOP_SIGNALS:
        if signal.getsignal(number) == signal.SIG_DFL:  # `nohup` may have asked to ignore it
            signal.signal(number, lambda number, frame: sys.exit(128 + number))  # which cleans up
    try:
        return run_command(Course(root), make_parser(arguments).parse_args(arguments))
    except (UsageError, OSError) as error:
        print(f"error: {harmless(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nInterrupted.", file=sys.stderr)
        return 130
