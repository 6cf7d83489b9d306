"""Rewrites a judge's comparisons in `assert`, to show their values and to see how near a count came to its limit.

`assert a == b` becomes `assert (@0 := a) == (@1 := b), @compared(("Eq",))`. No program can spell those names.
"""

import _ast as ast
import builtins
import operator
from sys import _getframe

from . import channel
from .brief import brief

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

_OPERATORS: "dict[str, tuple[str, Callable[[Any, Any], object]]]" = {
    "Eq": ("==", operator.eq),
    "NotEq": ("!=", operator.ne),
    "Lt": ("<", operator.lt),
    "LtE": ("<=", operator.le),
    "Gt": (">", operator.gt),
    "GtE": (">=", operator.ge),
    "In": ("in", lambda item, items: item in items),
    "NotIn": ("not in", lambda item, items: item not in items),
    "Is": ("is", operator.is_),
    "IsNot": ("is not", operator.is_not),
}
_PLACE = ("lineno", "col_offset", "end_lineno", "end_col_offset")
_LARGEST_COUNT = 10**18

# The share, the count, the limit and the counter's name.
_nearest: "tuple[float, int, float, str] | None" = None


class Compared:
    """The message of a bare `assert`. It is blank to the judge, as it was before."""

    def __init__(self, operators: "tuple[str, ...]") -> None:
        variables = _getframe(1).f_locals
        self.operators = operators
        self.values = [variables.get(f"@{place}") for place in range(len(operators) + 1)]

    def __str__(self) -> str:
        return ""

    def falsehood(self) -> str:
        """The link of the chain that failed, with its values."""
        place = 0
        while place < len(self.operators) - 1 and self._holds(place):
            place += 1
        sign = _OPERATORS[self.operators[place]][0]
        return f"{brief(self.values[place])} {sign} {brief(self.values[place + 1])} is false"

    def _holds(self, place: int) -> bool:
        return bool(_OPERATORS[self.operators[place]][1](self.values[place], self.values[place + 1]))


def _note_count(name: str, used: object, limit: "Any", is_strict: bool) -> None:
    global _nearest
    if type(used) is not int or type(limit) not in (int, float):
        return
    if is_strict and type(limit) is int:
        limit -= 1
    if 0 < limit < _LARGEST_COUNT and used >= 0 and (_nearest is None or used / limit > _nearest[0]):
        _nearest = (used / limit, used, limit, name)


def log_nearest() -> None:
    """Logs the count that came nearest to its limit, and forgets it."""
    global _nearest
    if _nearest is not None:
        channel.tell("near", " ".join(map(str, _nearest[1:])))
    _nearest = None


def _blocks(node: ast.AST) -> "Iterator[list[Any]]":
    """Each list of statements. It does not enter expressions, so it is quick."""
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        block = getattr(node, field, None)
        if block:
            yield block
            for statement in block:
                yield from _blocks(statement)


def _at(original: ast.AST, node: "Any") -> "Any":
    for field in _PLACE:
        setattr(node, field, getattr(original, field))
    return node


def _call(original: ast.AST, function: str, *arguments: "Any") -> "Any":
    located = [_at(original, argument) for argument in arguments]
    return _at(original, ast.Call(_at(original, ast.Name(function, ast.Load())), located, []))


def _count_note(test: ast.Compare, counters: "set[str]") -> "ast.stmt | None":
    """For `assert counter <= limit`, the statement that notes both."""
    kind = type(test.ops[0]).__name__
    if len(test.ops) > 1 or kind not in ("Lt", "LtE", "Gt", "GtE"):
        return None
    place = 0 if kind.startswith("L") else 1
    counter = [test.left, *test.comparators][place]
    if not isinstance(counter, ast.Name) or counter.id not in counters:
        return None
    used, limit = ast.Name(f"@{place}", ast.Load()), ast.Name(f"@{1 - place}", ast.Load())
    call = _call(test, "@near", ast.Constant(counter.id), used, limit, ast.Constant(kind in ("Lt", "Gt")))
    note: ast.stmt = _at(test, ast.Expr(call))
    return note


def _keep_operands(test: ast.Compare) -> None:
    test.left, *test.comparators = (
        _at(operand, ast.NamedExpr(_at(operand, ast.Name(f"@{place}", ast.Store())), operand))
        for place, operand in enumerate([test.left, *test.comparators])
    )


def rewrite(tree: ast.AST) -> bool:
    """Returns whether there was anything to rewrite."""
    blocks = list(_blocks(tree))
    additions = [node for block in blocks for node in block if isinstance(node, ast.AugAssign)]
    counters = {getattr(node.target, "id", "") for node in additions if isinstance(node.op, ast.Add)}
    has_changed = False
    for block in blocks:
        for place, node in reversed(list(enumerate(block))):
            if not isinstance(node, ast.Assert) or not isinstance(node.test, ast.Compare):
                continue
            note = _count_note(node.test, counters)
            if note is None and node.msg is not None:
                continue
            has_changed = True
            _keep_operands(node.test)
            if note is not None:
                block.insert(place + 1, note)
            if node.msg is None:
                operators: Any = tuple(type(kind).__name__ for kind in node.test.ops)
                node.msg = _call(node, "@compared", ast.Constant(operators))
    return has_changed


vars(builtins).update({"@compared": Compared, "@near": _note_count})
