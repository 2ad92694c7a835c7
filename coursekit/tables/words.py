"""Categories as people type them."""

from collections.abc import Iterable
from unicodedata import normalize

from .names import plain

FEW_CATEGORIES = 30  #: a column with more different texts than this is free text
PUNCTUATION = str.maketrans("‘’“”–—", "''\"\"--")
#: A space that doesn't break, and marks that have no width.
INVISIBLE = str.maketrans("\u00a0", " ", "\u00ad\u200b\u2060\ufeff")


def as_seen(cell: str) -> str:
    """One spelling for all that look the same, such as é as one character and as two."""
    return normalize("NFC", cell.translate(INVISIBLE)).strip()


def near_twins(categories: Iterable[str]) -> tuple[str, str] | None:
    """The first two that differ only as "never" and "Never." do."""
    spellings: dict[str, str] = {}
    for category in categories:
        key = plain(normalize("NFKC", category)).translate(PUNCTUATION).rstrip(".")
        if (first := spellings.setdefault(key, category)) != category:
            return first, category
    return None
