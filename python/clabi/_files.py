"""Sends files to the library's readers, or to VTK's for the formats that only those read."""

import contextlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from . import _vtk_blocks as vtk
from ._block import Block
from ._dataset import Key, arrays_of
from ._errors import InputError, quietly, refusal, with_code
from ._messages import tell
from ._plot3d import find_pair
from ._vtk_readers import Reading, read_with_vtk, times_with_vtk

# Each format has a pattern for the file's name in lower case, and one for its first bytes.
_FORMATS = {
    "EnSight": (r"\.(case|encas)$", rb"(?i)\A(\s*#.*\n)*\s*FORMAT\s+type:\s+ensight"),
    "OpenFOAM": (r"\.(open)?foam$|^controldict$", None),
    "CGNS": (r"\.cgns$", rb"(?s)\A.{4}ADF Database Version"),
    "Exodus": (r"\.(e|exo|ex2|exii|exoii)(-s\.?\d+)?(\.\d+\.\d+)?$", rb"(?s)\ACDF.*num_el_blk"),
    "XDMF": (r"\.(xdmf|xmf)[23]?$", rb"(?s)\A\s*<.*<Xdmf"),
    "Fluent": (r"\.cas$", None),
    "Fluent CFF": (r"\.(cas|dat)\.h5$", None),
    "Enzo": (r"\.(hierarchy|boundary)$", None),
    "FLASH": (r"\.flash$|_hdf5_(plt_cnt|chk)_\d+$", None),
}


class Part(NamedTuple):
    """What the compiled module is told of one block."""

    name: str
    block: Block
    arrays: list[Key]
    read: Callable[[int], NDArray[np.float64]]


def _format_of(path: Path) -> str | None:
    header = path / "Header" if path.is_dir() else path
    if header.name == "Header" and header.is_file() and (header.parent / "Level_0").is_dir():
        return "AMReX"
    if path.is_dir():
        is_case = any((path / each / "constant").is_dir() for each in [".", "processor0"])
        return "OpenFOAM" if is_case else None
    if not path.is_file():
        return None
    with path.open("rb") as file:
        head = file.read(4096)
    if Path(f"{path}.hierarchy").is_file():
        return "Enzo"
    for name, (ending, start) in _FORMATS.items():
        if re.search(ending, path.name.lower()) or (start and re.search(start, head)):
            return name
    return None


def _readings(paths: Sequence[Path]) -> list[Reading]:
    """There are none if the library reads the files itself."""
    try:
        formats = [_format_of(path) for path in paths]
        if not any(formats) and (pair := find_pair(paths)):
            return [Reading("PLOT3D", pair.grid, pair)]
    except OSError:
        # The library says why a file cannot be read.
        return []
    if "Fluent" in formats or "Fluent CFF" in formats:
        # The reader finds the data beside its case.
        cases = [Path(re.sub(r"\.dat(\.h5)?$", r".cas\1", str(path))) for path in paths]
        paths = list(dict.fromkeys(cases))
        formats = [_format_of(path) for path in paths]
    if any(formats) and not all(formats):
        text = f"{paths[formats.index(None)]} is not a part of the {next(filter(None, formats))}"
        raise refusal("parts_disagree", f"{text} field; give files of one format")
    return [Reading(name, path) for name, path in zip(formats, paths, strict=True) if name]


def _part(name: str, dataset: Any, block: Block) -> Part:
    arrays = {key: array for key, array in arrays_of(dataset).items() if key.name[:3] != "vtk"}
    keys = list(arrays)

    def read(index: int) -> NDArray[np.float64]:
        rows = vtk.rows_of(dataset, arrays[keys[index]], keys[index].on_cells)
        return np.ascontiguousarray(rows, np.float64)

    return Part(name, block, keys, read)


@contextlib.contextmanager
def _about(place: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise with_code(InputError(f"{place}: {error}"), error.code, *error.options) from None


def _parts(reading: Reading, select: dict[str, int]) -> list[Part]:
    with _about(f"{reading.path}, snapshot {select['time']}" if "time" in select else reading.path):
        output = read_with_vtk(reading, select)
        leaves = [leaf for leaf in vtk.leaves_of(output) if leaf.dataset.GetNumberOfCells() > 0]
        if not leaves:
            text = f"VTK's reader of {reading.format} found no cells; check that the file is whole"
            raise refusal("malformed_file", f"{text}, and that those it names are beside it")
        pairs = enumerate(zip(leaves, vtk.blocks_of(leaves), strict=True))
        return [_part(f"block {i}", leaf.dataset, block) for i, (leaf, block) in pairs]


class SolverFiles:
    """Reads for the library what only VTK can. Each method gives None for any other format."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self._options = {name: value for name, value in options.items() if name != "select"}
        # The library's reader of HDF5 can take one block of FLASH as a grid.
        selected = {name.lower() for name in options.get("select", {})} - {"time"}
        self._leaves_flash = bool(selected or {"origin", "spacing", "axis_order"} & set(options))

    def _readings(self, paths: Sequence[Path]) -> list[Reading]:
        return [r for r in _readings(paths) if not (self._leaves_flash and r.format == "FLASH")]

    def times(self, paths: Sequence[Path]) -> list[float] | None:
        if not (readings := self._readings(paths)):
            return None
        with _about(readings[0].path):
            return times_with_vtk(readings[0])

    def field(
        self, paths: Sequence[Path], select: dict[str, int], is_heard: bool
    ) -> _core.Field | None:
        if not (readings := self._readings(paths)):
            return None
        with contextlib.nullcontext() if is_heard else quietly():
            parts = [part for reading in readings for part in _parts(reading, select)]
            field, messages = _core.read_blocks(str(paths[0]), parts, self._options)
            tell(messages)
        return field


def read_files(paths: Sequence[str], options: dict[str, Any]) -> _core.Field:
    field, messages = _core.read_parts(paths, options, SolverFiles(options))
    tell(messages)
    return field


def read_snapshots(paths: Sequence[str], options: dict[str, Any]) -> _core.Series:
    series, messages = _core.read_series(paths, options, SolverFiles(options))
    tell(messages)
    return series
