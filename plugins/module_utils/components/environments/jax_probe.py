# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""JAX's part of the probe. It runs in the Python under test, followed by probe_frame."""

import importlib
import re
from typing import Any, Dict, List

# XLA compiles for the GPU that it finds, from these on.
OLDEST_GPU = {"12": "compute_52", "13": "compute_75"}


class Probe:
    def __init__(self) -> None:
        self.jax: Any = importlib.import_module("jax")

    def build(self) -> Dict[str, Any]:
        metadata = importlib.import_module("importlib.metadata")
        jaxlib = metadata.version("jaxlib")
        packages = " ".join("{0}={1}".format(item.metadata["Name"], item.version) for item in metadata.distributions())
        plugins = dict(re.findall(r"jax[-_]cuda(\d+)[-_]plugin=(\S+)", packages))
        cuda = max(list(plugins) + re.findall(r"\+cuda(\d+)", jaxlib), default=None)
        cpu_only = None if cuda else "it has no CUDA plugin"
        if plugins and jaxlib not in plugins.values():
            cpu_only = "its CUDA plugin is {0}, and jaxlib is {1}".format(", ".join(plugins.values()), jaxlib)
        targets = [OLDEST_GPU[cuda]] if cuda in OLDEST_GPU else None
        return {"version": self.jax.__version__, "cuda": cuda, "cpu_only": cpu_only, "targets": targets}

    def gpus(self) -> List[Any]:
        return list(self.jax.devices("cuda"))

    def compute(self, gpu: Any, inputs: Dict[str, Any], rate: int) -> Dict[str, List[float]]:
        jax, numpy = self.jax, importlib.import_module("numpy")
        given = {
            name: jax.device_put(numpy.reshape(array["values"], array["shape"]).astype("float32"), gpu)
            for name, array in inputs.items()
        }
        output, pull_back = jax.vjp(lambda *both: jax.lax.conv(*both, (1, 1), "VALID"), given["image"], given["kernel"])
        by_image, by_kernel = pull_back(given["slope"])

        def loss(weights: Any, data: Any, labels: Any) -> Any:
            guess = jax.numpy.matmul(data.astype("float16"), weights.astype("float16"))
            return jax.numpy.mean((guess.astype("float32") - labels) ** 2) * rate

        step = jax.jit(jax.grad(loss))(given["weights"], given["data"], given["labels"])
        results = {
            "matrix product": jax.numpy.matmul(given["left"], given["right"]),
            "convolution": output,
            "gradient of its image": by_image,
            "gradient of its kernel": by_kernel,
            "float16 training step": given["weights"] - step,
        }
        for name, value in results.items():
            if value.devices() != {gpu}:
                raise RuntimeError("The {0} was computed on {1}".format(name, value.devices()))
        return {name: numpy.ravel(value).tolist() for name, value in results.items()}
