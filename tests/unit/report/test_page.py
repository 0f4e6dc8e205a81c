"""fleet.html in headless Chromium, served over HTTP."""

import datetime
import json

import pytest
import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import finding, proof
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.collection import ROOT
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.finding_catalog import kinds
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report import folder, page
from playwright.sync_api import expect
from unit.acceptance import delivery
from unit.report.browsing import names

pytestmark = pytest.mark.system

MARKUP = '</script><!--<img src=x onerror="document.title=1">$data &amp; \u2028'


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    path, seen = tmp_path_factory.mktemp("small"), simulated.facts()
    older = simulated.facts(driver=simulated.OLDER_DRIVER)
    older["gpu_node"]["unchecked"]["kernel log"] = "Reading it needs root."
    month_ago = (datetime.datetime.now(datetime.timezone.utc) - datetime.timedelta(days=30, hours=1)).isoformat()
    wrong = finding("gpu-wrong-result", "Element 7 is wrong.", [seen["nvidia_gpus"][1]["pci_address"]])
    (path / "nodes").mkdir()
    (path / "nodes/cut.json").write_text("{")
    records = [
        simulated.record("gpu-1", seen, "site", groups=["rack_a"], proofs=simulated.proofs(seen, gpu1="busy")),
        simulated.record("gpu-2", seen, "verify", findings=[wrong], proofs=simulated.proofs(seen, gpu1="failed")),
        dict(simulated.record("gpu-10", older), time=month_ago, facts_time=month_ago),
        simulated.unreachable("gpu-away"),
    ]
    folder.publish(path, records)
    return path


def test_the_map_shows_each_node_and_gpu_in_its_state(visit, small):
    tab = visit(small)
    assert names(tab) == ["gpu-1", "gpu-2", "gpu-10", "gpu-away"]
    states = tab.locator(".tile .cell").evaluate_all("all => all.map(one => one.classList[1])")
    assert states == ["proved", "busy", "proved", "failed", "seen", "seen"]
    colours = tab.locator("#legend .cell").evaluate_all("all => all.map(one => getComputedStyle(one).backgroundColor)")
    assert len(set(colours)) >= 5
    expect(tab.locator("#skipped")).to_contain_text("nodes/cut.json")


def test_a_finding_has_its_cause_evidence_fix_and_as_a_file_its_link(visit, small):
    entry = visit(small, as_file=True).locator("#findings details", has_text="Another driver than its peers")
    entry.locator("summary").click()
    for text in ("Most nodes with the same GPU model", "gpu-10", "runs driver 580.178.04", "Fix: Bring it into line"):
        expect(entry.get_by_text(text).first).to_be_visible()
    assert entry.locator("a").evaluate("link => link.href") == f"{(ROOT / 'docs/findings.md').as_uri()}#peer-driver"


def test_what_was_not_checked_and_old_results_are_marked(visit, small):
    tab = visit(small)
    expect(tab.locator("#findings")).to_contain_text("Not checked: kernel log")
    expect(tab.locator("#nodes tr", has_text="gpu-10").locator("time.warning")).to_have_text("30 days ago")


def test_filters_and_search_narrow_every_section(visit, small):
    tab = visit(small)
    for choose, expected in (
        (lambda: tab.locator("#status-failed").click(), ["gpu-2"]),
        (lambda: tab.get_by_label("Inventory group").select_option("rack_a"), ["gpu-1"]),
        (lambda: tab.get_by_label("Search").fill("v100  ELEMENT 7 is"), ["gpu-2"]),
        (lambda: tab.locator("#versions .warning", has_text="580.178.04").click(), ["gpu-10"]),
        (lambda: tab.get_by_label("Search").fill("no such (thing"), []),
    ):
        choose()
        assert names(tab) == tab.locator("#nodes tbody .link").all_inner_texts() == expected
        expect(tab.locator("#findings")).not_to_contain_text("cannot be reached")
        tab.get_by_role("button", name="Show all").click()
        assert len(names(tab)) == 4


def test_the_keyboard_reaches_a_nodes_plan_and_proofs(visit, small):
    tab = visit(small)
    tab.get_by_role("button", name="Save limit.txt").focus()
    for key in ("Tab", "ArrowRight", "ArrowRight", "ArrowLeft", "Enter"):
        tab.keyboard.press(key)
    dialog = tab.get_by_role("dialog")
    for text in (
        "gpu-2",
        "Element 7 is wrong.",
        "580.196.07, proprietary, runfile",
        "it works, so it is kept",
        "✓ passed",
    ):
        expect(dialog).to_contain_text(text)
    assert tab.url.endswith("#node=gpu-2")
    tab.keyboard.press("Escape")
    expect(dialog).to_be_hidden()
    expect(tab.locator(".tile").nth(1)).to_be_focused()


def test_a_link_opens_a_node(visit, small):
    expect(visit(small, "#node=gpu-away").get_by_role("dialog")).to_contain_text("No route to host")


def test_it_follows_the_systems_theme_until_told_otherwise(visit, small):
    tab = visit(small)

    def is_dark():
        return tab.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128")

    assert not is_dark()
    tab.emulate_media(color_scheme="dark")
    assert is_dark()
    tab.get_by_role("button", name="Light or dark").click()
    assert not is_dark()


@pytest.mark.parametrize("anchor", ["", "#node=gpu-2"])
def test_on_a_phone_the_findings_come_first_and_nothing_is_cut_off(visit, small, anchor):
    tab = visit(small, anchor)
    tab.set_viewport_size({"width": 380, "height": 700})
    tab.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    beyond = "all => all.filter(one => one.getBoundingClientRect().right > 380).map(one => one.outerHTML)"
    assert tab.locator("body *").evaluate_all(beyond) == []
    tops = [card.bounding_box()["y"] for card in tab.locator(".card:visible").all()]
    assert tab.locator("#findings-card").bounding_box()["y"] == min(tops)


def test_over_http_a_finding_is_explained_whole_and_links_only_to_a_published_page(visit, tmp_path):
    own = finding("disk-space", "The disk is full.", fix="Empty /var/tmp.")
    folder.publish(tmp_path, [simulated.record(findings=[own])])
    tab = visit(tmp_path, "#node=gpu-1")
    for text in (*(kinds()["disk-space"][key] for key in ("title", "cause", "fix")), own["fix"]):
        expect(tab.get_by_role("dialog")).to_contain_text(text)
        expect(tab.locator("#findings")).to_contain_text(text)
    assert tab.locator("a").count() == 0
    folder.publish(tmp_path, [], "/manual/findings")
    assert visit(tmp_path).locator("#findings a").get_attribute("href") == "/manual/findings#disk-space"


def test_text_from_a_node_stays_text(visit, tmp_path):
    seen = simulated.facts()
    seen["nvidia_gpus"][0].update(name=MARKUP, vbios=MARKUP)
    seen["gpu_node"]["unchecked"][MARKUP] = seen["gpu_node"]["kernel"]["release"] = MARKUP
    said = {"findings": [finding("constructor", MARKUP, [MARKUP], MARKUP)], "proofs": [proof(MARKUP, MARKUP, MARKUP)]}
    folder.publish(tmp_path, [simulated.record(MARKUP, seen, groups=[MARKUP], **said), simulated.record("__proto__")])
    tab = visit(tmp_path)
    assert len(names(tab)) == 2
    tab.locator(".tile.failed").click()
    assert tab.locator("dialog pre").first.text_content() == MARKUP
    assert (tab.locator("img").count(), tab.title()) == (0, "GPU fleet")


def test_an_empty_report_says_so(visit, tmp_path):
    folder.publish(tmp_path, [])
    expect(visit(tmp_path).locator("#map")).to_have_text("No nodes.")


def test_a_thousand_nodes_are_all_on_the_map_and_the_table_grows_on_request(visit, small, tmp_path):
    report = json.loads((small / "fleet.json").read_text())
    models = list(report["nodes"].values())
    report["nodes"] = {f"node-{number}": models[number % len(models)] for number in range(1000)}
    (tmp_path / "fleet.html").write_bytes(page.render(report, "findings.md"))
    tab = visit(tmp_path)
    assert (tab.locator(".dense .tile").count(), tab.locator("#nodes tbody tr").count()) == (1000, 100)
    tab.locator("#nodes").get_by_text("Show more (900 left)").click()
    assert tab.locator("#nodes tbody tr").count() == 200
    tab.locator(".tile").first.press("ArrowDown")
    assert tab.evaluate("document.activeElement.offsetTop > document.querySelector('.tile').offsetTop")
    tab.get_by_label("Search").fill("node-999")
    assert names(tab) == ["node-999"]


def test_nodes_with_the_same_message_each_show_their_own_evidence(visit, tmp_path):
    said = {name: [finding("gpu-off-bus", "A GPU is lost.", [f"log of {name}"])] for name in ("first", "second")}
    folder.publish(tmp_path, [simulated.record(name, findings=findings) for name, findings in said.items()])
    tab = visit(tmp_path)
    for name in said:
        expect(tab.locator("#findings .case", has_text=f"log of {name}").get_by_role("button")).to_have_text([name])


def test_a_slow_gpu_stands_out_in_the_plot_and_leads_to_its_node(visit, small, tmp_path):
    expect(visit(small).locator("#rates")).to_be_hidden()
    entries = delivery.delivery(8)
    entries["n5"]["burn_ins"] = [delivery.burn_in(entries["n5"]["gpus"], tensor_tflops=670)]
    folder.publish(tmp_path, delivery.records(entries))
    tab = visit(tmp_path)
    strip = tab.locator(".strip", has_text="Tensor cores")
    good = [dot.bounding_box()["x"] for dot in strip.locator(".dot.ok").all()]
    assert len(good) == 15 and strip.locator(".dot.error").bounding_box()["x"] < min(good) - 100
    strip.locator(".dot.error").click()
    expect(tab.get_by_role("dialog")).to_contain_text("Tensor cores: 670 TFLOP/s")
