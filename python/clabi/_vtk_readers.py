"""Runs VTK's readers, with all arrays, all levels of AMR and no boundary patches."""

import contextlib
import ctypes
import importlib
import re
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from . import _vtk_blocks as vtk
from ._errors import refusal, warn
from ._plot3d import Pair

_READERS = {
    "OpenFOAM": ("vtkIOGeometry", "vtkOpenFOAMReader"),
    "decomposed OpenFOAM": ("vtkIOParallel", "vtkPOpenFOAMReader"),
    "CGNS": ("vtkIOCGNSReader", "vtkCGNSReader"),
    "Exodus": ("vtkIOExodus", "vtkExodusIIReader"),
    "EnSight": ("vtkIOEnSight", "vtkGenericEnSightReader"),
    "PLOT3D": ("vtkIOParallel", "vtkMultiBlockPLOT3DReader"),
    "XDMF": ("vtkIOXdmf2", "vtkXdmfReader"),
    "Fluent": ("vtkIOGeometry", "vtkFLUENTReader"),
    "Fluent CFF": ("vtkIOFLUENTCFF", "vtkFLUENTCFFReader"),
    "Enzo": ("vtkIOAMR", "vtkAMREnzoReader"),
    "FLASH": ("vtkIOAMR", "vtkAMRFlashReader"),
    "AMReX": ("vtkIOAMR", "vtkAMReXGridReader"),
}
_CONVERT = "save the field as .vtu with the program that wrote it, or with meshio"
_ALL_LEVELS = 1000
_PLOT3D_VELOCITY = 200

# VTK has one output window for the whole process.
_window_lock = threading.Lock()


class Reading(NamedTuple):
    format: str
    path: Path
    # Of PLOT3D.
    pair: Pair | None = None


def _new_reader(name: str) -> Any:
    module, kind = _READERS[name]
    try:
        return getattr(importlib.import_module(f"vtkmodules.{module}"), kind)()
    except (ImportError, AttributeError) as error:
        text = (
            f"{name} is read by VTK, which does not load ({error}); add it with `pip install vtk`"
        )
        raise refusal("library_missing", text) from None


@contextlib.contextmanager
def _complaints() -> Iterator[list[tuple[bool, str]]]:
    """Keeps what VTK would print. At the end, the list has (is_error, text) for each."""
    from vtkmodules.vtkCommonCore import (
        vtkLogger,
        vtkObject,
        vtkOutputWindow,
        vtkStringOutputWindow,
    )

    found: list[tuple[bool, str]] = []
    with _window_lock:
        window, old_window = vtkStringOutputWindow(), vtkOutputWindow.GetInstance()
        verbosity, shown = (
            vtkLogger.GetCurrentVerbosityCutoff(),
            vtkObject.GetGlobalWarningDisplay(),
        )
        vtkOutputWindow.SetInstance(window)
        vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
        vtkObject.SetGlobalWarningDisplay(True)
        try:
            yield found
        finally:
            vtkOutputWindow.SetInstance(old_window)
            vtkLogger.SetStderrVerbosity(verbosity)
            vtkObject.SetGlobalWarningDisplay(shown)
    printed = window.GetOutput()
    printed = printed if isinstance(printed, str) else printed.decode(errors="replace")
    pieces = re.split(r"(ERROR|(?:Generic )?Warning): In .*\n(?:\w+ \(\w+\): )?", printed)
    for kind, text in zip(pieces[1::2], pieces[2::2], strict=True):
        found.append((kind == "ERROR", " ".join(text.split())[:300]))


def _check_xdmf(path: Path) -> None:
    """VTK's reader crashes on data that it cannot find."""
    try:
        items = list(ElementTree.parse(path).iter("DataItem"))
    except ElementTree.ParseError as error:
        raise refusal("malformed_file", f"it is not whole XML: {error}") from None
    for item in items:
        place, form = (item.text or "").strip(), item.get("Format", "XML").upper()
        if form == "HDF" and "|" in place:
            text = f"VTK's reader of XDMF cannot read a part of an array that is named as {place!r}"
            raise refusal("foreign_format", f"{text}; {_CONVERT}")
        name = place.rpartition(":")[0] if form == "HDF" else place
        if form != "XML" and place and not (path.parent / name).is_file():
            raise refusal("malformed_file", f"its data is in {place!r}; put that file beside it")


def _latest_time(folder: Path) -> float:
    names = [each.name for each in folder.iterdir()] if folder.is_dir() else []
    times = [float(name) for name in names if re.fullmatch(r"-?\d+(\.\d*)?(e[-+]?\d+)?", name)]
    return max(times, default=-float("inf"))


def _open_foam(path: Path) -> Any:
    if path.name == "controlDict":
        path = path.absolute().parents[1]
    # The reader takes only the folder from this name.
    name = path / "case.foam" if path.is_dir() else path
    is_decomposed = _latest_time(name.parent / "processor0") > _latest_time(name.parent)
    reader = _new_reader("decomposed OpenFOAM" if is_decomposed else "OpenFOAM")
    if is_decomposed:
        reader.SetCaseType(reader.DECOMPOSED_CASE)
    reader.SetFileName(str(name.absolute()))
    reader.SetSkipZeroTime(False)
    # The library's own values at points keep linear data linear, and the reader's do not.
    reader.SetCreateCellToPoint(False)
    return reader


def _set_plot3d(reader: Any, pair: Pair) -> None:
    header = pair.header
    reader.SetQFileName(str(pair.solution))
    reader.SetAutoDetectFormat(False)
    reader.SetBinaryFile(header.byte_order is not None)
    reader.SetByteOrder(
        reader.FILE_BIG_ENDIAN if header.byte_order == ">" else reader.FILE_LITTLE_ENDIAN
    )
    reader.SetHasByteCount(header.has_markers)
    reader.SetMultiGrid(header.has_block_count)
    reader.SetTwoDimensionalGeometry(len(header.shapes[0]) == 2)
    reader.SetDoublePrecision(pair.is_double)
    reader.SetIBlanking(pair.has_blanking)
    reader.AddFunction(_PLOT3D_VELOCITY)


def _reset_hdf5_handler() -> None:
    """Enzo's reader saves and restores HDF5's error handler by the old functions.

    Those fail once another reader has used the new ones. It would then install garbage, which
    crashes the process at its exit.
    """
    library = ctypes.CDLL(importlib.import_module("vtkmodules.vtkIOAMR").__file__)
    for name in ["vtkhdf5_H5Eset_auto1", "H5Eset_auto1"]:
        if hasattr(library, name):
            getattr(library, name)(None, None)
            return


def _open(reading: Reading) -> Any:
    name, path, pair = reading
    if name == "OpenFOAM":
        return _open_foam(path)
    reader = _new_reader(name)
    if name == "XDMF":
        _check_xdmf(path)
    if name == "AMReX" and path.is_file():
        path = path.parent
    if name == "Enzo":
        _reset_hdf5_handler()
        path = path if path.suffix in (".hierarchy", ".boundary") else Path(f"{path}.hierarchy")
    (reader.SetCaseFileName if name == "EnSight" else reader.SetFileName)(str(path.absolute()))
    if pair is not None:
        _set_plot3d(reader, pair)
    return reader


def _ask_for_all(name: str, reader: Any) -> None:
    for getter in ["GetPointDataArraySelection", "GetCellDataArraySelection"]:
        if hasattr(reader, getter):
            getattr(reader, getter)().EnableAllArrays()
    if hasattr(reader, "SetMaxLevel"):
        reader.SetMaxLevel(_ALL_LEVELS)
    if name == "OpenFOAM":
        for patch in map(reader.GetPatchArrayName, range(reader.GetNumberOfPatchArrays())):
            reader.SetPatchArrayStatus(patch, patch.endswith("internalMesh"))
    elif name == "CGNS":
        reader.EnableAllBases()
        reader.SetLoadBndPatch(False)
    elif name == "Exodus":
        reader.SetAllArrayStatus(reader.NODAL, 1)
        reader.SetAllArrayStatus(reader.ELEM_BLOCK, 1)
    elif name.startswith("Fluent"):
        reader.EnableAllCellArrays()


def _times_of(reader: Any) -> list[float]:
    from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

    return list(reader.GetOutputInformation(0).Get(Pipeline.TIME_STEPS()) or [])


def times_with_vtk(reading: Reading) -> list[float]:
    """The times of the snapshots, if the file gives any. Reading one tells of any damage."""
    _new_reader(reading.format)  # It refuses if VTK is missing.
    with _complaints():
        reader = _open(reading)
        reader.UpdateInformation()
        return _times_of(reader)


def _chosen_time(reader: Any, select: Mapping[str, int]) -> tuple[float | None, int]:
    """With the number of times."""
    times: list[float | None] = [*_times_of(reader)] or [None]
    index = len(times) - 1
    for name, index in select.items():
        if name.lower() != "time":
            text = f"it has no dimension {name!r} to select from, only 'time'"
            raise refusal("no_such_dimension", text, "select")
        if index >= len(times):
            text = f"select has time={index}, but the indices of 'time' are 0 to {len(times) - 1}"
            raise refusal("index_out_of_range", text, "select")
    return times[index], len(times)


def read_with_vtk(reading: Reading, select: Mapping[str, int]) -> Any:
    """What the reader gives. An error of VTK's is a refusal, since it may leave garbage."""
    _new_reader(reading.format)  # It refuses if VTK is missing.
    with _complaints() as complaints:
        reader = _open(reading)
        reader.UpdateInformation()
        _ask_for_all(reading.format, reader)
        time, count = _chosen_time(reader, select)
        if time is None:
            reader.Update()
        else:
            reader.UpdateTimeStep(time)
        output = reader.GetOutputDataObject(0)
    errors = [text for is_error, text in complaints if is_error]
    # OpenFOAM has a file for each array, and its reader just leaves out one that it cannot read.
    is_harmless = reading.format == "OpenFOAM" and output.GetNumberOfCells() > 0
    if output is None or (errors and not is_harmless):
        cause = errors[0] if errors else "it gave nothing"
        raise refusal("vtk_reader_failed", f"VTK cannot read it as {reading.format}: {cause}")
    if not select and count > 1:
        text = f"time is {time:g}, the last of its {count} values"
        warn("last_of_several", f"{text}; select={{'time': INDEX}} chooses another", "select")
    if complaints:
        warn("vtk_warning", f"{reading.path}: VTK's reader says: {(*errors, complaints[0][1])[0]}")
    if reading.pair is not None:
        found = [vtk.shape_of(leaf.dataset) for leaf in vtk.leaves_of(output)]
        if found != [(1, *shape[::-1])[-3:] for shape in reading.pair.header.shapes]:
            text = "VTK's reader gave other blocks than the file's header lists"
            raise refusal("malformed_file", f"{text}; {_CONVERT}")
    return output
