"""Multiple-choice questions in plain HTML, which need neither a kernel nor a script."""

import re
import tomllib
from html import escape
from pathlib import Path
from typing import Any
from zlib import crc32

from IPython.display import HTML, display

from .page import STYLESHEET

#: A file for each lesson. The answers are kept here since a click unfolds a cell's source.
QUIZZES = Path(__file__).with_name("quizzes")


def quiz(
    question: str, right: dict[str, str] | None = None, wrong: dict[str, str] | None = None
) -> None:
    """Show a question. Choosing an option reveals its explanation.

    `right` and `wrong` map each option to the reason why it is so. The options come in a fixed,
    scrambled order. The text is plain, with Unicode for symbols and `backticks` for code.

    Given alone, `question` names one of the course's own, such as "02_ranking/1".
    """
    if right is None and wrong is None:
        return quiz(**_stored(question))
    options = (right or {}) | (wrong or {})
    if (
        not right
        or not wrong
        or len(options) < len(right) + len(wrong)
        or not all(options.values())
    ):
        raise ValueError("A quiz needs right and wrong options, all different and all explained.")
    choices = "".join(
        _choice(option, options[option], option in right)
        for option in sorted(options, key=lambda option: crc32((option + question).encode()))
    )
    classes = "ck-quiz tex2jax_ignore mathjax_ignore"
    display(
        HTML(f'{STYLESHEET}<div class="{classes}"><p><b>{_text(question)}</b></p>{choices}</div>')
    )


def _stored(name: str) -> dict[str, Any]:
    lesson, _, number = name.partition("/")
    files = {path.stem: path for path in QUIZZES.glob("*.toml")}
    stored = tomllib.loads(files[lesson].read_text("utf-8")) if lesson in files else {}
    if number not in stored:
        raise ValueError(
            f"The course has no quiz {name!r}. For a question of your own, give right= and wrong=."
        )
    return {"right": {}, "wrong": {}} | stored[number]


def _choice(option: str, reason: str, is_right: bool) -> str:
    kind, verdict = ("ck-right", "✓ Right.") if is_right else ("ck-wrong", "✗ No.")
    return (
        f'<details class="{kind}"><summary>{_text(option)}</summary>'
        f"<p><b>{verdict}</b> {_text(reason)}</p></details>"
    )


def _text(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))
