"""Join page.html, its styles, its scripts and the data into one offline file, and open it."""

import json
import webbrowser
from collections.abc import Mapping
from pathlib import Path
from string import Template

from exercises._kata.course import Course, UsageError
from exercises._kata.text import harmless, say

SCRIPTS = ["draw.js", "quiz.js", "page.js"]
MARK = b'<meta name="generator" content="scheduler kata: trace or drill">'  # from page.html


def publish(course: Course, name: str, data: Mapping[str, object], out: Path | None) -> int:
    """With `out`, only write the page. Without it, write it to .kata/ and open it."""
    path = out or course.cache.parent / name
    if path.exists() and not _is_our_page(path):
        raise UsageError(f"{path} exists, and is not a page of trace or drill; give another --out")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_html(data), encoding="utf-8")
    say(harmless(f"Wrote {path}"))
    if out is None and not webbrowser.open(path.resolve().as_uri()):
        say("No browser could be started. Open that file in one yourself.")
    return 0


def _is_our_page(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return MARK in file.read(300)


def _html(data: Mapping[str, object]) -> str:
    return Template(_source("page.html")).substitute(
        style=_source("page.css"),
        script="\n".join(_source(name) for name in SCRIPTS),
        data=json.dumps(data).replace("<", r"\u003c"),  # so an id cannot end the <script>
    )


def _source(name: str) -> str:
    return (Path(__file__).parent / "static" / name).read_text(encoding="utf-8")
