"""Writes to the file `signs` why Python 3 cannot run the sources that are named, or nothing if it can.

It goes by Python's own parser, so comments and strings count for nothing.
"""

import ast
import sys
from pathlib import Path

# Built-in functions that Python 3 lacks.
GONE = ("raw_input", "xrange", "file", "long", "unicode", "unichr", "cmp", "reduce", "execfile")
# A program that names one of these takes care of both versions itself.
VERSION_CHECKS = {"version_info", "version", "NameError", "six", "past"}
# The one sign that is no sign of Python 2: any mistake gives it.
SYNTAX = "syntax"


def live_nodes(trees: "list[ast.Module]") -> "list[ast.AST]":
    """All but the bodies of functions that nothing names, and of branches that are never taken."""
    everything = [node for tree in trees for node in ast.walk(tree)]
    named = {getattr(node, "id", None) or getattr(node, "attr", None) for node in everything}
    nodes: list[ast.AST] = []
    pending: list[ast.AST] = list(trees)
    while pending:
        node = pending.pop()
        nodes.append(node)
        if isinstance(node, ast.If) and isinstance(node.test, ast.Constant):
            pending.extend(node.body if node.test.value else node.orelse)
        elif not isinstance(node, ast.FunctionDef) or node.name in named or node.name.startswith("__"):
            pending.extend(ast.iter_child_nodes(node))
    return nodes


def name_bound_by(node: ast.AST) -> "str | None":
    if isinstance(node, ast.Name):
        return node.id if isinstance(node.ctx, ast.Store) else None
    if isinstance(node, ast.alias):
        return node.asname or node.name
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return node.name
    return node.arg if isinstance(node, ast.arg) else None


def name_of(node: ast.AST) -> "str | None":
    return node.id if isinstance(node, ast.Name) else None


def sign_in(paths: "list[str]") -> str:
    try:
        trees = [ast.parse(Path(path).read_bytes()) for path in paths]
    except (SyntaxError, ValueError) as error:
        return "the print statement" if "call to 'print'" in str(error) else SYNTAX
    nodes = live_nodes(trees)
    mentioned = {getattr(node, field, None) for node in nodes for field in ("id", "attr", "name")}
    mentioned |= {str(node.module).partition(".")[0] for node in nodes if isinstance(node, ast.ImportFrom)}
    if mentioned & VERSION_CHECKS:
        return ""
    if any(isinstance(node, ast.BinOp) and name_of(node.left) == "print" for node in nodes):
        return "the print statement"
    bound = {name_bound_by(node) for node in nodes}
    called = {name_of(node.func) for node in nodes if isinstance(node, ast.Call)}
    # `import *` may bring any of the others.
    suspects = GONE[:2] if "*" in bound else GONE
    return next((name for name in suspects if name in called - bound), "")


Path("signs").write_text(sign_in(sys.argv[1:]), encoding="utf-8")
