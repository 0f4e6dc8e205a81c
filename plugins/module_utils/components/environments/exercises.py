# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What PyTorch and JAX are given to compute, and the right answers, worked out here without them.

All values are small whole numbers, which float16 and the tensor cores' formats hold exactly. Arrays are flat.
"""

import functools
import itertools
import random
from typing import Any, Dict, List, Mapping, Sequence

# A convolution's algorithm may round. A wrong whole number is off by at least 1.
TOLERANCE = 0.25
MATRIX, LAYER = 64, 16
BATCH, CHANNELS, SIDE, WINDOW = 2, 8, 8, 3
OUT = SIDE - WINDOW + 1
SHAPES = {
    "left": [MATRIX, MATRIX],
    "right": [MATRIX, MATRIX],
    "image": [BATCH, CHANNELS, SIDE, SIDE],
    "kernel": [CHANNELS, CHANNELS, WINDOW, WINDOW],
    "slope": [BATCH, CHANNELS, OUT, OUT],
    "data": [LAYER, LAYER],
    "weights": [LAYER, LAYER],
    "labels": [LAYER, LAYER],
}
# With the mean of 256 squares as the loss, this rate makes the step a whole number too.
RATE = LAYER * LAYER // 2


def inputs() -> Dict[str, Any]:
    source = random.Random(0)
    return {
        name: {"shape": shape, "values": [source.randint(-1, 1) for _index in itertools.product(*map(range, shape))]}
        for name, shape in sorted(SHAPES.items())
    }


@functools.lru_cache(maxsize=1)
def answers() -> Dict[str, List[int]]:
    given = {name: array["values"] for name, array in inputs().items()}
    guess = _product(given["data"], given["weights"], LAYER)
    error = [guess[index] - label for index, label in enumerate(given["labels"])]
    turned = [given["data"][row * LAYER + column] for column in range(LAYER) for row in range(LAYER)]
    step = _product(turned, error, LAYER)
    return {
        "matrix product": _product(given["left"], given["right"], MATRIX),
        "float16 training step": [weight - step[index] for index, weight in enumerate(given["weights"])],
        **_convolution(given["image"], given["kernel"], given["slope"]),
    }


def faults(results: Mapping[str, Sequence[float]]) -> List[str]:
    found = []
    for name, right in sorted(answers().items()):
        got = results.get(name, ())
        if len(got) != len(right):
            found.append("The {0} has {1} values, not {2}.".format(name, len(got), len(right)))
            continue
        # Put this way round, NaN is wrong too.
        wrong = [index for index, value in enumerate(got) if not abs(value - right[index]) <= TOLERANCE]
        if wrong:
            text = "The {0} is wrong in {1} of {2} values; the first is {3}, not {4}."
            found.append(text.format(name, len(wrong), len(right), got[wrong[0]], right[wrong[0]]))
    return found


def _product(left: List[int], right: List[int], size: int) -> List[int]:
    return [
        sum(left[row * size + inner] * right[inner * size + column] for inner in range(size))
        for row in range(size)
        for column in range(size)
    ]


def _convolution(image: List[int], kernel: List[int], slope: List[int]) -> Dict[str, List[int]]:
    """The gradients are those of the sum of the output, weighted by `slope`."""
    output, by_image, by_kernel = [0] * len(slope), [0] * len(image), [0] * len(kernel)
    for place, (item, made, row, column) in enumerate(itertools.product(*map(range, SHAPES["slope"]))):
        for offset, (channel, down, across) in enumerate(itertools.product(*map(range, SHAPES["kernel"][1:]))):
            pixel = ((item * CHANNELS + channel) * SIDE + row + down) * SIDE + column + across
            weight = made * CHANNELS * WINDOW * WINDOW + offset
            output[place] += image[pixel] * kernel[weight]
            by_image[pixel] += slope[place] * kernel[weight]
            by_kernel[weight] += slope[place] * image[pixel]
    return {"convolution": output, "gradient of its image": by_image, "gradient of its kernel": by_kernel}
