"""Tells a failure to parse the contestant's text from a bug in the judge.

`words[1]` and `table[n]` raise the same IndexError. The difference is in the source: `words` came from
`input()`. So we follow that text through the judge's assignments and functions, and then ask whether the
expression that failed was taking it apart.
"""

import _ast as ast
import sys
from itertools import islice

from .text_flow import TextFlow, called_name, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType

# Functions that parse their argument, or that run a lazy `map(int, ...)`.
_PARSERS = frozenset(
    "int float complex Fraction Decimal eval literal_eval loads load ord fromhex unpack array fromstring "  # noqa: SIM905
    "str decode index list tuple set frozenset dict deque Counter sum min max sorted next extend join all any "
    "enumerate zip accumulate".split()
)
_BAD_WORD_MESSAGES = ("invalid literal for int()", "could not convert string to float", "Invalid literal for")


def bad_word(error: BaseException) -> "str | None":
    """The text that the error complains of, if it names one."""
    word: object = error.args[0] if isinstance(error, KeyError) and error.args else None
    if isinstance(error, ValueError) and str(error).startswith(_BAD_WORD_MESSAGES):
        literal = str(error).partition(": ")[2]
        try:
            word = eval(literal, {"__builtins__": {}})  # Python wrote it with `repr`.
        except (SyntaxError, NameError):
            # A long one is cut off.
            word = literal.lstrip("b")[1:50]
    if isinstance(word, bytes):
        return word.decode(errors="replace")
    return word if isinstance(word, str) else None


def wants_more(error: BaseException) -> bool:
    """Whether more text could have avoided the error."""
    word = bad_word(error)
    if word is not None:
        return not word.strip()
    return isinstance(error, (IndexError, StopIteration, RuntimeError)) or "not enough values" in str(error)


def is_to_blame(error: BaseException, step: "TracebackType", heard: bytes, folder: str) -> bool:
    """Whether `error`, raised at `step` in the judge's own code, is a failure to parse `heard`."""
    word = bad_word(error)
    if isinstance(error, ValueError) and word and word.strip():
        # No need to follow the text: here it is. Reading lines changes their endings, so those do not count.
        sent = heard.decode(errors="replace")
        if word.split()[0] in sent.split():
            return True
    if isinstance(error, UnicodeDecodeError) and bytes(error.object).strip() in heard:
        return True
    if isinstance(error, RuntimeError) and isinstance(error.__cause__, StopIteration):
        # A generator ran out of words.
        error = error.__cause__
        step = error.__traceback__ or step
    path = step.tb_frame.f_code.co_filename
    trees = _parse_modules(folder)
    if path not in trees:
        return False
    flow = TextFlow(list(trees.values()))
    return any(_takes_text_apart(node, error, flow) for node in _suspects(trees[path], step))


def _parse_modules(folder: str) -> "dict[str, ast.AST]":
    trees = {}
    for module in list(sys.modules.values()):
        path = getattr(module, "__dict__", {}).get("__file__")
        if (
            isinstance(path, str)
            and path.startswith(f"{folder}/")
            and not module.__name__.startswith("orak_")
        ):
            with open(path, "rb") as file:
                trees[path] = compile(file.read(), path, "exec", ast.PyCF_ONLY_AST)
    return trees


def _span(node: ast.AST) -> "tuple[int | None, ...]":
    return tuple(
        getattr(node, name, None) for name in ("lineno", "end_lineno", "col_offset", "end_col_offset")
    )


def _suspects(tree: ast.AST, step: "TracebackType") -> "list[ast.AST]":
    """The node that failed. Where Python does not say which, all those on its line."""
    nodes = list(walk(tree))
    code = step.tb_frame.f_code
    if hasattr(code, "co_positions"):
        span = next(islice(code.co_positions(), step.tb_lasti // 2, None))
        exact = [node for node in nodes if _span(node) == span and not isinstance(node, ast.Expr)]
        if exact:
            return exact
    return [
        node
        for node in nodes
        if isinstance(node, (ast.expr, ast.For, ast.Raise))
        and node.lineno <= step.tb_lineno <= (node.end_lineno if isinstance(node, ast.expr) else node.lineno)  # type: ignore[operator]
    ]


def _takes_text_apart(node: ast.AST, error: BaseException, flow: TextFlow) -> bool:
    if isinstance(error, KeyError):
        # A word that is not in a table of commands, or a field that is missing from JSON.
        is_word = bad_word(error) is not None
        return (
            is_word
            and isinstance(node, ast.Subscript)
            and (flow.is_text(node.slice) or flow.is_text(node.value))
        )
    if isinstance(error, (IndexError, StopIteration)):
        if isinstance(node, ast.Subscript):
            return flow.is_text(node.value)
        is_taking = isinstance(node, ast.Call) and called_name(node) in ("next", "__next__", "pop", "popleft")
        return isinstance(node, ast.Call) and (is_taking or flow.is_text(node.func)) and _has_text(node, flow)
    if isinstance(error, (TypeError, AttributeError)):
        return _has_wrong_form(node, str(error), flow)
    if (
        not isinstance(error, (ValueError, SyntaxError, NameError))
        and type(error).__name__ != "InvalidOperation"
    ):
        return False
    if isinstance(node, ast.Call):
        if isinstance(error, (SyntaxError, NameError)):
            return called_name(node) in ("eval", "literal_eval") and _has_text(node, flow)
        if called_name(node) == "index" and str(error)[:1] in "-0123456789":
            # A number that is not in one of the judge's lists was parsed well enough.
            return False
        return (called_name(node) in _PARSERS or _has_starred_text(node, flow)) and _has_text(node, flow)
    return isinstance(error, ValueError) and flow.unpacks_text(node)


def _has_text(call: ast.Call, flow: TextFlow) -> bool:
    return any(flow.is_text(part) for part in [call.func, *call.args])


def _has_starred_text(call: ast.Call, flow: TextFlow) -> bool:
    return any(isinstance(argument, ast.Starred) and flow.is_text(argument) for argument in call.args)


def _has_wrong_form(node: ast.AST, message: str, flow: TextFlow) -> bool:
    if "NoneType" in message:
        # A pattern did not match.
        is_use = isinstance(node, (ast.Attribute, ast.Subscript)) and flow.is_text(node.value)
        return is_use or flow.unpacks_text(node)
    if not isinstance(node, ast.Call):
        return False
    if "positional argument" in message:
        return _has_starred_text(node, flow)
    return called_name(node) == "ord" and "expected a character" in message and _has_text(node, flow)
