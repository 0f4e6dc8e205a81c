# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""One rank of PyTorch's all-reduce, in the environment's Python: python -c SOURCE OPTIONS. It prints how far it got."""

import datetime
import importlib
import json
import sys
from typing import Any, Dict

MARK = "gpufleet-rank "
# Enough for NCCL to use its channels, as a job's gradients would.
ELEMENTS = 1 << 20


def say(**state: Any) -> None:
    sys.stdout.write("\n" + MARK + json.dumps(state) + "\n")
    sys.stdout.flush()


def main(options: Dict[str, Any]) -> None:
    torch, distributed = importlib.import_module("torch"), importlib.import_module("torch.distributed")
    rank, ranks = options["rank"], options["ranks"]
    torch.cuda.set_device(options["gpu"])
    say(stage="meet the others")
    patience = datetime.timedelta(seconds=options["timeout"])
    distributed.init_process_group("nccl", "tcp://" + options["leader"], patience, ranks, rank)
    say(stage="add")
    # Each rank's values differ, and so does each place, so that a lost or misplaced part shows.
    places = torch.arange(ELEMENTS, dtype=torch.float32, device="cuda:{0}".format(options["gpu"])) % 251
    values = places + rank + 1
    distributed.all_reduce(values)
    wrong = int((values != places * ranks + ranks * (ranks + 1) // 2).sum())
    say(stage="done", wrong=wrong)
    distributed.destroy_process_group()


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
