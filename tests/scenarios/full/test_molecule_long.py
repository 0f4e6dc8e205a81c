"""The other Molecule scenarios."""

import pytest
from lab import images, molecule


@pytest.mark.parametrize("scenario", [name for name in molecule.ALL if name not in molecule.SHORT])
def test_scenario(scenario, tmp_path):
    molecule.passes(scenario, tmp_path)


def test_any_base_image_will_do(tmp_path):
    """A plain Debian 13 without systemd, SSH or Python, as a registry would give it."""
    molecule.passes("default", tmp_path, GPUFLEET_LAB_IMAGE=images.debian("trixie", packages=["ca-certificates"]))
