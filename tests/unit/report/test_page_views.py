"""The page after the first look: addresses, filters, versions, changes and the rollout."""

import datetime

import pytest
import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import finding
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report import folder
from playwright.sync_api import expect
from unit.report.browsing import names

pytestmark = pytest.mark.system


def node(name, number, group, proved=True, **facts):
    seen = simulated.with_own_cards(simulated.facts(**facts), name, number)
    return simulated.record(name, seen, "verify", groups=[group], proofs=simulated.proofs(seen) * proved)


@pytest.fixture(scope="module")
def racks(tmp_path_factory):
    path = tmp_path_factory.mktemp("racks")
    (path / "hosts").touch()
    month_ago = (datetime.datetime.now(datetime.timezone.utc) - datetime.timedelta(days=30)).isoformat()
    first = [
        node("a1", 1, "rack_1"),
        node("a2", 2, "rack_1", cuda="12.4.1"),
        dict(node("a10", 3, "rack_10", driver=simulated.OLDER_DRIVER), unchecked={"ECC errors": "No answer."}),
        node("h1", 4, "rack_10", proved=False, model="H100", driver=simulated.OLDER_DRIVER),
        dict(node("away", 5, "spare"), time=month_ago, facts_time=month_ago),
        node("sold", 6, "spare", model="A100"),
    ]
    listing = {record["name"]: str(path / "hosts") for record in first}
    folder.publish(path, first, listing=listing)
    del listing["sold"]
    folder.publish(path, [simulated.unreachable("away")], listing=listing)
    return path


def rows(tab):
    return tab.locator("#nodes tbody .link").all_inner_texts()


def test_every_view_survives_reload_back_and_a_pasted_link(visit, racks):
    tab = visit(racks)

    def seen():
        fields = [tab.get_by_label(label, exact=True).input_value() for label in ("Search", "Inventory group")]
        texts = [tab.locator(part).all_inner_texts() for part in ("[aria-pressed=true]", "dialog[open] h2")]
        return rows(tab), fields, texts

    views = [(tab.url, seen())]
    for step in (
        lambda: tab.locator("#status-healthy").click(),
        lambda: tab.get_by_label("Search", exact=True).press_sequentially("v100 rack"),
        lambda: tab.get_by_label("Inventory group").select_option("rack_1"),
        lambda: tab.locator("#nodes th").get_by_text("CUDA").click(),
        lambda: tab.get_by_role("button", name="By group").click(),
        lambda: tab.locator("#versions").get_by_role("button", name="12.4.1").click(),
        lambda: tab.locator(".tile").click(),
        lambda: tab.keyboard.press("Escape"),
    ):
        step()
        assert seen() != views[-1][1]
        views.append((tab.url, seen()))
        tab.reload()
        assert (tab.url, seen()) == views[-1]
    for address, expected in reversed(views[:-1]):
        tab.go_back()
        assert (tab.url, seen()) == (address, expected)
    for address, expected in views[1:]:
        tab.goto(address)
        assert seen() == expected


def test_an_address_that_names_nothing_known_says_so(visit, racks):
    tab = visit(racks, "#only=constructor&version=toString:1&version=x&sort.nodes=-&node=gone")
    expect(tab.get_by_role("dialog")).to_contain_text("no such node")
    assert len(names(tab)) == 6


@pytest.mark.parametrize(
    ("flag", "expected"),
    [("stale", "away"), ("unproved", "h1"), ("unchecked", "a10"), ("changed", "away"), ("left", "sold")],
)
def test_each_mark_is_counted_shown_and_a_filter(visit, racks, flag, expected):
    tab = visit(racks)
    count, label = tab.locator(f"#only-{flag} strong").inner_text(), tab.locator(f"#only-{flag}").inner_text()[1:]
    tab.locator(f"#only-{flag}").click()
    assert (count, names(tab)) == ("1", [expected])
    assert label in tab.locator("#nodes .tag").all_inner_texts()


def test_counts_follow_the_filters_and_leave_out_hosts_that_have_left(visit, racks):
    tab = visit(racks)
    assert tab.locator("#statuses strong").all_inner_texts() == ["0", "1", "1", "3"]
    assert "sold" in names(tab) and "sold" not in tab.locator("#limit input").input_value()
    tab.get_by_label("Inventory group").select_option("rack_10")
    assert tab.locator("#statuses strong").all_inner_texts() == ["0", "0", "1", "1"]
    assert tab.locator("#flags strong").all_inner_texts() == ["0", "1", "1", "0", "0"]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("rack_1", ["a1", "a2"]),
        ("rack_", ["a1", "a2", "a10", "h1"]),
        ("580.17", ["a10", "h1"]),
        ("0165230000016", ["a2"]),
    ],
)
def test_a_search_takes_a_number_whole_where_it_can(visit, racks, typed, expected):
    assert names(visit(racks, f"#q={typed}")) == expected


def test_a_chip_is_coloured_by_findings_and_selects_across_models(visit, racks):
    tab = visit(racks)
    assert tab.locator("#versions .values :is(.warning, .error)").all_inner_texts() == ["▲ 580.178.04 ×1"]
    tab.locator("#versions .warning").click()
    assert names(tab) == ["a10", "h1"]
    tab.get_by_role("button", name="By group").click()
    assert tab.locator("#versions h3").all_inner_texts() == ["rack_10 2 nodes"]


def test_a_table_sorts_by_number_both_ways(visit, racks):
    tab = visit(racks, "#q=rack")
    for expected in (["a1", "a2", "a10", "h1"], ["h1", "a10", "a2", "a1"]):
        tab.locator("#nodes th").get_by_text("Node").click()
        assert rows(tab) == expected


def test_a_card_that_left_the_bus_keeps_its_identity_and_history(visit, tmp_path):
    whole, less = node("a", 1, "rack"), node("a", 1, "rack")
    lost = less["facts"]["nvidia_gpus"].pop()
    less["findings"] = [finding("gpu-off-bus", f"{lost['pci_address']} is lost.", severity="error")]
    for record in (whole, whole, less):
        folder.publish(tmp_path, [record])
    tab = visit(tmp_path, "#node=a")
    selected = []
    for text in tab.locator("dialog tr", has_text="last known").locator("code").all():
        text.click()
        selected.append(tab.evaluate("getSelection().toString().trim()"))
    assert selected == [lost["pci_address"], lost["serial"], lost["uuid"]]
    expect(tab.locator("dialog details", has_text=lost["serial"])).to_contain_text("host passed 2 times")
    expect(tab.locator("#changes")).to_contain_text(f"GPU {lost['pci_address']} went")


def test_a_rollout_shows_its_steps_and_reloads_on_request(visit, tmp_path):
    def post(state, step):
        places = [("a", "upgraded"), ("b", step), ("</script>", "waiting")]
        common = {"driver": "1", "canary": False, "out_of_service": False}
        nodes = [{"name": name, "step": own, "done": own in ("upgraded", "stuck"), **common} for name, own in places]
        times = dict.fromkeys(("started", "time"), "2026-12-01T00:00:00+00:00")
        about = {"run": "elsewhere/1/1", "state": state, "halted": False, "batch": 1}
        folder.show_rollout(tmp_path, {**about, **times, "nodes": nodes})

    folder.publish(tmp_path, [simulated.record(name) for name in "ab"])
    post("running", "swapping")
    tab = visit(tmp_path)
    tab.clock.install()
    tab.reload()
    expect(tab.locator("#rollout")).to_contain_text("running 1 of 3 nodes done")
    tab.get_by_role("button", name="Reload every").click()
    post("ended", "stuck")
    with tab.expect_navigation():
        tab.clock.fast_forward(31_000)
    tab.get_by_role("button", name="1 stuck").click()
    assert names(tab) == ["b"]
