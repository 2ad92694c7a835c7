"""Whose files are whose. These stages run no notebook, so they can try many names."""

import random
from pathlib import Path
from zipfile import ZipFile

import pytest

from coursekit.course.grading.match import sort_out
from coursekit.course.grading.roster import read_roster
from coursekit.course.grading.scope import lesson_named, lessons_set
from coursekit.course.grading.unpack import Unpacker
from tests.course.classes import RIGHT, answer, course_file, write, zipped

WHEN, LATER = "2027-01-02-10-00-00", "2027-01-03-09-30-00"
OTHER_LESSON = course_file("solutions/03_information.ipynb")


def sorted_out(folder, files, roster=None):
    """Match files. One that is only named gets a notebook which says what it is called."""
    if not isinstance(files, dict):
        files = dict.fromkeys(files)
    files = {name: answer("pass", f"# {name}") if x is None else x for name, x in files.items()}
    write(folder / "class", files)
    roster = roster and read_roster(write(folder, {"roster.csv": roster}) / "roster.csv")
    return sort_out(Unpacker(folder).open(folder / "class"), roster)


def counts(matching):
    return {s.name: len(s.work.notebooks) for s in matching.students if s.work}


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (["s123_02_ranking.ipynb", "02_ranking - s123.IPYNB", "s4/deep/a.txt"],
         {"s123": 2, "s4": 1}),
        (["name_LATE_1234_99887_w-1.ipynb", "name_1234_99888_week 2.ipynb"], {"name_1234": 2}),
        (["li_12_901_w.ipynb", "li_12_902_w-1.ipynb", "wu_13_903_w.ipynb"],
         {"li_12": 2, "wu_13": 1}),
        (["li_1200_901_w.ipynb", "li_1300_902_w.ipynb"], {"li_1200": 1, "li_1300": 1}),
        (["anon_Ab3dE_71_a.ipynb", "LATE_anon_Ab3dE_72_b.ipynb", "anon_x9Y8z_73_a.ipynb"],
         {"anon_Ab3dE": 2, "anon_x9Y8z": 1}),
        (["li_wei12_question_7_81_a.ipynb", "li_wei12_question_8_82_b.ipynb",
          "li_wei13_question_7_83_a.ipynb"], {"li_wei_12": 2, "li_wei_13": 1}),
        (["A Name_5501_assignsubmission_file_w.ipynb", "A Name_5501_assignsubmission_file/w.ipynb",
          "A Name_5502_assignsubmission_file_/w.ipynb"], {"A Name_5501": 2, "A Name_5502": 1}),
        ([f"Week 2_anna_smith_attempt_{WHEN}_w.ipynb", f"Week 2_john_smith_attempt_{WHEN}_w.ipynb",
          f"Week 2_john_smith_attempt_{LATER}_w.ipynb"], {"anna_smith": 1, "john_smith": 2}),
        ([f"Week 2_u7_poging_{WHEN}_a.ipynb", f"Week 2_u7_poging_{LATER}_b.ipynb"], {"u7": 2}),
        ({f"lab_2_a_b_Versuch_{WHEN}_a.ipynb": None, f"lab_2_a_b_Versuch_{LATER}_b.ipynb": None,
          f"lab_2_a_b_Versuch_{WHEN}.txt": "Name: A B (a_b)\n"}, {"a_b": 2}),
        (["4410-77 - A Name - Jan 2, 2027 1000 AM - w.ipynb",
          "4410-77 - A Name - 3 januari 2027 930/w.ipynb",
          "4411-77 - A Name - Jan 2, 2027 1000 AM - w.ipynb"],
         {"4410 - A Name": 2, "4411 - A Name": 1}),
        (["assignment_12_export/submission_1/w.ipynb", "assignment_12_export/submission_2/w.ipynb"],
         {"submission_1": 1, "submission_2": 1}),
        (["outer/class/anna/w.ipynb", "outer/class/bob/w.ipynb"], {"anna": 1, "bob": 1}),
        (["a/w.ipynb", "a/w-Copy1.ipynb", "late/bob.ipynb", "late/eve.ipynb"],
         {"a": 2, "late/bob": 1, "late/eve": 1}),
        ({"li_02_ranking.ipynb": RIGHT, "li_02_ranking (1).ipynb": RIGHT}, {"li": 1}),
        ({"li_02_ranking.ipynb": RIGHT, "li_03_information.ipynb": OTHER_LESSON}, {"li": 2}),
        ({"s1.zip": zipped({"in/more.zip": zipped({"w.ipynb": RIGHT})}), "s2.zip": b"?"},
         {"s1": 1, "s2": 0}),
        ({"all.zip": zipped({"Li.ipynb": RIGHT, "li.ipynb": RIGHT, "wu\\w.ipynb": RIGHT})},
         {"Li": 1, "li": 1, "wu": 1}),
    ],
)  # fmt: skip
def test_files_are_joined_only_as_their_names_prove(tmp_path, files, students):
    assert counts(sorted_out(tmp_path, files)) == students


@pytest.mark.parametrize(
    "files",
    [
        ["li_02_ranking.ipynb", "li_02_ranking (1).ipynb"],
        ["02_ranking.ipynb", "02_ranking (1).ipynb"],
        {"work.ipynb": RIGHT, "work (1).ipynb": RIGHT},
        ["ml_2027_100234_dan.ipynb", "ml_2027_100567_eve.ipynb"],
        ["ml_2027_100234_w.ipynb", "ml_2027_100567_w.ipynb", "wu_13_903_w.ipynb"],
        [f"ml_hw_saved_{WHEN}_dan.ipynb", f"ml_hw_saved_{WHEN}_eve.ipynb"],
        {"late/li_02_ranking.ipynb": RIGHT, "late/wu_03_information.ipynb": OTHER_LESSON},
        ["s1/draft.ipynb", "s1/final.ipynb", "s2/w.ipynb"],
    ],
)
def test_names_that_cannot_decide_are_kept_apart_and_said_so(tmp_path, files):
    matching = sorted_out(tmp_path, files)
    assert list(counts(matching).values()) == [1] * len(files)
    assert "kept apart" in matching.remarks[0] and "--roster" in matching.remarks[-1]


@pytest.mark.parametrize("seed", range(5))
def test_two_students_never_become_one_row(tmp_path, seed):
    """Every student has one notebook, under any of these names, in any of these places."""
    rng = random.Random(seed)
    forms = [
        "{who}.ipynb", "ML_2027_{id}_{who}.ipynb", "ml_2027_{id}_{who}.ipynb", "{who}/w.ipynb",
        "ml_2027_{id}_02_ranking.ipynb", "{who}_{id}_{id}9_w.ipynb", "submission_{id}/w.ipynb",
        f"Week_2_{{who}}_attempt_{WHEN}_w.ipynb", f"ml_hw_{{who}}_{WHEN}.ipynb",
        "2027-01 - ML - {who}.ipynb", "Li Wei_{id}_assignsubmission_file/w.ipynb",
    ]  # fmt: skip
    people = [f"{a}_{b}" for a in ("anna", "john", "li", "wei") for b in ("smith", "li", "de_wit")]
    for trial in range(12):
        mix = rng.sample(forms, rng.randint(1, 3))
        places = rng.sample(["", "export/", "a/b/", "late/"], rng.randint(1, 2))
        files = [
            rng.choice(places) + rng.choice(mix).format(who=who, id=100200 + n)
            for n, who in enumerate(rng.sample(people, rng.randint(2, 8)))
        ]
        found = counts(sorted_out(tmp_path / str(trial), files))
        assert list(found.values()) == [1] * len(files), files


LIST = (
    "First name,Last name,Username,ID number,Email address\n"
    "Anna,Smith,anna_smith,0100234,asmith@example.edu\n"
    "John,Smith,smith,100567,js@example.edu\n"
    "Zoë,de Wit,zdw,100999,zoe@example.edu\n"
    "Wei,Li,li1,101000,li1@example.edu\n"
    "Wei,Li,li2,101001,li2@example.edu\n"
)
ANNA, JOHN, ZOE = "Anna Smith anna_smith", "John Smith smith", "Zoë de Wit zdw"
TEAM = """
submission_1:
  :submitters:
  - {":name": A. Smith, ":sid": '0100234'}
  - {":name": Z, ":email": zoe@example.edu}
"""


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (["ML_2027_100234_dan.ipynb", "ml_2027_100567_eve.ipynb"], {ANNA: 1, JOHN: 1}),
        (["zdw_02_ranking.ipynb", "zdw_02_ranking (1).ipynb", "de wit, zoe - final.ipynb"],
         {ZOE: 3}),
        (["zdw/draft.ipynb", "zdw/final.ipynb", "late/asmith_hw2.ipynb"], {ZOE: 2, ANNA: 1}),
        ([f"W_2_anna_smith_attempt_{WHEN}_w.ipynb", f"W_2_smith_attempt_{WHEN}_w.ipynb"],
         {ANNA: 1, JOHN: 1}),
        ([f"W_mary_smith_attempt_{WHEN}_w.ipynb", "mary_smith.ipynb"],
         {"unmatched: mary_smith": 1, "unmatched: mary_smith #2": 1}),
        (["Wei Li.ipynb", "100234 and 100567.ipynb"],
         {"unmatched: Wei Li": 1, "unmatched: 100234 and 100567": 1}),
        (["dewitzoë_77_901_a.ipynb", "dewitzoë_77_902_b.ipynb", "ng_100234_903_w.ipynb"],
         {ZOE: 2, "unmatched: ng_100234": 1}),
        ([f"{n}-7 - Anna Smith - Jan 2, 2027 1000 AM - w.ipynb" for n in (41, 42)],
         {"unmatched: 41 - Anna Smith": 1, "unmatched: 42 - Anna Smith": 1}),
        ({"x/submission_1/w.ipynb": None, "x/submission_metadata.yml": TEAM}, {ANNA: 1, ZOE: 1}),
    ],
)  # fmt: skip
def test_a_submission_goes_to_exactly_one_row_or_to_none(tmp_path, files, students):
    matching = sorted_out(tmp_path, files, LIST)
    assert counts(matching) == students
    assert sum(student.row is not None for student in matching.students) == 5
    assert bool(matching.unmatched) == any("unmatched" in name for name in students)


def test_a_renamed_file_gets_its_name_back_and_displaces_no_other(tmp_path):
    uploads = ["w.ipynb", "helper-1.py", "part.csv", "part-1.csv"]
    sent = {f"li_12_90{n}_{name}": name for n, name in enumerate(uploads)}
    (student,) = sorted_out(tmp_path, sent | {"li_12_900_w.ipynb": RIGHT}).students
    files = {name: path.read_text() for name, path in student.work.notebooks[0].files.items()}
    assert (files["helper.py"], files["part.csv"]) == ("helper-1.py", "part.csv")


def test_a_zip_stays_in_the_scratch_folder_and_within_its_limits(tmp_path):
    big = tmp_path / "class" / "big.zip"
    nested = zipped({"w.ipynb": RIGHT})
    for _ in range(40):
        nested = zipped({"a.zip": nested})
    files = {
        "dots.zip": zipped({"../../w.ipynb": RIGHT, "../../helper.py": "", f"{tmp_path}/x.py": ""}),
        "many.zip": zipped(dict.fromkeys(map(str, range(5001)), "")),
        "deep.zip": nested,
        "cut.zip": zipped({"w.ipynb": RIGHT})[:60],
    }
    write(big.parent, files)
    with ZipFile(big, "w") as archive:
        archive.writestr("w.ipynb", RIGHT)
        archive.filelist[0].file_size = 201 * 2**20
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    works = {s.name: s.work for s in sort_out(Unpacker(scratch).open(big.parent), None).students}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["class", "scratch"]
    names = works["dots"].notebooks[0].files
    assert "helper.py" in names and not any(".." in n or Path(n).is_absolute() for n in names)
    for name, word in {
        "big": "too large",
        "many": "too large",
        "deep": "deep",
        "cut": "corrupt",
    }.items():
        assert word in works[name].notes[0]


def test_one_students_extra_lessons_change_nobody_elses_total(tmp_path):
    def lessons(place, files):
        return lessons_set([s.work for s in sorted_out(tmp_path / place, files).students])[0]

    def work_folder(name, third):
        return {
            f"{name}/exercises/02_ranking.ipynb": RIGHT,
            f"{name}/exercises/03_information.ipynb": course_file(f"{third}/03_information.ipynb"),
            f"{name}/solutions/03_information.ipynb": OTHER_LESSON,
        }

    singles = dict.fromkeys(f"s{n}.ipynb" for n in range(4))
    both = ["02_ranking", "03_information"]
    assert lessons("keen", work_folder("a", "solutions") | {"b.ipynb": None}) == both[:1]
    assert lessons("stray", singles | {"b.ipynb": OTHER_LESSON}) == both[:1]
    assert (
        lessons("blank", work_folder("a", "exercises") | work_folder("b", "exercises")) == both[:1]
    )
    assert lessons("all", work_folder("a", "solutions") | work_folder("b", "solutions")) == both
    assert lessons("two", {"a.ipynb": None, "b.ipynb": OTHER_LESSON}) == both


def test_a_lesson_is_named_in_full_or_by_its_first_part():
    lessons = ("00_start", "07_embedded", "07b_penalties", "10_clusters", "lab_genes", "lab_text")
    words = ["0", "7", "7b", "10", "lab_genes", "lab_text.ipynb"]
    assert tuple(lesson_named(word, lessons) for word in words) == lessons
    for word, message in {"lab": "More than one", "1": "no lesson"}.items():
        with pytest.raises(ValueError, match=message):
            lesson_named(word, lessons)
