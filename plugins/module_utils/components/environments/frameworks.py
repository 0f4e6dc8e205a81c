# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The frameworks that an environment can hold, by the name of their component."""

from typing import NamedTuple


class Framework(NamedTuple):
    title: str
    # What is imported, which is also its name for pip.
    module: str


FRAMEWORKS = {
    "tensorflow": Framework("TensorFlow", "tensorflow"),
    "pytorch": Framework("PyTorch", "torch"),
    "jax": Framework("JAX", "jax"),
}
