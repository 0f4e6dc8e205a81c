"""Our NCCL ranks on one real GPU. Each poses as a host, so they talk over loopback."""

import glob
import importlib.util
import os
from unittest import mock

from ansible_collections.gpufleet.stack.plugins.module_utils.components.rdma import facts, nccl
from ansible_collections.gpufleet.stack.plugins.module_utils.core import detached
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu.survey import Survey, survey
from ansible_collections.gpufleet.stack.plugins.module_utils.system.host import Host


def library():
    """PyTorch's own, so that both sides of a comparison use the same."""
    spec = importlib.util.find_spec("nvidia")
    wheels = [
        path
        for folder in (spec.submodule_search_locations if spec else ())
        for path in glob.glob(f"{folder}/nccl/lib/libnccl.so.2")
    ]
    return wheels[0] if wheels else facts.collect(Host())["rdma"]["nccl"]


def environment(rank):
    return {"NCCL_HOSTID": f"node{rank}", "NCCL_SOCKET_IFNAME": "lo", "NCCL_ALGO": "Ring"}


def job(gpu, rank, ranks, size, identity=None, timeout=120):
    place = {"gpus": [gpu], "first_rank": rank, "ranks": ranks, "unique_id": identity}
    return place | {"library": library(), "bytes": size, "timeout": timeout, "environment": environment(rank)}


def all_reduce(ranks, size, folder, absent=(), timeout=120, identity=None):
    """Each rank's outcome. The ranks share a GPU, which the module would otherwise refuse as busy."""
    gpu, started = survey(Host()).devices[0], [rank for rank in range(ranks) if rank not in absent]
    with (
        mock.patch.object(detached, "FOLDER", os.fspath(folder)),
        mock.patch.object(nccl, "survey", lambda _host: Survey([], [], {}, {})),
    ):
        for rank in started:
            opened = nccl.start(job(gpu, rank, ranks, size, identity, timeout), f"rank{rank}")
            identity = identity or opened["unique_id"]
        return [detached.collect(f"rank{rank}", timeout + nccl.CLEAN_UP_SECONDS)["outcome"] for rank in started]
