"""The site that `make book` built."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import coursekit as ck
from coursekit.course.contents import lessons
from tests.browser.lab import CHROMIUM, chromium
from tests.notebooks.running import LESSONS, ROOT

SITE = ROOT / "build" / "book"


@cache
def parsed(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@cache
def anchors(path):
    return {tag["id"] for tag in parsed(path).select("[id]")}


def test_no_link_is_broken():
    pages = [page for page in SITE.rglob("*.html") if "_static" not in page.parts]
    assert len(pages) > 3 * len(LESSONS)
    for page in pages:
        for tag in parsed(page).select("a[href], img[src]"):
            link = urlsplit(tag.get("href") or tag["src"])
            if not link.scheme:
                target = (page.parent / unquote(link.path)).resolve() if link.path else page
                assert target.exists(), (page, link)
                assert not link.fragment or unquote(link.fragment) in anchors(target), (page, link)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_has_described_stills_quizzes_and_no_raw_tex(lesson):
    article = parsed(SITE / "lessons" / f"{lesson.stem}.html").article
    pictures = article.select(".cell_output img")
    assert pictures and not any(picture["alt"].endswith(".png") for picture in pictures)
    asked = lesson.read_text("utf-8").count("<!-- still:")
    assert len(article.select("details img")) == asked > 0
    assert article.select(".ck-quiz details") and not article.select(".stderr")
    prose = [
        text for text in article.strings if not text.find_parent(class_=["math", "cell", "literal"])
    ]
    assert not re.findall(r".{0,20}(?:\$|\\[a-z]{2}).{0,20}", "".join(prose))


def test_the_sidebar_follows_the_contents():
    links = [tag["href"] for tag in parsed(SITE / "index.html").select(".bd-docs-nav a[href]")]
    wanted = [lesson.notebook.replace(".ipynb", ".html") for lesson in lessons()]
    assert [link for link in links if link in wanted] == wanted


def test_the_exam_answers_are_not_published():
    answer = re.search(
        r"\*\*Answer.\*\* ([\w ]{20})",
        (ROOT / "exams" / LESSONS[5].with_suffix(".md").name).read_text("utf-8"),
    )[1]
    assert not any(
        answer.encode() in file.read_bytes() for file in SITE.rglob("*.*") if file.is_file()
    )


def test_the_reference_covers_every_public_function():
    documented = set().union(*map(anchors, SITE.glob("api/*.html")))
    assert {f"coursekit.{name}" for name in ck.__all__ if callable(getattr(ck, name))} <= documented


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")
def test_search_and_quizzes_work_in_a_browser():
    with chromium() as page:
        page.route(re.compile("^http"), lambda request: request.abort())
        page.goto(f"{(SITE / 'search.html').as_uri()}?q=spline")
        page.locator("#search-results a[href*='lessons/02_ranking']").first.click()
        page.locator(".ck-quiz").first.get_by_text("The one with −0.9").click()
        expect(page.locator(".ck-quiz").first.get_by_text("✓ Right.")).to_be_visible()
