"""Join a page's markup, styles, scripts and data into one offline file, and open it."""

import json
import webbrowser
from collections.abc import Mapping
from pathlib import Path
from string import Template

from exercises._kata.course import Course, UsageError
from exercises._kata.text import harmless, say

STATIC = Path(__file__).parent / "static"
SHARED = ["page.css", "page.js", "draw.js"]
MARK = b'<meta name="generator" content="scheduler kata:'  # from page.html


def publish(
    course: Course, name: str, files: list[str], data: Mapping[str, object], out: Path | None
) -> int:
    """Write the page to `out`. Without `out`, write it to .kata/`name` and open it.

    `files` are the page's own .html, .css and .js files in static/. `data` needs a "title".
    """
    path, page = out or course.cache.parent / name, filled("page.html", SHARED + files, data)
    try:
        if out and out.exists() and not _is_our_page(out):
            raise UsageError(f"{out} exists, and is not one of these pages; give another --out")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        advice = "use --out FILE, with a file in a folder that you can write to"
        raise UsageError(f"cannot write {path} ({error.strerror}); {advice}") from None
    say(harmless(f"Wrote {path}"))
    if out is None and not webbrowser.open(path.resolve().as_uri()):
        say("No browser could be started. Open that file in one yourself.")
    return 0


def _is_our_page(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return MARK in file.read(300)


def filled(template: str, files: list[str], data: Mapping[str, object]) -> str:
    def joined(suffix: str) -> str:
        paths = [STATIC / name for name in files if name.endswith(suffix)]
        return "\n".join(path.read_text(encoding="utf-8") for path in paths)

    return Template((STATIC / template).read_text(encoding="utf-8")).substitute(
        body=joined(".html"),
        style=joined(".css"),
        script=joined(".js"),
        data=json.dumps(data).replace("<", r"\u003c"),  # so an id cannot end the <script>
    )
