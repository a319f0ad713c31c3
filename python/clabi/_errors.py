"""The classes of errors and warnings."""

import contextlib
import contextvars
import logging
import sys
import warnings
from collections.abc import Iterator
from types import FrameType
from typing import TypeVar


class Error(Exception):
    """The base of clabi's errors. The message names the cause and the fix.

    `code` names the kind of error and is never renamed, while the words may change. `options` has
    the keywords that the message speaks of.
    """

    code: str = "error"
    options: tuple[str, ...] = ()


class InputError(Error, ValueError):
    """A file, array or argument that you have to correct."""

    code = "input"


class FileError(OSError, Error):
    """The operating system failed a request, as when a disk is full."""

    code = "system"


class DeviceError(Error, RuntimeError):
    """No usable device, or a failure in the OpenCL driver."""

    code = "device"


class Cancelled(Error):
    """`is_cancelled` asked for the trace to stop."""

    code = "cancelled"


class ClabiWarning(UserWarning):
    """Something that may make the lines other than you expect.

    It has a `code` and `options`, as an `Error` does.
    """

    code: str = "warning"
    options: tuple[str, ...] = ()


class MissingFileError(FileError, FileNotFoundError, InputError):
    """A file or folder does not exist."""


class ForbiddenFileError(FileError, PermissionError, InputError):
    """A file may not be read or written."""


Coded = TypeVar("Coded", bound=Error | ClabiWarning)


def with_code(raised: Coded, code: str, *options: str) -> Coded:
    raised.code, raised.options = code, options
    return raised


def refusal(code: str, text: str, *options: str) -> InputError:
    return with_code(InputError(text), code, *options)


_is_quiet = contextvars.ContextVar("is_quiet", default=False)


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """Drops this thread's notes and warnings, as for the snapshots that follow the first."""
    token = _is_quiet.set(True)
    try:
        yield
    finally:
        _is_quiet.reset(token)


def note(code: str, text: str, *options: str) -> None:
    """Logs a choice that was made for the caller."""
    if not _is_quiet.get():
        logging.getLogger("clabi").info("%s", text, extra={"code": code, "options": options})


def warn(code: str, text: str, *options: str) -> None:
    """Issues a `ClabiWarning` that points at the first caller outside the package."""
    if _is_quiet.get():
        return
    level = 1
    frame: FrameType | None = sys._getframe()
    while (
        frame is not None and str(frame.f_globals.get("__package__")).split(".")[0] == __package__
    ):
        level, frame = level + 1, frame.f_back
    warnings.warn(with_code(ClabiWarning(text), code, *options), stacklevel=level)
