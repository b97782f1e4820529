"""Read the teacher's own corrections and decisions, and tie each to what it was made on.

A *code* names one state of one thing: a student's work, an upload, an essay, or a question. A line
counts only while it covers the present code. So a change of the work needs no code of its own.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import TypeVar

from exercises._kata.course import UsageError
from exercises._kata.grading.assignment import Assignment, find_task, task_name
from exercises._kata.grading.csv_files import Line, as_number, found_in, read_table, unguarded
from exercises._kata.grading.last_run import LastRun
from exercises._kata.grading.notes import DECISIONS, Note

COLUMNS = ["student", "name", "question", "points", "written", "late", "use", "seen", "reason"]
COLUMNS += ["task"]
FILLED_IN = COLUMNS[3:9]  # a blank question has the others
WANTED = f"adjustments need the header student, and any of {', '.join(COLUMNS[3:])}, in English"
ANSWERS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}
# It ends each question in decisions.csv: the decision, its facts, and perhaps the work.
CODE = re.compile(rf"\[(({'|'.join(DECISIONS)}) [0-9a-f]{{6}}([0-9a-f]{{12}})?)\]$")
EVERYONE = "(everyone)"  # under `student`, for a question that is asked once for the whole class
FOR_EVERYONE = tuple(name for name, kind in DECISIONS.items() if kind.get("asked") == "everyone")
ANYTHING = frozenset({*DECISIONS, "work", "upload"} - {"arrived"})  # the start of a code covers it

Meaning = TypeVar("Meaning")


@dataclass(frozen=True, eq=False)
class Adjustment:
    """One line that the teacher has filled in."""

    line: Line
    file: Path
    student: str
    code: str  # of the question that it stands beside, if there is one
    late: bool | None
    reason: str
    points: Decimal | None = None
    written: Decimal | None = None
    use: str = ""
    seen: bool = False
    task: str = ""
    score: Decimal | None = None  # with a task, the number under `points` is its score
    refusal: str = ""  # why none of those is read
    codes: frozenset[str] = frozenset()  # all that it is tied to
    slot: int = 0  # its place among equal lines, in `LastRun.ties`
    is_new: bool = True  # no earlier run has read it
    reach: int = 1  # how many students it names

    @property
    def gist(self) -> str:
        """Stays the same if a spreadsheet saves the line, or the teacher rewords its reason."""
        numbers = [None if n is None else float(n) for n in [self.points, self.written, self.score]]
        kind = "choice" if numbers == [None] * 3 else "mark"
        said = [self.student.casefold().lstrip("0"), *numbers, self.use, self.seen, self.task]
        return f"{kind} {said!a}"

    def covers(self, code: str) -> bool:
        return code.startswith(tuple(self.codes))

    def settles(self, note: Note) -> bool:
        """Other answers than these, such as a file under `use`, make the question go away."""
        is_scored = self.score is not None and note.decision in ("elsewhere", "fault", "absent")
        given = {"seen": self.seen, "points": self.points is not None or is_scored}
        if note.decision == "appeal":  # plain points are not a task's score
            return False
        is_answer = any(given.get(column) for column in note.wording["columns"])
        return is_answer and self.covers(note.code) and not (note.is_personal and self.reach > 1)


def agreed(lines: list[Adjustment], value: Callable[[Adjustment], object], what: str) -> Adjustment:
    """One of several lines that say the same. If they do not, no line wins."""
    first, *others = sorted(lines, key=lambda each: (each.reason == "", each.reason, each.file))
    for other in others:
        if value(other) != value(first):
            places = " and ".join(sorted([first.line.where, other.line.where]))
            raise UsageError(f"{places} disagree on {what}; make them agree")
    return first


def narrowest(lines: Iterable[Adjustment]) -> list[Adjustment]:
    """A line for one student beats a line for their group."""
    lines = list(lines)
    return [each for each in lines if each.reach == min(other.reach for other in lines)]


def choice(
    meanings: Mapping[Adjustment, Meaning], code: str, what: str
) -> tuple[Meaning | None, bool]:
    """What the lines choose, and whether that was decided on the thing that `code` now names.

    An outdated choice is returned too, if there is only one, so that the teacher can confirm it.
    """
    lines = narrowest(meanings)
    if current := [each for each in lines if each.covers(code)]:
        return meanings[agreed(current, meanings.get, what)], True
    is_clear = lines and all(meanings[each] == meanings[lines[0]] for each in lines)
    return meanings[lines[0]] if is_clear else None, False


def filled_lines(path: Path) -> list[Line]:
    """The lines that say something. A question that is still blank is left out."""
    table = read_table(path, lambda keys: "student" in keys, WANTED)
    for column, header in table.headers.items():
        if column not in COLUMNS:
            raise UsageError(f"{path}: no column can be called {header!r}; {WANTED}")
    return [line for line in table.lines if any(line[column] for column in FILLED_IN)]


def key_of(line: Line) -> str:
    """The same for two lines that say the same, however a spreadsheet has saved them."""
    cells = [_student(line), *(unguarded(line[column]) for column in FILLED_IN)]
    cells += [line["task"]] if line["task"] else []
    return "|".join(cells).replace(",", ".").casefold()


def tied_lines(
    lines: list[Line], file: Path, assignment: Assignment, last: LastRun
) -> list[Adjustment]:
    """One file's lines, in their order, each tied to its codes."""
    read = [_read(line, file, assignment) for line in lines]
    tied: dict[Adjustment, Adjustment] = {}
    taken: dict[str, list[int]] = {}
    for each in sorted(read, key=lambda each: (not each.code, each.code, each.reason)):
        known, slots = last.ties.get(each.gist, []), taken.setdefault(each.gist, [])
        fitting = [n for n, codes in enumerate(known) if n not in slots and _has(codes, each.code)]
        slots.append(fitting[-1] if fitting else max([len(known) - 1, *slots]) + 1)
        codes = set(known[slots[-1]]) if fitting else _first_codes(each, last)
        is_new = not fitting and key_of(each.line) not in (last.answered or {})
        tied[each] = replace(each, codes=frozenset(codes), slot=slots[-1], is_new=is_new)
    return [tied[each] for each in read]


def _has(codes: Iterable[str], start: str) -> bool:
    return not start or any(code.startswith(start) for code in codes)


def _first_codes(line: Adjustment, last: LastRun) -> set[str]:
    """A line with no code is about the last report, which the teacher was reading."""
    if found := CODE.search(line.line["question"]):
        thing = "upload" if found[2] == "whose" else "work"
        codes = {found[1], f"{thing} {found[3]}"} if found[3] else {found[1]}
    elif last.answered is not None:
        codes = set(last.answered.get(key_of(line.line), ANYTHING))
    else:
        shown = {code for row in last.by_label.find(line.student) for code in row.codes}
        codes = shown if last.rows else set(ANYTHING)
    if line.use and last.answered is not None:  # the first format did not tie every choice
        codes |= {"upload"} if _has(codes, "file") else {"upload", "file"}
    return {code for code in codes if line.student != EVERYONE or code.startswith(FOR_EVERYONE)}


def _read(line: Line, file: Path, assignment: Assignment) -> Adjustment:
    points, written = (line.number(name) if line[name] else None for name in FILLED_IN[:2])
    student, use, late = _student(line), unguarded(line["use"]), _yes_or_no(line, "late")
    seen, most = bool(_yes_or_no(line, "seen")), assignment.written_points
    task, score = "", None
    with found_in(line.where):
        if written is not None and not most:
            raise UsageError("a mark under written needs `written_points` in the assignment file")
        if written is not None and not 0 <= written <= most:
            raise UsageError(f"written must be from 0 to {as_number(most)}, not {written}")
        if student == EVERYONE and (points is not None or late is not None or use):
            raise UsageError(f"a line for {EVERYONE} can have only written, seen and reason")
        if line["task"]:
            exercise, spec = find_task(line["task"], assignment.exercises)
            task, score, points, full = task_name(exercise, spec), points, None, spec.points
            if score is None or not 0 <= score <= full:
                raise UsageError(f"with the task {task}, points is its score, from 0 to {full}")

    found = CODE.search(line["question"])
    code = found[1] if found else ""
    adjustment = Adjustment(line, file, student, code, late, unguarded(line["reason"]))
    for column in ["points", "written"] if found else []:
        kind = DECISIONS[code.split()[0]]
        if line[column] and column not in kind["columns"] + kind.get("also", []):
            why = f"“{kind['title']}” takes no number under {column}"
            return replace(adjustment, refusal=f"{why}; put it on a line of its own")
    if code.startswith("appeal") and points is not None:
        return replace(adjustment, refusal="a task's score needs the task's name under task")
    adjustment = replace(adjustment, points=points, written=written, task=task, score=score)
    return replace(adjustment, use=use, seen=seen)


def _student(line: Line) -> str:
    """decisions.csv puts a ' before an id that a spreadsheet would turn into a number or a date."""
    return unguarded(line["student"]).removeprefix("'")


def _yes_or_no(line: Line, column: str) -> bool | None:
    if line[column] and line[column].casefold() not in ANSWERS:
        raise UsageError(f"{line.where}: {column} must be yes or no, not {line[column]!r}")
    return ANSWERS.get(line[column].casefold())
