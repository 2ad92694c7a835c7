"""A saved report is one self-contained page, on which the user's text stays text."""

from base64 import b64decode
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from playwright.sync_api import sync_playwright

import coursekit as ck
from tests.browser.lab import CHROMIUM, QUIET

NAMES = ["<script>alert(1)</script>", 'a < b & "c"', "$x^$ in € </td>", "<img src=x>", "<b>leak"]
CATEGORY, RARE = "<i>north</i>", "<u>rare"
FILE, TARGET = "<s>mine.csv", "</title><b>{{ outcome }}"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def report():
    rng = np.random.default_rng(0)
    a, b, town = rng.normal(size=(3, 300))
    y = np.where(a + b + 2 * (town > 0) > 1, "ill", "well").astype(object)
    y[0] = RARE
    columns = [a, b, np.where(town > 0, CATEGORY, CATEGORY + "!"), 0 * a, y == "ill"]
    X = pd.DataFrame(dict(zip(NAMES, columns)))
    X.attrs["file"], y = FILE, pd.Series(y, name=TARGET)
    return ck.checklist(X, y, methods=["ranking", "lasso, non-linear"])


def test_names_categories_and_classes_stay_text(report, tmp_path):
    report.save(tmp_path / "report.html")
    for html in (report._repr_html_(), (tmp_path / "report.html").read_text("utf-8")):
        page = Page(html)
        assert all(text in page.text for text in [*NAMES, CATEGORY, RARE, FILE, TARGET])
        assert not {"script", "b", "i", "s", "u"} & set(page.tags) and page.tags.count("img") == 1


def test_the_saved_page_holds_every_part_and_needs_no_other_file(report, tmp_path):
    report.save(tmp_path / "report.html")
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]
    page = Page((tmp_path / "report.html").read_text("utf-8"))
    (picture,) = page.links
    assert b64decode(picture.removeprefix("data:image/png;base64,")).startswith(b"\x89PNG")
    parts = [TARGET, FILE, report.conclusion, report.about_measure, "When is <b>leak measured?"]
    parts += ["follow-up time", "stability", "Problems", *report.problems[0].evidence, "lasso"]
    places = [page.text.index(part) for part in parts]
    assert places == sorted(places)
    assert all(seen in page.text for problem in report.problems for seen in problem.evidence)
    assert page.tags.count("meter") == sum(map(len, report.profiles)) == 5 + 5 + 2


def test_the_chart_marks_the_verdicts_figures(report):
    ax = Figure().add_subplot()
    ck.plot.method_curves(ax, report)
    (star,) = ax.containers
    assert star[0].get_xydata().tolist() == [[len(report.names), report.estimate.score]]
    figures = [label.split(": ")[1] for label in ax.get_legend_handles_labels()[1] if ": " in label]
    assert len(figures) == 3 and all(figure in report.verdict for figure in figures)


def test_each_kept_column_is_set_against_the_target():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"town": rng.choice([*"abcdefghij"], 300), "dose": rng.normal(size=300)})
    y = X["dose"] + 2 * (X["town"] < "d") + rng.normal(size=300)
    X.loc[:19, "dose"] = np.nan
    report = ck.checklist(X, y, methods=["ranking"])
    dose, town = (report.profiles[report.names.index(name)]["mean"] for name in ("dose", "town"))
    assert dose["empty", 20] == pytest.approx(y[:20].mean()) and dose[:5].is_monotonic_increasing
    for (name, rows), mean in town[:-1].items():
        assert (rows, mean) == pytest.approx(y[X["town"] == name].agg(["size", "mean"]).tolist())
    assert town.index[-1][0] == "all others" and sum(rows for _, rows in town.index) == 300


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")
def test_the_page_fits_a_phone(report, tmp_path):
    replace(report, names=[20 * name.replace(" ", "") for name in report.names]).save(
        path := tmp_path / "report.html"
    )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page = browser.new_page(viewport={"width": 390, "height": 800}, is_mobile=True)
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize("X", [np.random.default_rng(0).normal(size=(40, 9)), np.ones((40, 2))])
@pytest.mark.parametrize("y", [np.arange(40) % 2, np.random.default_rng(1).normal(size=40)])
def test_a_report_of_nothing_recommends_nothing(X, y):
    text = Page(ck.checklist(X, y, methods=["ranking"])._repr_html_()).text
    assert "Nothing was found" in text and "Each kept column" not in text
