"""Write a Python rule as a file of its own, with the values and functions that it uses."""

import ast
import inspect
import re
import sys
import textwrap
from types import CodeType, FunctionType, ModuleType
from typing import Any

from wslabel.rules.rule import BatchRule, FunctionRule


class CannotFreeze(Exception):
    """Says what stands in the way."""


def freeze(rule: FunctionRule) -> str:
    if isinstance(rule, BatchRule):
        if rule.recipe is None:
            raise CannotFreeze("it holds an object of another library")
        return f"import wslabel\n\nRULES = {rule.recipe}\n"
    statements: dict[str, str] = {}
    _define(name := getattr(rule.function, "__name__", ""), rule.function, statements)
    decorator = f"labeling_function(label={rule.label!r}, name={rule.name!r}, veto={rule.veto})"
    header = "from __future__ import annotations\n\nimport re\n\nimport wslabel"
    return "\n\n".join([header, *statements.values(), f"RULE = wslabel.{decorator}({name})\n"])


def _define(name: str, value: Any, statements: dict[str, str]) -> None:
    """Add a statement for `name`, after those that it depends on."""
    if name in statements:
        return
    statements[name] = ""
    if isinstance(value, FunctionRule):
        value = value.function
    home, own_name = getattr(value, "__module__", None) or "", getattr(value, "__name__", "")
    if isinstance(value, ModuleType):
        statement = f"import {value.__name__} as {name}"
    elif _is_library(home) and getattr(sys.modules[home], own_name, None) is value:
        statement = f"from {home} import {own_name} as {name}"
    elif isinstance(value, FunctionType):
        statement = _function(value, statements)
        if name != value.__name__:
            statement += f"\n{name} = {value.__name__}"
    else:
        statement = f"{name} = {_literal(value, name)}"
    del statements[name]
    statements[name] = statement


def _is_library(module: str) -> bool:
    installed = "-packages" in (getattr(sys.modules.get(module), "__file__", None) or "")
    known = module.partition(".")[0] in {*sys.stdlib_module_names, "wslabel"}
    return module in sys.modules and (installed or known)


def _function(function: FunctionType, statements: dict[str, str]) -> str:
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except (OSError, SyntaxError):
        raise CannotFreeze(f"the source of {function.__name__} cannot be found") from None
    if not isinstance(tree, ast.FunctionDef) or hasattr(function, "__wrapped__"):
        raise CannotFreeze(f"{function.__name__} is not a plain `def`")
    tree.decorator_list = []
    defaults = [*(function.__defaults__ or ())], function.__kwdefaults__ or {}
    tree.args.defaults = [_expression(value) for value in defaults[0]]
    tree.args.kw_defaults = [
        _expression(defaults[1][arg.arg]) if arg.arg in defaults[1] else None
        for arg in tree.args.kwonlyargs
    ]
    enclosed = inspect.getclosurevars(function).nonlocals
    scope = {**function.__globals__, **enclosed}
    written = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    for name in sorted(written & (_global_names(function.__code__) | {*enclosed}) & scope.keys()):
        _define(name, scope[name], statements)
    return ast.unparse(tree)


def _global_names(code: CodeType) -> set[str]:
    inner = [_global_names(part) for part in code.co_consts if isinstance(part, CodeType)]
    return set(code.co_names).union(*inner)


def _expression(value: Any) -> ast.expr:
    return ast.parse(_literal(value, "a default argument"), mode="eval").body


def _literal(value: Any, name: str) -> str:
    if value is None or type(value) in (str, bytes, int, bool):
        return repr(value)
    if type(value) is float:
        return f"float('{value}')"
    if isinstance(value, re.Pattern):
        return f"re.compile({value.pattern!r}, {value.flags})"
    if type(value) in (list, tuple, set, frozenset, dict):
        items = value.items() if type(value) is dict else value
        return f"{type(value).__name__}([{', '.join(_literal(item, name) for item in items)}])"
    raise CannotFreeze(f"it uses {name}, a {type(value).__name__}")
