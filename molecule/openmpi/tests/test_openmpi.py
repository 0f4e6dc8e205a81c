"""The role openmpi alone."""


def test_it_starts_ranks_without_a_login_shell(node, name):
    assert node.check_output("mpirun --allow-run-as-root --oversubscribe -np 2 hostname").split() == [name] * 2
    assert "\nmpirun:prefix_by_default:yes" in node.check_output("ompi_info --config --parsable")


def test_it_is_the_release_that_was_asked_for_and_the_loader_finds_it(node):
    assert node.check_output("mpirun --version").startswith("mpirun (Open MPI) 4.1.4")
    assert "/usr/local/openmpi/lib/libmpi.so.40" in node.check_output("ldconfig -p")
