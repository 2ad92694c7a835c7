"""``coursekit report`` goes from a file to a page, and destroys nothing on the way."""

import inspect
from pathlib import Path

import pytest

import coursekit as ck
from coursekit.course.command import main
from coursekit.course.commands.report import READING

QUICK = ["report", "clinic.csv", "--target", "diagnosis", "--methods", "ranking"]


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y = ck.datasets.messy_clinic()
    table = X.assign(diagnosis=y)
    table.to_csv("clinic.csv", index=False)
    return table


def test_it_writes_the_page_and_prints_the_verdict(capsys):
    assert main([*QUICK, "--drop", "weight", "--trust", "record"]) == 0
    said, page = capsys.readouterr().out, Path("clinic-report.html").read_text("utf-8")
    assert "ID (left out)" not in said and "trust= is --trust" in said and "clinic-report" in said
    assert "Predicting diagnosis" in page and "clinic.csv" in page and "Row 7" not in page


def test_the_readers_advice_can_be_followed_and_rows_keep_their_numbers(table, capsys):
    table.loc[1:3, "diagnosis"], table.loc[100, "glucose"] = None, 550
    table.to_csv("clinic.csv", index=False)
    assert main(QUICK) == 2 and "is --drop-unlabelled" in capsys.readouterr().err
    assert main([*QUICK, "--drop-unlabelled"]) == 0
    page = " ".join(Path("clinic-report.html").read_text("utf-8").split())
    assert "Row 100.</strong> glucose is 550" in page


def test_every_option_of_the_reader_is_offered():
    assert {*inspect.signature(ck.load_table).parameters} - {*READING} <= {
        "path", "target", "progress",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "--force"),
        (["--out", "clinic.csv", "--force"], "must end in .html"),
        (["--out", "link.html", "--force"], "the table itself"),
        (["--out", "nowhere/page.html"], "can't be written"),
        (["--force", "--drop", "shoe"], "shoe"),
        (["--force", "--target", "shoe"], "shoe"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_no_file(options, cause, capsys):
    Path("clinic-report.html").write_text("mine")
    Path("link.html").hardlink_to("clinic.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main([*QUICK, *options]) == 2 and cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
