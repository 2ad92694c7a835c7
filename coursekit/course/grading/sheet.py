"""A CSV file whose cells can be changed while every other byte stays as it was."""

import codecs
import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

MOST_MEGABYTES = 20
SEPARATORS = ",;\t|"


@dataclass
class Row:
    """A record's fields as they are written, quotes and all, and the line ending after them."""

    line: int
    fields: list[str]
    ending: str

    def __getitem__(self, column: int) -> str:
        """A cell's text with plain spacing, which is empty past the end of a short row."""
        text = self.fields[column].strip() if column < len(self.fields) else ""
        return " ".join((text[1:-1].replace('""', '"') if text[:1] == '"' else text).split())

    @property
    def cells(self) -> list[str]:
        """The text of all its cells."""
        return [self[column] for column in range(len(self.fields))]

    @property
    def filled(self) -> int:
        """How many of its cells are not empty."""
        return sum(map(bool, self.cells))


@dataclass
class Sheet:
    """All the rows of a file, and how it was written."""

    rows: list[Row]
    separator: str
    encoding: str
    mark: str  #: the byte-order mark, if it has one

    def put(self, row: Row, column: int, text: str, insert: bool = False) -> None:
        """Write a cell, quoted if it has to be or if its neighbours all are."""
        if re.search(f'["\r\n{self.separator}]', text) or all(f[:1] == '"' for f in row.fields):
            text = '"' + text.replace('"', '""') + '"'
        row.fields += [""] * (column - len(row.fields))
        row.fields[column : column + (not insert)] = [text]

    def __bytes__(self) -> bytes:
        text = "".join(self.separator.join(row.fields) + row.ending for row in self.rows)
        return (self.mark + text).encode(self.encoding)


def read_sheet(path: Path) -> Sheet:
    """Read a file. The message of a ValueError follows the file's name."""
    if not path.is_file():
        raise ValueError("is not a file." if path.exists() else "does not exist.")
    if path.stat().st_size > MOST_MEGABYTES * 2**20:
        raise ValueError(f"is over {MOST_MEGABYTES} MB. Export fewer columns.")
    content = path.read_bytes()
    # Blackboard's own export is UTF-16, and says so in its first two bytes.
    encoding = "utf-16-le" if content.startswith(codecs.BOM_UTF16_LE) else "utf-8"
    try:
        text = content.decode(encoding)
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise ValueError(
            "is not UTF-8 text. Use the platform's CSV as it came, or save it as 'CSV UTF-8'."
        )
    mark = "\ufeff" * text.startswith("\ufeff")
    text = text.removeprefix(mark)
    separator = max(SEPARATORS, key=lambda separator: _fit(text, separator))
    return Sheet(_rows(text, separator), separator, encoding, mark)


def _fit(text: str, separator: str) -> tuple[float, int]:
    """The share of the first rows that a separator splits into equally many cells, and how many."""
    try:
        rows = csv.reader(text.splitlines(), delimiter=separator, skipinitialspace=True)
        widths = Counter(map(len, islice(filter(None, rows), 50)))
    except csv.Error:
        return 0, 0
    shares = ((n / widths.total(), width) for width, n in widths.items() if width > 1)
    return max(shares, default=(0, 0))


def _rows(text: str, separator: str) -> list[Row]:
    """The `csv` module forgets how a cell was quoted, so the fields are cut out here."""
    field = re.compile(
        rf'( *"(?:[^"]|"")*+" *|(?! *")[^{separator}\r\n]*)([{separator}]|\r\n|\r|\n|\Z)'
    )
    fields: list[str] = []
    rows, position, line = [], 0, 1
    while position < len(text) or fields:
        if not (match := field.match(text, position)):
            raise ValueError(f"can't be read at line {line}. Is a quote left open?")
        fields.append(match[1])
        position = match.end()
        if match[2] != separator:
            rows.append(Row(line, fields, match[2]))
            fields, line = [], line + 1 + "".join(fields).count("\n")
    return rows
