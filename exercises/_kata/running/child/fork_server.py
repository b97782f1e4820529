"""Runs in a process that is started once, and then copied with `fork` for each answer.

It saves each child the time that Python takes to start. The process itself never loads an answer,
a test or `scheduler.py`, so every copy starts clean.
"""

import gc
import json
import os
from typing import Any

from exercises._kata import graphs
from exercises._kata.testing import calls, faults


def serve() -> Any:
    """Fork for each line of input. Only the copies return, each with its line's plan."""
    plans, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    os.close(nowhere)
    graphs.prepare()
    for tasks, _ in faults.FOR_A_SCHEDULER:
        calls.compiled(tasks)
    gc.freeze()  # or each copy's garbage collector would touch, and so copy, all this memory
    with plans, replies:
        for line in plans:
            if (pid := os.fork()) == 0:
                os.setsid()
                replies.write(json.dumps({"pid": os.getpid()}).encode("ascii") + b"\n")
                return json.loads(line)
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            replies.write(json.dumps({"status": status}).encode("ascii") + b"\n")
    os._exit(0)
