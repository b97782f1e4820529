"""Choose one student's answer files. Whatever may cost the student points becomes a note."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from exercises._kata.course import ANSWER_SIZE, Exercise, UsageError
from exercises._kata.grading.listing import UNREADABLE, Entry, with_zips_opened
from exercises._kata.grading.recognise import (
    CORE,
    Recogniser,
    is_the_courses,
    usual_name,
)
from exercises._kata.source import fingerprint, same_code
from exercises._kata.text import some

MOST_CANDIDATES = 20  # for one answer
MOST_READ = 1000  # files that are read in the search for oddly named answers


@dataclass(frozen=True)
class Found:
    entry: Entry
    content: bytes

    @property
    def path(self) -> str:
        return self.entry.path


@dataclass
class Submission:
    files: dict[str, Found] = field(default_factory=dict)  # by the answer file's name
    notes: list[str] = field(default_factory=list)
    starters: list[str] = field(default_factory=list)  # the answer files that are untouched
    late: bool = False

    def answer(self, exercise: Exercise) -> dict[str, bytes]:
        names = [name for name in exercise.answer_files if name in self.files]
        return {name: self.files[name].content for name in names}


def collect(
    sent: Iterable[Entry],
    exercises: list[Exercise],
    known: Recogniser,
    use: Mapping[str, str] | None = None,
) -> Submission:
    """`use` has the files that the teacher has chosen, each with the line that says so."""
    submission = Submission()
    notes = submission.notes
    entries = with_zips_opened(sent, notes)
    problems = [f"{entry.path} {entry.problem}" for entry in entries if entry.problem]
    notes += problems[:5]
    wanted = {name: exercise for exercise in exercises for name in exercise.answer_files}
    candidates = _candidates(entries, wanted, known, notes)

    for file, where in (use or {}).items():
        _narrow(candidates, file, where, notes)

    for name, exercise in wanted.items():
        work = [each for each in candidates[name] if not known.is_starter(name, each.content)]
        if work:
            if chosen := _choose(name, work, exercise, known, notes):
                submission.files[name] = chosen
                if starters := [each.path for each in candidates[name] if each not in work]:
                    notes.append(f"graded {chosen.path}, not the untouched starter {starters[0]}")
        elif candidates[name]:
            submission.files[name] = min(candidates[name], key=lambda each: each.entry.late)
            submission.starters.append(name)

    graded = [found.entry for found in submission.files.values()]
    unused = [entry for entry in entries if entry not in graded and not entry.is_folder]
    missing = [name for name in wanted if not candidates[name]]
    notes += _absent(missing, submission, graded, unused)
    notes += _unopened(unused) + _changed_core(unused, known)
    submission.late = any(entry.late for entry in graded or entries)
    return submission


def _candidates(
    entries: list[Entry], wanted: Iterable[str], known: Recogniser, notes: list[str]
) -> dict[str, list[Found]]:
    candidates: dict[str, list[Found]] = {name: [] for name in wanted}
    readable = [e for e in entries if e.open and not e.is_zip and not is_the_courses(e)]
    readable.sort(key=lambda entry: (not known.by_name(entry), not entry.may_be_work))
    if len(readable) > MOST_READ:
        notes.append(f"only {MOST_READ:,} of {len(readable):,} files were searched for answers")
    for entry in readable[:MOST_READ]:
        try:
            content = entry.read(ANSWER_SIZE)
        except UNREADABLE as error:
            if entry.parts[-1].lower().endswith(".py"):
                why = getattr(error, "strerror", None) or error
                notes.append(f"cannot read {entry.path}: {why}")
            continue
        for name in known.answers_in(entry, content) & candidates.keys():
            if len(candidates[name]) <= MOST_CANDIDATES:
                candidates[name].append(Found(entry, content))
    for name, found in candidates.items():
        if len(found) > MOST_CANDIDATES:
            notes.append(f"over {MOST_CANDIDATES} files may be {name}, and the rest were not read")
    return candidates


def _narrow(candidates: dict[str, list[Found]], file: str, where: str, notes: list[str]) -> None:
    """Keep only the file, or the files of the folder, that the teacher has named."""
    wanted = file.replace("\\", "/").strip("/").casefold()
    paths = sorted({each.path for found in candidates.values() for each in found})
    entries = [each.entry for found in candidates.values() for each in found]
    named = {entry.path for entry in entries if entry.path.casefold() == wanted} or {
        entry.path
        for entry in entries
        if any(
            f"/{wanted}/" in f"/{path.casefold()}/" for path in [entry.path, "/".join(entry.parts)]
        )
    }
    if not named:
        raise UsageError(f"{where}: {file!r} is none of this student's answers: {some(paths, 20)}")
    for name, found in candidates.items():
        chosen = [each for each in found if each.path in named]
        if len({fingerprint(each.content) for each in chosen}) > 1:
            both = some([each.path for each in chosen])
            raise UsageError(f"{where}: {file!r} may mean any of {both}; give the whole path")
        if chosen:
            candidates[name] = chosen
            notes.append(f"the teacher chose {chosen[0].path} as {name}")


def _choose(
    name: str, work: list[Found], exercise: Exercise, known: Recogniser, notes: list[str]
) -> Found | None:
    def merit(found: Found) -> tuple[int, ...]:
        """The reasons to prefer a file, the strongest first."""
        entry = found.entry
        folders = [part.casefold() for part in entry.parts[:-1]]
        return (
            known.looks_like(name, found.content),
            known.by_name(entry) == name,
            entry.version,
            "solutions" not in folders,
            folders[-1:] == [exercise.name],
            not folders,
        )

    # Of equal files, the best stands for all. Sending the same file again makes nobody late.
    different: dict[str, Found] = {}
    for found in sorted(work, key=merit, reverse=True):
        different.setdefault(fingerprint(found.content), found)
    best, *rivals = different.values()
    paths = ", ".join(found.path for found in different.values())
    remedy = "To choose, name one under `use` in the adjustments, or remove the others"
    if rivals and merit(rivals[0]) == merit(best):
        notes.append(f"{name} not graded: these differ: {paths}. {remedy}")
        return None
    if rivals:
        notes.append(f"graded {best.path} provisionally, but these differ: {paths}. {remedy}")
    elif known.by_name(best.entry) != name:
        notes.append(f"graded {best.path} as {name}, since it defines that answer's functions")
    elif "solutions" in best.path.casefold().split("/"):
        notes.append(f"graded {best.path}; check that it is the student's own work")
    if not best.content.strip():
        notes.append(f"{best.path} is empty. Ask the student for the file")
    elif not known.looks_like(name, best.content):
        notes.append(f"{best.path} defines none of the starter's functions. Is it the wrong file?")
    copies = [found for found in work if fingerprint(found.content) == fingerprint(best.content)]
    punctual = [found for found in copies if not found.entry.late]
    return punctual[0] if best.entry.late and punctual else best


def _absent(
    missing: list[str], submission: Submission, graded: list[Entry], unused: list[Entry]
) -> list[str]:
    """A note on the answers that are missing or untouched, with what came in their place."""
    problems = []
    if missing:
        problems.append(f"missing: {', '.join(missing)}")
    if submission.starters:
        paths = ", ".join(submission.files[name].path for name in submission.starters)
        problems.append(f"only the starter was handed in: {paths}")
    if not problems:
        return []
    # The likeliest files first: a whole copy of the course has a hundred others.
    others = sorted(unused, key=lambda e: (is_the_courses(e), not e.may_be_work, len(e.parts)))
    received = some([entry.path for entry in others + graded], 8) or "nothing"
    remedy = "Ask the student for the work"
    if others:
        remedy = "If the work is in another file, save it under the answer's name and grade again"
    return [f"{'; '.join(problems)}. Received: {received}. {remedy}"]


def _unopened(unused: list[Entry]) -> list[str]:
    """Files that may hold a better answer, but that grading cannot look into."""
    notes = []
    if archives := [entry.path for entry in unused if entry.is_other_archive]:
        notes.append(f"not opened: {some(archives)}. Unpack it in its place, and grade again")
    if notebooks := [entry.path for entry in unused if entry.is_notebook]:
        notes.append(f"a notebook is not graded: {some(notebooks)}. Save its code as a .py file")
    return notes


def _changed_core(unused: list[Entry], known: Recogniser) -> list[str]:
    cores = [entry for entry in unused if entry.open and usual_name(entry.parts[-1]) == CORE]
    for entry in cores[:MOST_CANDIDATES]:
        try:
            is_changed = not same_code(entry.read(ANSWER_SIZE), known.core)
        except UNREADABLE:
            is_changed = True
        if is_changed:
            return [
                f"{entry.path} was changed, and grading uses the course's own {CORE}. "
                "If an answer relies on the change, move that code into the answer and grade again"
            ]
    return []
