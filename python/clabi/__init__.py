"""Fast streamlines of vector fields, on any OpenCL device.

    lines = clabi.trace((u, v), seeds, x=x, y=y, indexing="xy", max_length=10)

`trace` takes NumPy arrays, xarray's objects, files, or any dataset of PyVista or VTK. A `Tracer`
keeps one field on its device for many calls. A `Series` is a flow that changes in time.
`streamplot` and `streamlines` take the arguments of their namesakes in matplotlib and PyVista.
"""

import pathlib as _pathlib

try:
    from . import _core
except ImportError as error:
    raise ImportError(
        f"clabi's compiled module does not load: {error}. It uses the system's libraries, such as "
        "the OpenCL loader (Debian and Ubuntu: ocl-icd-libopencl1). Install the one that is "
        "missing, or build clabi on this system with `pip install` from its source."
    ) from error

from ._devices import Device, devices
from ._drop_in.streamlines import streamlines, streamlines_from_source
from ._drop_in.streamplot import streamplot
from ._errors import Cancelled, ClabiWarning, DeviceError, Error, FileError, InputError
from ._field import VectorField, read_field
from ._line_arrays import Reason
from ._lines import Streamlines
from ._seeds import lattice_seeds, line_seeds, plane_seeds, random_seeds, read_seeds, sphere_seeds
from ._stops import Sphere
from ._time.ftle import FtleField
from ._time.live import LiveTrace
from ._time.series import Series, read_series
from ._tracer import Tracer, ftle, trace

__version__: str = _core.version

if (_bundle := _pathlib.Path(__file__).with_name("bundle")).is_dir():
    _core.use_bundle(_bundle)

__all__ = [
    "Cancelled",
    "ClabiWarning",
    "Device",
    "DeviceError",
    "Error",
    "FileError",
    "FtleField",
    "InputError",
    "LiveTrace",
    "Reason",
    "Series",
    "Sphere",
    "Streamlines",
    "Tracer",
    "VectorField",
    "devices",
    "ftle",
    "lattice_seeds",
    "line_seeds",
    "plane_seeds",
    "random_seeds",
    "read_field",
    "read_seeds",
    "read_series",
    "sphere_seeds",
    "streamlines",
    "streamlines_from_source",
    "streamplot",
    "trace",
]

# Tracebacks and help() should name these by their public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
