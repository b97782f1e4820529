"""Choose one student's answer files. Whatever may cost the student points becomes a note."""

import contextlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from exercises._kata.course import ANSWER_SIZE, Exercise, UsageError
from exercises._kata.grading.adjustments import Adjustment
from exercises._kata.grading.download.choosing import Found, choose, is_late
from exercises._kata.grading.download.files import ZIP_SIZE, with_zips_opened
from exercises._kata.grading.download.recognise import CORE, Recogniser, is_the_courses
from exercises._kata.grading.notes import Note, note
from exercises._kata.grading.platforms.base import Submission
from exercises._kata.grading.records import UNREADABLE, File, usual_name
from exercises._kata.grading.written import FILE, has_own_words
from exercises._kata.source import same_core
from exercises._kata.text import some

MOST_CANDIDATES = 20  # for one answer
LOADS_THE_CORE = b'"""Lets a file in this folder import'  # an exercise's own small scheduler.py
MOST_READ = 1000  # files that are read in the search for oddly named answers
NEVER_WORK = ("__main__.py", "demo.py", "benchmark_grading.py")  # a copy of the course has these
MOST_DOCUMENTS = 10
# A copy of the course brings these.
THE_COURSES = ["readme.md", "hints.md", "lesson*.md", "demo.md", "authoring.md", "changelog.md"]
THE_COURSES += ["*.toml", "*.json", "run_tests.*", "trace.png"]

Candidates = dict[str, list[Found]]  # by the answer file's name


@dataclass(frozen=True)
class Answers:
    """What is graded for one student."""

    files: dict[str, Found] = field(default_factory=dict)  # by the answer file's name
    notes: list[Note] = field(default_factory=list)
    work: list[str] = field(default_factory=list)  # those of them that are not the starter
    late: bool = False
    received: list[str] = field(default_factory=list)  # every file, the likeliest answers first
    codes: list[str] = field(default_factory=list)  # of each answer's candidates

    def has_work(self, exercise: Exercise) -> bool:
        return any(name in self.work for name in exercise.answer_files)

    def to(self, exercise: Exercise) -> dict[str, bytes]:
        names = [name for name in exercise.answer_files if name in self.files]
        return {name: self.files[name].content for name in names}


def collect(
    sent: list[Submission],
    exercises: list[Exercise],
    known: Recogniser,
    choices: Iterable[Adjustment] = (),
    last_codes: Collection[str] = (),
) -> Answers:
    """Choose each answer from one student's submissions, which come with the earliest first.

    `choices` are the teacher's lines that name a file. `last_codes` are the row's in the last run.
    """
    wanted = {name: exercise for exercise in exercises for name in exercise.answer_files}
    candidates: Candidates = {name: [] for name in wanted}
    entries, noted = [], []
    for turn, submission in enumerate(sent):
        opened, unopened = with_zips_opened(submission.files)
        entries += [entry for entry in opened if not entry.is_folder]
        noted += unopened
        for name, found in _candidates(opened, wanted, known, noted).items():
            candidates[name] += [Found(*each, turn, submission.platform) for each in found]
    noted += [note("unusual_file", path=e.path, why=e.problem) for e in entries if e.problem][:5]
    named = {line: _named(candidates, line, sent) for line in choices}
    if not sent:
        return Answers()

    files, starters, late, codes = {}, [], [], []
    for name, exercise in wanted.items():
        work = [each for each in candidates[name] if not exercise.is_untouched(name, each.content)]
        chosen = {line: files[name] for line, files in named.items() if name in files}
        best = min(candidates[name], key=lambda each: each.entry.late, default=None)
        if chosen or work:
            best, notes, its_codes = choose(name, work, chosen, known, last_codes)
            noted += notes
            codes += its_codes
        if best is None:
            continue
        files[name] = best
        if best in work and known.looks_like(name, best.content):
            late.append(is_late(best, work, sent))
        if best not in work:
            starters.append(name)
        elif untouched := [each.path for each in candidates[name] if each not in work]:
            noted.append(note("not_the_starter", path=best.path, starter=untouched[0]))

    graded = [found.path for found in files.values()]
    # The likeliest files first: a whole copy of the course has a hundred others.
    entries.sort(key=lambda e: (is_the_courses(e), not e.may_be_work, len(e.parts)))
    unused = [entry for entry in entries if entry.path not in graded]
    received = [entry.path for entry in unused] + graded
    missing = [name for name in wanted if not candidates[name]]
    lists = {
        "missing": missing,
        "only_starter": [files[name].path for name in starters],
        "archive": [entry.path for entry in unused if entry.is_other_archive],
        "notebook": [entry.path for entry in unused if entry.is_notebook],
    }
    noted += [note(kind, names=names, received=received) for kind, names in lists.items() if names]
    noted += _changed_core(unused, known)
    if (missing or starters) and (paths := _may_hold_work(unused, candidates, known)):
        noted.append(note("maybe_elsewhere", names=missing + starters, paths=paths))
    worked_on = [name for name in files if name not in starters]
    is_all_late = bool(entries) and all(entry.late for entry in entries)
    return Answers(files, noted, worked_on, any(late or [is_all_late]), received, codes)


def _candidates(
    entries: list[File], wanted: Iterable[str], known: Recogniser, noted: list[Note]
) -> dict[str, list[tuple[File, bytes]]]:
    candidates: dict[str, list[tuple[File, bytes]]] = {name: [] for name in wanted}
    readable = [e for e in entries if e.open and not e.is_zip and not is_the_courses(e)]
    readable.sort(key=lambda entry: (not known.by_name(entry), not entry.may_be_work))
    if len(readable) > MOST_READ:
        noted.append(note("too_many_files", limit=MOST_READ, count=len(readable)))
    for entry in readable[:MOST_READ]:
        try:
            content = entry.read(ANSWER_SIZE)
        except UNREADABLE as error:
            if entry.parts[-1].lower().endswith(".py"):
                why = getattr(error, "strerror", None) or error
                noted.append(note("unreadable", path=entry.path, why=str(why)))
            continue
        for name in known.answers_in(entry, content) & candidates.keys():
            if len(candidates[name]) <= MOST_CANDIDATES:
                candidates[name].append((replace(entry, open=None), content))
    for name, found in candidates.items():
        if len(found) > MOST_CANDIDATES:
            noted.append(note("too_many_candidates", limit=MOST_CANDIDATES, name=name))
    return candidates


def _named(candidates: Candidates, line: Adjustment, sent: list[Submission]) -> dict[str, Found]:
    """The file, or the files of the folder, that the teacher has named, by the answer's name."""
    file, where = line.use, line.line.where
    wanted = file.replace("\\", "/").strip("/").casefold()
    if any(file.startswith(alias) for each in sent for alias in each.aliases):
        wanted = wanted.partition("/")[2]  # without the download that only repeats it
    entries = [each.entry for found in candidates.values() for each in found]
    named = {entry.path for entry in entries if entry.path.casefold() == wanted}
    named = named or {entry.path for entry in entries if _lies_in(entry, wanted)}
    if not named and line.is_new:  # an old line may name a file that has since been replaced
        answers = some(sorted({entry.path for entry in entries}), 20) or "there are none"
        raise UsageError(f"{where}: {file!r} is none of this student's answers: {answers}")
    chosen = {}
    for name, found in candidates.items():
        fitting = [each for each in found if each.path in named]
        if not line.is_new:  # a later upload may have the same name
            fitting = [each for each in fitting if each.turn == fitting[0].turn]
        if len({each.fingerprint for each in fitting}) > 1:
            both = some([each.path for each in fitting])
            raise UsageError(f"{where}: {file!r} may mean any of {both}; give the whole path")
        if fitting:
            chosen[name] = fitting[0]
    return chosen


def _lies_in(entry: File, part: str) -> bool:
    return any(f"/{part}/" in f"/{p.casefold()}/" for p in [entry.path, "/".join(entry.parts)])


def _may_hold_work(unused: list[File], candidates: Candidates, known: Recogniser) -> list[str]:
    """The files in which a person might find an answer that grading could not."""
    read = {each.path for found in candidates.values() for each in found}
    return [
        entry.path
        for entry in unused
        if (entry.may_be_work or entry.problem)
        and known.by_name(entry) in (None, *candidates)  # not another exercise's answer
        and not (entry.path in read or is_the_courses(entry) or entry.parts[-1] in NEVER_WORK)
    ]


def _changed_core(unused: list[File], known: Recogniser) -> list[Note]:
    cores = [entry for entry in unused if entry.open and usual_name(entry.parts[-1]) == CORE]
    for entry in cores[:MOST_CANDIDATES]:
        with contextlib.suppress(*UNREADABLE):
            content = entry.read(ANSWER_SIZE)
            if same_core(content, known.core) or content.startswith(LOADS_THE_CORE):
                continue
        return [note("changed_core", path=entry.path)]
    return []


def documents(sent: list[Submission], exercise: Exercise) -> dict[str, bytes]:
    """The files that may hold written answers, by path. One that cannot be read is empty."""
    found: dict[str, bytes] = {}
    starter = exercise.starter(FILE) or b""
    for submission in reversed(sent):
        entries = [each for each in with_zips_opened(submission.files)[0] if not each.is_folder]
        has_course = any(each.parts[-1] == "exercise.toml" for each in entries)
        for entry in entries:
            name = PurePosixPath(usual_name(entry.parts[-1]))
            is_ours = "solutions" in entry.parts or any(map(name.match, THE_COURSES))
            is_skipped = (has_course and is_ours) or name.name == "receipt.txt"
            if is_skipped or len(found) == MOST_DOCUMENTS:
                continue
            content = b""
            with contextlib.suppress(*UNREADABLE):
                content = entry.read(ZIP_SIZE)
            is_checklist = FILE.removesuffix(".py") in name.stem and not name.match("test_*")
            if name.suffix != ".py" or (is_checklist and has_own_words(content, starter)):
                found[entry.path] = content
    return found
