"""The library's errors, warnings and notes, in Python's terms."""

import errno
import logging
import os
import re
import sys
import warnings
from collections.abc import Iterable
from types import FrameType


class Error(Exception):
    """The base of clabi's errors. The message names the cause and the fix."""


class InputError(Error, ValueError):
    """A file, array or argument that you have to correct."""


class FileError(OSError, Error):
    """The operating system failed a request, as when a disk is full."""


class DeviceError(Error, RuntimeError):
    """No usable device, or a failure in the OpenCL driver."""


class Cancelled(Error):
    """`is_cancelled` asked for the trace to stop."""


class ClabiWarning(UserWarning):
    """Something that may make the lines other than you expect."""


class MissingFileError(FileError, FileNotFoundError, InputError):
    """A file or folder does not exist."""


class ForbiddenFileError(FileError, PermissionError, InputError):
    """A file may not be read or written."""


_BY_ERRNO: dict[int, type[FileError]] = {
    errno.ENOENT: MissingFileError,
    errno.EACCES: ForbiddenFileError,
    errno.ENOSPC: FileError,
    errno.EDQUOT: FileError,
    errno.EFBIG: FileError,
}
_BY_NAME = {kind.__name__: kind for kind in [InputError, FileError, DeviceError, Cancelled]}

# The readers name the flags of clabi-streamlines.
_FLAGS = [
    (r"--select ([^\s=]+)=(\w+)", r"select={'\1': \2}"),
    (r"--(axis-order|mask) (xyz|zyx|none|zero|\d+)\b", r"--\1='\2'"),
    (r"--vectors U,V,W", "vectors=['U', 'V', 'W']"),
    (r"--vector-scale (?=\d)", "vector_scale="),
    (r"--(axis|vector|memory)-(order|scale|limit)\b", r"\1_\2"),
    (r"--(select|vectors|mask|shape|dtype|origin|spacing)\b", r"\1"),
]


def _in_keywords(message: str) -> str:
    for flag, keyword in _FLAGS:
        message = re.sub(r"(?<![\w/-])" + flag, keyword, message)
    return message


def from_library(kind: str, message: str) -> Error:
    message = _in_keywords(message)
    if kind != "DeviceError":
        for code, error in _BY_ERRNO.items():
            if f": {os.strerror(code)}" in message:
                return error(code, message)
    return _BY_NAME[kind](message)


def warn(message: str) -> None:
    """Points at the first caller outside the package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(_in_keywords(message), ClabiWarning, stacklevel=level)


def tell(notes: Iterable[str]) -> None:
    """Logs the choices that were made. A guess at the order of indices is worth a warning."""
    for note in notes:
        if "--axis-order" in note or "are assumed to be" in note:
            warn(note)
        else:
            logging.getLogger("clabi").info("%s", _in_keywords(note))
