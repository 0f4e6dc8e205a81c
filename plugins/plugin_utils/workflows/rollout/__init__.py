# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Taking a fleet through an upgrade. `order` and `turn` decide, and touch nothing; the rest serves them."""
