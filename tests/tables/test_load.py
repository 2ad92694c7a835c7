"""Files as people save them give the clean file's table, or an error that names the cause."""

import zipfile
from datetime import datetime

import numpy as np
import pandas as pd
import pytest

import coursekit as ck
from coursekit.tables import grid

CLEAN = "age,weight,town,outcome\n34,1070.5,Tampere,ill\n51,,Jyväskylä,well\n29,-0.125,Oulu,ill\n"
EXPECTED = {
    "age": [34, 51, 29],
    "weight": [1070.5, np.nan, -0.125],
    "town": ["Tampere", "Jyväskylä", "Oulu"],
}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def assert_clean(data):
    pd.testing.assert_frame_equal(data.X, pd.DataFrame(EXPECTED), check_dtype=False)
    assert [t.kind in "if" for t in data.X.dtypes] == [True, True, False]
    assert data.y.tolist() == ["ill", "well", "ill"] and data.y.index.equals(data.X.index)


FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": EUROPEAN,
    "decimal commas in tabs": EUROPEAN.replace(";", "\t"),
    "quoted decimal commas": CLEAN.replace("1070.5", '"1070,5"').replace("-0.125", '"-0,125"'),
    "thousands": CLEAN.replace("1070.5", '"1,070.5"'),
    "European thousands": EUROPEAN.replace("1070", "1.070"),
    "spaced thousands": EUROPEAN.replace("1070", "1\u00a0070").replace("-", "−"),
    "currency": EUROPEAN.replace("0,5", "0,5 €").replace("125", "125 €"),
    "mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "title": 'Outcome of "the" trial, 2024\n\n' + EUROPEAN,
    "padded title": "outcome;;;\n;;;\n" + EUROPEAN,
    "Excel's hint": "sep=;\n" + EUROPEAN,
    "margins": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "footnote": CLEAN + "\nSource: the clinic,,,\n",
    "repeated header": CLEAN.replace("\n29", "\nage,weight,town,outcome\n29"),
    "spaces": CLEAN.replace(",", " , "),
    "letter case": CLEAN.replace("outcome", "OUTCOME"),
    **{f"missing {m}": CLEAN.replace(",,", f",{m},") for m in ["NA", "?", "-", "#DIV/0!", "n.a."]},
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_reads_like_the_clean_one(load, form):
    assert_clean(load(FORMS[form]))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_asked_for_and_then_read(load, encoding):
    with pytest.raises(ValueError, match="encoding="):
        load(CLEAN, saved_as=encoding)
    assert_clean(load(CLEAN, saved_as=encoding, encoding=encoding))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('x,outcome\n5,a\n"1,234",b', "Line 3 has '1,234'.*ambiguous"),
        ('x,z,outcome\n5,0.5,a\n"1,234",1,b', "ambiguous"),
        ("x;outcome\n1,234;a\n5;b", "ambiguous"),
        ("x;outcome\n1.234;a\n5;b", "ambiguous"),
        ("x;z;outcome\n0,5;1.234;a\n5;7;b", "ambiguous"),
        ("x;outcome\n0,5;a\n2.5;b", "Line 3 has '2.5'"),
        ("Title\n\n" + CLEAN.replace("51", "5l"), "Line 5 has '5l' in column 'age'"),
        ("x,outcome\n70 kg,a\n80 kg,b", "'70 kg'"),
        ("x,outcome\n5%,a\n0.2,b", "'0.2'"),
        (CLEAN.replace("Oulu", "Oulu, north"), "Line 4 has 5 cells"),
        (CLEAN.replace("34,", ""), "Line 2 has 3 cells"),
        (CLEAN.replace("Tampere", '"Tampere'), "Line 2.*quote"),
        (CLEAN.replace("well", ""), "Line 3.*drop_unlabelled"),
        (CLEAN.replace("well", "Ill"), "Line 3 has 'Ill' in column 'outcome'"),
        *[
            (f"x,outcome\ndon't know,a\n{typed},b", "Line 3 has .* in column 'x'.*alike")
            for typed in ["Don't know", "don't know.", "don’t know", "ｄon't know", "don't  know"]
        ],
        ("x,outcome\n" + "0,a\n1,b\n" * 3 + "lost,a\nrefused,b\nunknown,a", "Line 8 has 'lost'"),
        (CLEAN.replace("town", "outcome"), "Rename"),
        (CLEAN.replace("town", ""), "no name"),
        (CLEAN.replace("outcome", "outcomes"), r"nearest names are \['outcomes'"),
        (EUROPEAN.replace("outcome", "outcomes"), r"nearest names are \['outcomes'"),
        (CLEAN + "Total,114,,3", "totals"),
        ("age,outcome\n", "no rows"),
        ("", "no table"),
    ],
)
def test_what_is_in_doubt_is_refused_with_its_cause(load, content, cause):
    with pytest.raises(ValueError, match=f"mine.csv: .*{cause}"):
        load(content)


def test_each_option_settles_its_doubt(load):
    doubtful = "x;outcome\n1,234;a\n5;b"
    assert load(doubtful, decimal=",").X["x"].tolist() == [1.234, 5]
    assert load(doubtful, decimal=".").X["x"].tolist() == [1234, 5]
    assert load(doubtful, text=["x"]).X["x"].tolist() == ["1,234", "5"]
    assert load("x,outcome\n-999,a\n5,b\nlost,b", missing=[-999, "lost"]).X["x"].count() == 1
    assert load(CLEAN.replace("well", ""), drop_unlabelled=True).X["age"].tolist() == [34, 29]


def test_categories_that_look_alike(load):
    assert load("x,outcome\nno\u00a0pain,a\nno pain,b").X["x"].tolist() == ["no pain"] * 2
    assert load("x,outcome\nAa,a\naa,b", text="x").X["x"].tolist() == ["Aa", "aa"]


def test_words_stay_words_and_row_labels_are_not_a_feature(load):
    X, y = load(",a,a,day,p,outcome\nr1,1st,TRUE,01.02.2024,5%,None\nr2,2nd,,03.02.2024,10%,Mild")
    assert X.index.tolist() == ["r1", "r2"] and y.tolist() == ["None", "Mild"]
    assert X.iloc[0].to_dict() == {"a": "1st", "a (2)": 1, "day": "01.02.2024", "p": 0.05}


def test_a_wide_file_survives_the_round_trip(load):
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(3, 12000))).add_prefix("gene ")
    X, _ = load(wide.assign(outcome=[0, 1, 0]).to_csv(sep=";", decimal=",", index=False))
    np.testing.assert_allclose(X, wide, 1e-11)


def test_a_workbook_with_a_title_and_numbers_typed_as_text(workbook):
    rows = [["Trial"], [], [None, "age", "weight", "town", "Outcome"]]
    rows += [[None, 34, "1070,5", "Tampere", "ill"], [], [None, "51", "#N/A", "Jyväskylä", "well"]]
    rows += [[None, 29, -0.125, "Oulu", "ill"]]
    assert_clean(ck.load_table(workbook(notes=[["read me"]], data=rows), "outcome"))


def test_a_workbook_in_doubt_is_refused(workbook):
    rows = [["x", "outcome"], [1.234, "a"], [2, "b"]]
    with pytest.raises(ValueError, match="sheet="):
        ck.load_table(workbook(one=rows, two=rows), "outcome")
    assert ck.load_table(workbook(one=rows, two=rows), "outcome", sheet="two").X["x"][0] == 1.234
    for cell, cause in [("=A2*2", "Line 4 holds a formula"), (datetime(2024, 3, 1), "2024-03-01")]:
        with pytest.raises(ValueError, match=cause):
            ck.load_table(workbook(data=[*rows, [cell, "a"]]), "outcome")


def test_other_formats_and_huge_files_are_refused(load, tmp_path, monkeypatch):
    for name, cause in [("old.xls", "Save it as .xlsx"), ("fake.xlsx", "not a readable workbook")]:
        with pytest.raises(ValueError, match=cause):
            load(CLEAN, name=name)
    monkeypatch.setattr(grid, "MAX_MEGABYTES", 1)
    with pytest.raises(ValueError, match="limit is 1 MB"):
        load(CLEAN * 20000)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 2_000_000)
    with pytest.raises(ValueError, match="limit is 1 MB"):
        ck.load_table(tmp_path / "packed.xlsx", "outcome")


@pytest.mark.parametrize("content", [CLEAN, "New patients\n\n" + EUROPEAN])
def test_new_rows_need_no_target(load, content):
    X, y = load(content, target=None)
    assert y is None and X.drop(columns="outcome").equals(pd.DataFrame(EXPECTED))


def test_new_rows_in_a_workbook(workbook):
    rows = [["New patients"], ["age", "town"], [34, "Oulu"]]
    assert ck.load_table(workbook(new=rows), None).X.to_numpy().tolist() == [[34, "Oulu"]]
    with pytest.raises(ValueError, match="all have a table"):
        ck.load_table(workbook(new=rows, old=rows), None)


def test_rows_can_be_traced_to_the_file(load):
    X, y = load(CLEAN.replace("well", ""), drop_unlabelled=True)
    assert X.index.tolist() == y.index.tolist() == [0, 2] and X.attrs["file"] == "mine.csv"
    assert load(",x,outcome\nr1,1,\nr2,2,b", drop_unlabelled=True).X.index.tolist() == ["r2"]
