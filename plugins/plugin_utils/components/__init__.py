# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Every component, in the order of installation. `uninstall` goes through it backwards."""

from ..planner.component import Components
from . import (
    containers,
    cuda,
    device_plugin,
    driver,
    environments,
    gpu_settings,
    health,
    horovod,
    jupyter,
    kubernetes,
    openmpi,
    rdma,
    slurm,
)

ALL = Components(
    driver.COMPONENT,
    cuda.COMPONENT,
    gpu_settings.COMPONENT,
    containers.COMPONENT,
    kubernetes.COMPONENT,
    device_plugin.COMPONENT,
    openmpi.COMPONENT,
    environments.TENSORFLOW,
    horovod.COMPONENT,
    environments.PYTORCH,
    environments.JAX,
    jupyter.COMPONENT,
    rdma.COMPONENT,
    slurm.COMPONENT,
    health.COMPONENT,
)
