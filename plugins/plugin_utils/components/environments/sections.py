# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The sections of a plan that describe the environments."""

from typing import TypedDict

from ....module_utils.builds.order import Order
from ...core.catalog import Artifact


class Installed(TypedDict):
    version: str
    path: str


class EnvironmentHorovod(TypedDict):
    version: str
    build: Order
    on_gpus: bool
    mpi: str
    interface: str | None


class Chosen(TypedDict):
    version: str
    variant: str


class Environment(TypedDict, total=False):
    name: str
    # The component that it belongs to, which is also the key of its version. `title` says both in words.
    framework: str
    title: str
    # The link that users activate, and the tree that it is to lead to.
    path: str
    prefix: str
    tensorflow: str
    pytorch: Chosen
    jax: Chosen
    python: str
    # Only TensorFlow takes these three from the node.
    cuda: Installed
    cudnn: Installed
    nccl: Installed | None
    library_path: list[str]
    variables: dict[str, str]
    # By how much the time limits of its proofs are stretched.
    patience: int
    # Only a release that is built from source has a wheel.
    wheel: Order | None
    build: Order
    horovod: EnvironmentHorovod | None


class Work(TypedDict):
    """One framework's environments, and what is left to do for them."""

    micromamba: Artifact | None
    environments: list[Environment]
    builds: list[Order]
    # Those that wait for no Horovod before they are put to use.
    ready: list[Environment]
