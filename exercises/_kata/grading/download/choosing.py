"""Of a student's candidates for one answer, choose the one to grade, and tell if it is late."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from exercises._kata.grading.adjustments import Adjustment, choice
from exercises._kata.grading.download.recognise import Recogniser
from exercises._kata.grading.notes import Note, digest, note
from exercises._kata.grading.platforms import FOLDERS
from exercises._kata.grading.platforms.base import Platform, Submission
from exercises._kata.grading.records import File
from exercises._kata.source import fingerprint, same_code

Named = Mapping[Adjustment, "Found"]  # the file that each of the teacher's lines names


@dataclass(frozen=True)
class Found:
    """A file that may be an answer. It has been read, so its zip need not stay open."""

    entry: File
    content: bytes
    turn: int  # 0 if it is in the student's earliest submission
    platform: Platform

    @property
    def path(self) -> str:
        return self.entry.path

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.content)


def choose(
    name: str, work: list[Found], named: Named, known: Recogniser, last_codes: Collection[str]
) -> tuple[Found | None, list[Note], list[str]]:
    """The teacher's choice, or else the best of the latest real work; its notes; and its codes."""

    def merit(found: Found) -> tuple[int, ...]:
        """The reasons to prefer a file, the strongest first."""
        entry = found.entry
        folders = [part.casefold() for part in entry.parts[:-1]]
        return (
            known.looks_like(name, found.content),
            found.turn,
            known.by_name(entry) == name,
            entry.version,
            "solutions" not in folders,
            folders[-1:] == [known.home[name].name],
            not folders,
        )

    different: dict[str, Found] = {}  # of equal files, the best stands for all
    for found in sorted(_without_repeats(work), key=merit, reverse=True):
        different.setdefault(found.fingerprint, found)
    code = f"file {digest(sorted(different))}"
    wanted, is_current = choice({line: f.fingerprint for line, f in named.items()}, code, name)
    as_told = [found for found in named.values() if found.fingerprint == wanted]
    best = max(as_told or different.values() or named.values(), key=merit)

    # A repair is a decision too. It must not hide work that the last report did not show.
    hidden = sorted({each.fingerprint for each in work if each.turn < best.turn})
    repair = f"repair {digest([best.fingerprint, hidden])}"
    was_shown = not last_codes or repair in last_codes or f"file {digest(hidden)}" in last_codes
    hides_new_work = best.platform is FOLDERS and hidden and not was_shown
    codes = [code] if hides_new_work else [code, repair]

    rivals = [f for f in different.values() if named or hides_new_work or f.turn >= best.turn]
    contents = {each.path: each.content for each in rivals}
    facts = {"name": name, "path": best.path, "paths": list(contents), "contents": contents}
    facts["evidence"] = sorted(different)
    is_personal = any(line.reach == 1 for line in named)
    notes = []
    if is_current:
        notes.append(note("chosen_among" if rivals[1:] else "chosen", **facts))
    elif wanted:
        notes.append(replace(note("chosen_earlier", **facts), is_personal=is_personal))
    elif rivals[1:] and merit(rivals[1]) == merit(best):
        return None, [replace(note("tied", **facts), is_personal=is_personal)], [code]
    elif rivals[1:]:
        notes.append(replace(note("provisional", **facts), is_personal=is_personal))
    elif known.by_name(best.entry) != name:
        notes.append(note("odd_name", path=best.path, name=name))
    elif "solutions" in best.path.casefold().split("/"):
        notes.append(note("in_solutions", path=best.path))
    if earlier := [each.path for each in different.values() if each not in rivals]:
        notes.append(note("replaced_file", path=best.path, earlier=earlier))
    if not best.content.strip():
        notes.append(note("empty", path=best.path))
    elif not known.looks_like(name, best.content):
        notes.append(note("wrong_file", path=best.path))
    return best, notes, codes


def _without_repeats(work: list[Found]) -> list[Found]:
    """A file that came earlier is no new work, unless the student has gone back to it."""
    kept: list[list[Found]] = []
    for _, group in groupby(work, key=lambda found: found.turn):
        files = list(group)
        platform, contents = files[0].platform, {found.fingerprint for found in files}
        same = [n for n, old in enumerate(kept) if contents <= {found.fingerprint for found in old}]
        between = {old[0].platform for old in kept[same[-1] + 1 :]} if same else set()
        if not between or platform in between - {FOLDERS}:
            kept.append(files)
    return [found for files in kept for found in files]


def is_late(best: Found, work: list[Found], sent: list[Submission]) -> bool:
    """Only a late file that changes the work is late. A repair is as late as what it replaces."""
    same = [found for found in work if found is best or same_code(found.content, best.content)]
    first = same[0] if same else best
    if first.platform.tells_lateness:
        return all(found.entry.late for found in same if found.platform.tells_lateness)
    if earlier := [f for f in work if f.platform.tells_lateness and f.turn < first.turn]:
        return is_late(earlier[-1], work, sent)
    files = [f for each in sent[: first.turn] if each.platform.tells_lateness for f in each.files]
    return bool(files) and all(file.late for file in files)
