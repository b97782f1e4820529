"""The class at a glance: a page for the browser, and a few lines for the terminal.

`overview` gathers the facts, with the help of `tally`, `written` and `copies`. `page` shows them.
"""

from exercises._kata.course import Course
from exercises._kata.grading.assignment import Assignment
from exercises._kata.grading.download import Download
from exercises._kata.grading.marks import Row
from exercises._kata.grading.overview import Overview
from exercises._kata.grading.page import page
from exercises._kata.results import Status


class ClassReport:
    def __init__(self, course: Course, assignment: Assignment, download: Download) -> None:
        self._course = course
        self._overview = Overview(assignment, download)

    def add(self, row: Row) -> None:
        self._overview.add(row)

    def html(self) -> str:
        return page(self._course, self._overview)

    def summary(self) -> str:
        overview, tally = self._overview, self._overview.tally
        lines = [f"Rows with a note to read: {len(overview.decisions)} of {overview.rows}"]
        if unmarked := overview.rows - len(overview.marks):
            lines.append(f"Rows in which nothing was graded: {unmarked} of {overview.rows}")
        lines.append("Tasks most often failed:")
        worst = tally.most_failed()[:5]
        for counts in worst:
            failed, not_started = (
                counts.statuses[Status.FAILED],
                counts.statuses[Status.NOT_STARTED],
            )
            more = f" ({not_started} more did not start it)" if not_started else ""
            lines.append(f"{failed:>5} of {tally.submissions}  {counts.label}{more}")
        if not worst:
            lines.append("  none")
        return "\n".join(lines)
