"""The role slurm alone, on a node that slurm.conf declares with two GPUs."""


def test_gres_conf_names_both_devices_and_keeps_the_sites_lines(node):
    text = node.file("/etc/slurm/gres.conf").content_string
    assert text.startswith("# the site's own\n") and "/dev/nvidia0" in text and "/dev/nvidia1" in text


def test_slurmd_reads_it(node):
    assert node.run("slurmd -G").stderr.count("Gres Name=gpu Type=h100 Count=1") == 2
