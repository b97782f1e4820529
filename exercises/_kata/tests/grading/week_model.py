"""A week of grading, as plainly as it can be said. It shares no code with `grade`.

The model knows what the teacher was looking at when each line was written, which `grade` has to
work out. From that it says what each mark must be, and who must wait.
"""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

NAMES = {"101": "Lee, Ann", "102": "Ray, Bob", "103": "Fox, Cy"}
TEAM, MEMBERS = "Team", ("101", "102")
LATE_PENALTY = 50


class Work(NamedTuple):
    """The content of one answer file. No two have the same number."""

    number: int
    passes: int  # how many of its first tasks
    essay: str


class Upload(NamedTuple):
    """A file on Canvas or, with no `file_id`, a repair in the teacher's folder."""

    sender: str  # a student's id, or TEAM
    work: Work
    file_id: int = 0
    is_late: bool = False


class Decision(NamedTuple):
    kind: str
    value: object
    seen: dict  # for each student whom it names, the work or the essay that the report showed


@dataclass
class Model:
    task_points: list[int]
    downloads: list[list[Upload]] = field(default_factory=list)  # in the order of their making
    given_to: dict[Upload, tuple[str, ...]] = field(default_factory=dict)
    decisions: list[Decision] = field(default_factory=list)
    rulings: dict[int, str] = field(default_factory=dict)  # "drop" or "award", by the task's number

    def owners(self, upload):
        return self.given_to.get(upload, MEMBERS if upload.sender == TEAM else (upload.sender,))

    def uploads(self, student):
        everything = dict.fromkeys(upload for download in self.downloads for upload in download)
        return [upload for upload in everything if student in self.owners(upload)]

    def graded(self, student):
        """The last new work to arrive, as it first arrived."""
        firsts = {}
        for upload in sorted(self.uploads(student), key=lambda each: each.file_id):
            firsts.setdefault(upload.work, upload)
        return max(firsts.values(), key=lambda each: each.work.number, default=None)

    def state(self, student):
        graded = self.graded(student)
        return graded and graded.work, frozenset(each.work for each in self.uploads(student))

    def essay(self, student):
        return self.graded(student).work.essay if self.graded(student) else ""

    def made(self, kind, student):
        return [each for each in self.decisions if each.kind == kind and student in each.seen]

    def current(self, kind, student):
        return [d for d in self.made(kind, student) if d.seen[student] == self.state(student)]

    def own_first(self, kind, student):
        """A line for one student beats a line for their group."""
        made = self.made(kind, student)
        return [each for each in made if len(each.seen) == 1] or made

    def written_marks(self, student):
        made = self.own_first("written", student)
        return {each.value for each in made if each.seen[student] == self.essay(student)}

    def outdated_points(self, student):
        current = self.current("points", student)
        return [each.value for each in self.made("points", student) if each not in current]

    def has_conflict(self):
        told = [{each.value for each in self.own_first("late", student)} for student in NAMES]
        told += [scores for student in NAMES for scores in self.appeals(student).values()]
        return any(len(values) > 1 for values in told + list(map(self.written_marks, NAMES)))

    def has_conflict_on_other_work(self):
        """While it is open which file counts, an earlier one may be the one that is graded."""
        return any(
            a.kind == b.kind == "written" and a.seen == b.seen and a.value != b.value
            for a in self.decisions
            for b in self.decisions
        )

    def appeals(self, student):
        """For each task with an appeal, the scores that were given to the present work."""
        made = {
            n: self.own_first(f"task {n}", student) for n in range(1, 6) if n not in self.rulings
        }
        state = self.state(student)
        return {n: {d.value for d in made[n] if d.seen[student] == state} for n in made if made[n]}

    def maximum(self):
        points = enumerate(self.task_points, start=1)
        return 10 + sum(each for number, each in points if self.rulings.get(number) != "drop")

    def points_are_in_doubt(self, student):
        is_answered = self.current("kept", student) or self.current("replaced", student)
        return any(self.outdated_points(student)) and not is_answered

    def is_late(self, student):
        if told := self.own_first("late", student):
            return told[0].value
        graded, on_canvas = self.graded(student), [u for u in self.uploads(student) if u.file_id]
        if graded and not graded.file_id:  # a repair is as late as what it replaces
            earlier = [each for each in on_canvas if each.work.number < graded.work.number]
            graded = max(earlier, key=lambda each: (each.work.number, -each.file_id), default=None)
        return bool(graded and graded.is_late)

    def tests(self, student):
        graded, appeals, total = self.graded(student), self.appeals(student), 0
        for number, points in enumerate(self.task_points, start=1):
            ruling = self.rulings.get(number)
            if number in appeals:
                total += min(appeals[number])
            elif graded and ruling != "drop" and (ruling or number <= graded.work.passes):
                total += points
        return total

    def mark(self, student):
        """None if the student must wait outside import.csv."""
        marks = self.written_marks(student)
        if not marks and not self.essay(student) and not self.made("written", student):
            is_settled = not self.graded(student) or self.made("blank", student)
            marks = {0} if is_settled else set()
        if (
            not marks
            or self.points_are_in_doubt(student)
            or not all(self.appeals(student).values())
        ):
            return None
        earned = Decimal(self.tests(student) + marks.pop())
        earned -= earned * LATE_PENALTY / 100 if self.is_late(student) else 0
        points = [each.value for each in self.current("points", student)]
        points += self.outdated_points(student) if self.current("kept", student) else []
        return max(0, earned + sum(points))
