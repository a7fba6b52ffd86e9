"""Parses a module without its functions, which are most of it and are seldom called as a pack loads."""

import ast
import functools
import importlib.util
import re
from typing import Any

# What may hold a quote, a line break or the word def, and mean none of them.
OPAQUE = r"""
      "{3} [^"\\]* (?: (?:\\.|"(?!"")) [^"\\]* )* "{3} | " [^"\\\n]* (?: \\. [^"\\\n]* )* "
    | '{3} [^'\\]* (?: (?:\\.|'(?!'')) [^'\\]* )* '{3} | ' [^'\\\n]* (?: \\. [^'\\\n]* )* '
    | \#[^\n]* | \\\n
"""
# A function goes on while its lines are deeper than its def, close a bracket or hold no code.
# Python normalizes a name that is not ASCII, so those are left to it.
FUNCTION_OR_OPAQUE = re.compile(
    rf"""
      \n (?P<indent>[ \t]*) (?:async[ ])?def[ ](?P<name>[A-Za-z0-9_]+)(?=[ (\[])
      (?: [^\n"'\#\\]+ | {OPAQUE} | \n(?= (?P=indent)[ \t)\]}}] | [ \t]*[\#\n] ) )*
    | {OPAQUE}
    """,
    re.VERBOSE | re.DOTALL,
)


class UnparsedFunction(ast.FunctionDef):
    """It has its name and decorators. The rest is parsed when it is asked for."""

    text: str

    @functools.cached_property
    def parsed(self) -> Any:
        # The if lets an indented function stand alone, on the lines where it was.
        opening = "if 1:" if self.col_offset else ""
        (statement,) = ast.parse(opening + "\n" * (self.lineno - 1) + self.text + "\n").body
        return statement.body[0] if isinstance(statement, ast.If) else statement

    @property
    def args(self) -> Any:  # type: ignore[override]
        return self.parsed.args

    @property
    def body(self) -> Any:  # type: ignore[override]
        return self.parsed.body


def parses(function: ast.AST) -> bool:
    try:
        return not isinstance(function, UnparsedFunction) or bool(function.parsed)
    except (SyntaxError, ValueError):
        return False


def defer_functions(tree: ast.AST, functions: dict[int, re.Match[str]]) -> None:
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(tree, field, ()):
            is_stub = type(child) is ast.Pass and child.lineno in functions
            if is_stub or isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
                match = functions.pop(child.lineno)
                child.__class__ = UnparsedFunction
                vars(child).update(name=match["name"], text=match[0][1:])
                vars(child).setdefault("decorator_list", [])
            else:
                defer_functions(child, functions)


def outline(source: bytes) -> ast.Module:
    functions: dict[int, re.Match[str]] = {}
    line = end = 0

    def shorten(match: re.Match[str]) -> str:
        nonlocal line, end
        if not match["name"]:
            return match[0]
        between, lines = text[end : match.start()], match[0].count("\n")
        line += between.count("\n")
        functions[line + 1] = match
        line, end = line + lines, match.end()
        # Only a decorator needs a def, which takes longer to parse.
        stub = "def _(): pass" if "@" in between else "pass"
        return f"\n{match['indent']}{stub}" + "\n" * (lines - 1)

    try:
        text = "\n" + importlib.util.decode_source(source)
        tree = ast.parse(FUNCTION_OR_OPAQUE.sub(shorten, text)[1:])
        defer_functions(tree, functions)
        if not functions:
            return tree
    except (SyntaxError, UnicodeError, KeyError):
        pass
    # The pattern and the parser disagree on where the functions are, so the parser decides.
    return ast.parse(source)
