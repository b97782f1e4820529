"""Choose one student's answer files. Whatever may cost the student points becomes a note."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from exercises._kata.course import ANSWER_SIZE, Exercise, UsageError
from exercises._kata.grading.download.files import with_zips_opened
from exercises._kata.grading.download.recognise import CORE, Recogniser, is_the_courses
from exercises._kata.grading.notes import Note, note
from exercises._kata.grading.platforms.base import Submission
from exercises._kata.grading.records import UNREADABLE, File, usual_name
from exercises._kata.source import fingerprint, same_code
from exercises._kata.text import some

MOST_CANDIDATES = 20  # for one answer
MOST_READ = 1000  # files that are read in the search for oddly named answers
NEVER_WORK = ("__main__.py", "demo.py", "benchmark_grading.py")  # a copy of the course has these


@dataclass(frozen=True)
class Found:
    """A file that may be an answer. It has been read, so its zip need not stay open."""

    entry: File
    content: bytes
    download: int

    @property
    def path(self) -> str:
        return self.entry.path


@dataclass(frozen=True)
class Answers:
    """What is graded for one student."""

    files: dict[str, Found] = field(default_factory=dict)  # by the answer file's name
    notes: list[Note] = field(default_factory=list)
    work: list[str] = field(default_factory=list)  # those of them that are not the starter
    late: bool = False
    received: list[str] = field(default_factory=list)  # every file, the likeliest answers first

    def to(self, exercise: Exercise) -> dict[str, bytes]:
        names = [name for name in exercise.answer_files if name in self.files]
        return {name: self.files[name].content for name in names}


def collect(
    sent: list[Submission],
    exercises: list[Exercise],
    known: Recogniser,
    use: Mapping[str, str] | None = None,
) -> Answers:
    """Choose each answer from one student's submissions, which are in the order of the downloads.

    `use` has the files that the teacher has chosen, each with the line that says so.
    """
    wanted = {name: exercise for exercise in exercises for name in exercise.answer_files}
    candidates: dict[str, list[Found]] = {name: [] for name in wanted}
    entries, noted = [], []
    for submission in sent:
        opened, unopened = with_zips_opened(submission.files)
        entries += [entry for entry in opened if not entry.is_folder]
        noted += unopened
        for name, found in _candidates(opened, submission.download, wanted, known, noted).items():
            candidates[name] += found
    noted += [note("unusual_file", path=e.path, why=e.problem) for e in entries if e.problem][:5]
    chosen: dict[str, Found] = {}
    for file, where in (use or {}).items():
        chosen |= _named(candidates, file, where)
    if not sent:
        return Answers()

    files, starters, late = {}, [], []
    for name, exercise in wanted.items():
        work = [each for each in candidates[name] if not exercise.is_untouched(name, each.content)]
        if name in chosen or work:
            best = _choose(name, work, chosen.get(name), exercise, known, noted)
        else:
            best = min(candidates[name], key=lambda each: each.entry.late, default=None)
        if best is None:
            continue
        files[name] = best
        late.append(_is_late(best, candidates[name], sent))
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
    return Answers(files, noted, worked_on, any(late or [e.late for e in entries]), received)


def _is_late(best: Found, candidates: list[Found], sent: list[Submission]) -> bool:
    """Sending the same file again makes nobody late. A repair is as late as what it replaces."""
    told = [each for each in sent if each.platform.tells_lateness]
    dated = [found for found in candidates if found.download in {each.download for each in told}]
    same = [found for found in dated if fingerprint(found.content) == fingerprint(best.content)]
    if same:
        return all(found.entry.late for found in same)
    # No platform has seen this file. If it had no such answer, look at all that it did have.
    earlier = [found.entry for found in dated] or [file for each in told for file in each.files]
    return bool(earlier) and all(file.late for file in earlier)


def _candidates(
    entries: list[File], download: int, wanted: Iterable[str], known: Recogniser, noted: list[Note]
) -> dict[str, list[Found]]:
    candidates: dict[str, list[Found]] = {name: [] for name in wanted}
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
                candidates[name].append(Found(replace(entry, open=None), content, download))
    for name, found in candidates.items():
        if len(found) > MOST_CANDIDATES:
            noted.append(note("too_many_candidates", limit=MOST_CANDIDATES, name=name))
    return candidates


def _named(candidates: dict[str, list[Found]], file: str, where: str) -> dict[str, Found]:
    """The file, or the files of the folder, that the teacher has named, by the answer's name."""
    wanted = file.replace("\\", "/").strip("/").casefold()
    entries = [each.entry for found in candidates.values() for each in found]
    named = {entry.path for entry in entries if entry.path.casefold() == wanted}
    named = named or {entry.path for entry in entries if _lies_in(entry, wanted)}
    if not named:
        answers = some(sorted({entry.path for entry in entries}), 20) or "there are none"
        raise UsageError(f"{where}: {file!r} is none of this student's answers: {answers}")
    chosen = {}
    for name, found in candidates.items():
        fitting = [each for each in found if each.path in named]
        if len({fingerprint(each.content) for each in fitting}) > 1:
            both = some([each.path for each in fitting])
            raise UsageError(f"{where}: {file!r} may mean any of {both}; give the whole path")
        if fitting:
            chosen[name] = fitting[0]
    return chosen


def _lies_in(entry: File, part: str) -> bool:
    return any(f"/{part}/" in f"/{p.casefold()}/" for p in [entry.path, "/".join(entry.parts)])


def _choose(
    name: str,
    work: list[Found],
    chosen: Found | None,
    exercise: Exercise,
    known: Recogniser,
    noted: list[Note],
) -> Found | None:
    """The teacher's choice, or else the best file of the last download that has real work."""

    def merit(found: Found) -> tuple[int, ...]:
        """The reasons to prefer a file, the strongest first."""
        entry = found.entry
        folders = [part.casefold() for part in entry.parts[:-1]]
        return (
            known.looks_like(name, found.content),
            found.download,
            known.by_name(entry) == name,
            entry.version,
            "solutions" not in folders,
            folders[-1:] == [exercise.name],
            not folders,
        )

    different: dict[str, Found] = {}  # of equal files, the best stands for all
    for found in sorted(work, key=merit, reverse=True):
        different.setdefault(fingerprint(found.content), found)
    best = chosen or next(iter(different.values()))
    rivals = [each for each in different.values() if chosen or each.download >= best.download]
    contents = {each.path: each.content for each in rivals}
    facts = {"name": name, "path": best.path, "paths": list(contents), "contents": contents}
    facts["evidence"] = sorted(different)
    if chosen:
        noted.append(note("chosen_among" if rivals[1:] else "chosen", **facts))
    elif rivals[1:] and merit(rivals[1]) == merit(best):
        noted.append(note("tied", **facts))
        return None
    elif rivals[1:]:
        noted.append(note("provisional", **facts))
    elif known.by_name(best.entry) != name:
        noted.append(note("odd_name", path=best.path, name=name))
    elif "solutions" in best.path.casefold().split("/"):
        noted.append(note("in_solutions", path=best.path))
    if earlier := [each.path for each in different.values() if each not in rivals]:
        noted.append(note("replaced_file", path=best.path, earlier=earlier))
    if not best.content.strip():
        noted.append(note("empty", path=best.path))
    elif not known.looks_like(name, best.content):
        noted.append(note("wrong_file", path=best.path))
    return best


def _may_hold_work(
    unused: list[File], candidates: dict[str, list[Found]], known: Recogniser
) -> list[str]:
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
        try:
            is_changed = not same_code(entry.read(ANSWER_SIZE), known.core)
        except UNREADABLE:
            is_changed = True
        if is_changed:
            return [note("changed_core", path=entry.path)]
    return []
