"""The burn-in's memory bandwidth against PyTorch's device copy: python3 tests/bench/burn_in_bandwidth.py"""

import sys

from real_gpu import require_gpu, run_module, skip

TARGET = 0.99
# PyTorch gets the size that suits it best.
SIZES_GIB = (1, 2, 4)
ROUNDS, COPIES = 5, 10


def pytorch_gb_s(torch, size):
    """Counted as the burn-in does: bytes read and written, in the best round, by the GPU's clock."""
    source = torch.randint(0, 2**31 - 1, (size // 4,), dtype=torch.int32, device="cuda")
    target = torch.empty_like(source)
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    milliseconds = []
    for _round in range(ROUNDS):
        start.record()
        for _copy in range(COPIES):
            target.copy_(source)
        end.record()
        torch.cuda.synchronize()
        milliseconds.append(start.elapsed_time(end))
    return 2 * size * COPIES / min(milliseconds) / 1e6


def main():
    require_gpu()
    try:
        import torch
    except ImportError:
        skip("this benchmark needs PyTorch.")
    # The burn-in goes first: once PyTorch has a context, the GPU is busy.
    proofs = run_module("gpu_burn_in", seconds=2)[0]["proofs"]
    properties = torch.cuda.get_device_properties(0)
    ours = next(proof["memory_gb_s"] for proof in proofs if proof["subject"].endswith(str(properties.uuid)))
    theirs = max(pytorch_gb_s(torch, size << 30) for size in SIZES_GIB if 3 * size << 30 < properties.total_memory)
    print(
        f"burn-in {ours:.0f} GB/s, PyTorch {torch.__version__} {theirs:.0f} GB/s: "
        f"{ours / theirs:.1%}, target at least {TARGET:.0%}"
    )
    return int(ours < TARGET * theirs)


if __name__ == "__main__":
    sys.exit(main())
