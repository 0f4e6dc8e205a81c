---
# _upgrade_side is new or old.
_upgrade_driver: "{{ gpufleet_plan.upgrade.sides[_upgrade_side].driver }}"
_upgrade_next: "{{ ansible_facts.gpufleet_run.turn.next }}"
