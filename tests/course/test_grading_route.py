"""An instructor's route through the real command: a mixed class, a second run, a locked file."""

import os
import sys

import pytest

from tests.course.classes import (
    AUC,
    RIGHT,
    SOLVED,
    WRONG,
    answer,
    contents,
    course_file,
    grade,
    read_grades,
    totals,
    write,
    zipped,
)  # fmt: skip

WHEN = "2027-01-02-10-00-00"
HELPED = answer("return auc(x, y)", "from helper import auc")
HELPER = f"def auc(x, y): {AUC}"


class TestMixedClass:
    @pytest.fixture(scope="class")
    @staticmethod
    def run(tmp_path_factory):
        folder = tmp_path_factory.mktemp("mixed")
        files = {
            f"Week 2_anna_smith_attempt_{WHEN}_w.ipynb": SOLVED,
            f"Week 2_john_smith_attempt_{WHEN}_w.ipynb": WRONG,
            "ML_2027_100234_dan.ipynb": RIGHT,
            "ML_2027_100567_eve.ipynb": WRONG,
            "li_02_ranking.ipynb": answer("return 0.5"),
            "li_02_ranking (1).ipynb": RIGHT,
            "whole/exercises/02_ranking.ipynb": RIGHT,
            "whole/exercises/03_information.ipynb": course_file("solutions/03_information.ipynb"),
            "whole/solutions/02_ranking.ipynb": SOLVED,
            "s1.zip": zipped({"s1/w.ipynb": HELPED, "s1/helper.py": HELPER}),
            "s2/w.ipynb": answer(
                f"assert half == '0.5'; {AUC}",
                "half = open('data/half.txt').read()\nopen('data/half.txt', 'w').close()",
            ),
            "s2/data/half.txt": "0.5",
        }
        before = contents(write(folder / "class", files))
        # A socket's path can't be this long, so a kernel must need none.
        temporary = folder / ("t" * 110)
        temporary.mkdir()
        said = grade(folder, "class", env=os.environ | {"TMPDIR": str(temporary)})
        assert contents(folder / "class") == before and not any(temporary.iterdir())
        return folder, said

    def test_every_mark_goes_to_its_own_student(self, run):
        assert totals(run[0] / "grades.csv") == {
            "anna_smith": 5, "john_smith": 0, "ML_2027_100234_dan": 1, "ML_2027_100567_eve": 0,
            "li": 0, "li (1)": 1, "whole": 1, "s1": 1, "s2": 1,
        }  # fmt: skip
        assert {row["out_of"] for row in read_grades(run[0] / "grades.csv").values()} == {"5"}

    def test_doubts_come_before_the_marks(self, run):
        before_marks = run[1].partition("Marking 02_ranking")[0]
        assert "kept apart: li (1), li." in before_marks and "03_information (1)" in before_marks

    def test_the_summary_has_pass_rates_and_the_commonest_diagnosis(self, run):
        text = (run[0] / "grades-summary.txt").read_text("utf-8")
        assert text in run[1]
        rate, diagnosis = text.splitlines()[-2:]
        assert rate.split()[:5] == ["pairwise_auc", "67%", "6", "of", "9"]
        assert "2 were told: Your code raised ZeroDivisionError" in diagnosis


def logged(log, name, body=AUC, *cells):
    return answer(body, f"print({name!r}, file=open({str(log)!r}, 'a'), flush=True)", *cells)


def test_a_second_run_marks_what_changed_and_only_that(tmp_path):
    log = tmp_path / "log"
    files = {
        "same.ipynb": logged(log, "same"),
        "code.ipynb": logged(log, "code", AUC.replace("/ 2", "/ 3")),
        "helper/w.ipynb": logged(log, "helper", "return auc(x, y)", "from helper import auc"),
        "helper/helper.py": HELPER,
    }
    # The results are written among the submissions, where they must not count as a change.
    folder = write(tmp_path / "class", files)
    grade(folder, ".")
    assert totals(folder / "grades.csv") == {"same": 1, "code": 0, "helper": 1}
    log.unlink()
    changes = {"code.ipynb": logged(log, "code"), "helper/helper.py": HELPER.replace("/ 2", "/ 3")}
    for name, data in changes.items():  # neither the size nor the time gives the change away
        stat = (folder / name).stat()
        write(folder, {name: data})
        os.utime(folder / name, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    with (folder / ".grades-marks.jsonl").open("a") as record:
        record.write('\n["cut sho')
    grade(folder, ".")
    assert totals(folder / "grades.csv") == {"same": 1, "code": 1, "helper": 0}
    assert sorted(log.read_text().split()) == ["code", "helper"]
    assert totals(folder / "grades.1.csv")["code"] == 0
    grade(folder, ".", "--fresh")
    assert "same" in log.read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--memory", 1], "checks could not be loaded"),
        (["--column", "Week 2"], "needs --roster"),
        (["--roster", "grades.csv"], "would replace the roster"),
    ],
)
def test_the_instructors_mistake_is_nobodys_mark(tmp_path, arguments, message):
    write(tmp_path, {"class/a.ipynb": RIGHT})
    assert message in grade(tmp_path, "class", *arguments, status=2)
    assert not (tmp_path / "grades-feedback").exists()


#: The command as on Windows, where a file that Excel has open can't be renamed or replaced.
WITH_EXCEL = """
import os, sys
def guarded(move):
    def attempt(old, new):
        if os.path.exists("excel") and "grades.csv" in (str(old), str(new)):
            raise PermissionError(13, "Access is denied")
        move(old, new)
    return attempt
os.rename, os.replace = guarded(os.rename), guarded(os.replace)
from coursekit.course.command import main
sys.exit(main())
"""


def test_a_locked_grades_file_gets_a_message_and_loses_nothing(tmp_path):
    log, excel, command = tmp_path / "log", tmp_path / "excel", [sys.executable, "-c", WITH_EXCEL]
    opens_excel = logged(log, "a", AUC, f"open({str(excel)!r}, 'w').close()")
    write(tmp_path / "class", {"a.ipynb": opens_excel, "b.ipynb": logged(log, "b")})
    assert "open in Excel" in grade(tmp_path, "class", "--jobs", 1, command=command, status=2)
    before = contents(tmp_path)
    assert "open in Excel" in grade(tmp_path, "class", command=command, status=2)
    assert contents(tmp_path) == before and not list(tmp_path.glob(".grades.csv*"))
    excel.unlink()
    grade(tmp_path, "class", command=command)
    assert totals(tmp_path / "grades.csv") == {"a": 1, "b": 1}
    assert log.read_text().split() == ["a", "b"]
