"""Rewrite an answer's comprehensions, so that each tells the recorder of every item.

Python's own tracing shows a comprehension differently in each version, and never shows an item.

    [f(x) for x in xs if ok(x)]

becomes, with `where` for the comprehension's place and kind:

    [item({"x": x}, where, f(x)) for x in start(xs, where) if ok(x) or item({"x": x}, where)]
"""

import ast
import sys
from typing import Any

from exercises._kata.testing.variants import call_of

RECORDER = "_kata_recorder"
# In a function of its own, a comprehension that has one of these would do something else.
NEEDS_ITS_PLACE = (ast.NamedExpr, ast.Await)


class Rewriter(ast.NodeTransformer):
    def __init__(self) -> None:
        self._names: list[str] = []  # of the loop variables that have a value here

    def _comprehension(self, node: Any) -> Any:
        outer, parts = self._names, list(ast.walk(node))
        facts: Any = node.lineno, node.col_offset, type(node).__name__
        where = ast.Constant(facts)
        for loop in node.generators:
            loop.iter = self.visit(loop.iter)
            targets = [each for each in ast.walk(loop.target) if isinstance(each, ast.Name)]
            self._names = [*self._names, *(t.id for t in targets if isinstance(t.ctx, ast.Store))]
            pairs = [[self.visit(test), self._item(where, test)] for test in loop.ifs]
            loop.ifs = [ast.BoolOp(ast.Or(), pair) for pair in pairs]
        node.generators[0].iter = call_of(RECORDER, "start", node.generators[0].iter, where)
        if isinstance(node, ast.DictComp):
            node.key = call_of(RECORDER, "key", self.visit(node.key), where)
            node.value = self._item(where, node.value, self.visit(node.value))
        else:
            node.elt = self._item(where, node.elt, self.visit(node.elt))
        self._names = outer
        # From 3.12 on, Python runs these in their function's frame, and 3.13.0 can crash on that.
        stays = isinstance(node, ast.GeneratorExp) or any(g.is_async for g in node.generators)
        stays |= any(
            isinstance(p, NEEDS_ITS_PLACE) or getattr(p, "id", "") == "super" for p in parts
        )
        if stays or sys.version_info < (3, 12):
            return node
        function = ast.Lambda(ast.arguments([], [], None, [], [], None, []), node)
        return ast.copy_location(ast.Call(function, [], []), node)

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = _comprehension

    def _item(self, where: ast.Constant, place: ast.expr, *value: ast.expr) -> ast.expr:
        names: list[Any] = [ast.Constant(name) for name in self._names]
        variables = ast.Dict(names, [ast.Name(name, ast.Load()) for name in self._names])
        return call_of(RECORDER, "item", ast.copy_location(variables, place), where, *value)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.ClassDef:
        """Only its methods: a function inside a class's body cannot see that body's names."""
        kinds = (ast.FunctionDef, ast.ClassDef)
        node.body = [self.visit(each) if isinstance(each, kinds) else each for each in node.body]
        return node
