"""Compare Python source files without running them."""

import ast
import codecs
import functools
import hashlib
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
    return source == original or _code(source, has_demo=True) == _code(original, has_demo=True)


@functools.lru_cache(100)  # each answer is compared with the same starter
def _code(source: bytes, has_demo: bool = False) -> str | bytes:
    tree = parsed(source)
    if tree is None:
        return source
    match tree.body:
        case [*rest, ast.If(ast.Compare(ast.Name("__name__")))] if has_demo:
            tree.body = rest
    for node in ast.walk(tree):
        match node:
            case ast.Expr(ast.Constant(str()) as docstring):
                docstring.value = ""
    try:
        return ast.dump(tree)
    except (RecursionError, ValueError):  # very deep code, or a huge number
        return source
