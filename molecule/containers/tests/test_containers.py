"""The container roles alone."""

import json


def test_docker_has_the_runtime(node):
    assert "nvidia" in json.loads(node.check_output("docker info --format '{{json .Runtimes}}'"))


def test_the_cdi_spec_names_each_gpu(node):
    spec, uuids = (
        node.file("/run/cdi/nvidia.yaml"),
        node.check_output("nvidia-smi --query-gpu=uuid --format=csv,noheader"),
    )
    assert [uuid in spec.content_string for uuid in uuids.split()] == [True, True]
