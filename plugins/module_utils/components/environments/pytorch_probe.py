# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""PyTorch's part of the probe. It runs in the Python under test, followed by probe_frame."""

import importlib
from typing import Any, Dict, List


class Probe:
    def __init__(self) -> None:
        self.torch: Any = importlib.import_module("torch")

    def build(self) -> Dict[str, Any]:
        """get_arch_list() is empty when there is no GPU to use, which is when it matters."""
        cuda = self.torch.version.cuda
        targets = cuda and self.torch._C._cuda_getArchFlags()
        return {
            "version": str(self.torch.__version__),
            "cuda": cuda,
            "cpu_only": None if cuda else "it is a build without CUDA",
            "targets": targets.split() if targets else None,
        }

    def gpus(self) -> List[Any]:
        self.torch.cuda.init()
        return ["cuda:{0}".format(index) for index in range(self.torch.cuda.device_count())]

    def compute(self, gpu: str, inputs: Dict[str, Any], rate: int) -> Dict[str, List[float]]:
        torch = self.torch
        given = {
            name: torch.tensor(array["values"], dtype=torch.float32, device=gpu).reshape(array["shape"])
            for name, array in inputs.items()
        }
        image, kernel, weights = (given[name].requires_grad_() for name in ("image", "kernel", "weights"))
        output = torch.nn.functional.conv2d(image, kernel)
        output.backward(given["slope"])
        with torch.autocast("cuda", dtype=torch.float16):
            guess = torch.matmul(given["data"], weights)
        if guess.dtype != torch.float16:
            raise RuntimeError("autocast computed in {0}".format(guess.dtype))
        (torch.nn.functional.mse_loss(guess.float(), given["labels"]) * rate).backward()
        results = {
            "matrix product": torch.matmul(given["left"], given["right"]),
            "convolution": output,
            "gradient of its image": image.grad,
            "gradient of its kernel": kernel.grad,
            "float16 training step": weights - weights.grad,
        }
        return {name: value.detach().flatten().tolist() for name, value in results.items()}
