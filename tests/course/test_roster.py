"""Each platform's download and export, in; the same export with the marks, out."""

import csv
import io
import random

import pytest

from coursekit.course.grading.roster import read_roster
from coursekit.course.grading.sheet import read_sheet
from coursekit.course.grading.upload import choose_column, with_marks
from tests.course.classes import AUC, RIGHT, WRONG, answer, grade, totals, write, zipped

WHEN = "2027-01-02-10-00-00"
#: In each export, «earlier|later» marks what the upload is to change.
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Week 2 (881),Current Score\n"
    ",,,,,Manual Posting,\n"
    "    Points Possible,,,,,10.00,(read only)\n"
    '"Smith, Anna",1201,007,as,ML,«|2»,50.00\n'
    '"Smith, Anna",1202,008,as2,ML,«3.00|0»,\n'
    '"Wit, Zoë",1203,009,zw,ML,EX,\n'
)
MOODLE = (
    '\ufeffID,"Vollständiger Name",Status,Bewertung,Bestwertung,"Änderbar","Zuletzt geändert"\n'
    'Teilnehmer/in5501,"Anna Smith",Abgegeben,«|"1,5"»,"7,50",Ja,-\n'
    'Teilnehmer/in5502,"Anna Smith",Abgegeben,«|0»,"7,50",Ja,-\n'
    'Teilnehmer/in5503,"Zoë Wit","Keine\nAbgabe",,"7,50",Ja,-\n'
)
BLACKBOARD = (
    '\ufeff"Last Name"\t"First Name"\t"Username"\t"Week 2 [Total Pts: 100 Score] |664617"\r\n'
    '"Smith"\t"Anna"\t"anna_smith"\t"«Needs Grading|20»"\r\n'
    '"Smith"\t"John"\t"john_smith"\t"«Needs Grading|0»"\r\n'
    '"Smith"\t"Zoë"\t"smith"\t""\r\n'
)
BRIGHTSPACE = (
    "OrgDefinedId,Username,Last Name,First Name,«|Week 2 Points Grade,»End-of-Line Indicator\r\n"
    "#0071,#as,Smith,Anna,«|1,»#\r\n#0072,#js,Smith,John,«|0,»#\r\n#0073,#zw,Wit,Zoë,«|,»#\r\n"
)
PLAIN = "Anna Smith«|,1»\n\njs@example.edu«|,0»\nZoë Wit«|,»"
# The first student's answer is in a module that the platform has renamed.
HELPED, HELPER = answer("return auc(x, y)", "from helper import auc"), f"def auc(x, y): {AUC}"


def side(export, later):
    parts = export.replace("»", "«").split("«")
    return "".join(part.split("|")[later] if n % 2 else part for n, part in enumerate(parts))


@pytest.mark.parametrize(
    ("export", "encoding", "first", "second"),
    [
        (CANVAS, "utf-8", "smithanna_1201_900_{}", "smithanna_LATE_1202_901_{}"),
        (MOODLE, "utf-8", *(f"Anna Smith_{n}_assignsubmission_file/{{}}" for n in (5501, 5502))),
        (BLACKBOARD, "utf-16-le", *(f"W_{n}_smith_attempt_{WHEN}_{{}}" for n in ("anna", "john"))),
        (BRIGHTSPACE, "utf-8", *(f"{n} Smith - Jan 2, 2027 900 AM - {{}}" for n in ("1-7 - Anna", "2-7 - John"))),  # noqa: E501
        (PLAIN, "utf-8", "smith_anna/{}", "js/{}"),
    ],
    ids=["Canvas", "Moodle", "Blackboard", "Brightspace", "list"],
)  # fmt: skip
def test_the_upload_is_the_export_with_only_the_marks_changed(
    tmp_path, export, encoding, first, second
):
    download = {
        first.format("w.ipynb"): HELPED,
        first.format("helper.py"): HELPER,
        second.format("w.ipynb"): WRONG,
    } | ({"stranger.ipynb": RIGHT} if export is PLAIN else {})
    before = side(export, 0).encode(encoding)
    write(tmp_path, {"download.zip": zipped(download), "export.csv": before})
    said = grade(tmp_path, "download.zip", "--roster", "export.csv", "--column", "Week 2")
    assert (tmp_path / "grades-upload.csv").read_bytes().decode(encoding) == side(export, 1), said
    assert (tmp_path / "export.csv").read_bytes() == before
    found = totals(tmp_path / "grades.csv")
    assert found.pop("unmatched: stranger", None) == (1 if export is PLAIN else None)
    assert sorted(found.values()) == [0, 0, 1]
    assert said.index("Absent") < said.index("Marking")
    assert ("stranger fits no row" in said) == (export is PLAIN)


def roster_of(folder, content):
    return read_roster(write(folder, {"roster.csv": content}) / "roster.csv")


def test_a_new_column_in_canvas_says_what_it_is_worth(tmp_path):
    roster = roster_of(tmp_path, side(CANVAS, 0))
    column = choose_column(roster, "=New", "unused")
    content, _ = with_marks(roster, column, [(roster.students[1], 4)], out_of=5)
    rows = list(csv.reader(io.StringIO(content.decode())))
    assert [row.pop() for row in rows] == ["'=New", "", "5", "", "4", ""]
    assert rows == list(csv.reader(io.StringIO(side(CANVAS, 0))))


@pytest.mark.parametrize(
    ("export", "platform", "worth"),
    [
        (side(CANVAS, 0).upper().replace(" ", "\xa0") + "Total,,,,,3,\n", "Canvas", "10.00"),
        (side(MOODLE, 0) + "Total,,,,,,\n", "Moodle", "7,50"),
        # This has the shape of Moodle's worksheet, and its year of study is no place for marks.
        ("User,Name,Year,Start,A,B\n" + "user1,Jo,1,2027,x,y\n" * 3, "", ""),
    ],
    ids=["Canvas", "Moodle", "list"],
)
def test_an_export_is_known_after_it_has_been_edited(tmp_path, export, platform, worth):
    roster = roster_of(tmp_path, export)
    assert (roster.platform, len(roster.students)) == (platform, 3)
    assert choose_column(roster, "Week 2", "").worth == worth


@pytest.mark.parametrize("wanted", ["Student", "ID", "Section", "Current Score"])
def test_marks_never_replace_who_a_student_is(tmp_path, wanted):
    with pytest.raises(ValueError, match="not one that takes marks"):
        choose_column(roster_of(tmp_path, side(CANVAS, 0)), wanted, "")


@pytest.mark.parametrize(
    "text",
    [
        "Anna Smith,s1\nJo Li,s2",
        "\ufeffName;ID\r\n\r\n Anna Smith ; s1\r\n;\r\nJo Li;s2\r\n",
        'Class list, 2027\n\nName\tID\r"Anna Smith"\ts1\rJo Li\ts2',
        "Spring term,\nNaam,Nummer\nAnna Smith,s1\nJo Li,s2\n",
        "Student\nAnna Smith s1\nJo Li s2\n",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, text):
    roster = roster_of(tmp_path, text)
    assert [roster.label(row) for row in roster.students] == ["Anna Smith s1", "Jo Li s2"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "lists no students"),
        ("Name,ID\n", "lists no students"),
        ('Name,ID\n"Anna,1\nJo,2\n', "line 2"),
        ("Zoë\n".encode("cp1252"), "UTF-8"),
        (zipped({"xl/workbook.xml": ""}), "CSV"),
    ],
    ids=["empty", "header", "quote", "cp1252", "workbook"],
)
def test_a_roster_that_cannot_be_read_is_refused(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        roster_of(tmp_path, content)


def test_a_sheet_reads_what_the_csv_module_wrote_and_keeps_every_byte(tmp_path):
    rng = random.Random(0)
    for _ in range(200):
        rows = [
            ["a" + "".join(rng.choices('é ,"\n', k=rng.randrange(4))) + "z" for _ in range(5)]
            for _ in range(4)
        ]
        text = io.StringIO()
        csv.writer(
            text,
            delimiter=rng.choice(",;\t"),
            quoting=rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
        ).writerows([list("abcde"), *rows])
        sheet = read_sheet(write(tmp_path, {"a.csv": text.getvalue()}) / "a.csv")
        assert [row.cells for row in sheet.rows[1:]] == [
            [" ".join(c.split()) for c in r] for r in rows
        ]
        assert bytes(sheet) == text.getvalue().encode()
