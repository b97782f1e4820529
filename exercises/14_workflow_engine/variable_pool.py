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
        # TODO: task 2
        raise NotImplementedError

    def update(self, scope: str, values: dict[str, Any]) -> None:
        """Add or replace some keys of one scope, all in one step."""
        # TODO: task 2
        raise NotImplementedError

    def get(self, scope: str, key: str) -> Any:
        """Return a copy of one value, or raise MissingVariable."""
        # TODO: task 2
        raise NotImplementedError

    def render(self, config: Any) -> Any:
        """Return a copy with the placeholders filled: `["{{ input.n }}"]` may give [7]."""
        # TODO: task 2
        raise NotImplementedError
