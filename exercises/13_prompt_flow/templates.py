"""Fill placeholders such as {{ node.path | fallback }} from the outputs of earlier nodes.

README.md has the contract.
"""

import json
import re
from collections.abc import Mapping, Sequence

MISSING = object()  # what a path that leads nowhere gives; None is a value that can be found


class PathError(ValueError):
    """A path is not well formed, or has a refused step."""


def lookup(data: object, path: str) -> object:
    """Return what the path leads to, or MISSING: "a[0]" in {"a": [7]} gives 7."""
    # TODO: task 3
    raise NotImplementedError


def render(template: str, outputs: Mapping[str, object]) -> str:
    """Fill each placeholder: "{{ a.n }}!" with {"a": {"n": 0}} gives "0!"."""
    # TODO: task 4
    raise NotImplementedError
