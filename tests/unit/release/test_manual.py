"""The manual's links lead somewhere, and the README reaches every page."""

import re
from urllib.parse import urlsplit

import pytest
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.collection import ROOT
from markdown_it import MarkdownIt

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("roles/*/README.md")])


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def anchors(page):
    """As GitHub names a heading."""
    parsed = tokens(page)
    headings = [parsed[index + 1].content for index, token in enumerate(parsed) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def local_links(page):
    for child in (child for token in tokens(page) for child in token.children or ()):
        link = urlsplit(child.attrGet("href") or child.attrGet("src") or "")
        if not link.scheme and (link.path or link.fragment):
            yield (page.parent / link.path).resolve() if link.path else page, link.fragment


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_a_file_and_a_heading(page):
    broken = [
        f"{target.name}#{anchor}"
        for target, anchor in local_links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    linked = {target for target, _anchor in local_links(ROOT / "README.md")}
    assert {page.resolve() for page in ROOT.glob("docs/*.md")} - linked == set()
