"""The values that nodes share, and the placeholders that read them. README.md has the contract."""

import json
import re
import threading
from copy import deepcopy
from typing import Any

PLACEHOLDER = re.compile(r"\{\{\s*([\w-]+)\.([^\s{}]+)\s*\}\}")  # the groups: scope, key


class MissingVariable(LookupError):
    """The scope has no such key. The message names it as `scope.key`."""


class VariablePool:
    """Values by scope and key. A scope is `input`, `system` and so on, or a node's id."""

    def __init__(self) -> None:
        self._values: dict[tuple[str, str], Any] = {}
        self._lock = threading.RLock()  # re-entrant, because `render` holds it and calls `get`

    def update(self, scope: str, values: dict[str, Any]) -> None:
        """Add or replace some keys of one scope, all in one step."""
        with self._lock:
            for key, value in values.items():
                self._values[scope, key] = deepcopy(value)

    def get(self, scope: str, key: str) -> Any:
        """Return a copy of one value, or raise MissingVariable."""
        with self._lock:
            if (scope, key) not in self._values:
                raise MissingVariable(f"there is no variable {scope}.{key}")
            return deepcopy(self._values[scope, key])

    def render(self, config: Any) -> Any:
        """Return a copy with the placeholders filled: `["{{ input.n }}"]` may give [7]."""
        with self._lock:
            if isinstance(config, dict):
                return {key: self.render(item) for key, item in config.items()}
            if isinstance(config, list):
                return [self.render(item) for item in config]
            if not isinstance(config, str):
                return config
            if whole := PLACEHOLDER.fullmatch(config):
                return self.get(whole[1], whole[2])
            return PLACEHOLDER.sub(self._as_text, config)

    def _as_text(self, found: re.Match[str]) -> str:
        value = self.get(found[1], found[2])
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
