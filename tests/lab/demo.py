"""`make demo`: the real playbooks on a small simulated fleet. It checks each thing that it claims."""

import sys
import time
from pathlib import Path

from lab import Lab, LabError, images
from lab.host import REPO
from lab.upgrading import BAD, OLD, loaded
from lab.watching import xid

FLEET = {
    "volta": {"gpus": ["V100", "V100"]},
    "hopper": {"gpus": ["H100", "H100"]},
    "mixed": {"gpus": ["V100", "B200"]},
}
# Python's warnings about Ansible's own libraries are no part of the story.
AS_OPERATORS_SEE_IT = {"ANSIBLE_STDOUT_CALLBACK": "quiet", "PYTHONWARNINGS": "ignore"}
SIMULATED = """\
Real:       the playbooks and their roles, SSH, systemd, gcc and DKMS.
Simulated:  the GPUs, the kernel, NVIDIA's driver and CUDA installers, nvidia-smi and libcuda.
            No GPU computed here: the proofs ran against a stand-in libcuda on the CPU."""


def show(lab, story, playbook, limit=None, **variables):
    """Print what an operator would see, as it comes."""
    given = [f"--limit {limit}"] * bool(limit) + [f"-e {name}={value}" for name, value in variables.items()]
    print(f"\n\n=== {story}\n\n$ ansible-playbook {playbook} -i gpu_nodes {' '.join(given)}", flush=True)
    variables["gpufleet_report_dir"] = str(lab.report_dir)
    run = lab.start_playbook(playbook, variables, limit=limit, env=AS_OPERATORS_SEE_IT)
    with open(run.log) as log:
        for _tenth in range(6000):
            ended = run.process.poll() is not None
            print(log.read(), end="", flush=True)
            if ended:
                break
            time.sleep(0.1)
    return run.wait(1)


def confirm(condition, claim):
    if not condition:
        raise LabError(f"this did not hold: {claim}")
    print(f"--> {claim}")


def install(lab):
    before = lab.nodes["mixed"].snapshot()
    run = show(lab, "1. Install three bare nodes", "site.yml")
    print()
    good = all(run.node(name)["status"] == "healthy" and run.node(name)["proofs"] for name in ("volta", "hopper"))
    confirm(good, "volta and hopper got the CUDA that fits their GPUs, and every GPU ran a kernel.")
    untouched = run.node("mixed")["status"] == "failed" and lab.nodes["mixed"].snapshot() == before
    confirm(untouched, "No driver serves both of mixed's GPUs, so it was refused before any change.")


def roll_back(lab):
    lab.driver(BAD, fault="wrong")
    story = "2. Roll out a driver that loads, satisfies nvidia-smi and computes wrongly"
    run = show(lab, story, "playbooks/upgrade.yml", "volta,hopper", nvidia_driver_version=BAD)
    print()
    outcomes = sorted(
        kind for name in ("volta", "hopper") for kind in run.findings(name) if kind.startswith("upgrade-")
    )
    confirm(
        outcomes == ["upgrade-halted", "upgrade-rolled-back"], "The canary failed its proof, and the rollout stopped."
    )
    confirm(loaded(lab.nodes["volta"]) == loaded(lab.nodes["hopper"]) == OLD, f"Both nodes run driver {OLD} again.")


def find_a_fault(lab):
    hopper = lab.nodes["hopper"]
    xid(hopper, 79)
    hopper.set(gpu=0, fault="lost")
    run = show(lab, "3. A GPU falls off the bus", "playbooks/doctor.yml", "volta,hopper")
    print()
    errors, address = run.findings("hopper", "error").values(), run.node("hopper")["gpus"][0]["pci_address"]
    confirm(any(address in item["message"] for item in errors), f"doctor named the card at {address}, and the fix.")


def demonstrate(report_dir):
    print("Starting three container nodes; their image takes a minute or two the first time ...", flush=True)
    images.default()
    with Lab("demo") as lab:
        lab.fleet(FLEET)
        lab.report_dir = report_dir
        # What an earlier demonstration left would be taken for these nodes' history.
        for name in FLEET:
            (report_dir / "nodes" / f"{name}.json").unlink(missing_ok=True)
        lab.vars.update(gpufleet_components=["driver", "cuda"], nvidia_driver_version=OLD)
        install(lab)
        roll_back(lab)
        find_a_fault(lab)
    print(f"\n{SIMULATED}\nReport:     {report_dir / 'fleet.html'}")


if __name__ == "__main__":
    try:
        demonstrate(Path(sys.argv[1]).resolve() if sys.argv[1:] else REPO / "reports" / "demo")
    except LabError as error:
        sys.exit(f"The demo failed: {error}")
