"""Listings of the library's real code."""

import ast
import inspect
import re
from functools import reduce
from importlib import import_module
from pathlib import Path
from textwrap import dedent
from typing import Any

from IPython.display import HTML, display
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from .page import STYLESHEET

PACKAGE = Path(__file__).parents[1]


def source(*functions: Any) -> None:
    """Show the code that runs when these functions are called.

    Give a function, or the name of one inside the library, wherever it lies:
    ``ck.source("e_step", "m_step")`` or ``ck.source("NearestMean.added")``. Each docstring is cut
    to its first line; ``help(function)`` has the rest.
    """
    code = "\n\n".join(listing(named(f) if isinstance(f, str) else f) for f in functions)
    html = highlight(code, PythonLexer(), HtmlFormatter(noclasses=True, cssclass="ck-source"))
    display(HTML(f'{STYLESHEET}<div style="color: #222">{html}</div>'))


def named(name: str) -> Any:
    """The one function, class or method of the library that has this name."""
    outer, *inner = name.split(".")
    definition = re.compile(rf"^(def|class) {re.escape(outer)}\b", re.MULTILINE)
    files = [path for part in ("methods", "workflows") for path in (PACKAGE / part).rglob("*.py")]
    homes = [path for path in files if definition.search(path.read_text("utf-8"))]
    if len(homes) != 1:
        raise ValueError(f"The library has {len(homes) or 'no'} functions named {outer!r}.")
    module = ".".join(homes[0].relative_to(PACKAGE.parent).with_suffix("").parts)
    return reduce(getattr, [outer, *inner], import_module(module))


def listing(function: Any) -> str:
    """A function's source, less its decorators, with its docstring cut to the first line."""
    code = dedent(inspect.getsource(function))
    definition: Any = ast.parse(code).body[0]
    lines = code.splitlines()
    if isinstance(definition, ast.FunctionDef | ast.ClassDef) and (
        doc := ast.get_docstring(definition)
    ):
        node = definition.body[0]
        lines[node.lineno - 1 : node.end_lineno] = [f'    """{doc.splitlines()[0]}"""']
    return "\n".join(lines[definition.lineno - 1 :])
