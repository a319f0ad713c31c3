"""Legacy VTK, VTK XML and NetCDF 3 to start from."""

import base64
import lzma
import tempfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import netCDF4
import numpy as np

POINTS = np.array([[x, y, 0] for y in (0, 2) for x in (0, 1, 3)], "f4")
Encoder = Callable[[np.ndarray], bytes]


def as_text(values: np.ndarray) -> bytes:
    return " ".join(map(str, values.ravel())).encode()


def legacy_vtk() -> Iterator[bytes]:
    forms: dict[bytes, Encoder] = {
        b"ASCII": as_text,
        b"BINARY": lambda v: v.astype(">f4").tobytes(),
    }
    for form, encode in forms.items():
        points, row, pair = encode(POINTS), encode(POINTS[:3, 0]), encode(POINTS[2:4, 1])
        string = b"flat" if form == b"ASCII" else b"\xc4flat"
        for grid in [
            b"STRUCTURED_POINTS\nEXTENT 1 3 0 1 0 0\nSPACING 1 2 0\nDIRECTION 0 1 0 1 0 0 0 0 1",
            b"STRUCTURED_POINTS\nFIELD f 1\ngeometry 1 1 string\n%b\nDIMENSIONS 3 2 1" % string,
            b"STRUCTURED_GRID\nDIMENSIONS 3 2 1\nPOINTS 6 float\n%b\nBLANKING 6 float\n%b"
            % (points, encode(POINTS[:, 0])),
            b"RECTILINEAR_GRID\nDIMENSIONS 3 2 1\nX_COORDINATES 3 float\n%b\n"
            b"Y_COORDINATES 2 float\n%b" % (row, pair),
        ]:
            yield (
                b"title\n%b\nDATASET %b\nPOINT_DATA 6\nVECTORS v%%20 float\n%b\nMETADATA\n"
                b"COMPONENT_NAMES\na\n\nc\n\nCELL_DATA 2\nSCALARS vtkGhostType float 1\n"
                b"LOOKUP_TABLE t\n%b\nFIELD f 2\nux 1 2 float\n%b\nuy 1 2 float\n%b\n"
            ) % (form, grid, points, pair, pair, pair)


def xml_grid(kind: str, compressor: str, form: str) -> bytes:
    appended = bytearray()

    def array(name: str, values: np.ndarray) -> str:
        data = values.tobytes()
        header = [len(data)]
        if compressor:
            data = lzma.compress(data) if compressor == "LZMA" else zlib.compress(data)
            header = [1, header[0], 0, len(data)]
        data = np.array(header, "<u4").tobytes() + data
        text = {"ascii": as_text(values), "binary": base64.b64encode(data), "appended": b""}[form]
        offset = len(appended)
        appended.extend(data)
        return (
            f'<DataArray Name="{name}" type="Float32" NumberOfComponents="{values[0].size}" '
            f'format="{form}" offset="{offset}">{text.decode()}</DataArray>'
        )

    def piece(first: int, last: int) -> str:
        points = POINTS.reshape(2, 3, 3)[:, first : last + 1].reshape(-1, 3)
        axes = "".join(array("", np.unique(column)) for column in points.T)
        geometry = {
            "ImageData": f"<CellData>{array('vtkGhostType', points[first:last, 0])}</CellData>",
            "RectilinearGrid": f"<Coordinates>{axes}</Coordinates>",
            "StructuredGrid": f"<Points>{array('', points)}</Points>",
        }
        data = f"<PointData>{array('v', points)}{array('vtkGhostType', points[:, 0])}</PointData>"
        return f'<Piece Extent="{first} {last} 0 1 0 0">{data}{geometry[kind]}</Piece>'

    pieces = piece(0, 2) if form == "appended" and not compressor else piece(0, 1) + piece(1, 2)
    named = f' compressor="vtk{compressor}DataCompressor"' if compressor else ""
    text = f'type="{kind}"{named}><{kind} WholeExtent="0 2 0 1 0 0">{pieces}</{kind}>'.encode()
    if form == "appended":
        text += b'<AppendedData encoding="raw">_%b</AppendedData>' % appended
    return text + b"</VTKFile>"


def vtk_xml() -> Iterator[bytes]:
    for kind in ["ImageData", "RectilinearGrid", "StructuredGrid"]:
        yield xml_grid(kind, "", "ascii")
        for compressor in ["", "ZLib", "LZMA"]:
            yield xml_grid(kind, compressor, "binary")
            yield xml_grid(kind, compressor, "appended")


def netcdf() -> Iterator[bytes]:
    for form in ["NETCDF3_CLASSIC", "NETCDF3_64BIT_DATA"]:
        for names in ["time z lat lon", "time c y x", "a b j i"]:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / "f.nc"
                with netCDF4.Dataset(path, "w", format=form) as file:
                    write_wind(file, names.split())
                yield path.read_bytes()[3:]


def write_wind(file: netCDF4.Dataset, dimensions: list[str]) -> None:
    for name, size in zip(dimensions, [None, 2, 2, 3], strict=True):
        file.createDimension(name, size)
    file.createVariable("lon", "f4", dimensions[3:])[:] = [350, 0, 20]
    file.createVariable("lat", "f8", dimensions[2:])[:] = [[0] * 3, [2] * 3]
    file["lon"].units = "degrees_east"
    for name in ["vel"] if "c" in dimensions else "uvw":
        variable = file.createVariable(name, "i2", dimensions, fill_value=3)
        variable[:] = np.arange(24).reshape(2, 2, 2, 3)
        variable.setncatts({"scale_factor": 2.0, "valid_min": 0, "standard_name": "x_wind"})


SAMPLES = {make.__name__: make for make in [legacy_vtk, vtk_xml, netcdf]}
