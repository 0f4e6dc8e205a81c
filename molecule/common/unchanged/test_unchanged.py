"""Check mode has left the node as the lab made it."""

# Not all of /var/lib, where the daemons of a staged node write, and no mount: labs share a cache for compilers.
OURS = "/boot /etc /opt /usr /var/cache /var/lib/apt /var/lib/dkms /var/lib/dpkg /var/lib/gpufleet"


def test_no_file_has_changed(node):
    changed = "-xdev -newer /run/lab-ready ! -type d ! -name '*.pyc' ! -name '*pkgcache.bin'"
    assert node.file("/run/lab-ready").exists and node.run(f"find {OURS} {changed}").stdout == ""
