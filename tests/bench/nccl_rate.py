"""Our all-reduce between two ranks against torch.distributed's, both over sockets: python3 tests/bench/nccl_rate.py"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from real_gpu import COLLECTIONS, require_gpu, skip

SIZE, TURNS, TOLERANCE = 64 << 20, 3, 0.1
RANK = f"""
import sys, time, torch, torch.distributed as dist
dist.init_process_group("nccl", init_method="file://" + sys.argv[1], rank=int(sys.argv[2]), world_size=2)
values = torch.ones({SIZE // 4}, dtype=torch.int32, device="cuda")
for calls in (5, 20):
    started = time.monotonic()
    for _ in range(calls):
        dist.all_reduce(values)
    torch.cuda.synchronize()
print({SIZE} * calls / (time.monotonic() - started) / 1e9)
dist.destroy_process_group()
"""


def pytorch(folder, environment):
    ranks = [
        subprocess.Popen(
            [sys.executable, "-c", RANK, f"{folder}/store", str(rank)],
            env=os.environ | environment(rank),
            stdout=subprocess.PIPE,
        )
        for rank in range(2)
    ]
    try:
        return min(float(rank.communicate(timeout=200)[0].split()[-1]) for rank in ranks)
    finally:
        for rank in ranks:
            rank.kill()


def main():
    require_gpu()
    if subprocess.run([sys.executable, "-c", "import torch"], check=False).returncode:
        skip("this benchmark needs PyTorch.")
    sys.path[:0] = [str(COLLECTIONS), str(Path(__file__).parents[1])]
    import real_nccl

    ours, theirs = [], []
    for _turn in range(TURNS):
        with tempfile.TemporaryDirectory() as folder:
            outcomes = real_nccl.all_reduce(2, SIZE, folder)
            if not all(outcome["passed"] and outcome["bytes"] == SIZE for outcome in outcomes):
                sys.exit(f"the all-reduce failed, or was too slow for its size: {outcomes}")
            ours.append(min(outcome["bus_gb_s"] for outcome in outcomes))
            theirs.append(pytorch(folder, real_nccl.environment))
    ratio = statistics.median(ours) / statistics.median(theirs)
    print(
        f"bus bandwidth {ours} GB/s, PyTorch {[round(rate, 3) for rate in theirs]}: "
        f"{ratio:.1%}, target within {TOLERANCE:.0%}"
    )
    return int(abs(ratio - 1) > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main())
