"""The role cuda alone."""


def test_a_login_finds_the_default_toolkit_and_the_other_stands_beside_it(node):
    assert "release 10.2," in node.check_output("sh -lc 'nvcc --version'")
    assert "release 9.2," in node.check_output("/usr/local/cuda-9.2/bin/nvcc --version")


def test_the_loader_finds_cudnn_and_no_stubs(node):
    libraries = node.check_output("ldconfig -p")
    assert "libcudnn.so.7" in libraries and "stubs" not in libraries
