"""Find the runner's own files: for a handout, for the answer's process, and for the cache's key."""

from pathlib import Path

FOLDER = Path(__file__).resolve().parent
PLACE = "exercises/_kata"
# All that the answer's process may import. CI checks that it imports nothing else.
IN_THE_CHILD = ("__init__", "results", "graphs", "testing", "running/__init__", "running/child")


def runner_files(parts: tuple[str, ...] = ("",)) -> dict[str, bytes]:
    """The content of each file, by its path from the top of the course. Tests are left out.

    With `parts`, return only the files whose path inside the runner starts with one of them.
    """
    files = {}
    for path in sorted(FOLDER.rglob("*")):
        name = path.relative_to(FOLDER).as_posix()
        is_source = path.suffix in (".py", ".html", ".css", ".js", ".toml")
        if is_source and name.startswith(parts) and not name.startswith("tests/"):
            files[f"{PLACE}/{name}"] = path.read_bytes()
    return files
