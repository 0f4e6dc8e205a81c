"""What gpufleet-health costs on a real GPU, and that it raises no alarm there: python3 tests/bench/health_cost.py"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

from real_gpu import COLLECTIONS, require_gpu, skip

CHECKS = 200
TIME_TARGET, MEGABYTES_TARGET, SLOWDOWN_TARGET = 3, 40, 0.01
# Short turns with and without checks, so that the GPU's warming counts on both sides.
TURNS, TURN_SECONDS = 8, 4
SIZE = 8192
# A process starts with its parent's peak of memory, so the measuring is left to a small one.
MEASURE = """
import json, os, resource, subprocess, sys, time
started = time.monotonic()
said = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, text=True).stdout
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
print(json.dumps([time.monotonic() - started, peak, said]))
"""
LOAD = f"""
import sys, time, torch
a, b = (torch.randn({SIZE}, {SIZE}, device="cuda", dtype=torch.bfloat16) for _ in "ab")
while True:
    for _ in range(20):
        a @ b
    torch.cuda.synchronize()
    print(time.monotonic(), flush=True)
"""


def measured(*argv):
    """Seconds, the peak megabytes of its largest process, and its output."""
    return json.loads(
        subprocess.run([sys.executable, "-IS", "-c", MEASURE, *argv], capture_output=True, check=True).stdout
    )


def checks(label, command):
    """Whether all are within the targets and without an alarm."""
    pairs = [(measured(*command), measured("nvidia-smi", "-q", "-x")) for _check in range(CHECKS)]
    ours, theirs = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
    megabytes, verdicts = max(pair[0][1] for pair in pairs), [json.loads(pair[0][2]) for pair in pairs]
    said = Counter(
        text
        for verdict in verdicts
        for text in [
            verdict["status"],
            *verdict["unknown"],
            *(f["message"] for f in verdict["faults"] + verdict["findings"]),
        ]
    )
    print(
        f"{label}: {dict(said)}; {ours:.3f} s against nvidia-smi's {theirs:.3f} s: {ours / theirs:.2f}, "
        f"target at most {TIME_TARGET}; {megabytes:.0f} MB, target at most {MEGABYTES_TARGET}"
    )
    return said == {"fit": CHECKS} and ours <= TIME_TARGET * theirs and megabytes <= MEGABYTES_TARGET


def slowdown(command, ends):
    rates = {True: [], False: []}
    for turn in range(2 * TURNS):
        checking, started = turn % 4 in (1, 2), time.monotonic()
        for second in range(1, TURN_SECONDS + 1):
            if checking:
                subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
            time.sleep(max(started + second - time.monotonic(), 0))
        own = [end for end in ends if end >= started]
        rates[checking].append((len(own) - 1) * 20 * 2 * SIZE**3 / (own[-1] - own[0]) / 1e12)
    watched, alone = (statistics.mean(rates[checking]) for checking in (True, False))
    print(
        f"PyTorch: {watched:.1f} TFLOP/s with a check each second, {alone:.1f} without: "
        f"{1 - watched / alone:.2%} slower, target under {SLOWDOWN_TARGET:.0%}"
    )
    return 1 - watched / alone < SLOWDOWN_TARGET


def main():
    require_gpu()
    if subprocess.run([sys.executable, "-c", "import torch"], check=False).returncode:
        skip("this benchmark needs PyTorch.")
    sys.path.insert(0, str(COLLECTIONS))
    from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.health import program

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "gpufleet-health")
        path.write_bytes(f"#!{os.path.realpath(sys.executable)} -IS\n".encode() + program.archive())
        path.chmod(0o755)
        command = [str(path), "--json", "--trial", folder]
        met, ends = [checks("idle", command)], []
        with subprocess.Popen([sys.executable, "-c", LOAD], stdout=subprocess.PIPE) as load:
            try:
                load.stdout.readline()
                threading.Thread(target=lambda: ends.extend(map(float, load.stdout)), daemon=True).start()
                met += [checks("under load", command), slowdown(command, ends)]
            finally:
                load.kill()
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
