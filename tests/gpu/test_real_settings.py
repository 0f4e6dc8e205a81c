"""The GPUs' settings, read and planned on real GPUs. Nothing here sets one."""

import pytest

pytestmark = pytest.mark.gpu

FIELDS = [
    "uuid",
    "power.limit",
    "power.min_limit",
    "power.max_limit",
    "ecc.mode.current",
    "compute_mode",
    "clocks.max.graphics",
]
ON = {"gpufleet_components": ["gpu_settings"]}


def test_nvml_agrees_with_nvidia_smi(module, smi):
    cards = {card["uuid"]: card for card in module("gpu_settings")["found"]["cards"].values()}
    for row in smi(*FIELDS):
        now, ranges = (cards[row["uuid"]][key] for key in ("now", "ranges"))
        assert [now["power_limit"], *ranges["power_limit"]] == [float(row[field]) for field in FIELDS[1:4]]
        assert (now["ecc"], now["compute_mode"]) == (row["ecc.mode.current"] == "Enabled", row["compute_mode"].lower())
        assert ranges["clocks"][1] == int(row["clocks.max.graphics"])


def test_check_mode_plans_refuses_and_changes_nothing(module, playbook, smi):
    before, card = smi(*FIELDS, "mig.mode.pending"), next(iter(module("gpu_settings")["found"]["cards"].values()))
    lowest, highest = card["ranges"]["power_limit"]
    cases = [
        ({"gpu_settings_power_limit": lowest}, 0, f"not {lowest:g} W"),
        ({"gpu_settings_power_limit": highest + 1}, 2, "takes"),
    ]
    for name, most in [(profile["name"], profile["most"]) for profile in card["profiles"]][:1]:
        cases += [({"gpu_settings_mig": {name: most}}, 0, name), ({"gpu_settings_mig": {name: most + 1}}, 2, "no room")]
    for variables, status, words in cases:
        done = playbook("site.yml", "--check", "--diff", **ON | variables)
        assert done.returncode == status and words in " ".join(done.stdout.split()), done.stdout[-4000:]
    assert smi(*FIELDS, "mig.mode.pending") == before
