# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""fleet.xml: the report as JUnit XML, with one test suite a node."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from ...module_utils.core.text import printable
from ..core.finding_catalog import explained
from .fleet import Fleet, Summary

TOTALS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
PROOF_OUTCOMES = {"passed": None, "busy": "skipped"}


def render(fleet: Fleet) -> bytes:
    root = Element("testsuites", name="gpufleet")
    for name, node in fleet["nodes"].items():
        _add_node(SubElement(root, "testsuite", name=printable(name), timestamp=printable(node["time"][:19])), node)
    if fleet["skipped"]:
        suite = SubElement(root, "testsuite", name="node files")
        for item in fleet["skipped"]:
            _add_case(suite, item["file"], "skipped", item["reason"])
    for element in (root, *root):
        element.attrib.update({total: str(len(list(element.iter(tag)))) for total, tag in TOTALS.items()})
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _add_node(suite: Element, node: Summary) -> None:
    for item in node["findings"]:
        outcome = ("failure" if node["reachable"] else "error") if item["severity"] == "error" else None
        _add_case(suite, f"{item['severity']} {item['id']}", outcome, item["message"], explained(item))
    if not any(item["severity"] == "error" for item in node["findings"]):
        _add_case(suite, "no errors", None)
    for item in node["proofs"]:
        outcome = PROOF_OUTCOMES.get(item["status"], "failure")
        _add_case(suite, f"proof {item['name']} {item['subject']}", outcome, item.get("detail") or item["status"])
    for what, why in node["unchecked"].items():
        _add_case(suite, f"not checked: {what}", "skipped", why)


def _add_case(suite: Element, name: str, outcome: str | None, message: str = "", text: str = "") -> None:
    case = SubElement(suite, "testcase", classname=suite.attrib["name"], name=printable(name))
    if outcome:
        SubElement(case, outcome, message=printable(message)).text = printable(text)
    elif text:
        SubElement(case, "system-out").text = printable(text)
