"""After check mode, the node is as bare as before and the report has its plan."""


def test_it_has_no_build_tools_and_nouveau_holds_the_gpus(node):
    assert not node.exists("gcc")
    assert not node.exists("dkms")
    assert node.file("/sys/bus/pci/devices/0000:1a:00.0/driver").linked_to.endswith("/nouveau")


def test_the_plan_fits_a_v100(report):
    assert report["plan"]["driver"]["version"].startswith("580.")
    assert report["plan"]["driver"]["flavor"] == "proprietary"
    assert report["plan"]["cuda"]["version"].startswith("12.9.")
