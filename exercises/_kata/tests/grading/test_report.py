"""report.html and the terminal's summary. CI also opens the page in a browser."""

import shutil
from html.parser import HTMLParser
from urllib.parse import unquote
from xml.etree.ElementTree import TreeBuilder

from exercises._kata.grading.report.markup import tag
from exercises._kata.grading.written import Gap
from exercises._kata.tests.grading.classroom import Classroom
from exercises._kata.tests.toy import RIGHT, STARTER, answer, write

GAP = "raise NotImplementedError"
TRIPLES = answer("return 3 * n")
OWN = answer("return n + n", top="# Adding felt safer than multiplying")


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.builder = TreeBuilder()
        self.feed(markup)
        self.root = self.builder.close()

    def handle_starttag(self, name, attributes):
        self.builder.start(name, dict(attributes))
        if name == "meta":
            self.builder.end(name)

    def handle_endtag(self, name):
        self.builder.end(name)

    def handle_data(self, data):
        self.builder.data(data)

    def texts(self, section, path="."):
        found = self.root.findall(f".//section[@id='{section}']/{path}")
        return [words(each) for each in found]

    def rows(self, section, table=1):
        found = self.root.findall(f".//section[@id='{section}']/table[{table}]/tbody/tr[td]")
        return [[words(cell) for cell in row] for row in found]

    def students(self):
        bodies = self.root.findall(".//tbody[@id]")
        return [[words(cell) for row in body for cell in row] for body in bodies]


def words(element):
    return " ".join(" ".join(element.itertext()).split())


def linked(file, *names):
    return " ".join(f"{name} · {file}" for name in names)


class Reported(Classroom):
    def report(self, answers, *options):
        self.submit({f"{name}/sums.py": source for name, source in answers.items()})
        self.grade(*options)
        return Page((self.out / "report.html").read_text(encoding="utf-8"))

    def roster(self, text):
        write(self.scratch / "roster.csv", text)
        return "--roster", self.scratch / "roster.csv"


class Counts(Reported):
    def test_not_started_is_not_failed_and_an_absent_student_is_neither(self):
        self.submit({"eve/notes.txt": "Sorry", "stray.txt": "Whose?"})
        page = self.report(
            {"ann": RIGHT, "bob": TRIPLES, "cat": answer(halve=GAP), "dan": STARTER},
            *self.roster("student,student_id\nann,1\nbob,2\ncat,3\ndan,4\neve,5\nfay,6\n"),
        )
        self.assertEqual(
            [row[:5] for row in page.rows("tasks")],
            [["1. Double", "2", "1", "1", "1"], ["2. Halve", "2", "0", "2", "1"]],
        )
        self.assertIn("Open decisions: 2", self.printed)
        self.assertIn("1 of 5  01_sums task 1: Double (1 more did not start it)", self.printed)
        self.assertNotIn("Halve", self.printed)
        self.assertEqual(
            [row[:2] for row in page.rows("decisions")], [["2", "eve 5"], ["3", "fay 6"]]
        )
        self.assertEqual([row[1] for row in page.students()], ["5", "3", "2", "0", "none", "none"])
        self.assertIn("only the starter", page.students()[3][-1])
        self.assertIn("not graded: stray.txt", page.texts("decisions")[0])
        self.assertIn("2 rows in which nothing was graded", page.texts("marks")[0])
        self.assertEqual(page.texts("marks", "dl/div/dd"), ["0", "2.5", "2.5", "5"])
        bands = [row[0].split("%")[0] for row in page.rows("marks") if row[1] == "1"]
        self.assertEqual(bands, ["100", "60", "40", "0"])

    def test_a_bug_in_an_untouched_starter_is_not_the_students(self):
        write(self.sums.folder / "sums.py", TRIPLES)
        self.sums.record_starters()
        page = self.report({"ann": TRIPLES, "bob": RIGHT})
        self.assertEqual(page.rows("tasks")[0][1:5], ["1", "0", "1", "0"])
        self.assertEqual(page.texts("teach", "ol"), [])

    def test_marks_may_pass_the_maximum_and_the_maximum_may_be_0(self):
        write(self.scratch / "more.csv", "student,points\nann,20\n")
        for weight, top_band in [(1, [["100% or more", "2", ""]]), (0, [])]:
            settings = f'adjustments = "more.csv"\n[weights]\nsums = {weight}\n'
            write(self.scratch / "week.toml", settings)
            page = self.report({"ann": RIGHT, "bob": RIGHT}, "--assignment", "week.toml")
            self.assertEqual(page.rows("marks")[:1], top_band)

    def test_a_class_with_no_marks_has_a_report(self):
        self.submit({"ann/notes.txt": "Sorry", "bob/notes.txt": "Sorry"})
        self.assertIn("Rows with a mark: 0 of 2", self.report({}).texts("marks")[0])


class EveryStudent(Reported):
    def test_a_row_explains_the_mark_and_its_links_lead_to_files(self):
        self.submit({"oakkai_LATE_101_9001_sums.py": TRIPLES, "bowu_102_9002_sums.py": STARTER})
        self.grade()
        roster = self.roster(
            'Student,ID,Section,HW (7)\nPoints Possible,,,20\n"Oak, Kai",101,A,\n'
            "Bo de Wu,102,A,EX\n"
        )
        write(self.scratch / "week.toml", "late_penalty = 50")
        write(self.scratch / "more.csv", "student,points,reason\n101,1,Neat\n")
        page = self.report({}, *roster, "--assignment", "week.toml", "--adjustments", "more.csv")
        bo, kai = page.students()
        self.assertEqual(
            kai[:-1], ["Oak, Kai 101 Kai Oak", "2.5", "3", "-1.5", "1", "10", "12 -> 10"]
        )
        self.assertRegex(
            kai[-1], r"3 of 5 Task 1 .*double.* 3 Late, 50% -1.5 .* Neat From more.csv 1 "
        )
        self.assertIn("Mark, of 5 2.5 In import.csv: 2.5 × 20 ÷ 5 10", kai[-1])
        self.assertEqual((bo[0], bo[-3]), ("Bo de Wu 102 Wu, Bo de", "no"))
        links = [each.get("href") for each in page.root.findall(".//tbody[@id]//a")]
        self.assertEqual([(self.out / unquote(link)).is_file() for link in links], [True] * 3)
        self.assertEqual(len(list(self.out.glob("graded/**/*.py"))), 1)  # not Bo's starter


class Choices(Reported):
    def test_each_file_and_each_submission_is_shown_with_its_score(self):
        self.submit({"1/a.py": RIGHT, "1/b.py": TRIPLES})
        roster = self.roster("student,student_id\nann,1\nbob,2\n")
        text = self.report({"2": RIGHT, "02": TRIPLES}, *roster).texts("decisions")[0]
        for part in ["a.py: 5 of 5", "b.py: 3 of 5", " 2/ gets 5 of 5", "02/ gets 3 of 5"]:
            self.assertIn(part, text)

    def test_the_title_names_the_assignment(self):
        write(self.scratch / "week 2/assignment.toml", "")
        page = self.report({"ann": RIGHT}, "--assignment", "week 2/assignment.toml")
        self.assertEqual(page.root.find(".//h1").text, "Class report: week 2")


class WhatToTeachAgain(Reported):
    def test_rules_are_ranked_by_students_and_show_the_smallest_input(self):
        tests = self.sums.folder / "test_sums.py"
        more = '        Call(sums.halve, 0).expect(0, "Half as much.")\n'
        write(
            tests, tests.read_text(encoding="utf-8").replace(", 8).expect(4", ", 800).expect(400")
        )
        write(tests, tests.read_text(encoding="utf-8") + more)
        page = self.report(
            {
                "ann": answer(halve="return n"),
                "bob": answer(halve="return 400"),
                "cat": answer(halve="return 1"),
                "dan": answer(top="import no_such_module"),  # this fails both tasks
                "eve": TRIPLES,
                "fay": answer("return 0"),
            }
        )
        self.assertEqual(
            page.texts("teach", "ol/li/div/h3"),
            ["Half as much.", "Twice as much.", "The file must load without an error."],
        )
        self.assertEqual(page.texts("teach", "ol/li/div[1]"), ["3 of 6", "2 of 6", "1 of 6"])
        self.assertIn("halve(0)", page.texts("teach", "ol/li/div/pre")[0])

    def test_a_failure_with_no_rule_is_named_after_its_task(self):
        tests = self.sums.folder / "test_sums.py"
        write(tests, tests.read_text(encoding="utf-8") + '        self.fail("Never right")\n')
        shutil.rmtree(self.root / "solutions")  # or `grade` would stop at such a test
        page = self.report({"ann": RIGHT, "bob": RIGHT})
        self.assertEqual(page.texts("teach", "ol/li/div/h3"), ["01_sums task 2: Halve"])
        self.assertEqual(page.texts("teach", "ol/li/div/pre"), ["Never right"])


class IdenticalFiles(Reported):
    def test_only_an_own_comment_or_the_solution_puts_a_file_on_the_list(self):
        write(self.sums.folder / "sums.py", f"# TODO: both tasks\n{STARTER}")
        self.sums.record_starters()
        by_chance = answer(
            "return n * 2", top=f"#!/usr/bin/env python3\n# TODO: both tasks\n# {GAP}"
        )
        untouched = f"# I ran out of time\n{STARTER}"
        answers = {"ann": OWN, "bob": "\ufeff" + OWN.replace("\n", "\r\n"), "cat": OWN + "x = 1\n"}
        answers |= {"dan": by_chance, "eve": by_chance, "fay": untouched, "gus": untouched}
        page = self.report(answers | {"hal": RIGHT})
        self.assertEqual(
            page.rows("identical"),
            [["sums.py", linked("sums.py", "ann", "bob"), OWN.splitlines()[0]]],
        )
        self.assertEqual(
            page.rows("identical", 2), [["sums.py", "hal · sums.py", "solutions/01_sums/sums.py"]]
        )
        self.assertIn("left out as chance: 2.", page.texts("identical")[0])
        self.assertEqual([row["total"] for row in self.grade()[:2]], ["5", "5"])

    def test_the_same_mistake_is_no_chance(self):
        page = self.report({"ann": TRIPLES, "bob": TRIPLES})
        self.assertEqual([row[2] for row in page.rows("identical")], ["They all fail task 1."])
        links = page.root.findall(".//section[@id='teach']//a")
        self.assertEqual([each.get("href") for each in links], ["#row1", "#row2"])

    def test_nor_are_the_words_of_the_model_answers(self):
        self.add_exercise("08_checklist", part=2, checklist="")
        model = " ".join(f"word{number}" for number in range(20))
        write(self.root / "solutions/08_checklist/README.md", f"## Model answers\n\n1. {model}\n")
        for name, text in {"ann": f"I think {model}", "bob": model[:70]}.items():
            self.submit({f"{name}/checklist.py": f"EXPLANATIONS = {text!r}\n{RIGHT}"})
        page = self.report({}, "--only", "checklist")
        self.assertEqual(
            page.texts("identical", "div/table/tbody/tr/td[2]"), ["ann · checklist.py"]
        )

    def test_a_solution_is_still_one_with_a_name_or_a_blank_line(self):
        copies = [f"# Ann Lee\n{RIGHT}", f'"""By Bo."""\n{RIGHT}', f"NAME = 'Cy'\n{RIGHT}"]
        copies += [RIGHT.replace("\n", " \n\n"), RIGHT + "\n\n"]
        others = [OWN, RIGHT + "a = 1\nb = 2\nc = 3\nd = 4\n"]
        page = self.report({f"s{n}": source for n, source in enumerate(copies + others)})
        self.assertEqual(
            [row[1] for row in page.rows("identical")],
            [linked("sums.py", "s0", "s1", "s2", "s3", "s4")],
        )

    def test_the_same_written_answers_in_different_files(self):
        self.add_exercise("08_checklist", part=2, checklist="")
        for number, text in enumerate(["Heaps, I think.", "heaps I  think", "Queues", "", ""]):
            self.submit(
                {f"s{number}/checklist.py": f"EXPLANATIONS = {text!r}\nN = {number}\n{RIGHT}"}
            )
        page = self.report({}, "--only", "checklist")
        self.assertEqual(
            page.texts("identical", "div/table/tbody/tr/td[2]"),
            [linked("checklist.py", "s0", "s1")],
        )

    def test_files_that_python_cannot_read_are_compared_too(self):
        broken = b"# It worked on my laptop\ndef double(n):\n    n\n\x00 '\xff"
        page = self.report({"ann": broken, "bob": broken})
        self.assertEqual(
            [row[1] for row in page.rows("identical")], [linked("sums.py", "ann", "bob")]
        )

    def test_a_group_counts_once_and_is_no_copy_of_itself(self):
        page = self.report(
            {"Red": OWN.replace("n // 2", "n"), "cat": TRIPLES},
            *self.roster("student,student_id,group\nann,1,Red\nbob,2,Red\ncat,3,\n"),
        )
        self.assertEqual(page.rows("identical"), [])
        self.assertEqual(page.texts("teach", "ol/li/div[1]"), ["1 of 2", "1 of 2"])
        self.assertIn("Rows with a mark: 3 of 3", page.texts("marks")[0])

    def test_a_gradescope_group_is_no_copy_of_itself(self):
        members = "  - :name: Ann\n    :sid: '1'\n  - :name: Bob\n    :sid: '2'\n"
        self.submit({"submission_metadata.yml": f"submission_7:\n  :submitters:\n{members}"})
        page = self.report({"submission_7": OWN})
        self.assertIn("Rows with a mark: 2 of 2", page.texts("marks")[0])
        self.assertEqual(page.rows("identical"), [])

    def test_one_persons_two_submissions_are_no_copies(self):
        roster = self.roster("student,student_id\nann,17\n")
        page = self.report({"17": OWN, "017": OWN}, *roster)
        self.assertEqual([row[1] for row in page.rows("decisions")], ["ann 17 , ann 17"])
        self.assertEqual(page.rows("identical"), [])


class SharedFiles(Reported):
    def test_a_file_that_holds_two_answers_is_scored_as_the_one_that_is_asked_about(self):
        extra = "def first(): ...\ndef second(): ...\n"
        write(self.extra.folder / "extra.py", extra)
        self.extra.record_starters()
        tests = self.extra.folder / "test_extra.py"
        write(tests, tests.read_text(encoding="utf-8").replace("points = 3", "points = 7"))
        self.submit({"ann/a.py": RIGHT + extra, "ann/b.py": TRIPLES + extra})
        page = self.report({"bob": RIGHT}, "--all")
        self.assertIn("sums.py not graded", page.rows("decisions")[0][2])
        scores = page.texts("decisions", "table//summary")
        self.assertEqual(scores, ["a.py: 5 of 5 points", "b.py: 3 of 5 points"])


class StudentsText(Reported):
    def test_markup_and_control_characters_are_shown_as_text(self):
        shown = tag("p", "<b>&amp;\x00\x1b\u202e\ud800", title='"><b>')
        self.assertEqual(
            shown,
            r'<p title="&quot;&gt;&lt;b&gt;">&lt;b&gt;&amp;amp;\x00\x1b\u202e\ud800</p>',
        )

    def test_a_handout_shows_the_answers_and_says_what_it_lacks(self):
        self.add_exercise("08_checklist", part=2, checklist="")
        shutil.rmtree(self.root / "solutions")
        source = answer("print('<script>'); return 0", top="EXPLANATIONS = '<script>1. Heaps'")
        self.submit({"1/checklist.py": source, "2/checklist.py": "def double("})
        roster = self.roster("student,student_id\n<script>,1\nbob,2\n")
        page = self.report({}, "--only", "checklist", *roster)
        self.assertEqual(page.root.findall(".//script"), [])
        self.assertEqual(
            page.texts("written", "div/div/article"), ["<script> 1 not marked <script>1. Heaps"]
        )
        self.assertEqual(page.rows("written"), [[Gap.NO_VARIABLE.value, "bob 2 · checklist.py"]])
        self.assertIn("printed: <script>", page.texts("teach")[0])
        self.assertIn("has no rubric", page.texts("written")[0])
        self.assertIn("has no solutions", page.texts("identical")[0])
