"""The role rdma alone."""


def test_it_has_the_verbs_libraries(node):
    assert node.package("rdma-core").is_installed and node.package("ibverbs-providers").is_installed


def test_logins_may_lock_memory(node):
    limits = [line.split() for line in node.check_output("cat /etc/security/limits.d/*").splitlines()]
    assert any(line[:1] == ["*"] and line[2:] == ["memlock", "unlimited"] for line in limits)
