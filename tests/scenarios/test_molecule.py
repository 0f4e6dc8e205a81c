"""The short Molecule scenarios, so that one pytest command covers them too."""

import pytest
from lab import molecule


@pytest.mark.parametrize("scenario", molecule.SHORT)
def test_scenario(scenario, tmp_path):
    molecule.passes(scenario, tmp_path)
