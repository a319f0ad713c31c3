"""Turns the library's messages into exceptions, warnings and log records."""

import errno
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ._errors import (
    Cancelled,
    DeviceError,
    Error,
    FileError,
    ForbiddenFileError,
    InputError,
    MissingFileError,
    note,
    warn,
    with_code,
)

_BY_NAME = {kind.__name__: kind for kind in [InputError, FileError, DeviceError, Cancelled]}
_BY_ERRNO: dict[int, type[FileError]] = {
    errno.ENOENT: MissingFileError,
    errno.EACCES: ForbiddenFileError,
    errno.ENOSPC: FileError,
    errno.EDQUOT: FileError,
    errno.EFBIG: FileError,
}

# The options whose keywords differ from their names in C++.
_KEYWORDS = {"memory": "memory_limit", "seed": "seeds"}
# The keywords that take one string, and those that take a list of them. The rest take numbers.
_TAKE_TEXT = {"axis_order", "color_by", "coordinates", "device", "direction", "dtype"}
_TAKE_TEXT |= {"background", "color_map", "integrator", "mask"}
_TAKE_NAMES = {"arrays", "attributes", "columns", "periodic", "vectors"}


class Option(NamedTuple):
    """The twin of clabi::Option."""

    name: str
    value: str
    key: str

    @property
    def keyword(self) -> str:
        return _KEYWORDS.get(self.name, self.name)

    def _literal(self) -> str:
        items = self.value.split(",")
        if self.name in _TAKE_NAMES and len(items) > 1:
            return repr(items)
        if self.name in _TAKE_NAMES or self.name in _TAKE_TEXT:
            return repr(self.value)
        return self.value if len(items) == 1 else f"({', '.join(map(str.strip, items))})"

    def __str__(self) -> str:
        """The option as an argument of a call."""
        if self.key:
            return f"{self.keyword}={{{self.key!r}: {self._literal() or '...'}}}"
        return f"{self.keyword}={self._literal()}" if self.value else self.keyword


class Message(NamedTuple):
    """The twin of clabi::Message, which the compiled module makes."""

    is_note: bool
    code: str
    # The errno of what the operating system answered, or 0.
    cause: int
    parts: Sequence[str | Option]

    @property
    def text(self) -> str:
        return "".join(map(str, self.parts))

    @property
    def keywords(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(part.keyword for part in self.parts if isinstance(part, Option)))


def exception(class_name: str, message: Message) -> Error:
    """The exception that the compiled module raises for one of the library's."""
    kind = _BY_NAME[class_name]
    error: Error
    if kind is not DeviceError and message.cause in _BY_ERRNO:
        error = _BY_ERRNO[message.cause](message.cause, message.text)
    elif kind is FileError and message.cause:
        error = FileError(message.cause, message.text)
    else:
        error = kind(message.text)
    return with_code(error, message.code, *message.keywords)


def tell(messages: Iterable[Message]) -> None:
    """Issues the warnings, and logs the notes."""
    for message in messages:
        (note if message.is_note else warn)(message.code, message.text, *message.keywords)
