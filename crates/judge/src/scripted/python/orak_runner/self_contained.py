"""Tells whether all of a judge's state is in its own variables, and so goes when they do.

A judge may borrow only constants, functions and classes from a module: never a table, and never the module itself.
This errs towards no, which costs only speed. It guards against accidents; the sandbox holds in any case.
"""

import _ast as ast
import os
import sys

from .text_flow import walk

# Their functions keep nothing that changes a later result. What `random` and `orak` keep is ours to reset.
_STATELESS_MODULES = frozenset(
    "__future__ array bisect collections copy dataclasses enum fractions functools heapq itertools json "  # noqa: SIM905
    "math operator orak random re string sys typing".split()
)
_HARMLESS_IN_SYS = frozenset(("exit", "maxsize", "setrecursionlimit", "stderr", "stdin", "stdout"))
# These reach state outside the judge's variables, or hide from us what it does.
_WAYS_OUT = frozenset(
    "SystemRandom attrgetter breakpoint compile delattr eval exec get_field get_overloads get_type_hints "  # noqa: SIM905
    "getattr gi_frame globals help locals methodcaller open register setattr vars".split()
)
_MISSING = object()


class Borrowed:
    """The functions and classes that a judge takes from modules. They outlive its games."""

    def __init__(self, values: "list[object]") -> None:
        self.attributes = [(vars(value), dict(vars(value))) for value in values if hasattr(value, "__dict__")]

    def are_unchanged(self) -> bool:
        return all(now == before for now, before in self.attributes)


def borrowed_by(source: bytes, folder: str) -> "Borrowed | None":
    """`None` if a game could leave a trace anywhere else."""
    try:
        tree = compile(source, "<judge>", "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError):
        return None
    nodes = list(walk(tree))
    modules = _STATELESS_MODULES - {name.partition(".")[0] for name in os.listdir(folder)}
    if not all(_is_harmless(node, modules) for node in nodes):
        return None
    members = _members_used(nodes)
    if members is None:
        return None
    values: list[object] = []
    for module, name in members:
        value = getattr(__import__(module), name, _MISSING)
        if module == "sys":
            if name not in _HARMLESS_IN_SYS:
                return None
        elif callable(value):
            values.append(value)
        elif not (isinstance(value, (int, float, str)) or module == "__future__" or (module, name) == ("orak", "fair")):
            return None
    return Borrowed(values)


def _members_used(nodes: "list[ast.AST]") -> "set[tuple[str, str]] | None":
    """Each module and name that the judge takes from it. `None` if it handles a module as a value."""
    members: set[tuple[str, str]] = set()
    imports: set[tuple[str, str]] = set()
    for node in nodes:
        if isinstance(node, ast.Import):
            imports.update((alias.asname or alias.name, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            for alias in node.names:
                names = _public_names(node.module) if alias.name == "*" else [alias.name]
                members.update((node.module, name) for name in names)
    for own_name, module in imports:
        taken = [node.attr for node in nodes if isinstance(node, ast.Attribute) and _is_name(node.value, own_name)]
        if len(taken) != sum(_is_name(node, own_name) for node in nodes):
            return None
        members.update((module, name) for name in taken)
    return members


def _public_names(module: str) -> "list[str]":
    __import__(module)
    names = vars(sys.modules[module])
    return list(names.get("__all__") or (name for name in names if not name.startswith("_")))


def _is_name(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def _is_harmless(node: ast.AST, modules: "frozenset[str]") -> bool:
    if isinstance(node, ast.Import):
        return all(alias.name in modules for alias in node.names)
    if isinstance(node, ast.ImportFrom):
        names = {alias.name for alias in node.names}
        is_plain = node.module in modules and not node.level
        return is_plain and not any(name in _WAYS_OUT or name[0] == "_" for name in names)
    if isinstance(node, ast.Name):
        return node.id == "__name__" or not (node.id in _WAYS_OUT or node.id.startswith("__"))
    if isinstance(node, ast.Attribute):
        return _is_harmless_attribute(node)
    # The rest is code that could run after the game, as its object is freed.
    if isinstance(node, ast.FunctionDef):
        return node.name != "__del__"
    if type(node).__name__ in ("Try", "TryStar", "With"):
        return not any(isinstance(part, (ast.Yield, ast.YieldFrom)) for part in walk(node))
    return not isinstance(node, ast.AsyncFunctionDef)


def _is_harmless_attribute(node: ast.Attribute) -> bool:
    if _is_name(node.value, "self"):
        return not node.attr.startswith("__")
    if not isinstance(node.ctx, ast.Load):
        return False
    if node.attr in ("__init__", "__name__") or (_is_name(node.value, "re") and node.attr == "compile"):
        return True
    return node.attr not in _WAYS_OUT and not node.attr.startswith("_")
