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
FUNCTION_OR_OPAQUE = re.compile(
    rf"""
      \n (?P<indent>[ \t]*) (?P<head>(?:async[ ])?def[ ]\w+)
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


def defer_functions(tree: ast.AST, texts: dict[int, str]) -> None:
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(tree, field, ()):
            if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
                child.__class__ = UnparsedFunction
                vars(child)["text"] = texts.pop(child.lineno)
            else:
                defer_functions(child, texts)


def outline(source: bytes) -> ast.Module:
    texts: dict[int, str] = {}
    line = end = 0

    def shorten(match: re.Match[str]) -> str:
        nonlocal line, end
        if not match["head"]:
            return match[0]
        line += text.count("\n", end, match.start() + 1)
        end = match.start() + 1
        texts[line] = match[0][1:]
        return f"\n{match['indent']}{match['head']}(): pass" + "\n" * texts[line].count("\n")

    try:
        text = "\n" + importlib.util.decode_source(source)
        tree = ast.parse(FUNCTION_OR_OPAQUE.sub(shorten, text)[1:])
        defer_functions(tree, texts)
        if not texts:
            return tree
    except (SyntaxError, UnicodeError, KeyError):
        pass
    # The pattern and the parser disagree on where the functions are, so the parser decides.
    return ast.parse(source)
