"""Tests for dispatcher.py. In example(world, steps, ids), each ask must give the next id."""

import itertools
import math
import random
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import dispatcher
from dispatcher import Annotation, Batch, Item, Project, User

from checks import dispatch_chance as chance
from checks import dispatch_checks as checks
from checks import dispatch_worlds as worlds
from checks.dispatch_checks import ANN_ASKS, MARK, ann, ask, bob, eve, example, wait
from checks.dispatch_races import LATE, Race
from checks.dispatch_rules import SAME_ITEM, SOME_ITEM, Facts, World
from checks.dispatch_script import REPEATABLE, Script, Step, play
from checks.dispatch_worlds import two_projects, world_of
from exercises._kata.graphs import MANY, SEED
from exercises._kata.testing import Call, ExerciseTask
from exercises._kata.testing.errors import Broken


class Task1CanSee(ExerciseTask):
    title = "Decide who sees a batch"
    points = 1

    def check(self, role, assignees, seen, rule):
        for assignee, status in itertools.product(assignees, checks.STATUSES):
            # strip() makes a string that is equal to the assignee, but not the same object.
            user, batch = User(" ann".strip(), role), Batch("b", status, 0, assignee)
            Call(dispatcher.can_see, user, batch).expect(status in seen, rule)

    def test_super_admin_and_owner(self):
        for role in ["super_admin", "owner"]:
            self.check(
                role,
                checks.ASSIGNEES,
                checks.STATUSES,
                "A super admin and an owner see every batch.",
            )

    def test_reviewer(self):
        rule = "A reviewer sees active, annotating and reviewing batches, anyone's."
        self.check("reviewer", checks.ASSIGNEES, ["active", "annotating", "reviewing"], rule)

    def test_annotator(self):
        rule = (
            "An annotator sees active and annotating batches that are theirs or "
            "unassigned (None), and rejected ones that are theirs."
        )
        self.check("annotator", ["ann"], ["active", "annotating", "rejected"], rule)
        self.check("annotator", [None], ["active", "annotating"], rule)
        self.check("annotator", ["bob", "", "Ann", "anna"], [], rule)


class Task2Candidates(ExerciseTask):
    """Each dispatcher is asked once, so this passes without locks. Any candidate will do."""

    title = "Find a candidate"
    points = 2
    needs = 1
    seconds = 10

    def test_examples(self):
        for world, expected in [
            (world_of("x"), "x"),
            (world_of(""), None),
            (world_of("x", Annotation("x", "bob")), None),
            (world_of("x", Annotation("x", "bob"), maximum_annotations=2), "x"),
            (world_of("x", Annotation("x", "ann"), maximum_annotations=2), None),
            (world_of("x", Annotation("x", "ann", cancelled=True)), "x"),
            (world_of("x", Annotation("x", "bob", cancelled=True)), "x"),
            (world_of("xy", Annotation("x", "bob")), "y"),
            (world_of("x", *[Annotation("x", "bob")] * 2, maximum_annotations=2), None),
        ]:
            example(world, [ask(ann)], [expected])

    def test_several_annotations(self):
        for user_id in ["ann", "bob"]:
            valid, cancelled = Annotation("x", user_id), Annotation("x", user_id, cancelled=True)
            for annotations in [
                [valid, cancelled],
                [cancelled, valid],
                [cancelled] * 3,
                [valid] * 3,
            ]:
                for maximum in [1, 2, 3, 4]:
                    world = world_of("x", *annotations, maximum_annotations=maximum)
                    play(dispatcher, world, [ask(ann)])

    def test_every_role(self):
        for role, author in itertools.product(worlds.ROLES, ["ann", "Ann", "anna"]):
            world = world_of("x", Annotation("x", author), maximum_annotations=2)
            play(dispatcher, world, [ask(User("ann", role))])

    def test_ids_that_look_alike_when_joined(self):
        """Someone else has annotated x. That says nothing about ann and the other item."""
        for glue in ["", "_", "-", ":", "/", ",", "|", " "]:
            for author, other in [(f"ann{glue}1", f"1{glue}x"), (f"1{glue}ann", f"x{glue}1")]:
                example(world_of(["x", other], Annotation("x", author)), [ask(ann)], [other])

    def test_other_project(self):
        example(two_projects(), [ask(ann, "q")], ["y"])
        world = two_projects(maximum_annotations=2)._replace(annotations=[Annotation("y", "bob")])
        example(world, [ask(ann, "q")], ["y"])

    def check_batches(self, roles, statuses, assignees, why_barred=""):
        for role, status, assignee in itertools.product(roles, statuses, assignees):
            world = world_of("x")._replace(batches=[Batch("b", status, 0, assignee)])
            play(dispatcher, world, [ask(User("ann", role))], Facts({("ann", "b"): why_barred}))

    def test_every_batch(self):
        self.check_batches(worlds.ROLES, worlds.CLOSED, checks.ASSIGNEES, worlds.NOT_OPEN)
        self.check_batches(["super_admin", "owner", "reviewer"], worlds.OPEN, checks.ASSIGNEES)
        self.check_batches(["annotator"], worlds.OPEN, [None, "ann"])
        self.check_batches(["annotator"], worlds.OPEN, ["bob", "", "Ann", "anna"], worlds.ASSIGNED)

    def test_generated(self):
        rng = random.Random(SEED)
        for _ in range(4 * MANY):
            user = User("ann", rng.choice(worlds.ROLES))
            world, facts = worlds.random_world(rng, rng.randint(1, 4), [user], unusual=0.5)
            play(dispatcher, world, [ask(user)], facts._replace(ordered=False))

    def test_bad_input(self):
        checks.refuses(
            [
                "d.next_item(ann, 'ghost')",
                "d.annotations('ghost')",
                "User('ann', 'guest')",
                "Batch('b', 'lost')",
                "Project('p', 'alphabetical')",
                "Project('p', maximum_annotations=0)",
                "Project('p', task_lock_ttl_seconds=0)",
                "Project('p', task_lock_ttl_seconds=float('nan'))",
                "Dispatcher([], [Batch('b'), Batch('b')], [])",
                "Dispatcher([Project('p')], [Batch('b')], [Item('x', 'p', 'b')] * 2)",
                "Item('x', 'p', 'b', score=float('nan'))",
                "Dispatcher([Project('p'), Project('p')], [], [])",
                "Dispatcher([Project('p')], [], [Item('x', 'p', 'ghost')])",
                "Dispatcher([], [Batch('b')], [Item('x', 'ghost', 'b')])",
                "Dispatcher([], [], [], [Annotation('ghost', 'ann')])",
            ]
        )

    def test_own_copy(self):
        for sampling in worlds.SAMPLINGS:
            script = checks.script_with_lists(sampling)
            script.require(isinstance(script.result(ANN_ASKS), Item), SOME_ITEM)
            script.require(script.call("lists == make_lists()"), checks.KEEP_LISTS)


class Task3Sampling(ExerciseTask):
    title = "Choose by the project's sampling"
    points = 2
    needs = 2
    seconds = 10

    def check_pairs(self, sampling, rule, pairs):
        """Each pair is the fields of z and of a. z must win, though a has the smaller id."""
        batches = [Batch("b"), Batch("c"), Batch("low", priority=-1)]
        batches += [Batch("high", priority=1), Batch("two", priority=2), Batch("ten", priority=10)]
        facts = Facts(places={"z": [(0, rule)], "a": [(1, rule)]})
        for winner, loser in pairs:
            items = [
                Item(**{"id": name, "project_id": "p", "batch_id": "b", **fields})
                for name, fields in [("z", winner), ("a", loser)]
            ]
            for listed in [items, items[::-1]]:
                world = World([Project("p", sampling)], batches, listed, [])
                play(dispatcher, world, [ask(ann)], facts)

    def test_priority(self):
        pairs = [
            ({"batch_id": "high"}, {"sequence_order": 1}),
            ({"batch_id": "ten"}, {"batch_id": "two"}),
            ({}, {"batch_id": "low"}),
        ]
        self.check_pairs("sequence", worlds.BY_PRIORITY, pairs)

    def test_sequence_order(self):
        pairs = [
            ({"sequence_order": 2, "created_at": 5}, {"sequence_order": 10}),
            ({"sequence_order": 0}, {"sequence_order": 1}),
            ({"sequence_order": -2}, {"sequence_order": -1}),
            ({"sequence_order": 1}, {}),
            ({"sequence_order": 10**30}, {}),
            ({"batch_id": "c", "sequence_order": 1}, {"sequence_order": 2}),
            ({"sequence_order": 1}, {"batch_id": "c", "sequence_order": 2}),
        ]
        self.check_pairs("sequence", worlds.BY_ORDER, pairs)

    def test_created_at(self):
        pairs = [
            ({}, {"created_at": 1, "score": 0}),
            ({"created_at": -1}, {}),
            ({"sequence_order": 1, "created_at": 0.25}, {"sequence_order": 1, "created_at": 0.5}),
        ]
        self.check_pairs("sequence", worlds.BY_AGE, pairs)

    def test_uncertainty(self):
        pairs = [
            ({"score": 0.25}, {"score": 0.5, "batch_id": "high", "sequence_order": 1}),
            ({"score": 0}, {"score": 0.5}),
            ({"score": 2}, {}),
            ({"score": 1e300}, {}),
            ({"score": math.inf}, {}),
            ({"score": -2}, {"score": -1}),
            ({"score": -math.inf}, {"score": -1e300}),
            ({"score": 0.5}, {"score": 0.5 + 1e-12}),
        ]
        self.check_pairs("uncertainty", worlds.BY_SCORE, pairs)

    def test_ids(self):
        for sampling in ["sequence", "uncertainty"]:
            for first, second in [("a", "z"), ("10", "9"), ("i10", "i9"), ("Z", "a")]:
                for ids in [[first, second], [second, first]]:
                    example(world_of(ids, sampling=sampling), [ask(ann)], [first])

    def test_uncertainty_ties(self):
        batches = [Batch("b"), Batch("high", priority=1)]
        for score in [0.5, math.inf, None]:
            items = [Item("z", "p", "high", 1, 0, score), Item("a", "p", "b", 2, 5, score)]
            example(World([Project("p", "uncertainty")], batches, items, []), [ask(ann)], ["a"])

    def test_best_item_is_no_candidate(self):
        for sampling in worlds.SAMPLINGS:
            world = world_of(
                "wxyz", *(Annotation(name, "bob") for name in "wxz"), sampling=sampling
            )
            example(world, [ask(ann)], ["y"])
            example(world_of("x", Annotation("x", "bob"), sampling=sampling), [ask(ann)], [None])

    def test_generated(self):
        rng = random.Random(SEED)
        for _ in range(4 * MANY):
            world, facts = worlds.random_world(rng, rng.randint(2, 10), [ann], unusual=0.2)
            play(dispatcher, world, [ask(ann)], facts)

    def test_uniform_is_fair(self):
        for lottery in chance.LOTTERIES:
            chance.hold(Script(dispatcher, None, [ann]), lottery)

    def test_uniform_draws_afresh(self):
        world = world_of("xy", sampling="uniform", maximum_annotations=1000)
        script, again = Script(dispatcher, world, []), Script(dispatcher, world, [])
        for each in [script, again]:
            chance.draw(each, "d.next_item(User(str(n)), 'p')", 600)
        chance.require_no_pattern(script)
        if again.names["drawn"] != script.names["drawn"]:
            again.fail(REPEATABLE, "Run twice, these lines gave different items.")


class Task4Locks(ExerciseTask):
    title = "Lock what you hand out"
    points = 2
    needs = 2, 3
    seconds = 10

    def test_others_are_kept_out(self):
        everyone = [ask(ann), ask(bob), ask(eve)]
        example(world_of("xy"), everyone, ["x", "y", None])
        example(world_of("xy", maximum_annotations=2), everyone, ["x", "x", "y"])
        world = world_of("x", Annotation("x", "eve"), maximum_annotations=2)
        example(world, everyone, ["x", None, None])
        world = world_of("x", *[Annotation("x", "eve")] * 2, maximum_annotations=3)
        example(world, everyone, ["x", None, None])

    def test_asking_twice(self):
        example(world_of("xy"), [ask(ann), ask(ann), ask(bob)], ["x", "x", "y"])
        steps = [ask(ann), ask(ann), ask(bob)]
        example(world_of("x", maximum_annotations=2), steps, ["x", "x", "x"])
        # By the end x is free again, and sorts first.
        steps = [ask(bob), wait(30), ask(ann), wait(30), ask(ann)]
        example(world_of("xy"), steps, ["x", "y", "y"])

    def test_expiry(self):
        steps = [ask(ann), wait(59.5), ask(bob), wait(0.5), ask(bob), ask(ann)]
        example(world_of("x"), steps, ["x", None, "x", None])
        example(world_of("x"), [ask(ann), wait(60), ask(ann), ask(bob)], ["x", "x", None])
        steps = [ask(ann), wait(30), ask(ann), wait(30), ask(bob)]
        example(world_of("x"), steps, ["x", "x", "x"])

    def test_clock_below_zero(self):
        """ann's lock has an expiry of 0, which is a time like any other."""
        steps = [ask(ann), wait(59), ask(bob), ask(ann), wait(1), ask(eve)]
        play(dispatcher, world_of("xy"), steps, Facts(start=-60))

    def test_several_locks_expire(self):
        steps = [ask(ann), ask(bob), ask(eve), wait(60), ask(eve), ask(bob), ask(ann)]
        example(world_of("xyz"), steps, [*"xyzxyz"])
        late = [ask(User(name)) for name in ["joe", "kim", "lee", "sam"]]
        steps = [ask(ann), ask(bob), ask(eve), wait(60), *late]
        example(world_of("x", maximum_annotations=3), steps, [*"xxxxxx", None])

    def test_each_lock_has_its_own_expiry(self):
        steps = [ask(ann), wait(30), ask(bob), wait(30), ask(eve), ask(ann), ask(bob)]
        example(world_of("x", maximum_annotations=2), steps, ["x", "x", "x", None, "x"])
        for ttl in [0.5, 90]:
            steps = [wait(0.25), ask(ann, "q"), wait(ttl - 0.125), ask(bob, "q")]
            steps += [wait(0.125), ask(bob, "q")]
            example(two_projects(task_lock_ttl_seconds=ttl), steps, ["y", None, "y"])

    def test_expired_lock_has_no_effect(self):
        steps = [ask(bob), ask(ann), wait(60), ask(ann)]
        example(world_of("xy"), steps, ["x", "y", "x"])
        script = Script(dispatcher, world_of("xy", sampling="uniform"), [ann])
        script.lines.append("# (now := now + 60) lets ann's lock expire before each call.")
        chance.draw(script, "(now := now + 60) and d.next_item(ann, 'p')", 200)
        chance.require_no_pattern(script)

    def test_next_best_item(self):
        for sampling, rule in [("sequence", worlds.BY_ORDER), ("uncertainty", worlds.BY_SCORE)]:
            items = [Item(name, "p", "b", n, score=n) for n, name in enumerate("zyx")]
            facts = Facts(places={item.id: [(n, rule)] for n, item in enumerate(items)})
            world = World([Project("p", sampling)], [Batch("b")], items[::-1], [])
            play(dispatcher, world, [ask(ann), ask(bob), wait(60), ask(bob), ask(eve)], facts)

    def test_every_role_and_sampling(self):
        for role, sampling in itertools.product(worlds.ROLES, worlds.SAMPLINGS):
            first, second = User("ann", role), User("bob", role)
            steps = [ask(first), ask(second), ask(first), wait(60), ask(second), ask(first)]
            example(world_of("x", sampling=sampling), steps, ["x", None, "x", "x", None])

    def test_equal_users(self):
        script = Script(dispatcher, world_of("xy"), [ann])
        first = script.result(ANN_ASKS)
        script.require(isinstance(first, Item), SOME_ITEM)
        expected = f"the item {first.id!r}"
        script.expect(script.result(ANN_ASKS) == first, SAME_ITEM, expected)
        if script.result("d.next_item(User(' ann'.strip()), 'p')") != first:
            clue = (
                "It works for the same User object, but not for an equal one. "
                "Compare ids by their value, as == does. `is` and id() do not."
            )
            script.fail(Broken(SAME_ITEM, SAME_ITEM, expected=expected, clue=clue))

    def test_two_projects(self):
        steps = [ask(ann), ask(ann, "q"), ask(bob), ask(ann)]
        example(two_projects(), steps, ["x", "y", None, "x"])

    def test_ids_that_look_alike_when_joined(self):
        for glue in ["", "_"]:
            for holder, other in [(f"ann{glue}b", f"b{glue}a"), (f"b{glue}ann", f"a{glue}b")]:
                steps = [ask(User(holder)), wait(30), ask(ann), wait(30), ask(bob), ask(eve)]
                example(world_of(["a", other]), steps, ["a", other, "a", None])

    def test_two_dispatchers(self):
        script = Script(dispatcher, world_of("x"), [ann, bob])
        script.run(checks.SECOND_DISPATCHER)
        script.result(ANN_ASKS)
        checks.check_no_sharing(script)

    def test_a_second_lock(self):
        for first_life in [[wait(60)], [ask(ann), wait(60)], [wait(60), ask(ann), wait(60)]]:
            checks.second_life(first_life)

    def test_each_user_is_judged_anew(self):
        """What one user may not have, or may have, says nothing about the next user."""
        owner = User("joe", "owner")
        world = world_of("x", maximum_annotations=3)._replace(
            batches=[Batch("b", assignee_id="bob")]
        )
        for users in itertools.permutations([ann, bob, owner]):
            play(dispatcher, world, [*map(ask, users)], Facts({("ann", "b"): worlds.ASSIGNED}))
        world = world_of("xy", Annotation("x", "ann"), maximum_annotations=2)
        example(world, [ask(ann), ask(bob)], ["y", "x"])

    def test_a_new_role(self):
        world = two_projects()._replace(batches=[Batch("b", assignee_id="bob")])
        script = Script(dispatcher, world, [])
        rule = "Whether a user can see a batch depends on the role that is given in that call."
        for role, project, expected in [
            ("annotator", "p", None),
            ("owner", "p", world.items[0]),
            ("annotator", "q", None),
        ]:
            item = script.result(f"d.next_item(User('ann', {role!r}), {project!r})")
            script.expect(item == expected, rule, "the item 'x'" if expected else "None")

    def test_generated(self):
        checks.play_random_scripts(["next_item", "next_item", "wait"])


class Task5EndOfALock(ExerciseTask):
    title = "Renew, release and submit"
    points = 1
    needs = 3, 4
    seconds = 10

    def test_submit(self):
        submit = Step("submit", ann, "x")
        example(world_of("xy"), [submit, ask(ann), submit, submit, ask(ann)], ["x", "y"])
        example(world_of("x"), [ask(ann), Step("submit", bob, "x"), wait(60), submit], ["x"])
        steps = [ask(ann), submit, ask(ann), ask(bob), Step("submit", bob, "x"), ask(eve)]
        example(world_of("x", maximum_annotations=2), steps, ["x", None, "x", None])

    def test_renew(self):
        renew = Step("renew", ann, "x")
        steps = [renew, ask(ann), wait(50), renew, wait(59), ask(bob), wait(1), renew, ask(bob)]
        example(world_of("x"), steps, ["x", None, "x"])

    def test_release_ends_no_other_lock(self):
        release, bob_asks = "d.release(ann, 'x')", "d.next_item(bob, 'p')"
        world = world_of("x", maximum_annotations=2)
        for before in [[ANN_ASKS, bob_asks], [bob_asks]]:
            checks.keeps_lock(world, before, release, "d.renew(bob, 'x')")
        before = [ANN_ASKS, "d.next_item(ann, 'q')"]
        checks.keeps_lock(two_projects(), before, release, "d.renew(ann, 'y')")

    def test_release(self):
        release = Step("release", ann, "x")
        steps = [release, ask(ann), release, ask(bob), release, ask(eve)]
        example(world_of("x"), steps, ["x", "x", None])
        example(world_of("xy"), [ask(ann), release, ask(ann)], ["x", "x"])

    def test_mark_labelled(self):
        steps = [ask(ann), Step("mark_labelled", None, "x"), Step("renew", ann, "x")]
        steps += [Step("submit", ann, "x"), ask(ann), ask(bob)]
        example(world_of("xy"), steps, ["x", "y", None])

    def test_submit_keeps_the_rest(self):
        world = world_of("x", Annotation("x", "ann", "old", cancelled=True), maximum_annotations=3)
        steps = [ask(ann), ask(bob), ask(eve), Step("submit", bob, "x", " A Cat ")]
        steps += [Step("submit", eve, "x", ""), Step("submit", ann, "x", "dog"), ask(User("joe"))]
        example(world, steps, ["x", "x", "x", None])

    def test_renew_again_and_again(self):
        steps = [ask(ann, "q"), *[wait(7.25), Step("renew", ann, "y"), ask(bob, "q")] * 5]
        steps += [wait(10), ask(bob, "q")]
        example(two_projects(task_lock_ttl_seconds=10), steps, ["y", *[None] * 5, "y"])

    def test_without_a_live_lock(self):
        for role, action in itertools.product(worlds.ROLES, ["renew", "submit", "release"]):
            user = User("ann", role)
            # She holds x. Nobody holds z, and bob holds y.
            steps = [ask(user), ask(bob), Step(action, user, "z"), Step(action, user, "y")]
            example(world_of("xyz"), [*steps, ask(eve), ask(user), ask(bob)], [*"xyzxy"])
            steps = [ask(user), wait(60), Step(action, user, "x"), ask(bob)]
            example(world_of("x"), [*steps, Step(action, user, "x"), ask(eve)], ["x", "x", None])

    def test_other_locks_stay(self):
        for action in ["renew", "submit", "release", "mark_labelled"]:
            act = Step(action, None if action == "mark_labelled" else ann, "x")
            steps = [ask(ann), ask(ann, "q"), wait(30), act, ask(bob, "q"), wait(30), ask(bob, "q")]
            example(two_projects(), steps, ["x", "y", None, "y"])
        for action in ["renew", "submit", "release"]:
            steps = [ask(ann), ask(bob), wait(30), Step(action, ann, "x")]
            for later in [wait(29), wait(30)]:
                world = world_of("x", maximum_annotations=2)
                example(world, [*steps, later, Step("submit", bob, "x")], ["x", "x"])

    def test_clock_below_zero(self):
        """Each of these calls comes when the lock's expiry is 0."""
        for action in ["renew", "submit", "release"]:
            steps = [ask(ann), wait(30), Step(action, ann, "x"), ask(bob)]
            play(dispatcher, world_of("x"), steps, Facts(start=-60))

    def test_mark_ends_every_lock(self):
        users, mark = [ann, bob, eve], Step("mark_labelled", None, "x")
        steps = [*map(ask, users), mark, *(Step("submit", user, "x") for user in users)]
        world = world_of("xy", maximum_annotations=3)
        example(world, [*steps, *map(ask, users)], [*"xxxyyy"])
        example(world, [mark, mark, ask(ann)], ["y"])

    def test_nothing_else_changes(self):
        script = checks.script_with_lists("sequence")
        script.run(checks.SECOND_DISPATCHER)
        # Task 3 judges which item is chosen, so any will do here.
        script.require(isinstance(script.result(ANN_ASKS, keep_as="item"), Item), SOME_ITEM)
        for call in ["d.submit(ann, item.id, 'cat')", MARK]:
            script.run(call)
        script.require(script.call("lists == make_lists()"), checks.KEEP_LISTS)
        checks.check_no_sharing(script)

    def test_a_second_lock(self):
        acts = [Step(action, ann, "x") for action in ["release", "submit", "renew"]]
        events = [*acts, Step("mark_labelled", None, "x"), wait(60), ask(ann), ask(bob)]
        for first_life in itertools.product(events, repeat=2):
            checks.second_life(first_life)
        # ann comes back to x too late, when she or bob has a new lock.
        for end, too_late in itertools.product(events[:5], acts):
            checks.second_life([end], meanwhile=[too_late])
        checks.second_life([acts[0], ask(ann)] * 4 + [acts[0]])

    def test_generated(self):
        usual = ["next_item"] * 3 + ["wait", "submit", "renew", "release"]
        checks.play_random_scripts([*usual * 4, "mark_labelled"])

    def test_bad_input(self):
        acts = ["renew(ann, 'ghost')", "release(ann, 'ghost')", "submit(ann, 'ghost', 'cat')"]
        checks.refuses(f"d.{call}" for call in [*acts, "mark_labelled('ghost')"])


BOB_ASKS, EVE_ASKS = "d.next_item(bob, 'p')", "d.next_item(eve, 'p')"
SUBMIT, RENEW, RELEASE = "d.submit(ann, 'x', 'cat')", "d.renew(ann, 'x')", "d.release(ann, 'x')"
COUNT = "len(d.annotations('x'))"


class Task6Threads(ExerciseTask):
    title = "Serve many threads at once"
    points = 2
    needs = 2, 5
    seconds = 60
    concurrent = True

    def race(self, world, one, other, before=(), after=(COUNT, RENEW, BOB_ASKS, EVE_ASKS)):
        Race(checks.watched_copy(), world, (one, other), before, after).check()

    def test_two_users_ask(self):
        for sampling in worlds.SAMPLINGS:
            self.race(world_of("x", sampling=sampling), ANN_ASKS, BOB_ASKS, after=[RENEW])

    def test_one_user_asks_twice(self):
        self.race(world_of("xy", sampling="uniform"), ANN_ASKS, ANN_ASKS, after=[BOB_ASKS])

    def test_submit_and_ask(self):
        self.race(world_of("x"), SUBMIT, BOB_ASKS, [ANN_ASKS])

    def test_submit_twice(self):
        self.race(world_of("x"), SUBMIT, SUBMIT, [ANN_ASKS])

    def test_submit_meanwhile(self):
        for call in [RENEW, ANN_ASKS, RELEASE]:
            self.race(world_of("x", maximum_annotations=2), SUBMIT, call, [ANN_ASKS])

    def test_two_users_submit(self):
        world = world_of("x", maximum_annotations=2)
        self.race(world, SUBMIT, "d.submit(bob, 'x', 'dog')", [ANN_ASKS, BOB_ASKS])

    def test_two_projects(self):
        world, bob_asks = two_projects(maximum_annotations=2), "d.next_item(bob, 'q')"
        self.race(
            world, ANN_ASKS, bob_asks, ["d.next_item(ann, 'q')"], [RENEW, "d.renew(bob, 'y')"]
        )

    def test_lock_expires_meanwhile(self):
        # renew may read the clock twice while it holds the mutex, so its exact result is free.
        for call in [SUBMIT, f"bool({RENEW})"]:
            self.race(world_of("x"), call, LATE + BOB_ASKS, [ANN_ASKS, "now = 59"], after=[])

    def test_time_passes_meanwhile(self):
        self.race(world_of("xy"), ANN_ASKS, LATE + BOB_ASKS, after=["d.renew(ann, 'y')"])

    def test_release_meanwhile(self):
        for call in [RENEW, BOB_ASKS, RELEASE]:
            self.race(world_of("x"), RELEASE, call, [ANN_ASKS])

    def test_marked_meanwhile(self):
        self.race(world_of("x"), MARK, ANN_ASKS, after=[SUBMIT, BOB_ASKS])
        for call in [RENEW, BOB_ASKS, SUBMIT]:
            self.race(world_of("x"), MARK, call, [ANN_ASKS], after=[SUBMIT, COUNT, BOB_ASKS])

    def test_first_use(self):
        """Whatever a dispatcher sets up on its first call, a second thread must not see half."""
        self.race(world_of("yx"), ANN_ASKS, BOB_ASKS, after=[RENEW])
        for call in [RENEW, SUBMIT, RELEASE]:
            self.race(world_of("x"), call, ANN_ASKS, after=[BOB_ASKS])

    def test_a_second_lock(self):
        """Clearing away an expired lock is part of the call too."""
        for call in [ANN_ASKS, RELEASE]:
            self.race(world_of("x"), call, BOB_ASKS, [ANN_ASKS, "now = 60"])

    def test_growth_of_next_item(self):
        # With no candidate, an answer that stops at the first one must look at every item.
        for sampling in worlds.SAMPLINGS:
            for shape, marks, maximum, status in [
                ("items that each have an annotation", checks.BY_BOB, 2, "active"),
                ("items that are all finished", checks.BY_BOB, 1, "active"),
                ("items that the user has all annotated", "Annotation(i, 'ann')", 2, "active"),
                ("items in a draft batch", checks.BY_BOB, 2, "draft"),
            ]:
                settings = {"sampling": sampling, "maximum_annotations": maximum}
                checks.check_growth(
                    ANN_ASKS, f"{shape} ({sampling})", marks, (), status, **settings
                )

    def test_growth_of_other_calls(self):
        for state, before in [
            ("ann holds a lock on x", [checks.HELD]),
            ("ann's lock on x has expired", [checks.HELD, "now = 60"]),
            ("ann holds no lock", ["x = 'x'"]),
        ]:
            shape = f"items that each have an annotation ({state})"
            for call in [ANN_ASKS, RENEW, SUBMIT, RELEASE, MARK, "d.renew(ann, 'ghost')"]:
                checks.check_growth(
                    call.replace("'x'", "x"), shape, checks.BY_BOB, before, maximum_annotations=2
                )

    def test_16_threads_use_up_2000_items(self):
        checks.drain()


if __name__ == "__main__":
    unittest.main()
