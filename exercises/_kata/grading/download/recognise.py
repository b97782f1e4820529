"""Tell which answer a file is, by its name and by what it defines. No file is ever run."""

import re

from exercises._kata.course import Course, Exercise
from exercises._kata.grading.records import File, usual_name
from exercises._kata.source import parsed

CORE = "scheduler.py"
# Not the parser, since an answer with a syntax error is still that answer.
DEFINITION = re.compile(rb"(?:^|\r|\A\xef\xbb\xbf)(?:async +def|def|class) +([A-Za-z]\w*)", re.M)
EXERCISE_FOLDER = re.compile(r"\d+_\w+")


def is_the_courses(entry: File) -> bool:
    """Whether the file came with the course, so that it is nobody's answer."""
    *folders, name = [part.casefold() for part in entry.parts]
    for folder, inner in zip(folders, folders[1:], strict=False):
        if folder == "solutions" and EXERCISE_FOLDER.fullmatch(inner):
            return True
        if inner == "checks" and EXERCISE_FOLDER.fullmatch(folder):
            return True
    return usual_name(name) == CORE or name.startswith(("test_", "given_"))


def defined_in(source: bytes) -> set[bytes]:
    return set(DEFINITION.findall(source)) - {b"main"}


class Recogniser:
    """Knows every answer file of the course, assigned or not, and the core."""

    def __init__(self, course: Course) -> None:
        self.core = (course.root / CORE).read_bytes()
        self._defines = {CORE: defined_in(self.core)}
        self.home: dict[str, Exercise] = {}  # by the answer file's name
        for exercise in course.exercises:
            in_place = exercise.read_answer(exercise.folder)
            for name in exercise.answer_files:
                starter = exercise.starter(name)
                self._defines[name] = defined_in(starter or in_place.get(name, b""))
                self.home[name] = exercise
        self._by_usual_name = {usual_name(name): name for name in self.home}

    def by_name(self, entry: File) -> str | None:
        return self._by_usual_name.get(usual_name(entry.parts[-1]))

    def looks_like(self, answer: str, source: bytes) -> bool:
        wanted = self._defines[answer]
        return bool(wanted & defined_in(source) if wanted else source.strip())

    def answers_in(self, entry: File, source: bytes) -> set[str]:
        """The answer files that this file may be meant as."""
        named = self.by_name(entry)
        if named and self.looks_like(named, source):
            return {named}
        found = self._by_content(entry, source)
        if found and not entry.parts[-1].lower().endswith(".py") and parsed(source) is None:
            found = set()  # a report or a web page that quotes the code
        return found | {named} if named else found

    def _by_content(self, entry: File, source: bytes) -> set[str]:
        defined = defined_in(source)
        shared = {
            name: wanted & defined
            for name, wanted in self._defines.items()
            if wanted and 2 * len(wanted & defined) >= len(wanted)  # some tasks may be left out
        }

        # A file is what it shares the most names with. So a copy of the core is not taken for
        # 01's answer, although it defines all of 01's names.
        def is_closer(other: str, name: str) -> bool:
            if shared[name] == shared[other]:
                return len(self._defines[other]) < len(self._defines[name])
            return shared[name] < shared[other]

        found = {name for name in shared if not any(is_closer(other, name) for other in shared)}
        if shared.get(CORE) == self._defines[CORE]:
            found = {name for name in found if shared[name] - shared[CORE]}
        found.discard(CORE)
        # A handout does not know the other weeks' exercises, but their folders give them away.
        match entry.parts[-3:-1]:
            case ("exercises", folder) if EXERCISE_FOLDER.fullmatch(folder):
                return {name for name in found if folder.startswith(self.home[name].name)}
        return found
