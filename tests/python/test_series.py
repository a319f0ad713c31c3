"""Pathlines, streaklines and FTLE. All share one plane, so that few kernels are compiled."""

import datetime
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import clabi
import numpy as np
import pytest
from flows import codes_of
from numpy.testing import assert_allclose

X, Y = np.linspace(-20, 20, 41), np.linspace(-4, 4, 9)
GRID = {"x": X, "y": Y}
ONES = np.ones((9, 41))
ORIGIN = (0, 0)
UNEVEN = [0, 1, 4]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def uniform(u, v=0):
    """Components that are the same everywhere, from their values at each time."""
    return tuple(np.multiply.outer(each, ONES) for each in np.broadcast_arrays(u, v))


def moves(flow, seeds=ORIGIN, **options):
    """Where each line ends in x."""
    return [line[-1, 0] for line in clabi.trace(flow, seeds, **options)]


def image(u):
    pv = pytest.importorskip("pyvista")
    data = pv.ImageData(dimensions=(41, 9, 1), origin=(-20, -4, 0))
    data["flow"] = np.tile([float(u), 0, 0], (data.n_points, 1))
    return data


def test_pathlines_run_forward_and_backward_through_uneven_snapshots():
    tracer = clabi.Tracer(clabi.Series(UNEVEN, *uniform(UNEVEN), **GRID))
    lines = tracer.trace(ORIGIN, direction="backward", start_time=2.5)
    assert_allclose(lines[0][-1], (-3.125, 0), atol=1e-4)
    assert lines.reason_backward[0] == clabi.Reason.max_time
    for start, end in [(None, 8), (2, 6)]:
        lines = tracer.trace(ORIGIN, start_time=start)
        assert_allclose(lines[0][[0, -1], 0], (0, end), atol=1e-4)
        assert lines.reason_forward[0] == clabi.Reason.max_time
        assert lines.reason_backward[0] == clabi.Reason.not_traced
    assert_allclose(moves(tracer.field[-1], direction="forward", max_time=2), 8, atol=1e-4)


def test_each_source_of_snapshots_gives_the_flow():
    u, v = uniform(UNEVEN)
    buffer, threads = np.zeros((9, 41, 3), np.float32), set()

    def load(index):
        threads.add(threading.get_ident())
        buffer[..., 0] = UNEVEN[index]
        return buffer

    fields = [clabi.VectorField(*pair, **GRID) for pair in zip(u, v, strict=True)]
    for series in [
        clabi.Series(UNEVEN, fields),
        clabi.Series(UNEVEN, load, **GRID),
        clabi.Series(UNEVEN, (u, v), **GRID),
        clabi.Series(UNEVEN, np.stack([u, v], axis=-1), **GRID),
        clabi.Series(UNEVEN, list(zip(u, v, strict=True)), **GRID),
    ]:
        assert_allclose(moves(series), 8, atol=1e-4)
        assert (len(series), series.shape, list(series.times)) == (3, (41, 9), UNEVEN)
    assert threads - {threading.get_ident()}


def test_arrays_are_converted_one_snapshot_at_a_time():
    u = np.broadcast_to(np.int32(1), (400, 9, 41))
    tracemalloc.start()
    series = clabi.Series(np.linspace(0, 10, len(u)), u, np.broadcast_to(0, u.shape), **GRID)
    assert_allclose(moves(series, max_time=3), 3, atol=1e-4)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * u.size / 4


def test_the_exception_of_a_loader_arrives_unchanged():
    raised = KeyError("no such step")

    def load(index):
        if index == 3:
            raise raised
        return ONES, 0 * ONES

    tracer = clabi.Tracer(clabi.Series(range(4), load, **GRID))
    with pytest.raises(KeyError) as caught:
        tracer.trace(ORIGIN)
    assert caught.value is raised
    assert_allclose(tracer.trace(ORIGIN, max_time=2)[0][-1], (2, 0), atol=1e-4)


def test_seeds_are_released_again_and_again_or_each_at_its_own_time():
    series = clabi.Series([0, 3, 5], *uniform([1, 1, 1]), **GRID)
    Path("seeds.csv").write_text("t,x,y\n0,0,0\n1,0,0\n2,0,0\n")
    for seeds, options in [
        (ORIGIN, {"release_every": 1}),
        ([ORIGIN] * 3, {"release_times": [0, 1, 2]}),
        ("seeds.csv", {}),
        ({"x": np.zeros(3), "y": 0, "t": [0, 1, 2]}, {}),
    ]:
        lines = clabi.trace(series, seeds, end_time=3, **options)
        assert_allclose([line[[0, -1], 0] for line in lines], [(0, 3), (0, 2), (0, 1)], atol=1e-4)


def test_times_far_from_zero_keep_their_digits():
    steps = 0.2 * np.arange(51)
    u, v = uniform(np.ones(51))
    series = clabi.Series(1e9 + steps, u, v, **GRID, arrays={"heat": uniform(3 * steps)[0]})
    lines = clabi.trace(series, ORIGIN, record_every=0.2, attributes=["time", "heat"])
    for values in [lines.points[:, 0], lines.attributes["time"], lines.attributes["heat"] / 3]:
        assert_allclose(values, steps, atol=1e-4)


def test_a_streakline_has_the_particles_of_a_seed_with_the_newest_first():
    times, age = np.linspace(0, 6, 121), np.linspace(0, 6, 13)
    series = clabi.Series(times, *uniform(1, np.cos(times)), **GRID)
    [line] = clabi.trace(series, ORIGIN, streaklines=True, release_every=0.5)
    assert_allclose(line, np.column_stack([age, np.sin(6) - np.sin(6 - age)]), atol=1e-3)


@pytest.mark.parametrize(("direction", "sign"), [("forward", 1), ("backward", -1)])
def test_the_ftle_of_a_shear(direction, sign):
    x, y = np.linspace(-5, 5, 11), np.linspace(0, 1, 401)
    u = np.broadcast_to(y[:, None] ** 2, (3, 401, 11))
    series = clabi.Series([0, 1, 3], u, 0 * u, x=x, y=y)
    with pytest.warns(clabi.ClabiWarning, match="left the domain"):
        ftle = clabi.ftle(series, (10, 20), max_time=2, direction=direction)
    start_x, start_y = np.meshgrid(np.arange(-4.5, 5), np.arange(0.025, 1, 0.05))
    is_lost = abs(start_x + sign * 2 * start_y**2) > 5
    exact = np.where(is_lost, np.nan, np.arcsinh(2 * start_y) / 2)[None]
    assert_allclose(ftle.values, exact, atol=1e-3)
    assert ftle.lost == is_lost.sum()
    assert_allclose([*ftle.x, *ftle.y, *ftle.z], [*start_x[0], *start_y[:, 0], 0], atol=1e-12)
    ftle.write("ftle.npz")
    assert_allclose(np.load("ftle.npz")["ftle"], exact, atol=1e-3)
    ftle.write_picture("ftle.svg")
    assert "<svg" in Path("ftle.svg").read_text()


def test_dates_and_durations_in_every_spelling():
    xr = pytest.importorskip("xarray")
    dates = np.datetime64("2020-01-30", "s") + np.array(UNEVEN) * np.timedelta64(1, "D")
    u, v = ((("time", "y", "x"), each / 86400, {"units": "m/s"}) for each in uniform(UNEVEN))
    axes = {name: (name, values, {"units": "m"}) for name, values in GRID.items()}
    data = xr.Dataset({"u": u, "v": v}, {"time": dates, **axes})
    data.to_netcdf("sea.nc")
    zone = datetime.timezone(datetime.timedelta(hours=2))
    noon = [
        "2020-01-30T12:00",
        "12h",
        dates[0] + 43200,
        datetime.datetime(2020, 1, 30, 14, tzinfo=zone),
    ]
    two_days = ["2d", "2880 min", datetime.timedelta(days=2), np.timedelta64(48, "h")]
    for series in [clabi.read_series("sea.nc"), clabi.Series(data.time, data)]:
        # u is t metres a day, so a particle moves by half the change of t * t.
        for start, duration in zip(noon, two_days, strict=True):
            assert_allclose(moves(series, start_time=start, max_time=duration), 3, atol=1e-4)
        ends = moves(series, [ORIGIN] * 2, release_times=dates[:2], end_time="2020-02-02")
        assert_allclose(ends, [4.5, 4], atol=1e-4)
    assert codes_of(clabi.Series, dates, *uniform(UNEVEN), **GRID) == ["time_unit_guessed"]


def test_files_and_datasets_as_snapshots():
    datasets = [image(u) for u in [0, 2, 4]]
    names = [f"flow_{number}.vti" for number in [8, 9, 10]]
    for name, data in zip(names, datasets, strict=True):
        data.save(name)
    for series in [
        clabi.read_series(sorted(names), series=True, times=(0, 2)),
        clabi.read_series(datasets, times=(0, 2)),
        clabi.Series([0, 2, 4], names),
    ]:
        assert_allclose(moves(series), 8, atol=1e-4)
    last = clabi.read_field(sorted(names), series=True, select={"time": 2})
    assert_allclose(moves(last, direction="forward", max_time=2), 8, atol=1e-4)
    assert codes_of(clabi.read_series, datasets) == ["times_guessed"]
    for time, data in zip([1, 2, 7], datasets, strict=True):
        data.field_data["TimeValue"] = [time]
    assert_allclose(moves(clabi.read_series(datasets)), 1 + 15, atol=1e-4)

    series = clabi.read_series(names, series=True, times=(0, 2))
    Path(names[2]).unlink()
    with pytest.raises(FileNotFoundError, match=r"snapshot 2.*flow_10"):
        moves(series)


def test_a_series_from_one_of_vtks_readers():
    pytest.importorskip("vtkmodules.vtkIOXdmf2")
    grids = [
        f"""<Grid><Time Value="{t}"/><Topology TopologyType="3DCoRectMesh" Dimensions="2 2 2"/>
        <Geometry GeometryType="ORIGIN_DXDYDZ"><DataItem Dimensions="3">-9 -9 -9</DataItem>
        <DataItem Dimensions="3">18 18 18</DataItem></Geometry>
        <Attribute Name="velocity" AttributeType="Vector">
        <DataItem Dimensions="2 2 2 3">{f"{t} 0 0 " * 8}</DataItem></Attribute></Grid>"""
        for t in UNEVEN
    ]
    Path("flow.xdmf").write_text(
        '<Xdmf Version="2.0"><Domain><Grid GridType="Collection" CollectionType="Temporal">'
        f"{''.join(grids)}</Grid></Domain></Xdmf>"
    )
    series = clabi.read_series("flow.xdmf")
    assert list(series.times) == UNEVEN
    assert_allclose(moves(series, (0, 0, 0)), 8, atol=1e-4)


def test_a_live_trace_follows_one_buffer():
    live = clabi.LiveTrace([ORIGIN, (1, 1)], **GRID)
    u = np.zeros_like(ONES)
    for time in [0, 0.5, 1, 2, 3, 4]:
        u[:] = time
        live.push(time, u, 0 * u)
    with pytest.raises(clabi.InputError, match="must rise"):
        live.push(1, u, u)
    assert_allclose([line[-1] for line in live.finish()], [(8, 0), (9, 1)], atol=1e-4)
    with pytest.raises(clabi.InputError, match="finished"):
        live.finish()

    failing = clabi.LiveTrace(ORIGIN, **GRID, is_cancelled=lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        for time in range(5):
            failing.push(time, u, u)
        failing.finish()


def test_python_can_end_during_a_live_trace():
    script = """
import clabi, numpy
live = clabi.LiveTrace((1, 1), indexing="xy", is_cancelled=bool)
for time in range(3):
    live.push(time, numpy.ones((9, 41)), numpy.zeros((9, 41)))
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (result.returncode, result.stderr) == (0, b"")


def test_bad_series_and_times_are_refused():
    u, v = uniform(UNEVEN)
    series = clabi.Series(UNEVEN, u, v, **GRID)
    moved = [clabi.VectorField(ONES, ONES, x=X + shift, y=Y) for shift in [0, 0.5]]
    for words, call in {
        "2 times, but .* has 3 snapshots": lambda: clabi.Series([0, 1], u, v, **GRID),
        "snapshots or components": lambda: clabi.Series([0, 1], (u[:2], v[:2]), **GRID),
        "must rise": lambda: clabi.Series([0, 2, 1], u, v, **GRID),
        "read_series": lambda: clabi.Series(UNEVEN, "flow.nc"),
        "snapshot 1: .*moving": lambda: moves(clabi.Series([0, 1], moved)),
        "snapshot 1: ": lambda: moves(clabi.Series([0, 1], [(ONES, ONES), (X, X)], **GRID)),
        "max_time has a unit": lambda: moves(series, max_time="3d"),
        "max_time .* a duration": lambda: moves(series, max_time="3 apples"),
        "start_time is a date": lambda: moves(series, start_time="2020-01-01"),
        "column of times": lambda: moves(series, {"x": [0], "y": [0], "t": [1]}, start_time=0),
        "trace a series": lambda: moves(series[0], start_time=0),
        "'forward' or 'backward'": lambda: clabi.ftle(series, 4, direction="both"),
        "use set_field": lambda: clabi.Tracer(series).set_vectors(ONES, ONES),
        "no snapshot was pushed": lambda: clabi.LiveTrace(ORIGIN).finish(),
    }.items():
        with pytest.raises(clabi.InputError, match=words):
            call()
