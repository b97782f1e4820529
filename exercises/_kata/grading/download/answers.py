"""Choose one student's answer files. Whatever may cost the student points becomes a note."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from exercises._kata.course import ANSWER_SIZE, Exercise, UsageError
from exercises._kata.grading import notes
from exercises._kata.grading.download.files import with_zips_opened
from exercises._kata.grading.download.recognise import CORE, Recogniser, is_the_courses
from exercises._kata.grading.notes import Note
from exercises._kata.grading.records import UNREADABLE, File, usual_name
from exercises._kata.source import fingerprint, same_code
from exercises._kata.text import some

MOST_CANDIDATES = 20  # for one answer
MOST_READ = 1000  # files that are read in the search for oddly named answers


@dataclass(frozen=True)
class Found:
    """A file that may be an answer. It has been read, so its zip need not stay open."""

    entry: File
    content: bytes

    @property
    def path(self) -> str:
        return self.entry.path


@dataclass(frozen=True)
class Answers:
    """What is graded for one student."""

    files: dict[str, Found] = field(default_factory=dict)  # by the answer file's name
    notes: list[Note] = field(default_factory=list)
    starters: list[str] = field(default_factory=list)  # the answer files that are untouched
    late: bool = False

    def to(self, exercise: Exercise) -> dict[str, bytes]:
        names = [name for name in exercise.answer_files if name in self.files]
        return {name: self.files[name].content for name in names}


def collect(
    sent: Iterable[File],
    exercises: list[Exercise],
    known: Recogniser,
    use: Mapping[str, str] | None = None,
) -> Answers:
    """`use` has the files that the teacher has chosen, each with the line that says so."""
    entries, noted = with_zips_opened(sent)
    noted += [notes.UNUSUAL_FILE(path=e.path, why=e.problem) for e in entries if e.problem][:5]
    wanted = {name: exercise for exercise in exercises for name in exercise.answer_files}
    candidates = _candidates(entries, wanted, known, noted)
    for file, where in (use or {}).items():
        _narrow(candidates, file, where, noted)

    files, starters = {}, []
    for name, exercise in wanted.items():
        work = [each for each in candidates[name] if not exercise.is_untouched(name, each.content)]
        if work:
            if chosen := _choose(name, work, exercise, known, noted):
                files[name] = chosen
                if others := [each.path for each in candidates[name] if each not in work]:
                    noted.append(notes.NOT_THE_STARTER(path=chosen.path, starter=others[0]))
        elif candidates[name]:
            files[name] = min(candidates[name], key=lambda each: each.entry.late)
            starters.append(name)

    graded = [found.entry for found in files.values()]
    paths = {entry.path for entry in graded}
    unused = [entry for entry in entries if entry.path not in paths and not entry.is_folder]
    missing = [name for name in wanted if not candidates[name]]
    noted += _absent(missing, [files[name].path for name in starters], graded, unused)
    noted += _unopened(unused) + _changed_core(unused, known)
    return Answers(files, noted, starters, any(entry.late for entry in graded or entries))


def _candidates(
    entries: list[File], wanted: Iterable[str], known: Recogniser, noted: list[Note]
) -> dict[str, list[Found]]:
    candidates: dict[str, list[Found]] = {name: [] for name in wanted}
    readable = [e for e in entries if e.open and not e.is_zip and not is_the_courses(e)]
    readable.sort(key=lambda entry: (not known.by_name(entry), not entry.may_be_work))
    if len(readable) > MOST_READ:
        noted.append(notes.TOO_MANY_FILES(limit=MOST_READ, count=len(readable)))
    for entry in readable[:MOST_READ]:
        try:
            content = entry.read(ANSWER_SIZE)
        except UNREADABLE as error:
            if entry.parts[-1].lower().endswith(".py"):
                why = getattr(error, "strerror", None) or error
                noted.append(notes.UNREADABLE_FILE(path=entry.path, why=str(why)))
            continue
        for name in known.answers_in(entry, content) & candidates.keys():
            if len(candidates[name]) <= MOST_CANDIDATES:
                candidates[name].append(Found(replace(entry, open=None), content))
    for name, found in candidates.items():
        if len(found) > MOST_CANDIDATES:
            noted.append(notes.TOO_MANY_CANDIDATES(limit=MOST_CANDIDATES, name=name))
    return candidates


def _narrow(candidates: dict[str, list[Found]], file: str, where: str, noted: list[Note]) -> None:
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
            noted.append(notes.CHOSEN(path=chosen[0].path, name=name))


def _choose(
    name: str, work: list[Found], exercise: Exercise, known: Recogniser, noted: list[Note]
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
    paths = [found.path for found in different.values()]
    if rivals and merit(rivals[0]) == merit(best):
        noted.append(notes.TIED(name=name, paths=paths))
        return None
    if rivals:
        noted.append(notes.PROVISIONAL(path=best.path, paths=paths))
    elif known.by_name(best.entry) != name:
        noted.append(notes.ODD_NAME(path=best.path, name=name))
    elif "solutions" in best.path.casefold().split("/"):
        noted.append(notes.IN_SOLUTIONS(path=best.path))
    if not best.content.strip():
        noted.append(notes.EMPTY(path=best.path))
    elif not known.looks_like(name, best.content):
        noted.append(notes.WRONG_FILE(path=best.path))
    copies = [found for found in work if fingerprint(found.content) == fingerprint(best.content)]
    punctual = [found for found in copies if not found.entry.late]
    return punctual[0] if best.entry.late and punctual else best


def _absent(
    missing: list[str], starters: list[str], graded: list[File], unused: list[File]
) -> list[Note]:
    """Notes on the answers that are missing or untouched, with what came in their place."""
    # The likeliest files first: a whole copy of the course has a hundred others.
    others = sorted(unused, key=lambda e: (is_the_courses(e), not e.may_be_work, len(e.parts)))
    received = [entry.path for entry in others + graded]
    lacking = {
        notes.MISSING_BUT_OTHERS if others else notes.MISSING: missing,
        notes.ONLY_STARTER_BUT_OTHERS if others else notes.ONLY_STARTER: starters,
    }
    return [kind(names=names, received=received) for kind, names in lacking.items() if names]


def _unopened(unused: list[File]) -> list[Note]:
    """Files that may hold a better answer, but that grading cannot look into."""
    unopened = {
        notes.ARCHIVE: [entry.path for entry in unused if entry.is_other_archive],
        notes.NOTEBOOK: [entry.path for entry in unused if entry.is_notebook],
    }
    return [kind(paths=paths) for kind, paths in unopened.items() if paths]


def _changed_core(unused: list[File], known: Recogniser) -> list[Note]:
    cores = [entry for entry in unused if entry.open and usual_name(entry.parts[-1]) == CORE]
    for entry in cores[:MOST_CANDIDATES]:
        try:
            is_changed = not same_code(entry.read(ANSWER_SIZE), known.core)
        except UNREADABLE:
            is_changed = True
        if is_changed:
            return [notes.CHANGED_CORE(path=entry.path)]
    return []
