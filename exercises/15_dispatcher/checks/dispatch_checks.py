"""The users, steps and generated scripts for test_dispatcher.py."""

import contextlib
import itertools
import random
import threading
from collections import Counter
from functools import cache, partial

import dispatcher
from dispatcher import Batch, Dispatcher, Item, Project, User

from checks.dispatch_script import Script, Step, compiled, play, source, succeeded
from checks.dispatch_worlds import CLOSED, OPEN, SAMPLINGS, random_world, world_of
from exercises._kata.graphs import MANY, SEED
from exercises._kata.testing import calls
from exercises._kata.testing.errors import Broken, cause_of, explain, report, with_clue
from exercises._kata.testing.growth import near_linear
from exercises._kata.testing.threads import DEADLOCK_SECONDS, Racer, watched_mutexes
from exercises._kata.testing.variants import fresh_copy

STATUSES = OPEN + CLOSED
ASSIGNEES = [None, "ann", "bob", "", "Ann", "anna"]
KEEP_LISTS = "The caller's lists are never changed."
NO_SHARING = "Two dispatchers share no state."
ONLY_OWN_LOCK = "release ends only the lock of that user on that item. All other locks stay."
SECOND_DISPATCHER = "other = Dispatcher([Project('p')], [Batch('b')], [Item('x', 'p', 'b')])"
ann, bob, eve, joe, kim = map(User, ["ann", "bob", "eve", "joe", "kim"])
ANN_ASKS, MARK = "d.next_item(ann, 'p')", "d.mark_labelled('x')"


def ask(user, project_id="p"):
    return Step("next_item", user, project_id)


def wait(seconds):
    return Step("wait", None, seconds)


def example(world, steps, expected):
    """The referee words any failure. The expected ids are a check on the referee."""
    given = play(dispatcher, world, steps)
    if given != expected:
        raise AssertionError(f"The steps {steps} gave the items {given}, not {expected}.")


def play_random_scripts(actions):
    rng = random.Random(SEED)
    for _ in range(2 * MANY):
        world, facts = random_world(rng, rng.randint(1, 4), [ann, bob, eve], unusual=0.2)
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
        play(dispatcher, world, steps, facts)


def second_life(first_life, meanwhile=()):
    """ann locks x, and first_life follows. None of that may harm the next lock, or outlast it."""
    start = [ask(ann)]
    for step in first_life:
        start += [wait(10), step]
    for takers, maximum in itertools.product([[ann], [bob], [bob, ann]], [1, 2]):
        steps = [*start, wait(10), *map(ask, takers), *meanwhile]
        # In the new lock's last second, every earlier expiry has passed. Then it expires too.
        steps += [wait(59), ask(eve), ask(joe), ask(takers[-1]), wait(1), ask(kim)]
        play(dispatcher, world_of("xy", maximum_annotations=maximum), steps)


def keeps_lock(world, before, call, renewal):
    """The lock that `renewal` renews must outlive `call`. Other tests judge any other fault."""

    def renew_after(lines):
        script = Script(dispatcher, world, [ann, bob])
        for line in lines:
            script.call(line)
        return script, script.call(renewal)

    script, outcome = renew_after([*before, call])
    if isinstance(outcome, dispatcher.LockError) and succeeded(renew_after(before)[1]):
        clue = f"Without {call}, the last line succeeds. So that call ended the lock."
        script.fail(with_clue(ONLY_OWN_LOCK, clue))


def refuses(expressions):
    for expression in expressions:
        script = Script(dispatcher, world_of("x"), [ann])
        rule = "An unknown or repeated id, or a setting that makes no sense, raises ValueError."
        script.expect(isinstance(script.call(expression), ValueError), rule, "raise ValueError")


def check_no_sharing(script):
    """`other` has its own item x, which is free whatever was done with the x of `d`."""
    item = script.result("other.next_item(bob, 'p')")
    script.expect(isinstance(item, Item), NO_SHARING, "the item 'x'")


def script_with_lists(sampling):
    """The lists are in no sorted order, so that sorting one in place shows."""
    script = Script(dispatcher, None, [ann, bob])
    script.run(
        "def make_lists(): return (\n"
        f"    [Project('q'), Project('p', {sampling!r})], [Batch('c'), Batch('b', priority=1)],\n"
        "    [Item('y', 'p', 'c'), Item('x', 'p', 'b'), Item('z', 'p', 'b')],\n"
        "    [Annotation('z', 'bob'), Annotation('x', 'bob', cancelled=True)])"
    )
    script.run("lists = make_lists(); d = Dispatcher(*lists)")
    return script


BY_BOB = "Annotation(i, 'bob')"
HELD = f"x = {ANN_ASKS}.id"  # whichever item the answer chooses
ONE_LOOP = "One call may loop over the items, but not over a long list again for each item."


@cache
def watched_copy():
    """The answer, loaded so that its mutexes are watched even after `from threading import`."""
    with watched_mutexes():
        return fresh_copy(dispatcher)


def check_growth(call, shape, marks, before=(), status="active", **settings):
    """Count the steps of one call. `marks` is the source of the annotations on the item i."""
    project = Project("p", **settings)

    def prepared(size):
        script = Script(dispatcher, None, [ann, bob])
        script.run(f"ids = ['x', *(f'y{{n}}' for n in range(1, {size}))]")
        script.run(
            f"d = Dispatcher([{source(project)}], [Batch('b', {status!r})],\n"
            f"    [Item(i, 'p', 'b') for i in ids], [{marks} for i in ids],\n"
            "    clock=lambda: now, rng=Random(0))"
        )
        for statement in before:
            script.run(statement)
        script.announce(call)
        return script.names

    def run(names):
        with contextlib.suppress(dispatcher.LockError, ValueError):  # a refusal has a cost too
            eval(compiled(call), names)

    run.__name__ = call
    near_linear(run, prepared, shape, ONE_LOOP)


def drain():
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

    for listener in calls.listeners:
        listener(f"# {scene}")
    threads = [Racer(partial(work, User(f"u{n}"))) for n in range(16)]
    for thread in threads:
        thread.start()
    rule = "While many threads ask for items and submit them, no call raises an error."
    for thread in threads:
        while thread.is_alive():
            progress = len(submitted)
            thread.join(DEADLOCK_SECONDS)
            if thread.is_alive() and len(submitted) == progress:
                raise thread.stuck()
        if isinstance(error := thread.finish(), BaseException):
            lines = [scene, f"One raised {explain(error)}"]
            raise report(lines, rule, example=scene, cause=cause_of(error))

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
            raise report([scene, f"{found} {authors}."], Broken(text, rule), example=scene)
