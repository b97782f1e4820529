"""Run answers under the recorder, and read back their steps."""

import contextlib
import json
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from exercises._kata.results import Answer, Replay, TaskResult
from exercises._kata.running.queue import Queue

Step = dict[str, Any]  # as child/recorder.py writes it


def recordings(queue: Queue, answers: list[Answer]) -> Iterator[tuple[list[Step], TaskResult]]:
    """For each answer's `replay`: the steps of that call, and how that same run ended."""
    with tempfile.TemporaryDirectory() as folder:
        # Each has a folder of its own, since its answer may write there.
        files = [Path(tempfile.mkdtemp(dir=folder), "steps") for _ in answers]
        results = queue.results(
            replace(answer, replay=replace(answer.replay or Replay(), file=str(file)))
            for answer, file in zip(answers, files, strict=True)
        )
        for result, file in zip(results, files, strict=True):
            steps = []
            # There is no file if no line ran, and the process may have died within a step.
            with contextlib.suppress(OSError, ValueError):
                for line in [] if file.is_symlink() else file.read_bytes().splitlines():
                    steps.append(json.loads(line))
            yield steps, result.tasks[-1]
