"""What one node that never empties costs the seven others, with a batch of two."""

import sys
import time

from lab import Lab
from lab.upgrading import NEW, OLD, loaded, service_log, start_upgrade

TARGET = 1.3


def seconds_for_seven(with_busy):
    """From the playbook's start to the last of their returns."""
    with Lab() as lab:
        nodes = lab.fleet({name: {"driver": OLD} for name in ["busy"] * with_busy + [f"n{n}" for n in range(7)]})
        busy = nodes.pop("busy", None)
        job = busy and busy.hold_gpu()
        started = time.time()
        run = start_upgrade(lab, NEW, gpufleet_upgrade_batch=2)
        while run.process.poll() is None and "(7 of " not in run.output and time.time() < started + 3600:
            time.sleep(1)
        assert {loaded(node) for node in nodes.values()} == {NEW}, run
        ended = max(float(service_log(node)[-1][1]) for node in nodes.values())
        if busy:
            assert loaded(busy) == OLD
            busy.run(f"kill {job}")
        assert run.wait().rc == 0, run
    return ended - started


def main():
    alone, beside = seconds_for_seven(False), seconds_for_seven(True)
    print(f"seven nodes: {alone:.0f} s alone, {beside:.0f} s beside a busy one: {beside / alone:.2f}, target {TARGET}")
    return int(beside / alone > TARGET)


if __name__ == "__main__":
    sys.exit(main())
