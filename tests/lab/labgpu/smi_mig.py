"""`nvidia-smi -mig` and `nvidia-smi mig`, with the profiles of an 80 GB card."""

import sys

from .smi_report import bus_id
from .state import Exit, jobs_on, working_gpus

# id: (name, slices of eight, MiB, where it may start, NVML's number for its kind, compute slices)
PROFILES = {
    "19": ("1g.10gb", 1, 9728, range(7), 0, 1),
    "15": ("1g.20gb", 2, 19968, (0, 2, 4, 6), 9, 1),
    "14": ("2g.20gb", 2, 19968, (0, 2, 4), 1, 2),
    "9": ("3g.40gb", 4, 40192, (0, 4), 2, 3),
    "5": ("4g.40gb", 4, 40192, (0,), 3, 4),
    "0": ("7g.80gb", 8, 80384, (0,), 4, 7),
}
IN_USE, RESET_REQUIRED = 19, 16


def switch(state, gpu, enabled):
    """NVML's second result. Ampere has to reset itself, and until it can the mode is pending."""
    ampere = gpu["architecture"] == "Ampere"
    obstacle = IN_USE if jobs_on(state, gpu) else RESET_REQUIRED if ampere and "reset" in gpu["ignores"] else 0
    if enabled == gpu["mig"] or not obstacle:
        gpu.update(mig=enabled, mig_pending=None, **({} if enabled else {"mig_devices": [], "mig_bare": []}))
        return 0
    gpu["mig_pending"] = enabled if ampere else None
    return obstacle


def set_mode(state, gpu, enabled):
    action = "enable" if enabled else "disable"
    if not gpu["has_mig"]:
        raise Exit("Unable to %s MIG Mode for GPU %s: Not Supported" % (action, bus_id(gpu)), 3, sys.stdout)
    obstacle = {0: None, IN_USE: "In use by another client", RESET_REQUIRED: "Not Supported"}[
        switch(state, gpu, enabled)
    ]
    if not obstacle:
        print("%sd MIG Mode for GPU %s" % (action.capitalize(), bus_id(gpu)))
    elif gpu["mig_pending"] is not None:
        print("Warning: MIG mode is in pending %s state for GPU %s:%s" % (action, bus_id(gpu), obstacle))
    else:
        raise Exit("Unable to %s MIG Mode for GPU %s: %s" % (action, bus_id(gpu), obstacle), 255, sys.stdout)


def create(gpu, profile, starts):
    """A GPU instance with no compute instance, at the first of these places that is free."""
    name, size, memory, allowed = PROFILES[profile][:4]
    used = {unit["start"] + offset for unit in gpu["mig_devices"] + gpu["mig_bare"] for offset in range(unit["size"])}
    free = [start for start in starts or allowed if start in allowed and not used & set(range(start, start + size))]
    if not free:
        return None
    unit = {"id": free[0] + 1, "profile": name, "profile_id": profile, "start": free[0], "size": size, "memory": memory}
    gpu["mig_bare"].append(dict(unit, uuid="MIG-%s%02x" % (gpu["uuid"][4:-2], unit["id"])))
    return unit


def change(state, gpu, options):
    if not gpu["mig"]:
        raise Exit("No MIG-enabled devices found.", 6, sys.stdout)
    if "-dgi" in options:
        gpu.update(mig_devices=[], mig_bare=[])
    for wanted in filter(None, options.get("-cgi", "").split(",")):
        wanted, _, placement = wanted.replace("MIG ", "").partition(":")
        matches = [key for key, profile in PROFILES.items() if wanted in (key, profile[0])]
        if not matches:
            raise Exit("Failed to create GPU instances: Invalid Argument", 2, sys.stdout)
        unit = create(gpu, matches[0], [int(placement)] if placement else None)
        if not unit:
            raise Exit("Failed to create GPU instances: Insufficient Resources", 255, sys.stdout)
        if "-C" in options:
            gpu["mig_devices"].append(gpu["mig_bare"].pop())
        print(
            "Successfully created GPU instance ID %2d on GPU %2d using profile MIG %s (ID %2s)"
            % (unit["id"], working_gpus(state).index(gpu), unit["profile"], matches[0])
        )


def listing(state, gpus, kind):
    rows = []
    for gpu in (gpu for gpu in gpus if gpu["mig"]):
        index = working_gpus(state).index(gpu)
        if kind == "-lgip":
            rows += ["| %3d  MIG %-12s %4s |" % (index, profile[0], key) for key, profile in PROFILES.items()]
        elif kind == "-lgi":
            row = "| {0:3}  MIG {profile:<14} {profile_id:>3} {id:>8} {start:>10}:{size}     |"
            rows += [row.format(index, **unit) for unit in gpu["mig_devices"] + gpu["mig_bare"]]
        else:
            row = "| {0:3} {id:>6}       MIG {profile:<14}   0         0          0:{size}     |"
            rows += [row.format(index, **unit) for unit in gpu["mig_devices"]]
    if not rows:
        raise Exit("No GPU instances found: Not Found", 6, sys.stdout)
    rule = "+" + "-" * 55 + "+"
    return "\n".join([rule, "| GPU instances:".ljust(56) + "|", "|" + "=" * 55 + "|"] + rows + [rule])
