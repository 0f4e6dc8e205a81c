"""The driver's roles alone."""


def test_the_branchs_newest_release_is_loaded_and_in_dkms(node):
    assert node.check_output("nvidia-smi --query-gpu=driver_version --format=csv,noheader") == "580.196.11"
    assert node.check_output("dkms status").startswith("nvidia/580.196.11, ")
    assert node.check_output("modinfo -F license nvidia") == "Dual MIT/GPL"


def test_it_comes_back_at_boot_and_brought_no_toolkit(node):
    assert node.service("nvidia-persistenced").is_enabled and not node.file("/usr/local/cuda").exists
