# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Runs in the Python of an environment or an image: python -c SOURCE OPTIONS. Prints one marked line of JSON.

Graphs and sessions are the one interface that TensorFlow 1.15 and 2.x share. Inputs are fed, because TensorFlow
would work out a graph of constants on the CPU while it optimises it.
"""

import importlib
import json
import math
import re
import subprocess
import sys
import threading
import time
from typing import Any, Callable, Dict, List, Optional

MARK = "gpufleet-tensorflow "
LOAD_SIZE = 4096


def session(tf: Any, graph: Any) -> Any:
    config = tf.ConfigProto(allow_soft_placement=False)
    config.gpu_options.allow_growth = True
    return tf.Session(graph=graph, config=config)


def operations(tf: Any, device: str) -> List[str]:
    """What is wrong with matmul, relu and a linear solve on this device."""
    numpy = importlib.import_module("numpy")
    random = numpy.random.RandomState(0)
    system, answer = random.rand(5, 5) + 5 * numpy.eye(5), random.rand(5, 1)
    cases: List[Any] = [
        ("matmul", tf.matmul, [[[1, 2], [3, 4]], [[1, 1], [0, 1]]], [[1, 3], [3, 7]]),
        ("relu", tf.nn.relu, [[-1, 0, 1]], [0, 0, 1]),
        ("solve", tf.linalg.solve, [system, system.dot(answer)], answer),
    ]
    faults = []
    for name, operation, values, expected in cases:
        with tf.Graph().as_default() as graph, tf.device(device):
            inputs = [tf.placeholder(tf.float32, numpy.shape(value)) for value in values]
            output = operation(*inputs, name=name)
        with session(tf, graph) as running:
            got = running.run(output, {inputs[index]: value for index, value in enumerate(values)})
        faults += _wrong(name, got, expected)
    return faults


def convolution(tf: Any, device: str) -> List[str]:
    """The first operation that starts cuDNN. With a 2x2 filter of ones, every value is a small whole number."""
    numpy = importlib.import_module("numpy")
    with tf.Graph().as_default() as graph, tf.device(device):
        image, kernel = tf.placeholder(tf.float32, [1, 3, 3, 1]), tf.placeholder(tf.float32, [2, 2, 1, 1])
        output = tf.nn.conv2d(image, kernel, [1, 1, 1, 1], "VALID")
        slopes = tf.gradients(output, [image, kernel])
    feed = {image: numpy.arange(9).reshape(1, 3, 3, 1), kernel: numpy.ones((2, 2, 1, 1))}
    with session(tf, graph) as running:
        got = numpy.concatenate([value.ravel() for value in running.run([output] + slopes, feed)])
    expected = [8, 12, 20, 24] + [1, 2, 1, 2, 4, 2, 1, 2, 1] + [8, 12, 20, 24]
    return _wrong("conv2d and its gradients", got, expected)


def compiled(tf: Any, device: str) -> List[str]:
    """On a GPU, XLA needs ptxas for this, and libdevice for the sine. A build without XLA has nothing to prove."""
    if not importlib.import_module("tensorflow.python.framework.kernels").get_registered_kernels_for_op("XlaLaunch"):
        return []
    compile_with_xla = importlib.import_module("tensorflow.python.compiler.xla.xla").compile
    with tf.Graph().as_default() as graph, tf.device(device):
        angle = tf.placeholder(tf.float32, [3])
        (output,) = compile_with_xla(lambda value: [tf.sin(value) * 2 + 1], [angle])
    with session(tf, graph) as running:
        got = running.run(output, {angle: [0, math.pi / 6, math.pi / 2]})
    return _wrong("XLA's function", got, [1, 2, 3])


def mixed_precision(tf: Any, device: str) -> List[str]:
    """One training step of a Keras layer with float16 arithmetic and float32 weights, and a scaled loss."""
    numpy, keras = importlib.import_module("numpy"), importlib.import_module("tensorflow").keras
    policies = keras.mixed_precision
    if not hasattr(policies, "Policy"):
        # TensorFlow 1 knows no policy while its layers keep their old way with types.
        importlib.import_module("tensorflow.python.keras.engine.base_layer_utils").enable_v2_dtype_behavior()
        policies = policies.experimental
    with tf.Graph().as_default() as graph, tf.device(device):
        data = tf.placeholder(tf.float32, [8, 8])
        layer = keras.layers.Dense(
            8, use_bias=False, kernel_initializer="zeros", dtype=policies.Policy("mixed_float16")
        )
        output = layer(data)
        loss = tf.reduce_mean(tf.square(tf.cast(output, tf.float32) - data))
        (weights,) = tf.trainable_variables()
        step = tf.assign_sub(weights, tf.gradients(loss * 128, weights)[0] / 128 * 8)
        start = tf.global_variables_initializer()
    if output.dtype != tf.float16:
        return ["Keras's policy mixed_float16 computed in {0}".format(output.dtype.name)]
    with session(tf, graph) as running:
        running.run(start)
        running.run(step, {data: numpy.eye(8)})
        after = running.run(loss, {data: numpy.eye(8)})
    # The step takes the weights a quarter of the way to the identity.
    return _wrong("the loss after a float16 step", after, 0.75**2 / 8)


def _wrong(what: str, got: Any, expected: Any) -> List[str]:
    numpy = importlib.import_module("numpy")
    if numpy.allclose(got, expected, atol=1e-3):
        return []
    return ["{0} gave {1}, not {2}".format(what, got.tolist(), numpy.asarray(expected).tolist())]


def load(
    tf: Any, device: str, seconds: float, sample: Callable[[], Optional[int]], size: int = LOAD_SIZE
) -> Dict[str, Any]:
    with tf.Graph().as_default() as graph, tf.device(device):
        matrix = tf.get_variable("matrix", initializer=tf.fill([size, size], 1.0 / size), use_resource=True)
        product = matrix
        for _step in range(8):
            product = tf.matmul(product, matrix)
        total = tf.reduce_sum(product)
    samples: List[Optional[int]] = []
    done = threading.Event()

    def watch() -> None:
        while not done.wait(0.5):
            samples.append(sample())

    with session(tf, graph) as running:
        running.run(matrix.initializer)
        running.run(total)
        threading.Thread(target=watch, daemon=True).start()
        started, rounds = time.monotonic(), 0
        while time.monotonic() - started < seconds:
            running.run(total)
            rounds += 1
        elapsed = time.monotonic() - started
    done.set()
    known = sorted(value for value in samples if value is not None)
    return {
        "tflops": rounds * 8 * 2 * size**3 / elapsed / 1e12,
        "utilisation": known[len(known) // 2] if known else None,
    }


def utilisation(uuid: str) -> Optional[int]:
    argv = ["nvidia-smi", "--id=" + uuid, "--query-gpu=utilization.gpu", "--format=csv,noheader,nounits"]
    try:
        # This file runs alone in the environment under test.
        # pylint: disable-next=ansible-bad-function
        return int(subprocess.check_output(argv, stderr=subprocess.DEVNULL, timeout=10))
    except (OSError, ValueError, subprocess.SubprocessError):
        return None


def prove(tf: Any, device: str, subject: str, options: Dict[str, Any]) -> Dict[str, Any]:
    record: Dict[str, Any] = {"subject": subject, "faults": [], "error": None}
    try:
        record["faults"] += operations(tf, device) + convolution(tf, device) + compiled(tf, device)
        if options["mixed_precision"]:
            record["faults"] += mixed_precision(tf, device)
        if options["load_seconds"]:
            record.update(load(tf, device, options["load_seconds"], lambda: utilisation(subject)))
    except Exception as error:
        record["error"] = "{0}: {1}".format(type(error).__name__, str(error)[:2000])
    return record


def main(options: Dict[str, Any]) -> None:
    tensorflow = importlib.import_module("tensorflow")
    listed = importlib.import_module("tensorflow.python.client.device_lib")
    tf = tensorflow.compat.v1
    config = tf.ConfigProto()
    config.gpu_options.allow_growth = True
    gpus = []
    for device in listed.list_local_devices(config):
        if device.device_type == "GPU":
            # TensorFlow renumbers the GPUs when it ignores one; its description keeps CUDA's number.
            index = re.search(r"device: (\d+)", device.physical_device_desc)
            subject = options["devices"][int(index.group(1))] if index and options["devices"] else device.name
            gpus.append(prove(tf, device.name, subject, options))
    result = {"version": tensorflow.__version__, "cuda_build": bool(tensorflow.test.is_built_with_cuda()), "gpus": gpus}
    sys.stdout.write("\n" + MARK + json.dumps(result) + "\n")


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
