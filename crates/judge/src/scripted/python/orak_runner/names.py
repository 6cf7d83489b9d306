"""Finds the variable that takes a draw, in the judge's source."""

import _ast as ast
import os
from io import FileIO
from itertools import islice

from .text_flow import called_name, children

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

_DRAWS = frozenset("choice choices getrandbits randint random randrange sample shuffle uniform".split())  # noqa: SIM905
# These hand on the items that they are given.
_COLLECTORS = frozenset(("deque", "join", "list", "tuple"))
_COMPREHENSIONS = (ast.ListComp, ast.GeneratorExp)
_JUDGES_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep

_trees: "dict[str, ast.AST]" = {}
_known: "dict[tuple[object, int], str]" = {}


def tree_of(path: str) -> ast.AST:
    if path not in _trees:
        with FileIO(path) as file:
            _trees[path] = compile(file.readall(), path, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    return _trees[path]


def variable_at(frame: "FrameType") -> str:
    """Its name, and then `item` or `derived` unless it holds just the value. Empty if there is none."""
    code = frame.f_code
    key = (code, frame.f_lasti)
    if key not in _known:
        is_judges = code.co_filename in _trees or code.co_filename.startswith(_JUDGES_FOLDER)
        path = _path_to_call(frame) if is_judges else []
        _known[key] = _variable(path) if path else ""
    return _known[key]


def _path_to_call(frame: "FrameType") -> "list[ast.AST]":
    """The call that is running, and then each node around it. Empty if that is not certain."""
    line, end = frame.f_lineno, None
    if hasattr(frame.f_code, "co_positions"):
        end = next(islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))[1::2]
    found = []
    pending = [[tree_of(frame.f_code.co_filename)]]
    while pending:
        path = pending.pop()
        node = path[0]
        if isinstance(node, ast.Call):
            is_running = end == (node.end_lineno, node.end_col_offset) if end else called_name(node) in _DRAWS
            if is_running:
                found.append(path)
        for child in children(node):
            if getattr(child, "lineno", line) <= line <= getattr(child, "end_lineno", line):
                pending.append([child, *path])
    return found[0] if len(found) == 1 else []


def _name_of(target: ast.AST) -> str:
    while isinstance(target, (ast.Subscript, ast.Starred)):
        target = target.value
    if isinstance(target, (ast.Tuple, ast.List)):
        return ",".join(map(_name_of, target.elts))
    return str(getattr(target, "id", None) or getattr(target, "attr", ""))


def _variable(path: "list[ast.AST]") -> str:
    call = path[0]
    if isinstance(call, ast.Call) and called_name(call) == "shuffle" and call.args:
        return _name_of(call.args[0])
    holding = ""
    for inner, outer, beyond in zip(path, path[1:], [*path[2:], None]):
        target = _target(inner, outer, beyond)
        if target is not None:
            is_item = isinstance(target, ast.Subscript) or isinstance(outer, ast.Call)
            name = _name_of(target)
            return f"{name} {holding or ('item' if is_item else '')}" if name else ""
        if isinstance(outer, ast.stmt):
            return ""
        if isinstance(outer, _COMPREHENSIONS) and inner is outer.elt:
            holding = holding or "item"
        elif not _hands_on(inner, outer):
            holding = "derived"
    return ""


def _target(inner: ast.AST, outer: ast.AST, beyond: "ast.AST | None") -> "ast.AST | None":
    """Where `outer` stores `inner`, if it does."""
    if isinstance(outer, ast.Assign) and inner is outer.value:
        return outer.targets[0]
    if isinstance(outer, (ast.AnnAssign, ast.NamedExpr)) and inner is outer.value:
        # A name that starts with `@` is one that we have put into an `assert`.
        return None if _name_of(outer.target).startswith("@") else outer.target
    if isinstance(outer, ast.Call) and called_name(outer) in ("append", "add") and inner is not outer.func:
        return getattr(outer.func, "value", None)
    if isinstance(outer, ast.Tuple) and isinstance(beyond, ast.Assign) and outer is beyond.value:
        targets: list[ast.AST] = getattr(beyond.targets[0], "elts", [])
        if len(targets) == len(outer.elts):
            return next(target for target, value in zip(targets, outer.elts) if value is inner)
    return None


def _hands_on(inner: ast.AST, outer: ast.AST) -> bool:
    if isinstance(outer, ast.IfExp):
        return inner is not outer.test
    return isinstance(outer, ast.Call) and called_name(outer) in _COLLECTORS
