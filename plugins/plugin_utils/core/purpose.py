# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a run is for. Plans, node files and roles hold the value, as plain text."""

from enum import Enum


class Purpose(str, Enum):
    SITE = "site"
    DOCTOR = "doctor"
    VERIFY = "verify"
    UPGRADE = "upgrade"
    UNINSTALL = "uninstall"
    BUNDLE = "bundle"
    # Saved facts planned again: only a node file has this one.
    PLAN = "plan"


READ_ONLY = (Purpose.DOCTOR, Purpose.VERIFY)
