"""Each page of the manual starts from an example, its links lead somewhere, and the names that it shows exist."""

import re
from typing import get_args, get_type_hints, is_typeddict
from urllib.parse import urlsplit

import pytest
import yaml
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.collection import ROOT
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.finding_catalog import kinds
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.settings import specs
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.planning import KEYS
from markdown_it import MarkdownIt

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("roles/*/README.md")])
MANUAL = sorted([ROOT / "SECURITY.md", *ROOT.glob("docs/*.md")])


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


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_a_page_starts_from_an_example_after_at_most_one_sentence(page):
    parsed = [token for token in tokens(page) if token.type != "html_block"]
    assert parsed[0].tag == "h1"
    body = parsed[3:]
    if body[0].type == "paragraph_open":
        words = "".join(child.content if child.type == "text" else " x " for child in body[1].children)
        assert not re.search(r"[.!?]\s+\S", words), body[1].content
        body = body[3:]
    assert body[0].type == "fence"


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_commands_name_real_playbooks_and_variables(page):
    commands = "\n".join(token.content for token in tokens(page) if token.type == "fence" and token.info == "sh")
    named = re.findall(r"ansible-playbook (?:playbooks/|gpufleet\.stack\.)(\w+)", commands)
    assert set(named) <= {path.stem for path in ROOT.glob("playbooks/*.yml")}
    playbook_lines = re.findall(r"ansible-playbook (?:.*\\\n)*.*", commands)
    assert set(re.findall(r" -e (\w+)=", "\n".join(playbook_lines))) <= set(specs())


def test_the_runbooks_name_real_findings_and_variables():
    page = ROOT / "docs/runbooks.md"
    spans = {child.content for token in tokens(page) for child in token.children or () if child.type == "code_inline"}
    assert {span for span in spans if re.fullmatch(r"[a-z]+(-[a-z]+)+", span)} <= set(kinds())
    for block in (token.content for token in tokens(page) if token.info == "yaml"):
        assert set(yaml.safe_load(block)) <= set(specs())


def declares(kind, path):
    """Whether the type has that path of keys. Lists and optional values are looked through."""
    if not path:
        return True
    if not is_typeddict(kind):
        return any(declares(inner, path) for inner in get_args(kind))
    fields = get_type_hints(kind)
    return path[0] in fields and declares(fields[path[0]], path[1:])


def test_the_plans_page_has_every_section_and_only_declared_fields():
    text = (ROOT / "docs/plan.md").read_text().partition("## Promised fields")[2]
    first_cells = [line.split("|")[1] for line in text.splitlines() if line.startswith("| `")]
    paths = [name.split(".") for name in re.findall(r"`([\w.]+)`", "".join(first_cells))]
    assert {path[0] for path in paths} == set(KEYS)
    assert [path for path in paths if not declares(KEYS[path[0]], path[1:])] == []
