"""PyVista's streamlines and streamlines_from_source. PyVista is imported when they are called."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .. import _arguments as check
from .. import _vtk_blocks as vtk
from .._dataset import Dataset, DatasetArrays, is_dataset
from .._devices import Device
from .._errors import refusal, warn
from .._field import OWN, VectorField
from .._seeds import SeedsLike
from .._tracer import Tracer
from .halves import Halves

# Lines carry no array whose name begins with "vtk".
_DIAGONAL = "vtkCellLength"
_DIRECTIONS = {"forward": "forward", "backward": "backward", "back": "backward", "both": "both"}


def _wrapped(dataset: Any) -> Any:
    try:
        import pyvista
    except ImportError as error:
        raise ImportError("streamlines needs PyVista: pip install pyvista") from error
    if not is_dataset(dataset) or not dataset.IsA("vtkDataSet"):
        check.refuse("dataset", dataset, "one dataset of PyVista; clabi.trace takes all else")
    return pyvista.wrap(dataset)


def _step_limits(kind: Any, **steps: Any) -> tuple[float, float]:
    for name, step in steps.items():
        if not 0 < check.number(name, step) < np.inf:
            check.refuse(name, step, "finite and above 0")
    if kind not in (2, 4, 45):
        check.refuse("integrator_type", kind, "2, 4 or 45")
    fixed, least, most = steps.values()
    if kind == 45 and least > most:
        check.refuse("min_step_length", least, f"at most max_step_length, which is {most}")
    return (least, most) if kind == 45 else (fixed, fixed)


def _check_surface(dataset: Any, field: VectorField, is_asked: bool) -> None:
    if is_asked and vtk.dimension_of(dataset) == 3:
        text = "surface_streamlines needs a surface; call extract_surface first, or leave it out"
        raise refusal("invalid_option", text, "surface_streamlines")
    if not is_asked and vtk.dimension_of(dataset) == 2 and field._space.across is None:
        text = "lines on a surface stay on it, as with surface_streamlines=True; give that"
        warn("option_unheeded", text, "surface_streamlines")


@contextlib.contextmanager
def _progress(is_shown: bool) -> Iterator[Callable[[float], object] | None]:
    if not is_shown:
        yield None
        return
    from tqdm import tqdm

    with tqdm(total=100, desc="Generating Streamlines", bar_format="{l_bar}{bar}") as bar:
        yield lambda part: bar.update(round(100 * part) - bar.n)


def streamlines_from_source(
    dataset: Dataset,
    source: SeedsLike,
    vectors: str | None = None,
    integrator_type: Literal[45, 2, 4] = 45,
    integration_direction: Literal["both", "backward", "forward"] = "both",
    surface_streamlines: bool = False,
    initial_step_length: float = 0.5,
    step_unit: Literal["cl", "l"] = "cl",
    min_step_length: float = 0.01,
    max_step_length: float = 1.0,
    max_steps: int = 2000,
    terminal_speed: float = 1e-12,
    max_error: float = 1e-6,
    max_time: None = None,
    compute_vorticity: bool = True,
    rotation_scale: float = 1.0,
    interpolator_type: Literal["point", "cell", "p", "c"] = "point",
    progress_bar: bool = False,
    max_length: float | None = None,
    *,
    device: Device | str | int | None = None,
) -> Any:
    """Stands in for PyVista's `dataset.streamlines_from_source(source, ...)`, with its arguments.

    The PolyData has a line for each seed and direction, with the dataset's point data,
    IntegrationTime, Vorticity, Rotation, AngularVelocity, Normals, ReasonForTermination and
    SeedIds. The dataset is left as it is, and `device` is as for a `Tracer`.

    Lines are always traced with adaptive steps, to `max_error`, and the cell is always found
    exactly, whichever the `interpolator_type`. The points are then put at the distances that were
    asked for: `initial_step_length` for the integrators 2 and 4, and from `min_step_length` to
    `max_step_length` for 45. A line that leaves the dataset has one more point, on its edge.
    """
    own = _wrapped(dataset).copy(deep=False)
    from . import vtk_lines

    if max_time is not None:
        check.refuse("max_time", max_time, "None, as in PyVista; give max_length instead")
    spelled = str(integration_direction).strip().lower()
    direction: Any = check.choice("integration_direction", spelled, _DIRECTIONS)
    check.choice("interpolator_type", interpolator_type, dict.fromkeys(["point", "cell", "p", "c"]))
    in_cells = check.choice("step_unit", step_unit, {"cl": True, "l": False})
    least, most = _step_limits(
        integrator_type,
        initial_step_length=initial_step_length,
        min_step_length=min_step_length,
        max_step_length=max_step_length,
    )
    # VTK takes one step more than its limit.
    step_count = check.whole("max_steps", max_steps) + 1
    if (tolerance := check.number("max_error", max_error)) < 1e-7:
        warn("option_unheeded", "max_error is taken as 1e-7, the least for floats", "max_error")

    arrays = DatasetArrays(own, [] if vectors is None else [check.word("vectors", vectors)])
    names = [OWN + name for name in arrays.carried_names()]
    is_image = own.IsA("vtkImageData")
    diagonals = np.array([own.GetCell(0).GetLength2() ** 0.5] if is_image else [])
    if not is_image:
        own.cell_data.set_array(diagonals := vtk_lines.cell_diagonals(own), _DIAGONAL)
        names.append(OWN + _DIAGONAL)
    field = VectorField(own, vectors=vectors, arrays=names)
    _check_surface(own, field, check.flag("surface_streamlines", surface_streamlines))

    widest = float(diagonals.max())
    length = 4 * own.length if max_length is None else check.number("max_length", max_length)
    # No line can use more than this, so Halves cuts any line that reaches it.
    reach = 1.1 * (step_count + 1) * most * (widest if in_cells else 1)
    with _progress(check.flag("progress_bar", progress_bar)) as on_progress:
        lines = Tracer(field, device=device).trace(
            source,
            direction=direction,
            tolerance=float(np.clip(tolerance, 1e-7, 1e-3)),
            max_step=float(np.clip(most if in_cells else most / widest, 0.02, 0.5)),
            max_length=min(length, reach),
            min_speed=check.number("terminal_speed", terminal_speed),
            attributes=[*names, "time", *(["velocity", "vorticity"] if compute_vorticity else [])],
            on_progress=on_progress,
        )
    unit = 1 if not in_cells else widest if is_image else lines.attributes[OWN + _DIAGONAL]
    halves = Halves(lines, direction, least, most, unit, step_count)
    twist = check.number("rotation_scale", rotation_scale) if compute_vorticity else None
    output = vtk_lines.to_poly_data(own, lines, halves, direction, twist)
    if not compute_vorticity:
        output.GetPointData().SetActiveVectors(arrays.chosen[0].name)
    # PyVista colours the lines by the vectors that were named.
    if (scalars := vectors or arrays.scalars_name()) in output.point_data:
        output.set_active_scalars(scalars)
    return output


def streamlines(
    dataset: Dataset,
    vectors: str | None = None,
    source_center: ArrayLike | None = None,
    source_radius: float | None = None,
    n_points: int = 100,
    start_position: ArrayLike | None = None,
    return_source: bool = False,
    pointa: ArrayLike | None = None,
    pointb: ArrayLike | None = None,
    progress_bar: bool = False,
    **options: Any,
) -> Any:
    """Stands in for PyVista's `dataset.streamlines(...)`, with its arguments.

        tubes = clabi.streamlines(mesh, "U", source_radius=2, n_points=50).tube(radius=0.01)

    The seeds are `n_points` in a sphere, or `n_points` + 1 from `pointa` to `pointb`, or the one
    `start_position`. The other keywords and the result are those of `streamlines_from_source`. With
    `return_source`, the result is the pair of the lines and the seeds.
    """
    own = _wrapped(dataset)
    from vtkmodules.vtkFiltersSources import vtkLineSource, vtkPointSource

    if (pointa is None) != (pointb is None):
        raise refusal("invalid_option", "give both pointa and pointb", "pointa", "pointb")
    count = check.whole("n_points", n_points, bits=31)
    if pointa is not None:
        maker = vtkLineSource()
        maker.SetPoint1(check.listed("pointa", pointa, [3]))
        maker.SetPoint2(check.listed("pointb", pointb, [3]))
        maker.SetResolution(count)
    else:
        center = own.center if source_center is None else source_center
        radius = own.length / 10 if source_radius is None else source_radius
        if start_position is not None:
            center, radius, count = check.listed("start_position", start_position, [3]), 0, 1
        maker = vtkPointSource()
        maker.SetCenter(check.listed("source_center", center, [3]))
        maker.SetRadius(check.number("source_radius", radius))
        maker.SetNumberOfPoints(count)
    maker.Update()
    source = _wrapped(maker.GetOutput())
    lines = streamlines_from_source(own, source, vectors, progress_bar=progress_bar, **options)
    return (lines, source) if return_source else lines
