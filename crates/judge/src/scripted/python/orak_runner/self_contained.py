"""Tells from a judge's source that all its state is in its own variables, and so goes when they do.

It errs towards no, which costs only speed. It guards against accidents; the sandbox holds in any case.
"""

import _ast as ast
import os

from .text_flow import walk

# Their functions keep nothing that changes a later result. What `random` keeps is ours to reset.
_STATELESS_MODULES = frozenset(
    "__future__ array bisect collections copy dataclasses enum fractions functools heapq itertools json "  # noqa: SIM905
    "math operator random re string sys typing".split()
)
_HARMLESS_IN_SYS = frozenset(("exit", "maxsize", "setrecursionlimit", "stderr", "stdin", "stdout"))
# These reach state outside the judge's variables, or hide from us what it does.
_WAYS_OUT = frozenset(
    "SystemRandom attrgetter breakpoint compile delattr eval exec getattr globals help locals methodcaller "  # noqa: SIM905
    "open register setattr vars".split()
)


def is_self_contained(source: bytes, folder: str) -> bool:
    try:
        tree = compile(source, "<judge>", "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError):
        return False
    nodes = list(walk(tree))
    modules = _STATELESS_MODULES - {name.partition(".")[0] for name in os.listdir(folder)}
    uses_of_sys = [node for node in nodes if _is_name(node, "sys")]
    harmless_uses = [
        node
        for node in nodes
        if isinstance(node, ast.Attribute) and _is_name(node.value, "sys") and node.attr in _HARMLESS_IN_SYS
    ]
    return len(uses_of_sys) == len(harmless_uses) and all(_is_harmless(node, modules) for node in nodes)


def _is_name(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def _is_harmless(node: ast.AST, modules: "frozenset[str]") -> bool:
    if isinstance(node, ast.Import):
        return all(alias.name in modules and (alias.name != "sys" or not alias.asname) for alias in node.names)
    if isinstance(node, ast.ImportFrom):
        names = {alias.name for alias in node.names}
        if node.module == "sys":
            return names <= _HARMLESS_IN_SYS
        return node.module in modules and not any(name in _WAYS_OUT or name[0] == "_" for name in names)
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
