"""The manual's links lead somewhere, and its Korean pages keep in step with the English ones."""

import re

import pytest

from tests.support.program import ROOT

PAGES = [*ROOT.glob("README*.md"), *sorted(ROOT.glob("docs/*.md"))]
KOREAN = [page for page in PAGES if page.name.endswith(".ko.md")]
CODE_BLOCK = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)


def prose(page):
    return CODE_BLOCK.sub("", page.read_text("utf-8"))


def links(page):
    """Each local link, as the file and the anchor that it leads to."""
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield ((page.parent / path).resolve() if path else page), anchor


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


def test_the_readmes_lead_to_every_page():
    linked = {file for readme in ROOT.glob("README*.md") for file, _ in links(readme)}
    assert set(PAGES) <= linked


@pytest.mark.parametrize("korean", KOREAN, ids=lambda page: page.name)
def test_a_korean_page_has_the_figures_and_commands_of_the_english_one(korean):
    def facts(page):
        decimals = sorted(re.findall(r"\d+\.\d+", prose(page)))
        code = "".join(CODE_BLOCK.findall(page.read_text("utf-8")))
        return decimals, re.findall(r"(?:wcproject|run.py) (\w+)", code)

    assert facts(korean) == facts(korean.with_name(korean.name.replace(".ko", "")))
