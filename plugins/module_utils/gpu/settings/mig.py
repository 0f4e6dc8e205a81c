# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A GPU's MIG profiles and instances, through NVML."""

import ctypes
import struct
from typing import Any, Iterator, List, Optional, Sequence, Tuple

from ..nvml import INVALID_ARGUMENT, NO_FUNCTION, NOT_SUPPORTED, Nvml, NvmlError
from .layout import Instance, Profile

# NVML numbers the kinds of profile from 0. These are not their ids.
GPU_KINDS, COMPUTE_KINDS = 18, 9
ABSENT = (INVALID_ARGUMENT, NOT_SUPPORTED)
ROOM = 64


class Mig:
    def __init__(self, nvml: Nvml, device: Any) -> None:
        self.nvml, self.device = nvml, device

    def profiles(self) -> List[Profile]:
        found = []
        for kind in range(GPU_KINDS):
            try:
                number, most, name = self._profile(kind)
                places, count = (ctypes.c_uint * (2 * ROOM))(), ctypes.c_uint(ROOM)
                function = "nvmlDeviceGetGpuInstancePossiblePlacements"
                function += "_v2" * hasattr(self.nvml.library, function + "_v2")
                self.nvml.call(function, self.device, number, places, ctypes.byref(count))
            except NvmlError as error:
                if error.code not in ABSENT:
                    raise
                continue
            found.append(Profile(id=number, name=name, most=most, size=places[1], starts=places[: 2 * count.value : 2]))
        return found

    def layout(self, profiles: Sequence[Profile]) -> List[Instance]:
        return sorted((instance for _handle, instance in self._instances(profiles)), key=lambda item: item["start"])

    def arrange(self, profiles: Sequence[Profile], layout: Sequence[Instance]) -> None:
        """Instances that are as wanted stay, and keep their UUIDs."""
        present = list(self._instances(profiles))
        for handle, _instance in (pair for pair in present if pair[1] not in layout):
            for _profile, inner in self._compute_instances(handle):
                self.nvml.call("nvmlComputeInstanceDestroy", inner)
            self.nvml.call("nvmlGpuInstanceDestroy", handle)
        sizes = {profile["id"]: profile["size"] for profile in profiles}
        for instance in (item for item in layout if item not in [own for _handle, own in present]):
            place = (ctypes.c_uint * 2)(instance["start"], sizes.get(instance["profile"], 0))
            handle = self._made("nvmlDeviceCreateGpuInstanceWithPlacement", self.device, instance["profile"], place)
            for profile in [self._whole(handle)] if instance["compute"] is None else instance["compute"]:
                self._made("nvmlGpuInstanceCreateComputeInstance", handle, profile)

    def _profile(self, kind: int) -> Tuple[int, int, Optional[str]]:
        info = ctypes.create_string_buffer(struct.pack("I", 2 << 24 | 152), 152)
        try:
            self.nvml.call("nvmlDeviceGetGpuInstanceProfileInfoV", self.device, kind, info)
        except NvmlError as error:
            if error.code != NO_FUNCTION:
                raise
            self.nvml.call("nvmlDeviceGetGpuInstanceProfileInfo", self.device, kind, info)
            number, most = struct.unpack_from("I8xI", info)
            return number, most, None
        number, most, name = struct.unpack_from("4xI8xI36x96s", info)
        return number, most, name.partition(b"\0")[0].decode("ascii", "replace").replace("MIG ", "")

    def _instances(self, profiles: Sequence[Profile]) -> Iterator[Tuple[Any, Instance]]:
        """By profile, since one with no compute instance is not among the MIG devices."""
        for profile in profiles:
            for handle in self._handles("nvmlDeviceGetGpuInstances", self.device, profile["id"]):
                (start,) = self.nvml.record("nvmlGpuInstanceGetInfo", handle, "16xI4x")
                inner = sorted(number for number, _handle in self._compute_instances(handle))
                compute = None if inner == [self._whole(handle)] else inner
                yield handle, Instance(profile=profile["id"], start=start, compute=compute)

    def _compute_profiles(self, instance: Any) -> Iterator[Tuple[int, int, int]]:
        """Each one's slices, multiprocessors and id."""
        for kind in range(COMPUTE_KINDS):
            info = (ctypes.c_uint * 9)()
            try:
                self.nvml.call("nvmlGpuInstanceGetComputeInstanceProfileInfo", instance, kind, 0, info)
                yield info[1], info[3], info[0]
            except NvmlError as error:
                if error.code not in ABSENT:
                    raise

    def _whole(self, instance: Any) -> int:
        return max(self._compute_profiles(instance), key=lambda profile: profile[:2])[2]

    def _compute_instances(self, instance: Any) -> List[Tuple[int, Any]]:
        return [
            (number, handle)
            for _slices, _multiprocessors, number in self._compute_profiles(instance)
            for handle in self._handles("nvmlGpuInstanceGetComputeInstances", instance, number)
        ]

    def _handles(self, function: str, owner: Any, profile: int) -> List[Any]:
        handles, count = (ctypes.c_void_p * ROOM)(), ctypes.c_uint(ROOM)
        self.nvml.call(function, owner, profile, handles, ctypes.byref(count))
        return [ctypes.c_void_p(handle) for handle in handles[: count.value]]

    def _made(self, function: str, *arguments: Any) -> Any:
        return ctypes.c_void_p(*self.nvml.numbers(function, *arguments, kind=ctypes.c_void_p))
