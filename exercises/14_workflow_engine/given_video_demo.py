"""Run a pretend video workflow, and print a timeline with a lane for each node."""

import argparse
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any

from workflow_engine import Event, Handler, Options, run_workflow
from workflow_graph import ConfigError
from workflow_journal import JournalError

STEPS = [  # id, type, depends_on, what it reads
    ("download", "fetch", [], "{{ input.url }}"),
    ("audio", "convert", ["download"], "{{ download.file }}"),
    ("compress", "encode", ["download"], "{{ download.file }}"),
    ("subtitles", "convert", ["audio"], "{{ audio.file }}"),
    ("merge", "convert", ["subtitles", "compress"], "{{ compress.file }}, {{ subtitles.file }}"),
]
NAMES = [name for name, *_ in STEPS]
CONFIG = {
    "nodes": [
        {"id": name, "type": kind, "depends_on": needs, "config": {"step": name, "from": source}}
        for name, kind, needs, source in STEPS
    ]
}


class Studio:
    """The handlers. No file is touched: an output only tells how it was made."""

    def __init__(self, after_step: Callable[[str], object]) -> None:
        self.handlers: dict[str, Handler]
        self.handlers = {"fetch": self.convert, "convert": self.convert, "encode": self.encode}
        self._after_step = after_step
        self._subtitled = threading.Event()

    def convert(self, config: dict[str, Any]) -> dict[str, Any]:
        self._after_step(config["step"])
        return {"file": f"{config['step']}({config['from']})"}

    def encode(self, config: dict[str, Any]) -> dict[str, Any]:
        # The slow step. It outlasts the subtitles on any machine, so the timeline never varies.
        if not self._subtitled.wait(10):
            raise TimeoutError("subtitles did not run while compress was running")
        return self.convert(config)

    def notice(self, event: Event) -> None:
        if event.node == "subtitles" and event.kind != "started":
            self._subtitled.set()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", default="talk.mp4", help="the pretend video")
    parser.add_argument("--journal", help="the sqlite3 file to write, or to resume from")
    parser.add_argument("--kill-at", choices=NAMES, help="kill this process inside that node")
    args, unknown = parser.parse_known_args()
    if unknown:
        parser.exit(
            2, f"Unknown argument {unknown[0]!r}. To run a file of your own, use demo.py.\n"
        )

    def maybe_die(step: str) -> None:
        if step == args.kill_at:  # on Windows, SIGTERM is just as sudden
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))

    studio = Studio(maybe_die)
    options = Options(journal=args.journal, on_event=studio.notice)
    running: set[str] = set()
    print(" " * 20, *(name.ljust(9) for name in NAMES[:-1]), NAMES[-1], flush=True)
    for event in run_workflow(CONFIG, studio.handlers, {"input": {"url": args.url}}, options):
        if event.node is None:
            print(f"{event.kind}: {event.error or event.records['merge'].output}")
            sys.exit(1 if event.error else 0)
        running.discard(event.node)
        marks = dict.fromkeys(running, "|") | {event.node: "o" if event.kind == "started" else "*"}
        lanes = " ".join(marks.get(name, "").ljust(9) for name in NAMES)
        print(f"{event.node:<10}{event.kind:<10} {lanes}".rstrip(), flush=True)
        if event.kind == "started":
            running.add(event.node)


if __name__ == "__main__":
    try:
        main()
    except (ConfigError, JournalError) as error:
        sys.exit(str(error))
