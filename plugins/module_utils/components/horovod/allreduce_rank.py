# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""One rank of the Horovod proof: python -c SOURCE OPTIONS. It reports each stage, so that a hang can be placed."""

import importlib
import json
import os
import signal
import socket
import sys
from typing import Any, Dict

MARK = "gpufleet-rank "
ELEMENTS = 1 << 20


def say(stage: str, **more: Any) -> None:
    record = dict(more, stage=stage, host=socket.gethostname().split(".")[0], rank=os.environ["OMPI_COMM_WORLD_RANK"])
    sys.stdout.write(MARK + json.dumps(record) + "\n")
    sys.stdout.flush()


def main(options: Dict[str, Any]) -> None:
    # A rank that has lost mpirun must not hold its GPU for ever.
    signal.alarm(options["timeout"] + 30)
    say("started")
    gpus = options["gpus"][socket.gethostname().split(".")[0]] if options["on_gpus"] else []
    os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(gpus)
    tf = importlib.import_module("tensorflow").compat.v1
    hvd = importlib.import_module("horovod.tensorflow")
    numpy = importlib.import_module("numpy")
    say("imported")
    hvd.init()
    say("joined")
    config, device = tf.ConfigProto(allow_soft_placement=False), "/CPU:0"
    if gpus:
        config.gpu_options.allow_growth = True
        config.gpu_options.visible_device_list = str(hvd.local_rank())
        device = "/GPU:0"
    with tf.Graph().as_default() as graph, tf.device(device):
        value = tf.placeholder(tf.float32, [ELEMENTS])
        total = hvd.allreduce(value, op=hvd.Sum, device_dense=device)
    with tf.Session(graph=graph, config=config) as session:
        got = session.run(total, {value: numpy.full(ELEMENTS, hvd.rank() + 1)})
    say("reduced", least=float(got.min()), most=float(got.max()))


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
