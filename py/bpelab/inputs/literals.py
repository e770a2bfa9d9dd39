"""Values that were printed as JSON or as Python, and then pasted. Nothing is run."""

import ast
import json
import re
import reprlib
import warnings
from contextlib import suppress


def unfenced(text: str) -> str:
    """Drop a byte-order mark, and the fences and comment lines of a pasted code block."""
    return re.sub(r"(?m)^(?:```[a-z]*|// [^\d\n].*)\r?$", "", text.removeprefix("\ufeff"))


def parse(text: str) -> object:
    """The value, or None. A dict becomes a tuple of pairs, so that a repeated key is not lost."""
    with suppress(ValueError, RecursionError):
        return json.loads(text, object_pairs_hook=tuple)
    not_a_literal = (SyntaxError, ValueError, TypeError, OverflowError, RecursionError, MemoryError)
    with suppress(*not_a_literal), warnings.catch_warnings(action="ignore"):
        match ast.parse(text).body:
            case [ast.Expr(value) | ast.Assign(value=value)]:
                return ast.literal_eval(_like_json(value))
    return None


def _like_json(node: ast.expr | None) -> ast.expr:
    """Give tuples and dicts the shapes that JSON's get, and unwrap tensor(...) and its like."""
    match node:
        case ast.List(items) | ast.Tuple(items):
            return ast.List([_like_json(item) for item in items])
        case ast.Dict(keys, values):
            pairs = zip(map(_like_json, keys), map(_like_json, values), strict=True)
            return ast.Tuple([ast.Tuple(list(pair)) for pair in pairs])
        case ast.Call(ast.Name("defaultdict"), [_, content]) | ast.Call(args=[content]):
            return _like_json(content)
        case ast.Call(ast.Name("dict"), [], named):
            names: list[ast.expr | None] = [ast.Constant(item.arg) for item in named]
            return _like_json(ast.Dict(names, [item.value for item in named]))
        case None:
            raise ValueError("A dict unpacks another.")
    return node


def is_whole(value: object) -> bool:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return False
    return 0 <= value < 1e18 and value % 1 == 0


def shown(value: object) -> str:
    try:
        return reprlib.repr(value)
    except ValueError:  # Python will not print a number of thousands of digits.
        return "a very long number"
