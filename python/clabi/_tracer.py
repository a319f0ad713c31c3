"""Tracing, in one call or with a tracer that is kept."""

import contextlib
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Unpack, overload

from numpy.typing import ArrayLike

from . import _arguments as check
from . import _core, _values
from ._arguments import Path
from ._dataset import Dataset, DatasetArrays, is_dataset
from ._devices import Device, choose, core_devices
from ._errors import refusal
from ._field import DERIVED_NAMES, OWN, VectorField
from ._lines import Streamlines
from ._messages import tell
from ._options import AllOptions, FlowOptions, TraceOptions, are_paths, for_tracing, given, only
from ._seeds import SeedsLike, lattice_counts, world_seeds
from ._stops import arrays_in
from ._time.clock import Time
from ._time.ftle import FtleField
from ._time.releases import for_pathlines
from ._time.series import FlowLike, Series, as_flow, clock_of, has_own_times, head_of

_TIMES = ("time", "release_time")


class Tracer:
    """Keeps one field on a device, with its kernels and working memory, for many traces.

    `field` is a `VectorField`, or what makes one together with its keywords: `(u, v, w)`, one
    array, DataArrays or an xarray Dataset, a path or several, or a dataset of PyVista or VTK.
    It may also be a `Series`, whose lines are pathlines. With `pathlines=True`, a file or an xarray
    object is opened as one.

    `device` is one of `devices()`, its index, part of its name, "cpu", "gpu" or "all". By default
    it is what CLABI_DEVICE names, or else the best. A grid that needs more than `memory_limit`
    bytes there is traced block by block, and such a mesh is refused.

    Threads may share a tracer, and then take turns.
    """

    def __init__(
        self,
        field: FlowLike,
        *,
        device: Device | str | int | None = None,
        **options: Unpack[FlowOptions],
    ) -> None:
        check.check_keywords(options, ["device", *FlowOptions.__annotations__], "a Tracer")
        limit = options.get("memory_limit")
        self._memory_limit = None if limit is None else check.whole("memory_limit", limit)
        self._field = as_flow(field, options)
        chosen = {core_devices()[each.index]: each for each in choose(device)}
        self._native = _core.Tracer(
            list(chosen), head_of(self._field)._native, given({"memory": self._memory_limit})
        )
        used = {each.id() for each in self._native.devices()}
        self._devices = tuple(each for native, each in chosen.items() if native.id() in used)
        self._lock = threading.RLock()
        self._is_busy = False

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        core_devices()  # It refuses a forked process.
        with self._lock:
            if self._is_busy:
                raise refusal(
                    "tracer_busy",
                    "a hook used the tracer that called it; wait for the trace to end",
                )
            try:
                self._is_busy = True
                yield
            finally:
                self._is_busy = False

    @property
    def field(self) -> VectorField | Series:
        """The field or the series that is traced."""
        return self._field

    @property
    def devices(self) -> tuple[Device, ...]:
        """The devices that trace it."""
        return self._devices

    def set_field(self, field: FlowLike, **options: Unpack[FlowOptions]) -> None:
        """Replaces the field, which may have another grid. The kernels are kept."""
        if are_paths(field):
            options.setdefault("memory_limit", self._memory_limit)
        elif "memory_limit" in options:
            raise TypeError("the device's memory_limit is set when the Tracer is made")
        replacement = as_flow(field, options)
        with self._turn():
            self._replace(replacement)

    def set_vectors(self, *vectors: ArrayLike | Dataset) -> None:
        """Replaces the vectors by others of the same shape and indexing, or by the changed ones.

        A mesh is not built again. For a field from a dataset, give a row for each point or cell, or
        a dataset with the same points and cells, whose arrays then replace the old ones too.
        """
        with self._turn():
            if isinstance(self._field, Series):
                text = "the tracer has a series, and not one set of vectors; use set_field"
                raise refusal("not_from_arrays", text)
            self._replace(self._field._with_vectors(vectors[0] if len(vectors) == 1 else vectors))

    def _replace(self, field: VectorField | Series) -> None:
        self._native.set_field(head_of(field)._native)
        self._field = field

    def _converted(self, seeds: Any, options: Mapping[str, Any]) -> dict[str, Any]:
        if isinstance(self._field, Series):
            options = for_pathlines(seeds, options)
        return for_tracing(options, head_of(self._field)._space, clock_of(self._field))

    def trace(self, seeds: SeedsLike | None = None, **options: Unpack[TraceOptions]) -> Streamlines:
        """Traces a line from each seed.

        `seeds` are world positions with a row for each, a table with columns such as x and y, a
        path, or a dataset with points. Steps and errors are in cells, and the limits hold for each
        direction.

        With no seeds, the lines are those of `clabi-streamlines --picture`: evenly spaced on a
        plane, and from 100 points that favour fast flow in a volume. They have the attribute
        "speed" and keep their field, so that `write_picture` draws the tool's picture.

        Keywords:
            evenly_spaced: Fills the grid with lines this many cells apart, first from any seeds.
            direction: "forward", "backward" or "both", the default. On a series it is "forward".
            integrator: "euler", "rk2", "rk45" or "rk4", the default.
            tolerance, min_step, max_step: Of adaptive steps. By default 5e-5, 0.001 and 1.
            step: Instead, steps of this one length.
            time_step: Instead, steps of this one time.
            max_length: Arc length in world units, or such as "500km" if the positions have a unit.
                With no other limit, two diagonals of the grid.
            max_steps: By default, ample for the length.
            min_speed: A line ends where the speed is at or below this.
            bounds: Lines end on this box: (x0, x1, y0, y1, z0, z1), or four numbers on a plane.
            periodic: The axes that wrap, as in "xy", or {"x": "repeated", "y": "distinct"}.
            stop_at_loops: A line ends when it has gone round a closed loop.
            attributes: Any of "time", "arc_length", "speed", "velocity", "vorticity" and the
                field's arrays.
            ends_only: Keeps just the first and the last point of each line.
            on_progress: Is called with the part that is done, which rises to 1.
            is_cancelled: Is called between launches. If it says yes, `Cancelled` is raised.
            max_time: A line ends this long after its seed. There is then no limit on length.
            stop_at: A `Sphere` or a threshold such as "depth < 5", or a list. Lines end just there.
            section: Such as {"phi": 0} or {"x": 2}. Lines keep only their crossings of that.
            max_crossings: A line ends after this many.

        Keywords for a series:
            start_time: By default the first snapshot's, or the last one's for "backward".
            end_time: All lines end at this time, whenever they were released.
            release_times: A time for each seed. By default, a table's column t.
            release_every: Releases all n seeds again and again. Release r gives lines from r * n.
            record_every: Lines have their points this far apart in time, not after each step.
            streaklines: Line i joins the particles of seed i at the end, with the newest first.

        Pathlines always have the attributes "time", which counts from the seed, and "release_time".

        A duration is a number in the vectors' unit of time. If that unit is known, it may also be
        a timedelta or a string such as "3d". A time is a number as in `Series.times`, a date, or a
        duration with a unit, which counts from the first snapshot.
        """
        with self._turn():
            field = head_of(self._field)
            converted = self._converted(seeds, options)
            if isinstance(self._field, Series):
                named = converted.get("attributes", [])
                converted["attributes"] = named + [name for name in _TIMES if name not in named]
            if seeds is None and "evenly_spaced" not in converted:
                named = converted.get("attributes", [])
                # A dataset's own array of that name must not be overwritten.
                if not {"speed", OWN + "speed"} & set(named):
                    converted["attributes"] = [*named, "speed"]
                native, messages = self._native.overview(converted)
                shown = field
            else:
                points = world_seeds([] if seeds is None else seeds, field._space)
                native, messages = self._native.trace(points, converted)
                shown = None
        tell(messages)
        return Streamlines(native, field._space, converted, shown)

    def sample(
        self, points: ArrayLike, name: str = "velocity", *, time: Time | None = None
    ) -> _values.Values:
        """As `VectorField.sample`. A series is sampled at `time`, by default its first."""
        with self._turn():
            when = {} if time is None else {"time": clock_of(self._field).time("time", time)}
            return _values.sample(self._native, head_of(self._field)._space, points, name, when)

    def explain(self, seed: SeedsLike, **options: Unpack[TraceOptions]) -> list[str]:
        """The steps of one seed's line, as the kernel logs them. The keywords are `trace`'s."""
        with self._turn():
            converted = self._converted(seed, options)
            if "evenly_spaced" in converted:
                check.refuse("evenly_spaced", converted["evenly_spaced"], "None for one line")
            points = world_seeds(seed, head_of(self._field)._space)
            if len(points) != 1:
                check.refuse("seed", seed, "one point")
            log, messages = self._native.explain(points, converted)
        tell(messages)
        return log

    def ftle(self, counts: ArrayLike, **options: Unpack[TraceOptions]) -> FtleField:
        """The finite-time Lyapunov exponents at the points of `lattice_seeds(field, counts)`.

        The particles run forward or backward for `max_time`, or else through the rest of a series.
        The keywords are `trace`'s.
        """
        if options.get("direction") == "both":
            check.refuse("direction", "both", "'forward' or 'backward' for exponents")
        if options.get("evenly_spaced") is not None:
            check.refuse("evenly_spaced", options["evenly_spaced"], "None for exponents")
        with self._turn():
            three = lattice_counts(head_of(self._field)._space, counts)
            native, messages = self._native.ftle(three, self._converted(None, options))
        tell(messages)
        return FtleField(native, head_of(self._field)._space)


@overload
def trace(
    field: Dataset,
    seeds: SeedsLike | None = None,
    *,
    device: Device | str | int | None = None,
    **options: Unpack[AllOptions],
) -> Any: ...
@overload
def trace(
    field: VectorField | Series | Path | Sequence[Path] | ArrayLike,
    seeds: SeedsLike | None = None,
    *,
    device: Device | str | int | None = None,
    **options: Unpack[AllOptions],
) -> Streamlines: ...
def trace(
    field: FlowLike,
    seeds: SeedsLike | None = None,
    *,
    device: Device | str | int | None = None,
    **options: Unpack[AllOptions],
) -> Any:
    """Traces a field in one call.

        clabi.trace((u, v), [(0.5, 0.2)], x=x, y=y, indexing="xy", max_length=10)
        clabi.trace("wind.nc", evenly_spaced=3, select={"time": 0})
        clabi.trace(xarray_dataset, [(-20, 50)], pathlines=True, max_time="3d")
        clabi.trace(pyvista_mesh, pyvista.Sphere())
        clabi.trace(uvw, seeds, points=xyz, cells=tetrahedra, slice={"z": 0})

    It takes the keywords of `Tracer` and `Tracer.trace`, and those of `VectorField` or
    `read_field`. Arrays of a file or dataset need only be named in `attributes`.

    The result is `Streamlines`, but for a dataset of PyVista or VTK it is PolyData of the same
    library. That has by default the arrays that vtkStreamTracer would give it.
    """
    check.check_keywords(options, ["seeds", "device", *AllOptions.__annotations__], "trace")
    of_field, of_trace = only(options, FlowOptions), only(options, TraceOptions)
    if options.get("streaklines") is True:
        of_field.setdefault("pathlines", True)
    active_vectors = active_scalars = None
    attributes = check.words("attributes", given(options).get("attributes", []))
    if is_dataset(field):
        arrays = DatasetArrays(field, check.words("vectors", given(options).get("vectors", [])))
        active_vectors, active_scalars = arrays.chosen[0].name, arrays.scalars_name()
        if options.get("attributes") is None:
            attributes = [*(OWN + name for name in arrays.carried_names()), "time", "vorticity"]
    if are_paths(field) or is_dataset(field) or check.is_xarray(field, "Dataset"):
        named = check.words("arrays", given(options).get("arrays", []))
        needed = dict.fromkeys([*attributes, *arrays_in(options.get("stop_at"))])
        derived = {*DERIVED_NAMES, *(_TIMES if of_field.get("pathlines") else ())}
        of_field["arrays"] = named + [a for a in needed if a not in {*derived, *named}]
    tracer = Tracer(field, device=device, **of_field)
    lines = tracer.trace(seeds, **{**of_trace, "attributes": attributes})
    if not is_dataset(field):
        return lines
    from ._poly_data import to_poly_data

    poly_data = to_poly_data(lines, active_vectors, active_scalars)
    pyvista = sys.modules.get("pyvista")
    is_wrapped = pyvista and isinstance(field, pyvista.DataObject)
    return pyvista.wrap(poly_data) if pyvista and is_wrapped else poly_data


def ftle(
    field: FlowLike,
    counts: ArrayLike,
    *,
    device: Device | str | int | None = None,
    **options: Unpack[AllOptions],
) -> FtleField:
    """Computes finite-time Lyapunov exponents in one call.

        clabi.ftle(series, (512, 256), max_time="3d", direction="backward")

    It takes the keywords of `Tracer` and `Tracer.ftle`. A file or an xarray object is taken with
    all its times. A steady field needs a `max_time`.
    """
    check.check_keywords(options, ["counts", "device", *AllOptions.__annotations__], "ftle")
    of_field = {"pathlines": has_own_times(field), **only(options, FlowOptions)}
    tracer = Tracer(field, device=device, **of_field)
    return tracer.ftle(counts, **only(options, TraceOptions))
