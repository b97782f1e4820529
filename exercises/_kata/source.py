"""Compare Python source files without running them."""

import ast
import codecs
import hashlib
import re
import warnings


def fingerprint(source: bytes) -> str:
    """The same for two files that differ only in line endings or a byte order mark."""
    return hashlib.sha256(b"\n".join(source.removeprefix(codecs.BOM_UTF8).splitlines())).hexdigest()


def parsed(source: bytes) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):  # a student's SyntaxWarning is not ours
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def same_code(source: bytes, original: bytes) -> bool:
    """Whether only comments, docstrings and layout differ."""
    if fingerprint(source) == fingerprint(original):
        return True
    # Parsing is slow, and nearly every answer has fewer gaps than its starter.
    gap = b"raise NotImplementedError"
    return source.count(gap) >= original.count(gap) and _code(source) == _code(original)


def same_core(source: bytes, original: bytes) -> bool:
    """The demo at the end of scheduler.py is no part of what an answer imports."""
    demo = re.compile(rb'\nif __name__ == ".*(\n([ \t\r].*)?$)*', re.MULTILINE)
    return same_code(demo.sub(b"", source), demo.sub(b"", original))


def _code(source: bytes) -> str | bytes:
    tree = parsed(source)
    if tree is None:
        return source
    for node in ast.walk(tree):
        match node:
            case ast.Expr(ast.Constant(str()) as docstring):
                docstring.value = ""
    try:
        return ast.dump(tree)
    except (RecursionError, ValueError):  # very deep code, or a huge number
        return source
