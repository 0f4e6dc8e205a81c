"""The role horovod alone."""

AS_ALICE = "cd / && runuser -u alice --"


def test_remote_ranks_start_from_the_host_file_without_a_login_shell(node):
    hosts = node.check_output(f"{AS_ALICE} mpirun --hostfile /etc/gpufleet/mpi/hostfile --oversubscribe hostname")
    assert sorted(hosts.split()) == ["a", "a", "b"]


def test_it_was_built_with_mpi_for_this_tensorflow(node):
    script = "import horovod.tensorflow as h; print(h.mpi_built())"
    assert node.check_output(f"{AS_ALICE} /opt/gpufleet/envs/tf1/run python -c '{script}'") == "True"
