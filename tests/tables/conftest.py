"""Ways to save a small table and read it back."""

import openpyxl
import pytest

import coursekit as ck


@pytest.fixture
def load(tmp_path):
    def load(content, target="outcome", saved_as="utf-8", name="mine.csv", **options):
        (tmp_path / name).write_bytes(content.encode(saved_as))
        return ck.load_table(tmp_path / name, target, **options)

    return load


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            page = book.create_sheet(title)
            for row in rows:
                page.append(row)
        book.save(tmp_path / "mine.xlsx")
        return tmp_path / "mine.xlsx"

    return save
