"""Tests for dispatcher.py. They ask for nothing that README.md does not state."""

import itertools
import math
import random
import sys
import threading
from collections import Counter
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import dispatcher
from dispatcher import Annotation, Batch, Dispatcher, Item, Project, User
from given_dispatch_rules import World, sees
from given_dispatch_script import Script, Step, play
from given_interleaving import DEADLOCK_SECONDS, Interleaver, Racer, watched_mutexes

from exercises._kata.graphs import SEED
from exercises._kata.testing import Call, ExerciseTask
from exercises._kata.testing.errors import Broken, Failure, cause_of, explain, report
from exercises._kata.testing.growth import near_linear
from exercises._kata.testing.variants import fresh_copy

ROLES = ["super_admin", "owner", "reviewer", "annotator"]
STATUSES = ["draft", "active", "annotating", "reviewing", "rejected", "approved"]
ASSIGNEES = [None, "ann", "bob", ""]
SAMPLINGS = ["sequence", "uniform", "uncertainty"]
ann, bob, eve = User("ann"), User("bob"), User("eve")


def world_of(ids, *annotations, **settings):
    """One project p and one batch b, with an item for each letter."""
    items = [Item(letter, "p", "b") for letter in ids]
    return World([Project("p", **settings)], [Batch("b")], items, list(annotations))


def ask(user, project_id="p"):
    return Step("next_item", user, project_id)


def wait(seconds):
    return Step("wait", None, seconds)


def example(world, steps, expected):
    """The referee words any failure. The expected ids are a check on the referee."""
    given = play(dispatcher, world, steps)
    if given != expected:
        raise AssertionError(f"The steps {steps} gave the items {given}, not {expected}.")


def random_world(rng, size, *, closed):
    """`closed` is the chance that a batch has any status and assignee, and is not simply open."""
    projects = [
        Project(name, rng.choice(SAMPLINGS), rng.randint(1, 3), rng.choice([60, 30, 0.5]))
        for name in "pq"
    ]
    batches = [
        Batch(name, rng.choice(STATUSES), rng.randint(-1, 1), rng.choice([None, "ann", "bob"]))
        if rng.random() < closed
        else Batch(name, rng.choice(["active", "annotating"]), rng.choice([-1, 0, 0, 2, 10]))
        for name in ["b1", "b2", "b3"]
    ]
    items = [
        Item(
            f"i{number}",
            rng.choice("pppq"),
            rng.choice(batches).id,
            rng.choice([None, None, -1, 0, 0, 2, 10]),
            rng.choice([0, 0, 2.5, 10]),
            rng.choice([None, None, -0.5, 0, 0, 0.25, 2, 10]),
        )
        for number in rng.sample(range(1, 20), size)
    ]
    annotations = [
        Annotation(item.id, user.id, cancelled=rng.random() < 0.5)
        for item in items
        for user in [ann, bob, eve]
        if rng.random() < 0.25
    ]
    return World(projects, batches, items, annotations)


def play_random_scripts(actions):
    rng = random.Random(SEED)
    for _ in range(80):
        world = random_world(rng, rng.randint(1, 4), closed=0.2)
        steps = []
        for action in rng.choices(actions, k=25):
            user, item = rng.choice([ann, bob, eve]), rng.choice(world.items)
            if action == "next_item":
                steps.append(ask(user, rng.choice("pppq")))
            elif action == "wait":
                steps.append(wait(rng.choice([0.25, 0.5, 29.5, 30, 30, 60])))
            elif action == "mark_labelled":
                steps.append(Step(action, None, item.id))
            else:
                steps.append(Step(action, user, rng.choice([None, None, None, item.id])))
        play(dispatcher, world, steps)


def refuses(expressions):
    for expression in expressions:
        script = Script(dispatcher, world_of("x"), [ann])
        rule = "Bad input raises ValueError. Keep the starter's checks."
        script.require(isinstance(script.call(expression), ValueError), rule)


class Task1CanSee(ExerciseTask):
    title = "Decide who sees a batch"
    points = 1

    def test_every_case(self):
        sees_all = "A super admin and an owner see every batch."
        rules = {
            "reviewer": "A reviewer sees active, annotating and reviewing batches, anyone's.",
            "annotator": "An annotator sees active and annotating batches that are theirs or "
            "unassigned (None), and rejected ones that are theirs.",
        }
        for role, status, assignee in itertools.product(ROLES, STATUSES, ASSIGNEES):
            # strip() makes a string that is equal to the assignee, but not the same object.
            user, batch = User(" ann".strip(), role), Batch("b", status, 0, assignee)
            Call(dispatcher.can_see, user, batch).expect(
                sees(user, batch), rules.get(role, sees_all)
            )


class Task2Candidates(ExerciseTask):
    """Each dispatcher is asked once, so this passes without locks. Any candidate will do."""

    title = "Find a candidate"
    points = 2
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

    def test_every_batch(self):
        for role, status, assignee in itertools.product(ROLES, STATUSES, ASSIGNEES):
            world = world_of("x")._replace(batches=[Batch("b", status, 0, assignee)])
            play(dispatcher, world, [ask(User("ann", role))])

    def test_generated(self):
        rng = random.Random(SEED)
        for _ in range(150):
            world = random_world(rng, rng.randint(1, 4), closed=0.5)
            play(dispatcher, world, [ask(User("ann", rng.choice(ROLES)))], ordered=False)

    def test_bad_input(self):
        refuses(
            [
                "d.next_item(ann, 'ghost')",
                "d.annotations('ghost')",
                "User('ann', 'guest')",
                "Batch('b', 'lost')",
                "Project('p', 'alphabetical')",
                "Project('p', maximum_annotations=0)",
                "Project('p', task_lock_ttl_seconds=0)",
                "Item('x', 'p', 'b', score=float('nan'))",
                "Dispatcher([Project('p'), Project('p')], [], [])",
                "Dispatcher([Project('p')], [], [Item('x', 'p', 'ghost')])",
                "Dispatcher([], [Batch('b')], [Item('x', 'ghost', 'b')])",
                "Dispatcher([], [], [], [Annotation('ghost', 'ann')])",
            ]
        )

    def test_own_copy(self):
        script = Script(dispatcher, world_of(""), [ann])
        script.run("items = [Item('y', 'p', 'b'), Item('x', 'p', 'b')]; before = list(items)")
        script.run("d = Dispatcher([Project('p', 'uniform')], [Batch('b')], items)")
        item = script.call("d.next_item(ann, 'p')")
        script.require(isinstance(item, Item), "This must work with the default clock and rng.")
        script.require(script.call("items == before"), "The caller's lists are never changed.")


class Task3Sampling(ExerciseTask):
    title = "Choose by the project's sampling"
    points = 2
    seconds = 10

    def check_pairs(self, sampling, pairs):
        """Each pair is the fields of z and of a. z must win, though a has the smaller id."""
        batches = [Batch("b"), Batch("high", priority=1)]
        for winner, loser in pairs:
            items = [
                Item(**{"id": name, "project_id": "p", "batch_id": "b", **fields})
                for name, fields in [("z", winner), ("a", loser)]
            ]
            for listed in [items, items[::-1]]:
                example(World([Project("p", sampling)], batches, listed, []), [ask(ann)], ["z"])
        for ids in ["az", "za"]:
            example(world_of(ids, sampling=sampling), [ask(ann)], ["a"])

    def test_sequence(self):
        pairs = [
            ({"batch_id": "high"}, {"sequence_order": 1}),
            ({"sequence_order": 2, "created_at": 5}, {"sequence_order": 10}),
            ({"sequence_order": 0}, {"sequence_order": 1}),
            ({"sequence_order": 10**30}, {}),
            ({}, {"created_at": 1, "score": 0}),
        ]
        self.check_pairs("sequence", pairs)

    def test_uncertainty(self):
        pairs = [
            ({"score": 0.25}, {"score": 0.5, "batch_id": "high", "sequence_order": 1}),
            ({"score": 0}, {"score": 0.5}),
            ({"score": 1e300}, {}),
            ({"score": math.inf}, {}),
        ]
        self.check_pairs("uncertainty", pairs)

    def test_generated(self):
        rng = random.Random(SEED)
        for _ in range(200):
            play(dispatcher, random_world(rng, rng.randint(2, 10), closed=0.2), [ask(ann)])

    def test_uniform(self):
        items = [Item("w", "p", "high", 1, score=0), Item("no", "p", "closed")]
        items += [Item(name, "p", "b") for name in "xyz"]
        batches = [Batch("b"), Batch("high", priority=1), Batch("closed", "draft")]
        world = World([Project("p", "uniform", 1000)], batches, items, [])
        draw = "[d.next_item(User(str(n)), 'p').id for n in range(400)]"
        script, again = Script(dispatcher, world, [], SEED), Script(dispatcher, world, [], SEED)
        script.run(f"from collections import Counter; drawn = {draw}")
        counts = script.call("Counter(drawn)")
        # A fair draw falls outside these bounds less than once in a billion times.
        script.require(
            set(counts) == set("wxyz") and all(40 <= count <= 160 for count in counts.values()),
            "Each call draws afresh, and w, x, y and z are equally likely: about 100 times each.",
        )
        script.require(
            again.call(draw) == script.names["drawn"],
            "Run twice, these lines gave different items. All chance must come from rng.",
        )


class Task4Locks(ExerciseTask):
    title = "Lock what you hand out"
    points = 2
    seconds = 10

    def test_others_are_kept_out(self):
        everyone = [ask(ann), ask(bob), ask(eve)]
        example(world_of("xy"), everyone, ["x", "y", None])
        example(world_of("xy", maximum_annotations=2), everyone, ["x", "x", "y"])
        world = world_of("x", Annotation("x", "eve"), maximum_annotations=2)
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

    def test_two_projects(self):
        items = [Item("x", "p", "b"), Item("y", "q", "b")]
        world = World([Project("p"), Project("q")], [Batch("b")], items, [])
        example(world, [ask(ann), ask(ann, "q"), ask(bob), ask(ann)], ["x", "y", None, "x"])

    def test_generated(self):
        play_random_scripts(["next_item", "next_item", "wait"])


class Task5EndOfALock(ExerciseTask):
    title = "Renew, release and submit"
    points = 1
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

    def test_release(self):
        release = Step("release", ann, "x")
        steps = [release, ask(ann), release, ask(bob), release, ask(eve)]
        example(world_of("x"), steps, ["x", "x", None])

    def test_mark_labelled(self):
        steps = [ask(ann), Step("mark_labelled", None, "x"), Step("renew", ann, "x")]
        steps += [Step("submit", ann, "x"), ask(ann), ask(bob)]
        example(world_of("xy"), steps, ["x", "y", None])

    def test_generated(self):
        usual = ["next_item"] * 3 + ["wait", "submit", "renew", "release"]
        play_random_scripts([*usual * 4, "mark_labelled"])

    def test_bad_input(self):
        calls = ["renew(ann, 'ghost')", "release(ann, 'ghost')", "submit(ann, 'ghost', 'cat')"]
        refuses(f"d.{call}" for call in [*calls, "mark_labelled('ghost')"])


ANN_ASKS, BOB_ASKS = "d.next_item(ann, 'p')", "d.next_item(bob, 'p')"
SUBMIT, RENEW, RELEASE = "d.submit(ann, 'x', 'cat')", "d.renew(ann, 'x')", "d.release(ann, 'x')"
MARK = "d.mark_labelled('x')"
BOB_ASKS_LATE = f"(now := 60) and {BOB_ASKS}"  # the clock moves on first
ATOMIC = (
    "Each call must be atomic: no other thread may change the state in the middle of it. "
    "Does every method hold the same mutex, from its start to its end?"
)


def succeeded(outcome):
    return not isinstance(outcome, Exception)


class Task6Threads(ExerciseTask):
    title = "Serve many threads at once"
    points = 2
    seconds = 60

    interleaver = Interleaver()

    def races(self, world, one, other, before=()):
        """Run two calls together, holding either one at each of its lines in turn.

        Yield the script and the two outcomes.
        """
        with watched_mutexes():
            module = fresh_copy(dispatcher)
        for swapped in [False, True]:
            first, second = (other, one) if swapped else (one, other)
            for lines in itertools.count():
                script = Script(module, world, [ann, bob])
                for statement in before:
                    script.run(statement)
                works = [partial(eval, call, script.names) for call in (first, second)]
                place, *outcomes = self.interleaver.race(*works, lines)
                script.lines.append(
                    f"# Two threads. The first is held at {place}, while the second runs."
                    if place
                    else "# Two threads, one after the other."
                )
                script.note(first, outcomes[0])
                script.note(second, outcomes[1])
                for outcome in outcomes:
                    fine = succeeded(outcome) or isinstance(outcome, module.LockError)
                    script.require(fine, ATOMIC)
                yield script, *(outcomes[::-1] if swapped else outcomes)
                if not place:
                    break

    def test_two_users_ask(self):
        rule = "Choosing and locking are one atomic step, so exactly one of them gets the item."
        for sampling in SAMPLINGS:
            for script, *given in self.races(world_of("x", sampling=sampling), ANN_ASKS, BOB_ASKS):
                script.require(given.count(None) == 1, rule)

    def test_one_user_asks_twice(self):
        rule = "Two calls by one user, however close, give the same item and take one lock."
        for script, one, other in self.races(
            world_of("xy", sampling="uniform"), ANN_ASKS, ANN_ASKS
        ):
            script.require(one == other and script.call(BOB_ASKS) not in (None, one), rule)

    def test_submit_and_ask(self):
        rule = "A lock becomes an annotation in one atomic step, so the item never has room."
        for script, submitted, given in self.races(world_of("x"), SUBMIT, BOB_ASKS, [ANN_ASKS]):
            script.require(succeeded(submitted) and given is None, rule)

    def test_submit_twice(self):
        rule = "One lock allows one submit: the other raises LockError."
        for script, *outcomes in self.races(world_of("x"), SUBMIT, SUBMIT, [ANN_ASKS]):
            stored = script.call("len(d.annotations('x'))")
            script.require(sum(map(succeeded, outcomes)) == stored == 1, rule)

    def test_lock_expires_meanwhile(self):
        rule = (
            "Either ann is in time, or bob gets the item: exactly one of the two. "
            "(now := 60) moves the clock on. Do you read the clock only while you hold the mutex?"
        )
        for call in [SUBMIT, RENEW]:
            for script, kept, given in self.races(
                world_of("x"), call, BOB_ASKS_LATE, [ANN_ASKS, "now = 59"]
            ):
                script.require(succeeded(kept) == (given is None), rule)

    def test_time_passes_meanwhile(self):
        rule = (
            "ann got y, so she came after bob, when now was 60: her lock must still be live. "
            "(now := 60) moves the clock on. Do you read the clock only while you hold the mutex?"
        )
        for script, item, _ in self.races(world_of("xy"), ANN_ASKS, BOB_ASKS_LATE):
            if item and item.id == "y":
                script.require(succeeded(script.call("d.renew(ann, 'y')")), rule)

    def test_release_meanwhile(self):
        rule = "Whichever call comes first, ann's lock is gone afterwards, so bob gets the item."
        for call in [RENEW, BOB_ASKS]:
            for script, _, _ in self.races(world_of("x"), RELEASE, call, [ANN_ASKS]):
                script.require(script.call(BOB_ASKS), rule)

    def test_marked_meanwhile(self):
        rule = (
            "After mark_labelled, no lock on the item is live, whichever call came first. "
            "So submit must raise LockError. Does mark_labelled hold the mutex too?"
        )
        for call, before in [(ANN_ASKS, []), (RENEW, [ANN_ASKS]), (BOB_ASKS, [ANN_ASKS])]:
            for script, _, _ in self.races(world_of("x"), MARK, call, before):
                script.require(not succeeded(script.call(SUBMIT)), rule)

    def test_growth(self):
        def prepared(size):
            ids = [f"i{n}" for n in range(size)]
            annotations = [Annotation(item_id, "bob") for item_id in ids]
            return Dispatcher(*world_of(ids, *annotations, maximum_annotations=2))

        def next_item(desk):
            return desk.next_item(ann, "p")

        advice = "Does it go through all the annotations for every item? Look them up by item."
        near_linear(next_item, prepared, "a project whose items each have an annotation", advice)

    def test_drain(self):
        projects = [Project(f"p{n}", SAMPLINGS[n % 3], 1 + n % 4 % 3) for n in range(20)]
        items = [Item(f"i{n}", projects[n % 20].id, "b") for n in range(2000)]
        desk = Dispatcher(projects, [Batch("b")], items, clock=lambda: 0, rng=random.Random(SEED))
        start = threading.Barrier(16)
        submitted = []
        scene = "16 threads asked and submitted until 2,000 items were used up, on a stopped clock."

        def work(user):
            start.wait()
            for project in projects:
                for _ in items:  # a bound, in case None never comes
                    if not (item := desk.next_item(user, project.id)):
                        break
                    desk.submit(user, item.id, "cat")
                    submitted.append(item.id)

        threads = [Racer(partial(work, User(f"u{n}"))) for n in range(16)]
        for thread in threads:
            thread.start()
        for thread in threads:
            while thread.is_alive():
                progress = len(submitted)
                thread.join(DEADLOCK_SECONDS)
                if thread.is_alive() and len(submitted) == progress:
                    raise thread.stuck()
            if isinstance(error := thread.finish(), BaseException):
                raise Failure(
                    f"{scene}\nOne raised {explain(error)}",
                    rule=ATOMIC,
                    cause=cause_of(error),
                )

        counts = Counter(submitted)
        limits = {project.id: project.maximum_annotations for project in projects}
        for item in items:
            authors = [annotation.user_id for annotation in desk.annotations(item.id)]
            if not counts[item.id] == len(authors) == len(set(authors)) == limits[item.project_id]:
                found = f"{item.id!r} had {counts[item.id]} submits, and has annotations by"
                text = (
                    f"It must end with exactly maximum_annotations, {limits[item.project_id]}, "
                    "each by a different user."
                )
                rule = "An item ends with exactly maximum_annotations, each by a different user."
                raise report([scene, f"{found} {authors}."], Broken(text, rule))
