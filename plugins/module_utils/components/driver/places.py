# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The files by which those who change the driver and those who only look at it keep out of each other's way."""

DRIVER_LOCK = "/run/gpufleet/driver.lock"
# In memory, like all that it describes: a reboot ends both.
SUSPENDED = "/run/gpufleet/suspended.json"
UPGRADE_STATE = "/var/lib/gpufleet/upgrade.json"
# The node's watch holds a lock of this name in this folder while it has the driver open.
WATCH_FOLDER, WATCH_LOCK = "/run/gpufleet-health", "driver.lock"
