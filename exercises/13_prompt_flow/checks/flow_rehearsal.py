"""Run a flow with scripted handlers on a simulated clock, and log what happens.

The event loop is asyncio's own, but its clock jumps ahead instead of waiting. So an hour takes no
time, every run is the same however busy the machine is, and a run that hangs shows at once.
"""

import asyncio
import selectors
from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

MINUTE = 60
TURN = 0.25  # the least that a turn of the loop takes, so that time passes for code that polls

RunFlow = Callable[..., AsyncGenerator[Any, None]]


class Role(NamedTuple):
    """What the handler does for one node."""

    minutes: int = 1
    error: BaseException | None = None  # raised in place of returning
    clean_up: int = 1  # minutes, once it is cancelled
    then: str = "re-raises"  # after the clean-up; or "returns", or "raises"


class Stop(NamedTuple):
    """What the consumer's side does to end the run early."""

    how: str  # "abort", "close" or "cancel"
    after_events: int | None = None
    at_minute: int | None = None
    cancel_at: int | None = None  # a later minute, at which the consumer's task is cancelled too
    cancels: int = 1  # how many times it is cancelled from `cancel_at` on, a minute apart


class Entry(NamedTuple):
    minute: int
    who: str | None  # a node's id, or None for the consumer
    what: str
    detail: Any = None


class _Clock(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout: float | None = None) -> list[Any]:
        self.now += max(timeout or 0, TURN)
        return []


class _Loop(asyncio.SelectorEventLoop):
    def __init__(self) -> None:
        self._simulated = _Clock()
        super().__init__(self._simulated)

    def time(self) -> float:
        return self._simulated.now


class _Abort(asyncio.Event):
    waiting = 0  # how many tasks are inside wait()

    async def wait(self) -> Literal[True]:
        self.waiting += 1
        try:
            return await super().wait()
        finally:
            self.waiting -= 1


async def _wait(minutes: int) -> None:
    """Wake on the minute, so that the turns that an answer takes do not add up."""
    await asyncio.sleep(minutes * MINUTE - asyncio.get_running_loop().time() % MINUTE)


async def _run_another(run_flow: RunFlow) -> None:
    async def handler(node: str, inputs: dict[str, str]) -> str:
        return "from the other run"

    async for _ in run_flow([{"id": "other"}], [], handler):
        pass


@dataclass
class Rehearsal:
    nodes: Any
    edges: Any
    roles: dict[str, Role]
    stop: Stop | None = None
    pause: int = 0  # minutes that the consumer spends on each event
    outputs: dict[str, object] = field(default_factory=dict)  # by default, "<id>"
    with_abort: bool = True
    other_run_at: int | None = None  # the minute at which another flow is run beside this one

    log: list[Entry] = field(default_factory=list)
    error: BaseException | None = None  # what came out of the stream
    hung: bool = False
    tasks_left: int = 0
    abort_is_awaited: bool = False  # after the run
    abort_is_set: bool = False  # after the run

    def output(self, node: str) -> object:
        return self.outputs.get(node, f"<{node}>")

    def play(self, run_flow: RunFlow) -> None:
        self._abort = _Abort()
        options = [self._abort] if self.with_abort else []
        self._stream = run_flow(self.nodes, self.edges, self._handler, *options)
        loop = _Loop()
        loop.set_exception_handler(lambda loop, context: None)  # the log tells more
        try:
            loop.run_until_complete(self._direct(run_flow))
        finally:
            loop.close()

    async def _direct(self, run_flow: RunFlow) -> None:
        roles = self.roles.values()
        ample = MINUTE * (10 + sum(r.minutes + r.clean_up + 2 * self.pause for r in roles))
        consumer = asyncio.create_task(self._consume())
        if self.other_run_at is not None:
            await _wait(self.other_run_at)
            self._note(None, "other run")
            await asyncio.wait([asyncio.create_task(_run_another(run_flow))], timeout=ample)
        if self.stop and self.stop.at_minute is not None:
            await _wait(self.stop.at_minute)
            self._note(None, self.stop.how)
            if self.stop.how == "abort":
                self._abort.set()
            else:
                consumer.cancel()
        if self.stop and self.stop.cancel_at is not None:
            await _wait(self.stop.cancel_at - (self.stop.at_minute or 0))
            for _ in range(self.stop.cancels):
                if not consumer.done():
                    self._note(None, "cancel")
                    consumer.cancel()
                    await _wait(1)
        await asyncio.wait([consumer], timeout=ample)
        self.hung = not consumer.done()
        await asyncio.sleep(ample)  # whatever was left running now shows in the log

        left = asyncio.all_tasks() - {asyncio.current_task()}
        self.tasks_left = len(left)
        self.abort_is_awaited = self._abort.waiting > 0
        self.abort_is_set = self._abort.is_set()
        log, error = self.log.copy(), self.error  # tidying up is no part of the run
        for task in left:
            task.cancel()
        left.add(asyncio.create_task(asyncio.get_running_loop().shutdown_asyncgens()))
        await asyncio.wait(left, timeout=ample)
        self.log, self.error = log, error

    async def _consume(self) -> None:
        try:
            taken = 0
            while not await self._closes_after(taken):
                event = await anext(self._stream)
                self._note(None, "event", event)
                taken += 1
                if taken > 10 + 3 * len(self.roles):
                    break  # far too many, and perhaps endless
                if self.pause:
                    await _wait(self.pause)
        except StopAsyncIteration:
            pass
        except BaseException as error:
            self.error = error
        self._note(None, "end")

    async def _closes_after(self, taken: int) -> bool:
        if self.stop is None or self.stop.after_events != taken:
            return False
        self._note(None, self.stop.how)
        if self.stop.how == "abort":
            self._abort.set()
            return False
        await self._stream.aclose()
        return True

    async def _handler(self, node: str, inputs: dict[str, str]) -> object:
        role = self.roles[node]
        self._note(node, "starts", inputs)
        try:
            if role.minutes:
                await _wait(role.minutes)
        except asyncio.CancelledError:
            await self._clean_up(node, role)
            if role.then == "returns":
                return "too late"
            if role.then == "raises":
                raise OSError("the clean-up failed") from None
            raise
        if role.error:
            self._note(node, "raises", role.error)
            raise role.error
        self._note(node, "returns")
        return self.output(node)

    async def _clean_up(self, node: str, role: Role) -> None:
        self._note(node, "is cancelled")
        try:
            await _wait(role.clean_up)
        except asyncio.CancelledError:
            self._note(node, "is cancelled again")
            raise
        self._note(node, "has cleaned up", role.then)

    def _note(self, who: str | None, what: str, detail: object = None) -> None:
        minute = int(asyncio.get_running_loop().time() // MINUTE)
        self.log.append(Entry(minute, who, what, detail))
