"""Decide a download's one layout, and sort its files into submissions."""

import contextlib
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from exercises._kata.course import Course, UsageError
from exercises._kata.grading.download.files import (
    ZIP_SIZE,
    is_litter,
    list_folder,
    list_zip,
    with_zips_opened,
)
from exercises._kata.grading.download.recognise import is_the_courses
from exercises._kata.grading.names import alphabetical
from exercises._kata.grading.notes import note
from exercises._kata.grading.platforms import FOLDERS, PLATFORMS
from exercises._kata.grading.platforms.base import Claim, Platform, Submission
from exercises._kata.grading.platforms.folders import like_people
from exercises._kata.grading.records import UNREADABLE, File, Identity, grouped, usual_name
from exercises._kata.source import fingerprint
from exercises._kata.text import some

CLASS_ENTRIES = 200_000
UNZIP = "unzip it, and grade the folder"


@dataclass(frozen=True)
class Download:
    name: str
    platform: Platform
    submissions: list[Submission]  # sorted by name
    not_placed: list[str]  # files that are neither a student's nor the platform's


@contextlib.contextmanager
def open_download(
    path: Path, course: Course, layout: str | None = None, number: int = 0
) -> Iterator[Download]:
    """The students' files can be read until the block ends. `number` is 0 for the first download.

    A given layout is never doubted, except in a later download in which it finds nobody.
    """
    if not path.exists():
        raise UsageError(f"there is no {str(path)!r}; give a folder or a zip of submissions")
    with contextlib.nullcontext() if path.is_dir() else _class_zip(path) as archive:
        entries = list(list_zip(archive) if archive else list_folder(path))
        yield download_of(entries, path.resolve().name, course, layout, number)


def download_of(
    entries: list[File], name: str, course: Course, layout: str | None, number: int
) -> Download:
    download = _sort(entries, name, course, PLATFORMS.get(layout or ""), number)
    if number and not download.submissions:
        download = _sort(entries, name, course, None, number)
    if not download.submissions:
        why = f" as {download.platform.name}; not placed: {some(download.not_placed)}"
        raise UsageError(f"{name} holds no submissions{why if download.not_placed else ''}")
    return _as_later(download, number) if number else download


def _as_later(download: Download, number: int) -> Download:
    """Put the download's name before every path, to tell its files from the earlier ones."""
    top, submissions = download.name, []
    for each in download.submissions:
        files = [replace(file, shown=f"{top}/{file.path}") for file in each.files]
        places = [f"{top}/{place}" for place in each.places]
        submissions.append(replace(each, files=files, places=places, download=number))
    not_placed = [f"{top}/{path}" for path in download.not_placed]
    return replace(download, submissions=submissions, not_placed=not_placed)


def _class_zip(path: Path) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(path, metadata_encoding="utf-8")
    except UnicodeError:
        raise UsageError(f"the names in {path} are not UTF-8; {UNZIP}") from None
    except UNREADABLE as error:
        raise UsageError(f"cannot read {path} as a zip: {error}") from None
    if len(archive.infolist()) > CLASS_ENTRIES:
        archive.close()
        raise UsageError(f"{path} has over {CLASS_ENTRIES:,} files; {UNZIP}")
    return archive


def _sort(
    listed: list[File], label: str, course: Course, given: Platform | None, number: int
) -> Download:
    entries = [entry for entry in listed if not is_litter(entry.parts[0])]
    answers = {name for exercise in course.exercises for name in exercise.answer_files}
    wrappers: list[str] = []
    not_placed: list[str] = []
    while not _platforms(entries, given):
        if _is_one_submission(entries, answers, course, wrapped=bool(wrappers)):
            name = wrappers.pop() if wrappers else label.removesuffix(".zip")
            entries = [replace(entry, parts=(name, *entry.parts)) for entry in entries]
            break
        if (wrapper := _wrapper(entries)) is None:
            break
        wrappers.append(wrapper)
        not_placed += [entry.path for entry in entries if entry.parts[0] != wrapper]
        entries = _inside(wrapper, entries)

    platform = given or _decide(entries)
    claims = _claims(entries, platform)
    if wrappers and platform is FOLDERS and len({each.owners for each in claims.values()}) == 1:
        doubt = note("wrapped", folders="/".join(wrappers))  # which folder is the student?
        claims = {top: replace(claim, note=doubt) for top, claim in claims.items()}
    submissions = _submissions(entries, claims, platform, show_tops=number > 0)
    not_placed += [e.path for e in entries if e.parts[0] not in claims and not e.is_folder]
    if platform.crowd_advice and not given:  # the other platforms' names leave no doubt
        _check_for_crowds(platform, submissions, answers)
    return Download(label, platform, submissions, sorted(not_placed))


def _tops(entries: list[File]) -> dict[str, File]:
    tops = {entry.parts[0]: File(entry.parts[:1]) for entry in entries}  # a zip may omit folders
    return tops | {entry.parts[0]: entry for entry in entries if len(entry.parts) == 1}


def _with_work(entries: list[File]) -> set[str]:
    """The top-level names that are, or hold, something that may be a student's code."""
    return {entry.parts[0] for entry in entries if entry.may_be_work}


def _inside(folder: str, entries: list[File]) -> list[File]:
    inner = [e for e in entries if e.parts[0] == folder and len(e.parts) > 1]
    return [replace(e, parts=e.parts[1:]) for e in inner if not is_litter(e.parts[1])]


def _wrapper(entries: list[File]) -> str | None:
    """The one folder that holds the whole class, if there is one."""
    students = list(FOLDERS.claims(_tops(entries)))
    if len(students) != 1:
        return None
    inner = _inside(students[0], entries)
    is_a_class = _platforms(inner, None) or like_people(FOLDERS.claims(_tops(inner)))
    return students[0] if is_a_class else None


def _is_one_submission(
    entries: list[File], answers: set[str], course: Course, wrapped: bool
) -> bool:
    """Whether the top level holds answers or exercise folders, and not a class."""
    own = answers | {"exercises"} | {exercise.name for exercise in course.exercises}
    tops = {e.parts[0] for e in entries if e.is_zip or usual_name(e.parts[-1]) in answers}
    others = {name for name in tops if usual_name(name) not in own}
    if others != tops:
        return len(others - {"solutions"}) < 2
    # If all the code is loose files, they are the wrapping folder's own oddly named answers.
    depths = {len(entry.parts) for entry in entries if entry.may_be_work}
    return wrapped and depths == {1} and not tops


def _platforms(entries: list[File], given: Platform | None) -> dict[str, dict[str, Claim]]:
    """For each platform that some students' names fit, its name and its claims."""
    free, with_work = _tops(entries), _with_work(entries)
    fits = {}
    for platform in [given] if given else PLATFORMS.values():
        claims = {} if platform is FOLDERS else platform.claims(free)
        # A loose pattern can fit a stray file, such as marks_2026_11_12.csv.
        is_stray = platform.crowd_advice and with_work and not with_work & claims.keys()
        if any(claim.owners for claim in claims.values()) and not is_stray:
            fits[platform.name] = claims
            free = {top: entry for top, entry in free.items() if top not in claims}
    return fits


def _decide(entries: list[File]) -> Platform:
    fits = _platforms(entries, None)
    if len(fits) == 1:
        [claims] = fits.values()
        added = _added_by_hand(entries, claims)
        if len(added) >= len({claim.owners for claim in claims.values() if claim.owners}):
            fits[FOLDERS.name] = added
    if len(fits) > 1:
        both = " and ".join(f"{name} ({some(sorted(claims), 3)})" for name, claims in fits.items())
        raise UsageError(
            f"the names fit more than one layout: {both}. Name each download after `grade`, "
            f"or choose with --layout {' or --layout '.join(fits)}"
        )
    return PLATFORMS[next(iter(fits), FOLDERS.name)]


def _added_by_hand(entries: list[File], claims: dict[str, Claim]) -> dict[str, Claim]:
    """Folders and zips among a platform's files, such as work that came by email."""
    unclaimed = _with_work(entries) - claims.keys()
    return FOLDERS.claims({top: entry for top, entry in _tops(entries).items() if top in unclaimed})


def _claims(entries: list[File], platform: Platform) -> dict[str, Claim]:
    claims = platform.claims(_tops(entries))
    if platform is FOLDERS or not any(claim.owners for claim in claims.values()):
        return claims
    doubt = note("added_by_hand", platform=platform.title)
    added = _added_by_hand(entries, claims)
    return claims | {name: replace(claim, note=doubt) for name, claim in added.items()}


def _submissions(
    entries: list[File], claims: dict[str, Claim], platform: Platform, show_tops: bool
) -> list[Submission]:
    files = grouped([e for e in entries if not e.is_folder], lambda entry: entry.parts[0])
    folders = Counter(owner for claim in claims.values() for owner in claim.owners)

    sent: dict[Identity, Submission] = {}
    tops = _tops(entries)
    for top, claim in sorted(claims.items()):
        place = top if top in tops and not tops[top].is_folder else f"{top}/"
        for owner in claim.owners:
            # macOS stores an accent as a second character.
            who = replace(owner, name=unicodedata.normalize("NFC", owner.name))
            submission = sent.setdefault(who, Submission(who, platform, claim.owners))
            is_shown = show_tops or folders[owner] > 1
            submission.files.extend(_as_sent(e, claim, is_shown) for e in files.get(top, []))
            submission.places.extend([place, place + who.name] if claim.owners[1:] else [place])
            if claim.note and claim.note not in submission.notes:
                submission.notes.append(claim.note)

    namesakes = Counter(str(who) for who in sent)
    for who, submission in sent.items():
        if namesakes[str(who)] > 1:
            submission.notes.append(note("namesake", key=who.key))
    return [sent[who] for who in sorted(sent, key=alphabetical)]


def _as_sent(entry: File, claim: Claim, is_shown: bool) -> File:
    """The entry as its student would name it. Notes show the download's name if it tells more."""
    parts = entry.parts[1:] or (claim.file or entry.parts[0],)
    digest = "/".join(parts)  # for a file that cannot be read
    with contextlib.suppress(*UNREADABLE):
        digest = "" if any(map(is_litter, parts)) else fingerprint(entry.read(ZIP_SIZE))
    entry = replace(entry, parts=parts, shown=entry.path if is_shown else "")
    return replace(entry, version=claim.version, late=claim.late, digest=digest)


def _check_for_crowds(platform: Platform, sent: list[Submission], answers: set[str]) -> None:
    """Refuse a "student" with one answer in several people's places. If unsure, add a note."""
    crowds = {}
    some_are_plain = False  # whether any answer lies where a single student's would
    for submission in sent:
        opened, _ = with_zips_opened(submission.files)
        _refuse_a_download(submission, opened)
        own = [f for f in opened if usual_name(f.parts[-1]) in answers and not is_the_courses(f)]
        copies = grouped(own, lambda file: usual_name(file.parts[-1])).values()
        some_are_plain |= any(len(file.parts) == 1 or file.parts[0] == "exercises" for file in own)
        places = max(map(platform.people_among, copies), key=len, default=[])
        if len(places) > 1:
            crowds[submission] = places

    # Folders have no ids. In names such as hw_1_2023002_ann.zip, everyone's "id" is the same.
    names, ids = {each.who.name for each in sent}, {each.who.student_id for each in sent}
    in_doubt = len(names) == 1 or len(ids) == 1
    for submission, places in crowds.items():
        if in_doubt:
            is_crowd = len(places) > 2 or not some_are_plain
        else:
            is_crowd = len(places) > 3 and not some_are_plain
        if is_crowd:
            problem = f"{submission.who.name!r} looks like several people: {some(places)}"
            raise UsageError(f"{problem}. {platform.crowd_advice}")
        if in_doubt or not some_are_plain:
            submission.notes.append(note("several_people", places=places))


def _refuse_a_download(submission: Submission, files: list[File]) -> None:
    """Two downloads in one folder would otherwise be graded as two students."""
    work = [file for file in files if file.may_be_work]
    names = {part: File((part,)) for file in work for part in file.parts[:-1]}
    names |= {file.parts[-1]: file for file in work}
    for platform in [] if submission.who.student_id else PLATFORMS.values():
        claims = {} if platform is FOLDERS else platform.claims(names)
        people = sorted({owner.name for claim in claims.values() for owner in claim.owners})
        if len(people) > 1:
            raise UsageError(
                f"{submission.places[0]} looks like a {platform.title} download, with the work of "
                f"{some(people, 3)}. Name each download after `grade`, the earliest first. If it "
                "really is one student, give --layout"
            )
