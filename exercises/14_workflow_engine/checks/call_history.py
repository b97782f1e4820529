"""Call an object's methods so that a failure shows the earlier calls too."""

from collections.abc import Callable
from typing import Any

from exercises._kata.testing import Call


class History:
    """One object of the answer, such as a pool, and all that the test has done with it."""

    def __init__(
        self, name: str, make: Callable[..., Any], *args: Any, after: "History | None" = None
    ) -> None:
        self.name = name
        self.lines: list[str] = [*after.lines] if after else []
        self.object = self._recorded(f"{name} = ", Call(make, *args)).result

    def call(self, method: str, *args: Any) -> Call:
        return self._recorded(f"{self.name}.", Call(getattr(self.object, method), *args))

    def do(self, method: str, *args: Any) -> Any:
        """Make a call that must not raise, and return its result."""
        return self.call(method, *args).result

    def note(self, text: str) -> None:
        """Show something else that happened between two calls."""
        self.lines.append(f"# {text}")

    def _recorded(self, prefix: str, call: Call) -> Call:
        self.lines.append(prefix + call.text)
        call.text = "\n".join(self.lines)
        self.last = call
        return call
