"""GPUs as NVML describes their settings."""

from unit.fake_node import node_of

# Ids, sizes and starts, as nvidia-smi lists them.
SEVEN = [(19, 1, range(7)), (15, 2, (0, 2, 4, 6)), (14, 2, (0, 2, 4)), (9, 4, (0, 4)), (5, 4, (0,)), (0, 8, (0,))]
FOUR = [(14, 1, range(4)), (5, 2, (0, 2)), (0, 4, (0,))]
# The memory of each of those, in GB.
MODELS = {
    "A100 40 GB": (5, 10, 10, 20, 20, 40),
    "A100 80 GB": (10, 20, 20, 40, 40, 80),
    "H100 NVL": (12, 24, 24, 47, 47, 94),
    "GH200 96 GB": (12, 24, 24, 48, 48, 96),
    "H200": (18, 35, 35, 71, 71, 141),
    "GH200 144 GB": (18, 36, 36, 72, 72, 144),
    "B200": (23, 45, 45, 90, 90, 180),
    "GB200": (23, 47, 47, 93, 93, 186),
    "B300": (34, 67, 67, 135, 135, 269),
    "GB300": (35, 70, 70, 139, 139, 278),
    "A30": (6, 12, 24),
    "RTX PRO 6000": (24, 48, 96),
}


def profiles(model="A100 80 GB"):
    shapes, slices = (SEVEN, (1, 1, 2, 3, 4, 7)) if len(MODELS[model]) == 6 else (FOUR, (1, 2, 4))
    found = [
        {"id": number, "name": f"{count}g.{memory}gb", "most": len(starts), "size": size, "starts": list(starts)}
        for (number, size, starts), count, memory in zip(shapes, slices, MODELS[model], strict=True)
    ]
    return [*found, found[0] | {"id": 20, "name": found[0]["name"] + "+me", "most": 1}]


def card(**now):
    usual = {"persistence": True, "mig": False, "layout": [], "compute_mode": "default", "power_limit": 700.0}
    now = usual | {"clocks": [], "application_clocks": None, "ecc": True} | now
    return {
        "uuid": "GPU-1",
        "subsystem": 0x16C110DE,
        "now": now,
        "pending": {"mig": now["mig"], "ecc": now["ecc"]},
        "ranges": {"power_limit": [200, 700], "clocks": [345, 1980]},
        "profiles": profiles(),
    }


def with_settings(gpus=("H100", "H100"), now=None, manager=None, **options):
    node = node_of(gpus=gpus, driver="580.178.04", **options)
    cards = {gpu["pci_address"]: card(**now or {}) for gpu in node.gpus}
    node.system["gpu_settings"] = {
        "cards": cards,
        "unread": None,
        "at_boot": {},
        "mig_manager": manager,
        "layout_untold": False,
    }
    return node
