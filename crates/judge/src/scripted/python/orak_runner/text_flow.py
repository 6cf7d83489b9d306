"""Follows the contestant's text through a judge's source.

Each expression has a depth. At 0 it is the contestant's text, a list split from it, or something that reads
it. At 1 it is a container of those whose shape is the judge's own, such as `[input() for _ in range(n)]`, and
so on. A function has the depth of its result. A number that has been parsed has no depth.
"""

import _ast as ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_NOT_TEXT = 99
_SOURCES = frozenset(("input", "stdin", "__stdin__", "fileinput"))
# Functions whose result has the shape of an argument.
_KEEP_SHAPE = frozenset(
    "list tuple map filter iter sorted reversed enumerate deque set bytes bytearray str loads load eval "  # noqa: SIM905
    "literal_eval match fullmatch search findall finditer split chain from_iterable islice array StringIO "
    "BytesIO TextIOWrapper BufferedReader join partial".split()
)
_TAKE_ITEM = frozenset(("next", "pop", "popleft", "__next__"))
_GIVE_NUMBER = frozenset(("count", "index", "find", "rfind", "fileno"))
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)


def children(node: ast.AST) -> "Iterator[ast.AST]":
    for field in node._fields:
        value = getattr(node, field, None)
        yield from (
            child for child in (value if isinstance(value, list) else [value]) if isinstance(child, ast.AST)
        )


def walk(tree: ast.AST) -> "Iterator[ast.AST]":
    pending = [tree]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(children(node))


def called_name(call: ast.Call) -> str:
    return str(getattr(call.func, "id", None) or getattr(call.func, "attr", ""))


def _item(depth: int) -> int:
    return depth if depth == _NOT_TEXT else max(depth - 1, 0)


def _container(depth: int) -> int:
    return min(depth + 1, _NOT_TEXT)


class TextFlow:
    """The depth of every variable in some modules. The order of statements is not considered."""

    def __init__(self, trees: "list[ast.AST]") -> None:
        # A variable is known by its function, if it is local, and its name. An attribute counts as global.
        self._depths: dict[tuple[ast.AST | None, str], int] = {}
        self._function_of: dict[ast.AST, ast.AST | None] = {}
        self._locals: dict[ast.AST, set[str]] = {}
        self._unpacked: dict[ast.AST, int] = {}
        for tree in trees:
            self._map_scopes(tree)
        self._definitions = {
            node.name: node for node in self._function_of if isinstance(node, ast.FunctionDef)
        }
        before = None
        while before != self._depths:
            before = dict(self._depths)
            for node in self._function_of:
                self._follow(node)

    def is_text(self, node: ast.AST) -> bool:
        return self._depth(node) == 0

    def unpacks_text(self, node: ast.AST) -> bool:
        """Whether it spreads the contestant's text over names, or loops over it."""
        if isinstance(node, ast.For):
            return self.is_text(node.iter)
        if isinstance(node, _COMPREHENSIONS):
            return any(self.is_text(loop.iter) for loop in node.generators)
        if isinstance(node, (ast.List, ast.Tuple)) and isinstance(node.ctx, ast.Load):
            return any(isinstance(item, ast.Starred) and self.is_text(item) for item in node.elts)
        return self._unpacked.get(node) == 0

    def _map_scopes(self, tree: ast.AST) -> None:
        pending: list[tuple[ast.AST, ast.AST | None]] = [(tree, None)]
        shared = []
        while pending:
            node, function = pending.pop()
            self._function_of[node] = function
            if function and isinstance(node, ast.arg):
                self._locals[function].add(node.arg)
            elif function and isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self._locals[function].add(node.id)
            elif function and isinstance(node, (ast.Global, ast.Nonlocal)):
                shared.append((function, node.names))
            if isinstance(node, _FUNCTIONS):
                function, self._locals[node] = node, set()
            pending.extend((child, function) for child in children(node))
        for function, names in shared:
            self._locals[function].difference_update(names)

    def _variable(self, node: ast.AST) -> "tuple[ast.AST | None, str]":
        if not isinstance(node, ast.Name):
            return None, getattr(node, "attr", "")
        function = self._function_of[node]
        while function and node.id not in self._locals[function]:
            function = self._function_of[function]
        return function, node.id

    def _note(self, variable: "tuple[ast.AST | None, str]", depth: int) -> None:
        if variable[1] and depth < self._depths.get(variable, _NOT_TEXT):
            self._depths[variable] = depth

    def _assign(self, target: ast.AST, depth: int, source: "ast.AST | None" = None) -> None:
        if isinstance(target, (ast.Tuple, ast.List)):
            self._unpacked[target] = depth
            if isinstance(source, (ast.Tuple, ast.List)) and len(source.elts) == len(target.elts):
                for name, value in zip(target.elts, source.elts):
                    self._assign(name, self._depth(value), value)
                return
            for name in target.elts:
                self._assign(name, depth if isinstance(name, ast.Starred) else _item(depth))
        elif isinstance(target, ast.Starred):
            self._assign(target.value, depth)
        elif isinstance(target, ast.Subscript):
            self._assign(target.value, _container(depth))
        else:
            self._note(self._variable(target), depth)

    def _follow(self, node: ast.AST) -> None:
        if isinstance(node, ast.Assign):
            for target in node.targets:
                self._assign(target, self._depth(node.value), node.value)
        elif isinstance(node, (ast.AnnAssign, ast.AugAssign, ast.NamedExpr)) and node.value:
            self._assign(node.target, self._depth(node.value))
        elif isinstance(node, (ast.For, ast.comprehension)):
            self._assign(node.target, _item(self._depth(node.iter)))
        elif isinstance(node, ast.withitem) and node.optional_vars:
            self._assign(node.optional_vars, self._depth(node.context_expr))
        elif isinstance(node, ast.alias) and node.asname and node.name in _SOURCES:
            self._note((None, node.asname), 0)
        elif isinstance(node, (ast.Return, ast.Yield, ast.YieldFrom)) and node.value:
            self._note((None, getattr(self._function_of[node], "name", "")), self._depth(node.value))
        elif isinstance(node, ast.Call):
            self._follow_call(node)

    def _follow_call(self, call: ast.Call) -> None:
        name = called_name(call)
        if name in self._definitions:
            function = self._definitions[name]
            parameters = [parameter.arg for parameter in function.args.args if parameter.arg != "self"]
            for parameter, argument in zip(parameters, call.args):
                self._note((function, parameter), self._depth(argument))
            for keyword in call.keywords:
                self._note((function, keyword.arg or ""), self._depth(keyword.value))
        elif isinstance(call.func, ast.Attribute) and call.args:
            if name in ("append", "appendleft", "put"):
                self._assign(call.func.value, _container(self._depth(call.args[0])))
            elif name == "extend":
                self._assign(call.func.value, self._depth(call.args[0]))

    def _least(self, nodes: "list[ast.expr]") -> int:
        return min(map(self._depth, nodes), default=_NOT_TEXT)

    def _depth(self, node: ast.AST) -> int:
        if isinstance(node, (ast.Name, ast.Attribute)):
            variable = self._variable(node)
            if variable[0] is None and variable[1] in _SOURCES:
                return 0
            own = self._depths.get(variable, _NOT_TEXT)
            return min(own, self._depth(node.value)) if isinstance(node, ast.Attribute) else own
        if isinstance(node, ast.Call):
            return self._depth_of_call(node)
        if isinstance(node, ast.Subscript):
            depth = self._depth(node.value)
            return depth if isinstance(node.slice, ast.Slice) else _item(depth)
        if isinstance(node, (ast.ListComp, ast.SetComp, ast.GeneratorExp)):
            # One that filters has a length of the judge's own making.
            loops = [loop.iter for loop in node.generators if not loop.ifs or self.is_text(node.elt)]
            return 0 if self._least(loops) == 0 else _container(self._depth(node.elt))
        if isinstance(node, (ast.List, ast.Tuple)):
            return _container(self._least(node.elts))
        if isinstance(node, (ast.Starred, ast.NamedExpr, ast.Await)):
            return self._depth(node.value)
        if isinstance(node, ast.Lambda):
            return self._depth(node.body)
        if isinstance(node, ast.IfExp):
            return self._least([node.body, node.orelse])
        if isinstance(node, ast.BoolOp):
            return self._least(node.values)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            return self._least([node.left, node.right])
        return _NOT_TEXT

    def _depth_of_call(self, call: ast.Call) -> int:
        name = called_name(call)
        if name in self._definitions:
            return self._depth(call.func)
        if name == "read" and getattr(getattr(call.func, "value", call.func), "id", "") in ("orak", "read"):
            is_converted = bool(call.keywords) or any(getattr(kind, "id", "") != "str" for kind in call.args)
            return _NOT_TEXT if is_converted else 0
        if name in ("open", "read", "fdopen", "FileIO") and call.args:
            file = call.args[0]
            if getattr(file, "value", None) in (0, "/dev/stdin") or getattr(file, "func", None) is not None:
                return 0 if not isinstance(file, ast.Call) else self._depth(file.func)
        if name in _TAKE_ITEM:
            return _item(self._least([call.func, *call.args[:1]]))
        if name in _KEEP_SHAPE:
            return self._least([call.func, *call.args])
        return _NOT_TEXT if name in _GIVE_NUMBER else self._depth(call.func)
