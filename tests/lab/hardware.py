"""The GPU models that a node can have."""

import uuid

FIELDS = (
    "device name architecture capability memory max_power first_branch last_branch has_mig link_speed vbios".split()
)
ANY = 9999
NVLINKS = {0x20B2: 12, 0x2330: 18, 0x2901: 18}
MODELS = {
    "K80": (0x102D, "Tesla K80", "Kepler", "3.7", 11441, 175, 346, 470, False, "8.0", "80.21.1F.00.01"),
    "P100": (0x15F8, "Tesla P100-PCIE-16GB", "Pascal", "6.0", 16384, 250, 375, 580, False, "8.0", "86.00.4D.00.01"),
    "V100": (0x1DB6, "Tesla V100-PCIE-32GB", "Volta", "7.0", 32768, 250, 384, 580, False, "8.0", "88.00.48.00.02"),
    "T4": (0x1EB8, "Tesla T4", "Turing", "7.5", 15360, 70, 410, ANY, False, "8.0", "90.04.96.00.01"),
    "A100": (0x20B2, "NVIDIA A100-SXM4-80GB", "Ampere", "8.0", 81920, 400, 450, ANY, True, "16.0", "92.00.36.00.01"),
    "L40S": (0x26B9, "NVIDIA L40S", "Ada Lovelace", "8.9", 46068, 350, 535, ANY, False, "16.0", "95.02.66.00.02"),
    "H100": (0x2330, "NVIDIA H100 80GB HBM3", "Hopper", "9.0", 81559, 700, 520, ANY, True, "32.0", "96.00.DA.00.0C"),
    "B200": (0x2901, "NVIDIA B200", "Blackwell", "10.0", 183359, 1000, 570, ANY, True, "32.0", "97.00.88.00.0F"),
}


def gpu(node, index, wanted):
    """The state of one GPU. wanted is a model's name, or a dict with "model" and the fields to override."""
    overrides = {"model": wanted} if isinstance(wanted, str) else dict(wanted)
    model = dict(zip(FIELDS, MODELS[overrides.pop("model")], strict=True))
    state = {
        **model,
        "address": f"0000:{0x1A + index:02x}:00.0",
        "uuid": f"GPU-{uuid.uuid5(uuid.NAMESPACE_DNS, f'{index}.{node}')}",
        "minor": index,
        "bound": None,
        "initialised": False,
        "fault": None,
        "link_width": 16,
        "max_link_width": 16,
        "ecc_errors": 0,
        "temperature": 40,
        "throttle": [],
        "recovery_action": "None",
        # A digit for each link: 1 if it is up.
        "nvlinks": "1" * NVLINKS.get(model["device"], 0) or None,
        # Values and return codes that only the stand-in NVML shows; see nvml/nvml.c.
        "nvml": {},
        "compute_mode": "Default",
        "persistence": False,
        "power_limit": model["max_power"],
        "application_clocks": None,
        "mig": False,
        "mig_pending": None,
        "mig_devices": [],
        # GPU instances with no compute instance.
        "mig_bare": [],
        "locked_clocks": None,
        "ecc": True,
        "ecc_pending": True,
        # NVML's setters that report success and do nothing, such as SetPowerManagementLimit; and `reset`.
        "ignores": [],
    }
    if unknown := set(overrides) - set(state):
        raise TypeError(f"a GPU has no {sorted(unknown)}")
    return {**state, **overrides}


def port(index, wanted):
    """An InfiniBand port. `carries` is what NCCL gets through it, in Gb/s, if that is less than its rate."""
    state = {
        "name": f"mlx5_{index}",
        "address": f"0000:{0x9A + index:02x}:00.0",
        "up": True,
        "rate": 400,
        "carries": None,
    }
    if unknown := set(wanted) - set(state):
        raise TypeError(f"a port has no {sorted(unknown)}")
    return {**state, **wanted}
