"""Run every benchmark in turn. One that needs a GPU says so and exits 77; any other failure fails the whole."""

import subprocess
import sys
from pathlib import Path

BENCHMARKS = (
    "report_scale",
    "fleet_time",
    "downtime",
    "busy_rollout",
    "module_time",
    "burn_in_bandwidth",
    "health_cost",
    "tensor_burn_in",
    "nccl_rate",
)
OUTCOMES = {0: "met", 77: "NOT RUN"}


def main():
    statuses = {name: subprocess.call([sys.executable, Path(__file__).with_name(f"{name}.py")]) for name in BENCHMARKS}
    for name, status in statuses.items():
        print(f"{name}: {OUTCOMES.get(status, 'MISSED')}")
    return int(any(status not in OUTCOMES for status in statuses.values()))


if __name__ == "__main__":
    sys.exit(main())
