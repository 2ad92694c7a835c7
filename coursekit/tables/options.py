"""What the caller of `load_table` said about the file."""

from dataclasses import dataclass

from ..methods.types import Progress


@dataclass(frozen=True)
class Options:
    """The arguments of `load_table`, checked and in one form."""

    target: str | None
    decimal: str | None
    missing: list[str]
    text: list[str]
    drop_unlabelled: bool
    skip_lines: frozenset[int]
    samples: str | None
    row_labels: bool | None
    progress: Progress | None
