# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""NVIDIA's management library, through ctypes. Use it only in a child of `probe.isolated`: it can hang for ever."""

import ctypes
import struct
from typing import Any, Dict, Iterable, Optional, Tuple

LIBRARY = "libnvidia-ml.so.1"
INVALID_ARGUMENT, NOT_SUPPORTED, NOT_FOUND, NO_FUNCTION, CORRUPT_INFOROM = 2, 3, 6, 13, 14
GPU_LOST, RESET_REQUIRED, LIBRARY_MISMATCH, WRONG_VERSION = 15, 16, 18, 25

# nvmlFieldValue_t: id, scope, two times, the value's type, its own return code, and the value.
_FIELD = struct.Struct("IIqqII8s")
_VALUE_TYPES = "dILQqiH"

# A field's id and its scope, which is a link's number or 0.
Field = Tuple[int, int]


class NvmlError(Exception):
    def __init__(self, function: str, code: int, text: str) -> None:
        super().__init__(f"{function}: {text}")
        self.code = code


class Nvml:
    def __init__(self) -> None:
        self.library = ctypes.CDLL(LIBRARY)
        self.call("nvmlInit_v2")

    def call(self, function: str, *arguments: Any) -> None:
        if not hasattr(self.library, function):
            raise NvmlError(function, NO_FUNCTION, "the driver is too old to have it")
        code = getattr(self.library, function)(*arguments)
        if code:
            raise NvmlError(function, code, self.explain(code))

    def explain(self, code: int) -> str:
        self.library.nvmlErrorString.restype = ctypes.c_char_p
        return str(self.library.nvmlErrorString(code).decode())

    def numbers(self, function: str, *arguments: Any, count: int = 1, kind: Any = ctypes.c_uint) -> Tuple[Any, ...]:
        """For a function whose last arguments each receive a number."""
        results = [kind() for _result in range(count)]
        self.call(function, *arguments, *map(ctypes.byref, results))
        return tuple(result.value for result in results)

    def text(self, function: str, *arguments: Any) -> str:
        buffer = ctypes.create_string_buffer(96)
        self.call(function, *arguments, buffer, len(buffer))
        return buffer.value.decode("utf-8", "replace")

    def record(self, function: str, device: Any, layout: str, version: int = 0) -> Tuple[Any, ...]:
        """For a function that fills a struct. One with a version starts with that and its own size."""
        shape = struct.Struct(layout)
        buffer = ctypes.create_string_buffer(shape.size)
        if version:
            struct.pack_into("I", buffer, 0, (version << 24) + shape.size)
        self.call(function, device, buffer)
        return shape.unpack(buffer.raw)

    def device(self, index: int) -> Any:
        return ctypes.c_void_p(*self.numbers("nvmlDeviceGetHandleByIndex_v2", index, kind=ctypes.c_void_p))

    def fields(self, device: Any, wanted: Iterable[Field]) -> Dict[Field, Tuple[int, Optional[float]]]:
        """Many values in one call: each one's own return code, and the value if that is 0."""
        asked = list(wanted)
        buffer = ctypes.create_string_buffer(b"".join(_FIELD.pack(*field, 0, 0, 0, 0, b"") for field in asked))
        self.call("nvmlDeviceGetFieldValues", device, len(asked), buffer)
        return {
            field: (code, None if code else struct.unpack_from(_VALUE_TYPES[kind], value)[0])
            for field, (*_head, kind, code, value) in zip(asked, _FIELD.iter_unpack(buffer.raw[:-1]))
        }
