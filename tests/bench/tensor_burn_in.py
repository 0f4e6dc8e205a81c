"""The burn-in against PyTorch's sustained 8192³ bfloat16 product: python3 tests/bench/tensor_burn_in.py"""

import statistics
import subprocess
import sys
import time

from real_gpu import require_gpu, run_module, skip

SECONDS, SIZE = 20, 8192
POWER_TARGET, START_TARGET = 0.98, 5


def pytorch(torch):
    """TFLOP/s and watts in the second half, as the burn-in gives them."""
    a, b = (torch.randn(SIZE, SIZE, device="cuda", dtype=torch.bfloat16) for _side in "ab")
    query = ["nvidia-smi", "--id=0", "--query-gpu=power.draw", "--format=csv,noheader,nounits", "--loop-ms=1000"]
    rates, deadline = [], time.monotonic() + SECONDS
    with subprocess.Popen(query, stdout=subprocess.PIPE, text=True) as meter:
        while (started := time.monotonic()) < deadline:
            for _product in range(200):
                a @ b
            torch.cuda.synchronize()
            rates.append(200 * 2 * SIZE**3 / (time.monotonic() - started) / 1e12)
        meter.terminate()
        watts = list(map(float, meter.stdout.read().split()))
    return [statistics.median(values[len(values) // 2 :]) for values in (rates, watts)]


def main():
    require_gpu()
    try:
        import torch
    except ImportError:
        skip("this benchmark needs PyTorch.")
    # The burn-in goes first: once PyTorch has a context, the GPU is busy. Python's own start counts as ours.
    start_up = run_module("cuda_facts")[1]
    ours = run_module("gpu_burn_in", seconds=SECONDS, memory_percent=10)[0]["proofs"][0]
    rate, watts = pytorch(torch)
    to_load = start_up + ours["seconds_to_load"]
    own_rate, own_watts = ours["tensor_tflops"], ours["power_w"]
    print(f"{ours['tensor_kernel']}: {own_rate:.0f} TFLOP/s while reading {ours['tensor_memory_gb_s']:.0f} GB/s")
    print(f"PyTorch {torch.__version__}: {rate:.0f} TFLOP/s: {own_rate / rate:.2f}, target above 1")
    print(f"{own_watts:.0f} W, PyTorch {watts:.0f} W: {own_watts / watts:.1%}, target at least {POWER_TARGET:.0%}")
    print(f"{to_load:.1f} s to full load, target under {START_TARGET}")
    return int(
        not (ours["tensor_tflops"] > rate and ours["power_w"] >= POWER_TARGET * watts and to_load < START_TARGET)
    )


if __name__ == "__main__":
    sys.exit(main())
