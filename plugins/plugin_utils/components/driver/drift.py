# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Where the driver differs from what the inventory names."""

from collections.abc import Iterator

from ....module_utils.core.versions import belongs_to
from ...planner.draft import Draft
from . import parameters
from .plan import installed_version, wanted_version


def differences(draft: Draft) -> Iterator[str]:
    """A node with no driver at all has a finding of its own."""
    version = draft.node.driver["loaded_version"] or installed_version(draft.node)
    if not version:
        return
    wanted, facts = wanted_version(draft), draft.node.driver
    if wanted != "auto" and not belongs_to(version, wanted):
        yield f"nvidia_driver_version is {wanted}, and it has {version}"
    for name, found in (("flavor", facts["flavor"]), ("method", facts["install_method"])):
        if found and draft.settings[f"nvidia_driver_{name}"] not in ("auto", found):
            yield f"nvidia_driver_{name} is {draft.settings[f'nvidia_driver_{name}']}, and it has {found}"
    yield from parameters.differences(draft)
