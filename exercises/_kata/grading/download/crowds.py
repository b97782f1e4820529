"""Notice a "student" who looks like several people: one answer, in several people's places."""

from collections import defaultdict

from exercises._kata.course import UsageError
from exercises._kata.grading.download.files import with_zips_opened
from exercises._kata.grading.download.recognise import is_the_courses
from exercises._kata.grading.notes import note
from exercises._kata.grading.platforms import FOLDERS, PLATFORMS
from exercises._kata.grading.platforms.base import Platform, Submission
from exercises._kata.grading.records import File, usual_name
from exercises._kata.text import some


def check(platform: Platform, sent: list[Submission], answers: set[str]) -> None:
    """Refuse the download if a row is probably several people. If it only may be, add a note."""
    crowds = {}
    some_are_plain = False  # whether any answer lies where a single student's would
    for submission in sent:
        opened, _ = with_zips_opened(submission.files)
        _refuse_a_download(submission, opened)
        copies = _copies_of_each_answer(opened, answers)
        paths = [file.parts for files in copies for file in files]
        some_are_plain |= any(len(parts) == 1 or parts[0] == "exercises" for parts in paths)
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


def _copies_of_each_answer(files: list[File], answers: set[str]) -> list[list[File]]:
    copies = defaultdict(list)
    for file in files:
        if (name := usual_name(file.parts[-1])) in answers and not is_the_courses(file):
            copies[name].append(file)
    return list(copies.values())
