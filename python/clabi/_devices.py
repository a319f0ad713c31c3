"""Listing and choosing OpenCL devices."""

import functools
import os
from dataclasses import dataclass

from . import _arguments as check
from . import _core
from ._errors import DeviceError, with_code


@dataclass(frozen=True)
class Device:
    """An OpenCL device. `type` is "cpu", "gpu" or "other", and `memory` is in bytes."""

    index: int
    name: str
    platform: str
    driver_version: str
    type: str
    memory: int


@functools.cache
def _started() -> tuple[int, list[_core.Device]]:
    """The process that started the drivers, and the devices, whose contexts all tracers share."""
    return os.getpid(), _core.all_devices()


def core_devices() -> list[_core.Device]:
    process, found = _started()
    if process != os.getpid():
        error = DeviceError(
            "OpenCL was started before this process was forked, and would hang in it; use "
            "multiprocessing.get_context('spawn'), or threads"
        )
        raise with_code(error, "forked")
    return found


def devices() -> list[Device]:
    """Every OpenCL device. It is empty if there is no driver."""
    return [Device(index, *device.describe()) for index, device in enumerate(core_devices())]


def choose(device: Device | str | int | None) -> list[Device]:
    """The best device that is named, or all of them for "all"."""
    if device is None:
        device = os.environ.get("CLABI_DEVICE", "")
    if isinstance(device, Device):
        device = device.index
    selector = device if isinstance(device, str) else str(check.whole("device", device))
    by_id = dict(zip((each.id() for each in core_devices()), devices(), strict=True))
    matching = [by_id[each.id()] for each in _core.matching_devices(selector)]
    return matching if selector.strip().lower() == "all" else matching[:1]
