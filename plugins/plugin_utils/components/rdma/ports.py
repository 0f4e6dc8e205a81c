# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What is wrong with a node's RDMA ports. Management ports and those with no cable are nobody's fault."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

from ....module_utils.components.rdma.facts import Port, Rdma, is_working
from ....module_utils.core.findings import Finding, finding

T = TypeVar("T")

# A link goes down once or twice as the firmware and the switch start.
FLAPS = 3
# Errors a second that NVSentinel allows, here over the whole time since the boot.
RATES = {
    "excessive_buffer_overrun_errors": 0,
    "local_link_integrity_errors": 0,
    "rnr_nak_retry_err": 0,
    "symbol_error": 120 / 3600,
    "link_error_recovery": 5 / 60,
    "port_rcv_errors": 10,
    "roce_slow_restart": 10,
    "local_ack_timeout_err": 1,
    "port_xmit_discards": 100,
}
# InfiniBand's counters stop here.
SATURATED = {"link_downed": 255, "link_error_recovery": 255, "symbol_error": 65535, "port_rcv_errors": 65535}


def findings(rdma: Rdma) -> Iterator[Finding]:
    ports = [port for port in rdma["ports"] if not port["ignored"]]
    for port in ports:
        like = [other for other in ports if (other["board"], other["kind"]) == (port["board"], port["kind"])]
        if is_working(port):
            yield from _slow(port, like)
            yield from _errors(port, rdma["uptime"])
        elif port["physical_state"] == "LinkUp" and port["kind"] == "InfiniBand":
            message = f"{label(port)} has a link, but no subnet manager has brought it up."
            yield finding("rdma-no-subnet-manager", message, [f"State: {port['state']}"])
        elif why := _should_be_up(port, like):
            yield finding("rdma-port-down", f"{label(port)} is down.", [why, f"Its link is {port['physical_state']}."])


def label(port: Port) -> str:
    return f"The {port['kind']} port {port['name']} at {port['pci_address']}"


def _usual(values: Sequence[T]) -> T | None:
    """What most have, and at least two."""
    value, count = Counter(values).most_common(1)[0]
    return value if count >= 2 and 2 * count > len(values) else None


def _should_be_up(port: Port, like: list[Port]) -> str | None:
    if port["was_used"]:
        return "It has carried traffic since the boot."
    cards: dict[str, int] = {}
    for other in like:
        cards[_card(other)] = cards.get(_card(other), 0) + (other["physical_state"] == "LinkUp")
    usual = _usual(list(cards.values()))
    if usual and cards[_card(port)] < usual:
        return f"Most cards of its kind here have {usual} up, and this one has {cards[_card(port)]}."
    return None


def _card(port: Port) -> str:
    """A card's ports are functions of one slot."""
    return (port["pci_address"] or port["name"]).rpartition(".")[0]


def _slow(port: Port, like: list[Port]) -> Iterator[Finding]:
    rates = [other["rate_gbps"] or 0 for other in like if is_working(other)]
    # Of two that differ, the faster shows what the card can do.
    usual = max(rates) if len(rates) == 2 else _usual(rates)
    if port["rate_gbps"] and usual and port["rate_gbps"] < usual:
        yield finding("rdma-port-slow", f"{label(port)} runs at {port['rate_gbps']:g} Gb/s, and its like at {usual:g}.")
    elif port["lanes"] == 1 and port["kind"] == "InfiniBand":
        yield finding("rdma-port-slow", f"{label(port)} runs on one lane, at {port['rate_gbps']:g} Gb/s.")


def _errors(port: Port, uptime: int | None) -> Iterator[Finding]:
    counters = port["counters"]
    full = [name for name, most in SATURATED.items() if counters.get(name) == most]
    many = [name for name, rate in RATES.items() if counters.get(name, 0) > rate * max(uptime or 0, 3600)]
    if counters.get("link_downed", 0) >= FLAPS and "link_downed" not in full:
        yield finding("rdma-port-flapping", f"{label(port)} has gone down {counters['link_downed']} times.")
    evidence = [f"{name} has stopped at {counters[name]}, so no further error would show." for name in full]
    evidence += [f"{name}: {counters[name]}" for name in many if name not in full]
    if evidence:
        yield finding("rdma-port-errors", f"{label(port)} has counted errors.", evidence)
