"""A stand-in for nvidia-smi: its queries, its settings, and its errors with their exit codes."""

import os
import sys
import time

from . import driver_tools, kmod, smi_mig, smi_report
from .state import Change, Exit, find_holders, jobs_on, numbers, read, working_gpus

FLAGS = {"-q": "-q", "--query": "-q", "-x": "-x", "--xml-format": "-x", "-L": "-L", "--list-gpus": "-L"}
FLAGS.update({flag: flag for flag in ("--version", "-cgi", "-C", "-dci", "-dgi", "-lgi", "-lci", "-lgip")})
FLAGS.update({"-r": "-r", "--gpu-reset": "-r", "-s": "-s", "-e": "-e"})
VALUED = {"--id": "-i", "--persistence-mode": "-pm", "--power-limit": "-pl", "--multi-instance-gpu": "-mig"}
VALUED.update({"--compute-mode": "-c", "--applications-clocks": "-ac", "-ac": "-ac"})
VALUED.update({flag: flag for flag in "-i -pm -pl -mig -c -cgi --query-gpu --query-compute-apps --format".split()})
COMPUTE_MODES = {"0": "Default", "2": "Prohibited", "3": "Exclusive_Process"}
INVALID = "Invalid combination of input arguments. Please run 'nvidia-smi -h' for help."


def fail(message, status):
    """nvidia-smi prints its errors on standard output."""
    return Exit(message, status, sys.stdout)


def parse(arguments):
    options = {}
    words = iter(arguments)
    for word in words:
        flag, equals, value = word.partition("=")
        if flag in VALUED:
            options[VALUED[flag]] = value if equals else next(words, "")
        elif word in FLAGS or word in ("mig", "nvlink"):
            options[FLAGS.get(word, word)] = True
        else:
            raise fail("ERROR: Option %s is not recognized. Please run 'nvidia-smi -h'.\n" % word, 2)
    return options


def connect():
    library = driver_tools.library_version()
    if not library:
        raise fail("NVIDIA-SMI couldn't find libnvidia-ml.so library in your system.", 12)
    driver_tools.make_device_nodes()
    state = read()
    if state["smi_hangs"]:
        time.sleep(900)
    if "nvidia" not in state["modules"]:
        raise fail(
            "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver. "
            "Make sure that the latest NVIDIA driver is installed and running.\n",
            9,
        )
    loaded = state["modules"]["nvidia"]["version"]
    if loaded != library:
        driver_tools.log_mismatch(library, loaded)
        detail = "\nNVML library version: " + ".".join(library.split(".")[:2]) if numbers(library) >= (535,) else ""
        raise fail("Failed to initialize NVML: Driver/library version mismatch" + detail, 18)
    for gpu in working_gpus(state):
        if gpu["fault"] == "lost":
            raise fail(
                "Unable to determine the device handle for GPU %s: GPU is lost.  "
                "Reboot the system to recover this GPU\n" % gpu["address"].upper(),
                15,
            )


def select(state, options):
    gpus = working_gpus(state)
    if "-i" in options:
        wanted = set(options["-i"].lower().split(","))
        gpus = [
            gpu
            for index, gpu in enumerate(gpus)
            if wanted & {str(index), gpu["uuid"].lower(), gpu["address"], "0000" + gpu["address"]}
        ]
    if not gpus:
        raise fail("No devices were found", 6)
    return gpus


def main(arguments):
    options = parse(arguments)
    connect()
    listing = set(options) & {"-lgi", "-lci", "-lgip"}
    if set(options) & {"-pm", "-pl", "-mig", "-c", "-ac", "-r", "mig"} and not listing:
        if os.geteuid():
            raise fail("Insufficient Permissions", 4)
        with Change() as state:
            for gpu in select(state, options):
                (smi_mig.change if "mig" in options else configure)(state, gpu, options)
        return
    state = read()
    if os.geteuid() == 0:
        state["holders"] = find_holders()
    gpus = select(state, options)
    if listing:
        print(smi_mig.listing(state, gpus, listing.pop()))
    elif "nvlink" in options:
        print(smi_report.as_nvlinks(state, gpus, "-e" in options), end="")
    elif "--query-gpu" in options or "--query-compute-apps" in options:
        if "csv" not in options.get("--format", ""):
            raise fail("\"--format=\" switch is missing. Please run 'nvidia-smi -h' for help.", 2)
        print(smi_report.as_csv(state, gpus, options), end="")
    elif "-x" in options:
        if "-q" not in options:
            raise fail(INVALID, 2)
        print(smi_report.as_xml(state, gpus))
    elif "-q" in options:
        print(smi_report.as_text(state, gpus))
    elif "-L" in options:
        print(smi_report.as_list(state, gpus))
    else:
        print(smi_report.banner(state) + "\n" + smi_report.as_list(state, gpus))


def _switch(value):
    if value.upper() not in ("0", "1", "DISABLED", "ENABLED"):
        raise fail(INVALID, 2)
    return value.upper() in ("1", "ENABLED")


def reset(state, gpu):
    """It leaves nothing in the kernel's log, which is the harder case."""
    if jobs_on(state, gpu):
        raise fail("GPU %s is currently in use by another process." % smi_report.bus_id(gpu), 255)
    gpu.update(recovery_action="None", ecc_errors=0)
    kmod.forget_settings(gpu)
    print("GPU %s was successfully reset." % smi_report.bus_id(gpu))


def configure(state, gpu, options):
    name = smi_report.bus_id(gpu)
    if "-r" in options:
        reset(state, gpu)
    if "-pm" in options:
        gpu["persistence"] = _switch(options["-pm"])
        print("%s persistence mode for GPU %s." % ("Enabled" if gpu["persistence"] else "Disabled", name))
    if "-pl" in options and "SetPowerManagementLimit" in gpu["ignores"]:
        print(
            "Changing power management limit is not supported for GPU: %s.\nTreating as warning and moving on." % name
        )
    elif "-pl" in options:
        watts = float(options["-pl"])
        if not smi_report.MIN_POWER <= watts <= gpu["max_power"]:
            raise fail(
                "Provided power limit %.2f W is not a valid power limit which should be between %.2f W and %.2f W "
                "for GPU %s\nTerminating early due to previous errors."
                % (watts, smi_report.MIN_POWER, gpu["max_power"], name),
                2,
            )
        print("Power limit for GPU %s was set to %.2f W from %.2f W." % (name, watts, gpu["power_limit"]))
        gpu["power_limit"] = watts
    if "-ac" in options:
        clocks = options["-ac"].split(",")
        if len(clocks) != 2 or not all(map(str.isdigit, clocks)):
            raise fail(INVALID, 2)
        gpu["application_clocks"] = clocks
    if "-c" in options:
        modes = dict(COMPUTE_MODES, **{mode.upper(): mode for mode in COMPUTE_MODES.values()})
        if options["-c"].upper() not in modes:
            raise fail(INVALID, 2)
        gpu["compute_mode"] = modes[options["-c"].upper()]
    if "-mig" in options:
        smi_mig.set_mode(state, gpu, _switch(options["-mig"]))
    print("All done.")
