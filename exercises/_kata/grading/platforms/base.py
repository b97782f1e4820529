"""What the other stages may ask of a platform, and the records that it answers with."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from exercises._kata.grading.csv_files import Line, Table
from exercises._kata.grading.notes import Note, digest
from exercises._kata.grading.records import File, Identity

NO_MARKS = "\0"  # in place of a roster's column, when only the names are wanted
Tops = Mapping[str, File]  # a download's top-level files and folders, by name


@dataclass(frozen=True)
class Claim:
    """What a top-level name says about its file or folder."""

    owners: tuple[Identity, ...] = ()  # none, for a file of the platform's own
    file: str = ""  # what the student called the file, if the platform renamed it
    version: int = 0
    late: bool = False
    note: Note | None = None


@dataclass(frozen=True, eq=False)
class Submission:
    """All that one download holds from one student or group."""

    who: Identity
    platform: "Platform"
    owners: tuple[Identity, ...] = ()  # `who` alone, unless the platform lists a group's members
    files: list[File] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    # Its names in the download. The last one is no other submission's.
    places: list[str] = field(default_factory=list)
    download: int = 0  # 0 for the first one that the teacher named
    group: str = ""  # the roster's group, if the submission is a whole group's
    aliases: list[str] = field(default_factory=list)  # its names in later downloads that repeat it
    is_assigned: bool = False  # it is this student's only because the teacher says so
    is_shared: bool = False  # several people may get the feedback on it
    is_lent: bool = False  # someone who would get the feedback on it is not marked on it

    @property
    def work(self) -> str:
        return digest(sorted({file.digest for file in self.files}), 12)

    @property
    def version(self) -> int:
        return max((file.version for file in self.files), default=0)


@dataclass(frozen=True, eq=False)
class Person:
    """One line of a roster."""

    who: Identity
    line: Line
    maximum: Decimal | None = None  # what the platform marks this assignment out of
    mark: str = ""  # the platform's present mark, as the roster has it
    is_excused: bool = False
    is_late: bool | None = None  # None if the roster does not say that the work was handed in
    unread_status: str = ""
    note: Note | None = None
    alias: str = ""  # how an anonymous download names this person

    @property
    def group(self) -> str:
        return self.line["group"]


@dataclass(frozen=True)
class Roster:
    platform: "Platform"
    people: list[Person]
    title: str = ""  # the header of the column that holds this assignment's marks
    tells_lateness: bool = False
    warnings: tuple[Note, ...] = ()


class Platform:
    """Only `claims` is required. The other defaults suit a platform that takes nothing back."""

    name: str  # as --layout takes it
    title: str
    gives_school_ids = False  # a download has the school's own ids, and not the platform's
    crowd_advice = ""  # only if a name can fit by chance: what to do if it stands for many people
    tells_lateness = False  # the names in a download do
    has_late_policy = False  # it takes its own late penalty from an imported mark
    marks_groups_as_one = False  # one member's imported mark goes to the whole group
    takes_marks = False
    takes_feedback = False

    def claims(self, tops: Tops) -> dict[str, Claim]:
        """Say whose each top-level name is. Leave out the names that are not this platform's."""
        raise NotImplementedError

    def people_among(self, copies: list[File]) -> list[str]:
        """Given one submission's copies of an answer, list the places that may be two people's."""
        return []

    def shares_ids_with(self, other: "Platform", has_groups: bool) -> bool:
        """Whether one id means one person, in a download of the one and a roster of the other."""
        return True

    def is_roster(self, columns: Collection[str]) -> bool:
        return False

    def roster(self, table: Table, column: str | None) -> Roster:
        """Read a table that `is_roster` accepts. `column` is the title that the teacher gave."""
        raise NotImplementedError

    def fit_mark(self, person: Person, mark: Decimal) -> tuple[Decimal, list[Note]]:
        """The mark to import, which is already scaled, and notes on what the platform will do."""
        return mark, []

    def import_lines(self, roster: Roster, marks: Mapping[Person, Decimal]) -> list[list[str]]:
        """The lines of import.csv, with a line only for those who have a mark."""
        raise NotImplementedError

    def feedback_name(self, submission: Submission, graded: list[int]) -> str | None:
        """The feedback's name in the zip, if it can arrive. `graded` has those files' versions.

        A name that ends in .zip asks for the text to be zipped.
        """
        return None
