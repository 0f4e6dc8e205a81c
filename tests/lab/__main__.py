"""Keep a lab up outside a test: python -m lab up a=V100 b=H100,H100@580.178.04"""

import argparse
import json
import os
import runpy
import signal
import subprocess
import sys
import time
from pathlib import Path

from lab import Lab, images
from lab.fleet import lab_folder, remove_lab


def node_options(specification):
    name, _, rest = specification.partition("=")
    gpus, _, driver = rest.partition("@")
    return name, {"gpus": gpus.split(",") if gpus else [], "driver": driver or None}


def platform_options(platform):
    """One of a Molecule scenario's platforms, whose `lab` holds Node's options; `image: bare` is images.bare()."""
    options = {"groups": platform.get("groups", []), **platform.get("lab", {})}
    if options.get("image") == "bare":
        options["image"] = images.bare()
    return platform["name"], options


def start_nodes(lab, wanted, scenario):
    """A scenario that needs more than nodes, such as files on the server, starts them in its stage.py."""
    if scenario and (scenario / "stage.py").exists():
        runpy.run_path(str(scenario / "stage.py"))["stage"](lab, wanted)
    else:
        lab.fleet(wanted)
    for node in lab.nodes.values():
        node.run("touch /run/lab-ready")


def serve(wanted, inventory=None, scenario=None):
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    signal.signal(signal.SIGINT, lambda *_: sys.exit(0))
    with Lab("kept") as lab:
        signal.signal(signal.SIGUSR1, lambda *_: lab.server.stop())
        (lab.folder / "pid").write_text(str(os.getpid()))
        lab.vars["lab_name"] = lab.name
        start_nodes(lab, wanted, scenario)
        for node in lab.nodes.values():
            print(f"{node.name}: {' '.join(node.ssh)}")
        print(f"ansible-playbook site.yml -i {lab.inventory()}\nCtrl-C removes the lab.", flush=True)
        if inventory:
            inventory.unlink(missing_ok=True)
            inventory.symlink_to(lab.inventory())
        while True:
            signal.pause()


def start_in_background(platforms, inventory, scenario):
    log = inventory.parent.with_name("lab.log")
    with open(log, "w") as stream:
        server = subprocess.Popen(
            [sys.executable, "-m", "lab", "serve", platforms, inventory, scenario],
            stdin=subprocess.DEVNULL,
            stdout=stream,
            stderr=stream,
            start_new_session=True,
        )
    while not inventory.exists():
        if server.poll() is not None:
            sys.exit(log.read_text())
        time.sleep(0.5)


def signal_lab(name, number):
    """Signal the process that keeps a lab up, if it still is that process."""
    try:
        pid = int((lab_folder(name) / "pid").read_text())
        if b"-m\0lab\0" not in Path(f"/proc/{pid}/cmdline").read_bytes():
            return False
    except FileNotFoundError:
        return False
    os.kill(pid, number)
    return True


def down(name):
    deadline = time.monotonic() + (120 if signal_lab(name, signal.SIGTERM) else 0)
    while lab_folder(name).exists() and time.monotonic() < deadline:
        time.sleep(0.5)
    remove_lab(name)


def main():
    parser = argparse.ArgumentParser(prog="python -m lab", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    labs = sorted(path.parent.name for path in lab_folder("").glob("gpufleet-*/ssh_config"))
    commands.add_parser("up", help="start nodes").add_argument("nodes", nargs="+", metavar="NAME=GPU,GPU[@DRIVER]")
    commands.add_parser("list", help="name the labs on this machine")
    commands.add_parser("down", help="remove a lab").add_argument("name", choices=labs)
    commands.add_parser("offline", help="turn a lab's download server off").add_argument("name", choices=labs)
    for name, place in (("serve", "foreground"), ("start", "background")):
        command = commands.add_parser(name, help=f"run a Molecule scenario's platforms in the {place}")
        command.add_argument("platforms", help="as JSON")
        command.add_argument("inventory", type=Path, help="becomes a link to the lab's inventory")
        command.add_argument("scenario", type=Path, help="the scenario's folder")
    arguments = parser.parse_args()
    match arguments.command:
        case "up":
            serve(dict(map(node_options, arguments.nodes)))
        case "serve":
            serve(dict(map(platform_options, json.loads(arguments.platforms))), arguments.inventory, arguments.scenario)
        case "start":
            start_in_background(arguments.platforms, arguments.inventory, arguments.scenario)
        case "list":
            print("\n".join(labs))
        case "offline":
            sys.exit(0 if signal_lab(arguments.name, signal.SIGUSR1) else "that lab has no download server")
        case "down":
            down(arguments.name)


if __name__ == "__main__":
    main()
