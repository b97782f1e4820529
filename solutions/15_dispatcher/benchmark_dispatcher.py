"""Have 16 threads drain one project of 2,000 items, and count what each item ends up with."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

from dispatcher import Batch, Dispatcher, Item, Project, Sampling, User

THREADS, ITEMS, MAXIMUM = 16, 2_000, 2


def drain(sampling: Sampling) -> Counter[int]:
    """For each number of annotations, how many items have that many."""
    rng = random.Random(0)
    items = [Item(f"i{n}", "p", "b", n, score=rng.random()) for n in range(ITEMS)]
    desk = Dispatcher([Project("p", sampling, MAXIMUM)], [Batch("b")], items, rng=rng)

    def work(user: User) -> None:
        while item := desk.next_item(user, "p"):
            desk.submit(user, item.id, "cat")

    with ThreadPoolExecutor(THREADS) as pool:
        # Reading the results raises any error that a thread met.
        list(pool.map(work, [User(f"u{n}") for n in range(THREADS)]))
    return Counter(len(desk.annotations(item.id)) for item in items)


def main() -> None:
    for sampling in get_args(Sampling):
        start = time.process_time()
        counts = drain(sampling)
        each = 1000 * (time.process_time() - start) / (ITEMS * MAXIMUM)
        ending = ", ".join(f"{items:,} items with {n}" for n, items in sorted(counts.items()))
        print(f"{sampling:<12}{ending}; {each:.1f} ms an annotation")


if __name__ == "__main__":
    main()
