"""Reads a value that was printed as JSON or as Python. Nothing is run."""

import ast
import json
import warnings


def parse(text: str) -> object:
    """The value, or None if there is none.

    An object becomes a tuple of (key, value), so that a repeated key is not lost. A call such
    as tensor([1]) or Counter({...}) becomes its first argument, and `x = ...` its right side.
    """
    try:
        return json.loads(text, object_pairs_hook=tuple)
    except RecursionError:
        return None
    except ValueError:
        pass
    try:
        with warnings.catch_warnings(action="ignore"):
            match ast.parse(text).body:
                case [ast.Expr(value) | ast.Assign(value=value)]:
                    return _value(value)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        pass
    return None


def _value(node: ast.expr | None) -> object:
    match node:
        case ast.Constant(value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
            return -value
        case ast.List(items) | ast.Tuple(items):
            return [_value(item) for item in items]
        case ast.Dict(keys, values):
            return tuple(zip(map(_value, keys), map(_value, values), strict=True))
        case ast.Call(ast.Name("defaultdict"), [_, first]) | ast.Call(args=[first]):
            return _value(first)
        case ast.Call(ast.Name("dict"), [], named):
            return tuple((item.arg, _value(item.value)) for item in named)
    raise ValueError("not a literal")
