"""Row labels, second headers and samples in columns."""

import numpy as np
import pytest

import coursekit as ck


@pytest.mark.parametrize(
    "content",
    [
        "mass\tkind\ns1\t1.5\ta\ns2\t2.5\tb\n",
        "mass,kind\ns1,1.5,a\ns2,2.5,b\n",
        '"mass" "kind"\n"s1" 1.5 "a"\n"s2" 2.5 "b"\n',
        "mass\tkind\tnote\ns1\t1.5\ta\t\ns2\t2.5\tb\t\n",
        "kind\tmass\tnote\ns1\ta\t1.5\t\ns2\tb\t2.5\t\n",
        "mass,kind,note\ns1,1.5,a,\ns2,2.5,b,late\n\nSource: R\n",
    ],
)
def test_a_header_one_cell_short_leaves_the_first_to_label_the_row(load, content):
    X, y = load(content, "kind")
    assert X["mass"].to_dict() == {"s1": 1.5, "s2": 2.5} and y.to_dict() == {"s1": "a", "s2": "b"}


@pytest.mark.parametrize("label", ["s", ""])
def test_an_empty_target_is_not_replaced_by_its_neighbour(load, label):
    with pytest.raises(ValueError, match="row_labels=False"):
        load(f"mass\tkind\n{label}1\t1.5\t\n{label}2\t2.5\t\n", "kind")


def test_a_separator_that_ends_each_row_is_no_label(load):
    assert load("x,outcome\n1,a,\n2,b,").X.to_dict("list") == {"x": [1, 2]}
    assert load("outcome,x\na,1,\na,2,").X.to_dict("list") == {"x": [1, 2]}
    either = "x,outcome,z\n1,7,8,\n2,9,6,"
    with pytest.raises(ValueError, match=r"row_labels=True.*row_labels=False"):
        load(either)
    assert load(either, row_labels=True).y.to_dict() == {1: 8, 2: 6}
    assert load(either, row_labels=False).y.to_dict() == {0: 7, 1: 9}


SURVEY = [
    "Progress,Q1,outcome",
    'Progress,"How old are you,\nin years?",How do you feel?',
    ",".join(f'"{{""ImportId"":""{code}""}}"' for code in ["progress", "QID1", "QID2"]),
    "100,34,ill",
    "80,51,well",
    "100,29,ill",
]
ANSWERS = {"Progress": [100, 80, 100], "Q1": [34, 51, 29]}


def test_a_survey_export_gives_the_answers_alone(load):
    X, y = load("\n".join(SURVEY))
    assert X.to_dict("list") == ANSWERS and y.tolist() == ["ill", "well", "ill"]
    assert load("\n".join(SURVEY), "how do you feel?").y.tolist() == y.tolist()
    words = 'Q1,outcome\nWhy?,How?\n"{""ImportId"":""a""}","{""ImportId"":""b""}"\nso,ill\n'
    assert load(words).X["Q1"].tolist() == ["so"]


def test_a_second_header_is_named_and_then_skipped(load):
    content = "\n".join(SURVEY[:2] + SURVEY[3:])
    with pytest.raises(ValueError, match=r"Line 2 .*second header.*skip_lines=\[2\]"):
        load(content)
    assert load(content, skip_lines=[2]).X.to_dict("list") == ANSWERS


def test_a_row_of_units_goes_with_the_unlabelled_rows(load):
    X, _ = load("age,mass,outcome\nyears,kg,\n34,70.5,a\n51,80,b", drop_unlabelled=True)
    assert X.to_dict() == {"age": {1: 34, 2: 51}, "mass": {1: 70.5, 2: 80}}


def test_a_last_row_is_a_note_or_a_total_only_if_no_other_row_is_like_it(load):
    assert load("outcome,x\na,1\nb,2\na,").y.tolist() == ["a", "b", "a"]
    assert load("x,outcome\n1,a\n2,b\n,c").y.tolist() == ["a", "b", "c"]
    assert len(load("x,outcome\naverage,a\ngood,b\naverage,a").y) == 3
    assert len(load("x,outcome\nu,1\nv,2\nTotal,3", skip_lines=4).y) == 2


GENES = "gene,S1,S2,S3\nclass,ill,well,ill\nTP53,7.1,6.2,5\nMYC,1,,3\n"
LEVELS = [[7.1, 1], [6.2, np.nan], [5, 3]]


@pytest.mark.parametrize(
    "content",
    [
        GENES,
        GENES.removeprefix("gene,"),
        GENES.removeprefix("gene"),
        "Arrays, batch 2\n\n" + GENES.replace(",", ";").replace(".", ","),
        "gene,S1,S2,S3\nTP53,7.1,6.2,5\nMYC,1,,3\nclass,ill,well,ill\n",
        GENES.partition("\n")[2],
    ],
)
def test_genes_in_rows_are_asked_about_and_then_turned(load, content):
    with pytest.raises(ValueError, match="samples='columns'"):
        load(content, "class")
    X, y = load(content, "class", samples="columns")
    np.testing.assert_array_equal(X[["TP53", "MYC"]], LEVELS)
    assert y.tolist() == ["ill", "well", "ill"]
    assert X.index.tolist() == (["S1", "S2", "S3"] if "S1" in content else [0, 1, 2])


def test_genes_in_the_rows_of_a_workbook(workbook):
    rows = [["gene", "S1", "S2"], ["class", "ill", "well"], [7157, 7.125, 6.25], [4609, 1]]
    with pytest.raises(ValueError, match="samples='columns'"):
        ck.load_table(workbook(data=rows), "class")
    X, _ = ck.load_table(workbook(data=rows), "class", samples="columns", decimal=",")
    np.testing.assert_array_equal(X[["7157", "4609"]], [[7.125, 1], [6.25, np.nan]])


def test_a_target_in_the_first_column_is_no_sign_of_a_turned_table(load):
    assert load("who,left,right\noutcome,x,x\na,1,2\nb,3,4\na,5,6").X.shape == (3, 2)
    assert load("outcome,400,402\n1.5,1,2\n2.5,3,4").X.shape == (2, 2)
    assert load("who,left\noutcome,x\n1.5,1\n2.5,3", samples="rows").y.tolist() == [1.5, 2.5]


def test_faults_in_a_turned_table_are_placed(load):
    for old, new, cause in [
        ("6.2", "lost", "Column 3 has 'lost'"),
        ("1,,3", "1,3", r"skip_lines=\[4\]"),
        ("class", "kind", "No row is named 'class'"),
    ]:
        with pytest.raises(ValueError, match=cause):
            load(GENES.replace(old, new), "class", samples="columns")


SERIES = """!Series_title|"Simulated, for a test"

!Sample_title|"one"|"two"|"three"
!Sample_source_name_ch1|"lung"|"lung"|"skin"
!Sample_characteristics_ch1|"disease state: ill"|"age: 51"|"disease state: ill"
!Sample_characteristics_ch1|"age: 34"|"disease state: well"|""
!series_matrix_table_begin
"ID_REF"|"GSM1"|"GSM2"|"GSM3"
"1007_s_at"|7.1|6.2|5
"1053_at"|1|null|3
!series_matrix_table_end
""".replace("|", "\t")


def test_a_geo_series_matrix(load):
    X, y = load(SERIES, "Disease state")
    np.testing.assert_array_equal(X, LEVELS)
    assert list(X) == ["1007_s_at", "1053_at"] and load(SERIES, None).X.equals(X)
    assert y.to_dict() == {"GSM1": "ill", "GSM2": "well", "GSM3": "ill"}
    assert load(SERIES, "age", drop_unlabelled=True).y.to_dict() == {"GSM1": 34, "GSM2": 51}
    assert load(SERIES, "!Sample_source_name_ch1").y.tolist() == ["lung", "lung", "skin"]
    for content, target, cause in [
        (SERIES, "class", "differ in .*'disease state'"),
        (SERIES[:-26], "age", "cut short"),
        (SERIES[: SERIES.index('"1007')] + "!series_matrix_table_end", "age", "no values"),
    ]:
        with pytest.raises(ValueError, match=cause):
            load(content, target)
