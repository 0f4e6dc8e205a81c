"""A stand-in for CUDA under the real PyTorch: what is meant for a GPU runs on the CPU, and NCCL's part is gloo's.

It is imported at Python's start, through a .pth file.
"""

import os

import torch
import torch.distributed

REAL_AUTOCAST, REAL_GROUP = torch.autocast, torch.distributed.init_process_group


class OnTheCpu(torch.overrides.TorchFunctionMode):
    def __torch_function__(self, function, types, arguments=(), options=None):
        options = dict(options or {})
        if str(options.get("device")).startswith("cuda"):
            options["device"] = "cpu"
        return function(*arguments, **options)


OnTheCpu().__enter__()
torch.cuda.init = lambda: None
torch.cuda.set_device = lambda _index: None
torch.cuda.device_count = lambda: len(os.environ["CUDA_VISIBLE_DEVICES"].split(","))
torch.autocast = lambda _kind, **options: REAL_AUTOCAST("cpu", **options)
torch.distributed.init_process_group = lambda _backend, *rest: REAL_GROUP("gloo", *rest)
