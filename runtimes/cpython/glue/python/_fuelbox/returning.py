"""`return` at a program's top level, which CPython's compiler refuses.

An exception would be caught by `except:`, and a function would have other scopes. So the program becomes the body of a
loop, and `return` stores its value and breaks out of each loop in turn.
"""

import ast
from collections.abc import Iterator
from typing import Any

# A global that no code can name. It is `()` until a `return`, and then a tuple of the value.
RESULT = "<return>"

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_LOOPS = (ast.For, ast.AsyncFor, ast.While)


def _blocks(node: ast.AST) -> Iterator[list[Any]]:
    """The lists of statements directly within it, in its own scope."""
    if not isinstance(node, _SCOPES):
        for field in ("body", "orelse", "finalbody"):
            yield getattr(node, field, [])
        for clause in (*getattr(node, "handlers", ()), *getattr(node, "cases", ())):
            yield clause.body


def has_return(node: ast.AST) -> bool:
    return isinstance(node, ast.Return) or any(has_return(inner) for block in _blocks(node) for inner in block)


def _store(*values: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(RESULT, ast.Store())], ast.Tuple(list(values), ast.Load()))


def _rewrite(block: list[ast.stmt], is_in_loop: bool, file_name: str) -> None:
    rewritten: list[ast.stmt] = []
    for statement in block:
        replacement = [statement]
        if isinstance(statement, ast.Return):
            replacement = [_store(statement.value or ast.Constant(None)), ast.Break()]
        elif isinstance(statement, ast.Break | ast.Continue):
            if not is_in_loop:
                problem = (
                    "'break' outside loop" if isinstance(statement, ast.Break) else "'continue' not properly in loop"
                )
                raise SyntaxError(problem, (file_name, statement.lineno, statement.col_offset + 1, None))
        else:
            is_loop = isinstance(statement, _LOOPS)
            if is_loop and has_return(statement):
                replacement.append(ast.If(ast.Name(RESULT, ast.Load()), [ast.Break()], []))
            for index, inner in enumerate(_blocks(statement)):
                _rewrite(inner, is_in_loop or (is_loop and index == 0), file_name)
        rewritten += [ast.copy_location(part, statement) for part in replacement]
    block[:] = rewritten


def lower(tree: ast.Module, file_name: str) -> list[tuple[Any, str]]:
    """The program's statements, then an expression for its value, each with its mode for `compile`."""
    body = tree.body
    if isinstance(last := body[-1], ast.Expr):
        body[-1] = ast.copy_location(ast.Return(last.value), last)
    futures = [
        index + 1 for index, it in enumerate(body) if isinstance(it, ast.ImportFrom) and it.module == "__future__"
    ]
    start = max(futures, default=int(ast.get_docstring(tree) is not None))
    head, rest = body[:start], body[start:]
    _rewrite(rest, False, file_name)
    tree.body = [*head, _store(), ast.While(ast.Constant(True), [*rest, _store(ast.Constant(None)), ast.Break()], [])]
    value = ast.Expression(ast.Subscript(ast.Name(RESULT, ast.Load()), ast.Constant(0), ast.Load()))
    return [(ast.fix_missing_locations(tree), "exec"), (ast.fix_missing_locations(value), "eval")]
