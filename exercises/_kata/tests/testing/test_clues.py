"""The message for a well-known mistake leads to its cause."""

import itertools
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import scheduler
from exercises._kata.course import Course
from exercises._kata.graphs import Node, for_all, graph_of, random_graphs, records
from exercises._kata.running.queue import solution
from exercises._kata.testing import Call, Typed, clues, contract, faults, oddities, rules
from exercises._kata.testing.errors import Failure
from exercises._kata.testing.variants import apply_edits
from exercises._kata.tests.toy import RunsAnswers, run_answers

ROOT = Path(__file__).resolve().parents[4]


def inherits_priority(tasks):
    graph = contract.parsed_graph(tasks)
    upstream = rules.upstream(graph)
    inherited = []
    for node in graph:
        waiting = [other.priority for other in graph if node.id in upstream[other.id]]
        inherited.append(node._replace(priority=min([node.priority, *waiting])))
    return scheduler.schedule(records(inherited))


def layer_by_layer(tasks):
    graph, order = contract.parsed_graph(tasks), []
    while layer := rules.ready_after(graph, order):
        order += [node.id for node in sorted(layer, key=lambda node: (node.priority, node.id))]
    return order


class Messages(RunsAnswers):
    def failure(self, action, *args):
        with self.assertRaises(Failure) as caught:
            action(*args)
        return caught.exception

    def assert_says(self, message, *phrases):
        for phrase in phrases:
            self.assertIn(phrase, " ".join(str(message).split()))


class WrongOrders(Messages):
    def order_failure(self, function, graphs):
        def rerun(graph):
            return function(records(graph))

        def check(graph):
            call = Call(function, records(graph))
            call.check(rules.best_choices(graph, call.result, rerun=rerun))

        return self.failure(for_all, graphs, check)

    def test_inherited_priority_is_shown_with_plain_values(self):
        huge = 10**20
        graph = [Node("a b", huge + 1, ()), Node("Ω", huge, ("a b",)), Node("t1", huge, ())]
        failure = self.order_failure(inherits_priority, [graph])
        self.assert_says(failure, "priority of one that waits for it", "trace a:1 b:0 c:0:a")
        self.assertEqual(failure.rule, "The smaller priority goes first.")

    def test_layer_by_layer_is_named(self):
        failure = self.order_failure(layer_by_layer, random_graphs())
        self.assert_says(failure, "layer by layer")
        self.assertEqual(failure.rule, rules.COMPETES)

    def test_each_suspect_is_told_from_all_the_others(self):
        for fifo, suspect in itertools.product([False, True], clues.SUSPECTS):
            order = list(clues._simulate(suspect, clues.TELLTALE, fifo))
            if rules.best_choices(clues.TELLTALE, order, fifo=fifo):  # some are right in one mode
                found = clues.suspect_of(clues.TELLTALE, order, fifo, None)
                self.assertEqual(found.clue, suspect.clue)

    def test_an_order_that_several_mistakes_give_gets_no_clue(self):
        graph = graph_of("z:0 y:0:z a:0")
        self.assertEqual(rules.best_choices(graph, ["z", "a", "y"], fifo=True).clue, "")

    def test_an_unknown_mistake_gets_no_clue(self):
        def largest_id_first(tasks):
            by_id = sorted(tasks, key=lambda task: task["id"], reverse=True)
            return rules.accepted_order(contract.parsed_graph(by_id), fifo=True)

        self.assertNotIn("clue:", str(self.order_failure(largest_id_first, random_graphs())))

    def test_the_trace_command_runs_and_gives_the_expected_order(self):
        broken = rules.best_choices(graph_of("a:-1:b+c b:1 c:0"), ["b", "c", "a"])
        self.assertEqual(broken.expected, "['c', 'b', 'a']")
        launcher, *words = broken.command.split()
        self.assertEqual(launcher, r".\run_tests.ps1" if os.name == "nt" else "./run_tests.sh")
        command = [sys.executable, "-B", "-m", "exercises", *words]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=True)
        self.assertIn("c -> b -> a", done.stdout)

    def test_fifo_order_gets_no_trace_command(self):
        broken = rules.best_choices(graph_of("b:0 a:0"), ["a", "b"], fifo=True)
        self.assertEqual((broken.expected, broken.command), ("['b', 'a']", ""))

    def test_ids_that_cannot_be_typed_safely_get_no_trace_command(self):
        for name in ["a b", "Ω", "a'", "-a", "$a", "a:b"]:
            self.assertEqual(clues.trace_command([Node(name, 0, ())]), "")


class WrongBlocked(Messages):
    def test_the_wrong_id_is_named(self):
        for choose, phrase in [
            (rules.cycle_members, "is missing: it is not on a cycle, but waits for one"),
            (lambda graph: [node.id for node in graph], "does not belong"),
        ]:

            def schedule(tasks, choose=choose):
                raise scheduler.ScheduleCycleError(
                    tuple(sorted(choose(contract.parsed_graph(tasks))))
                )

            failure = self.failure(contract.reports_cycles, schedule)
            self.assertRegex(" ".join(str(failure).split()), f"'[a-z]' {phrase}")
            self.assertNotIn(phrase, failure.rule)


class OddInputs(Messages):
    def test_each_has_a_plain_phrase_beside_it(self):
        for source, phrase in [
            ("(lambda d: d.update(me=d) or d)({})", "a dict that contains itself"),
            ("StrSubclass('ok')", "its type is a subclass of str"),
            ("' ok'.strip()", "builds a new string"),
        ]:
            failure = self.failure(Call(id, Typed(source)).fail, "A rule.")
            self.assert_says(failure, phrase)
            self.assertIn(failure.example, str(failure))

    def test_plain_input_has_none(self):
        self.assertEqual(oddities.comments_on(faults.listed(faults.GOOD, *faults.CYCLE)), [])


class InTheExercises(Messages):
    def message(self, name, task, old, new):
        [exercise] = Course(ROOT).select([name])
        [(file, source)] = solution(exercise).files.items()
        files = {file: apply_edits(source.decode("utf-8"), [[old, new]]).encode("utf-8")}
        [result] = run_answers([replace(solution(exercise), files=files, only_task=task)])
        return result.tasks[0].message

    def test_a_parser_that_takes_only_a_dict(self):
        message = self.message("parser", 2, "isinstance(raw, Mapping)", "isinstance(raw, dict)")
        self.assert_says(message, "any Mapping, not only a dict", "isinstance(raw, dict)")

    def test_a_snapshot_with_a_task_that_is_not_ready(self):
        message = self.message(
            "snapshots",
            2,
            "name for _, name in sorted(ready)",
            "name for name in by_id if name not in order",
        )
        self.assert_says(message, "must not hold 'b': that task is not ready yet")

    def test_a_slow_search_after_the_main_loop(self):
        search = "if [name for name in by_id if name not in order]:"
        message = self.message("heap", 5, "if len(order) != len(by_id):", search)
        lines = (ROOT / "solutions/03_heap/heap_scheduler.py").read_text("utf-8").splitlines()
        number = lines.index("    if len(order) != len(by_id):") + 1
        self.assert_says(message, f"heap_scheduler.py, line {number}", "It searches order item")
