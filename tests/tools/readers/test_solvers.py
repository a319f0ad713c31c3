"""The formats that clabi-streamlines reads with VTK's readers."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from solver_files import (
    Plot3d,
    box,
    centres,
    shear,
    write_amrex,
    write_flash,
    write_fluent,
    write_openfoam,
)

BIN = Path(os.environ["CLABI_BIN"])
READER = BIN.parent / "libexec" / "clabi" / "clabi-vtk-reader"
EDGES = [0, 0.1, 0.3, 0.6, 1, 1.5, 1.8, 2]
GRADED = box(EDGES, EDGES, [0, 0.5, 1, 1.5, 2])
HALVES = [GRADED[:, :, :5], GRADED[:, :, 4:]]


@pytest.fixture
def run(streamlines, tmp_path):
    """Runs the tool, and checks that it neither leaves nor names a temporary file."""
    if not READER.exists():
        pytest.skip("the build has no VTK, and so no clabi-vtk-reader")
    scratch = tmp_path / "scratch"
    scratch.mkdir()

    def run(*arguments, **options):
        result = streamlines(*arguments, env={"TMPDIR": str(scratch)}, **options)
        assert list(scratch.iterdir()) == []
        assert str(scratch) not in result.stdout + result.stderr
        return result

    return run


@pytest.fixture
def info(run):
    def read(*arguments):
        told = json.loads(run(*arguments, "--info", "--json").stdout)
        told["ranges"] = {array["name"]: array["range"] for array in told["arrays"]}
        told["texts"] = {message["code"]: message["text"] for message in told["messages"]}
        return told

    return read


@pytest.fixture
def check_parabola(run, tmp_path):
    def check(*files, end=2.0, z=0.9):
        run(*files, "--seed", f"0.2,0.4,{z}", "--direction", "forward", "-o", "line.csv")
        x, y = np.loadtxt(tmp_path / "line.csv", delimiter=",", skiprows=1, usecols=(1, 2)).T
        assert x[-1] == pytest.approx(end, abs=1e-4)
        # Cell data is exact only away from the outermost cells.
        inside = x <= 1.75
        np.testing.assert_allclose(y[inside], 0.39 + x[inside] ** 2 / 4, atol=2e-3)

    return check


def test_openfoam_gives_its_last_time_unless_another_is_selected(info, run, tmp_path):
    write_openfoam(tmp_path / "run", GRADED, [1, 2, 10])
    (tmp_path / "run/case.foam").touch()
    fastest = np.linalg.norm(shear(centres(GRADED)), axis=1).max()
    last = info("run/case.foam")
    assert last["dimensions"] == {"time": 3}
    assert last["ranges"]["U"][1] == pytest.approx(10 * fastest)
    assert "time is at 10, the last of its 3" in last["texts"]["last_of_several"]
    second = info("run", "--select", "time=1")
    assert second["ranges"]["U"][1] == pytest.approx(2 * fastest)
    assert "is at 2" in second["texts"]["time_selected"]
    assert "last_of_several" not in second["texts"]
    assert "0 to 2" in run("run", "--select", "time=3", status=2).stderr


def test_a_decomposed_case_is_read_where_it_is_ahead(check_parabola, info, tmp_path):
    write_openfoam(tmp_path / "run", GRADED, [0])
    for rank, half in enumerate(HALVES):
        write_openfoam(tmp_path / f"run/processor{rank}", half, [0, 5])
    assert "time is at 5" in info("run")["texts"]["last_of_several"]
    check_parabola("run")


def test_two_cases_are_blocks_and_each_may_warn(check_parabola, info, tmp_path):
    for name, half in zip("ab", HALVES, strict=True):
        write_openfoam(tmp_path / name, half, [0, 5])
    assert "time is at 5" in info("a", "b")["texts"]["last_of_several"]
    check_parabola("a", "b")


def test_errors_name_the_users_file(run, tmp_path):
    write_openfoam(tmp_path / "run", GRADED, [1])
    for flags in [["--vectors", "wind"], ["--attributes", "wind,time"]]:
        error = run("run", *flags, status=2).stderr
        assert "run: " in error and "'wind'" in error and "'U'" in error


@pytest.mark.parametrize("name", ["1/U", "constant/polyMesh/points", "constant/polyMesh/faces"])
def test_a_case_that_is_cut_short_is_refused(run, tmp_path, name):
    write_openfoam(tmp_path / "run", GRADED, [1])
    file = tmp_path / "run" / name
    file.write_bytes(file.read_bytes()[:1000])
    error = run("run", status=2).stderr
    assert "an OpenFOAM case" in error and name in error


def test_files_that_vtk_would_read_past_the_end_of_are_refused(run, tmp_path):
    write_amrex(tmp_path / "plt")
    write_fluent(tmp_path / "a.cas", tmp_path / "a.dat", GRADED)
    for name, part in [("plt", "plt/Level_1/Cell_D_00000"), ("a.cas", "a.dat")]:
        (tmp_path / part).write_bytes((tmp_path / part).read_bytes()[:-8])
        error = run(name, status=2).stderr
        assert part in error and "cut short" in error


def test_a_real_exodus_file_that_is_cut_short_is_refused(run, real_field, tmp_path):
    (tmp_path / "a.e").write_bytes(real_field("convection_moose.e").read_bytes()[:-9000])
    assert "cut short" in run("a.e", status=2).stderr


LAYOUTS = [
    Plot3d(""),
    Plot3d("", counted=False, iblank=True),
    Plot3d("", axes=2),
    Plot3d(">f4", counted=False),
    Plot3d("<f4", iblank=True),
    Plot3d("<f4", counted=False, axes=2, iblank=True),
    Plot3d("<f8", axes=2),
    Plot3d(">f8", markers=True, iblank=True),
    Plot3d("<f4", markers=True, counted=False),
    Plot3d("<f8", markers=True, overflow=True),
]


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_plot3d_is_read_in_any_layout(info, tmp_path, layout):
    blocks = HALVES if layout.counted else [GRADED]
    layout.write(tmp_path / "a", tmp_path / "b", [b[:1] if layout.axes == 2 else b for b in blocks])
    told = info("b", "a")
    # One block along the axes becomes a grid, whose bounds take in its masked cells.
    x = 1.5 if layout.iblank and layout.counted else 2
    assert told["bounds"] == pytest.approx([0, x, 0, 2, 0, 2 if layout.axes == 3 else 0])
    assert told["ranges"]["Density"] == [2, 4]
    assert told["ranges"]["Velocity"][0] == pytest.approx(1)
    assert "'Velocity'" in " ".join(told["texts"].values())


def test_a_plot3d_line_crosses_blocks_and_ends_at_blanked_cells(check_parabola, tmp_path):
    Plot3d(iblank=True).write(tmp_path / "a.xyz", tmp_path / "a.q", HALVES)
    check_parabola("a.xyz", "a.q", end=1.5)


def test_plot3d_functions_can_be_the_vectors(check_parabola, tmp_path):
    layout = Plot3d(counted=False)
    layout.write(tmp_path / "a.xyz", tmp_path / "a.q", [GRADED])
    flow = shear(GRADED).reshape(-1, 3).T
    (tmp_path / "a.f").write_bytes(layout.record(np.array([8, 8, 5, 3]), flow))
    check_parabola("a.xyz", "a.f", "--vectors", "Function0,Function1,Function2")


def test_plot3d_files_that_do_not_belong_together_are_refused(run, tmp_path):
    Plot3d().write(tmp_path / "a.xyz", tmp_path / "a.q", HALVES)
    Plot3d().write(tmp_path / "b.xyz", tmp_path / "b.q", [GRADED])
    (tmp_path / "cut.q").write_bytes((tmp_path / "a.q").read_bytes()[:-4])
    for files in [["a.xyz"], ["a.q"], ["a.xyz", "b.q"], ["a.xyz", "a.q", "a.q"]]:
        assert "one grid and one solution" in run(*files, status=2).stderr
    assert "cut.q fits no layout" in run("a.xyz", "cut.q", status=2).stderr


def test_fluent_takes_its_data_beside_the_case_or_by_name(check_parabola, info, run, tmp_path):
    write_fluent(tmp_path / "a.cas", tmp_path / "a-100.dat", GRADED)
    check_parabola("a-100.dat", "a.cas")
    assert "a.dat is missing" in run("a.cas", status=2).stderr
    (tmp_path / "a-100.dat").rename(tmp_path / "a.dat")
    assert info("a.cas")["ranges"]["X_VELOCITY"] == [1, 1]


def test_amrex_is_read_to_its_finest_level(check_parabola, run, tmp_path):
    write_amrex(tmp_path / "plt00000")
    check_parabola("plt00000/Header")
    assert str(2 * 8**3 - 4**3) in run("plt00000/", "--info").stdout


def test_only_the_leaves_of_a_flash_file_are_traced(check_parabola, tmp_path):
    write_flash(tmp_path / "run_hdf5_plt_cnt_0001")
    check_parabola("run_hdf5_plt_cnt_0001")


@pytest.fixture
def lone_tool(tmp_path):
    """A copy of the tool without the reader. Returns it and the reader's place."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "case.foam").touch()
    return shutil.copy(BIN / "clabi-streamlines", tmp_path / "bin"), tmp_path / "bin" / READER.name


def stand_in(reader, script):
    reader.write_text(f"#!/bin/sh\n{script}\n")
    reader.chmod(0o755)


def test_without_the_reader_the_error_gives_the_command(tool, lone_tool):
    error = tool(lone_tool[0], "case.foam", status=2).stderr
    assert "case.foam: it is an OpenFOAM case" in error and "tools/quickstart readers" in error


def test_a_crash_of_the_reader_is_an_error(tool, lone_tool, tmp_path):
    stand_in(lone_tool[1], "kill -SEGV $$")
    error = tool(lone_tool[0], "case.foam", status=2, env={"TMPDIR": str(tmp_path)}).stderr
    assert "case.foam" in error and "Segmentation fault" in error
    assert list(tmp_path.glob("clabi-*")) == []


def test_an_interruption_leaves_no_temporary_folder(lone_tool, tmp_path):
    stand_in(lone_tool[1], "touch started; while kill -0 $PPID; do sleep 0.1; done")
    env = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([lone_tool[0], "case.foam"], cwd=tmp_path, env=env) as process:
        while not (tmp_path / "started").exists():
            assert process.poll() is None
            time.sleep(0.01)
        folders = list(tmp_path.glob("clabi-*"))
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    assert len(folders) == 1 and not folders[0].exists()


FIN = "fin_2block_plot3d/multi-"
REAL = [
    ["cavity_openfoam/case.foam"],
    ["column_openfoam_binary"],
    ["cylinder_openfoam_poly"],
    ["cavity_ensight/cavity.case"],
    ["cavity_ensight/cavity_with_quotes_in_filenames.case"],
    ["channel_12block.cgns"],
    ["convection_moose.e"],
    ["enzo_amr/moving7_0010.hierarchy"],
    ["enzo_amr/moving7_0010"],
    ["lox_post_plot3d/postq.bin", "lox_post_plot3d/postxyz.bin"],
    *([f"{FIN}{kind}.xyz", f"{FIN}{kind}.q"] for kind in ["ascii", "bin", "bin-C", "bin-2D"]),
]


@pytest.mark.parametrize("names", REAL, ids=lambda names: names[0])
def test_a_real_file_traces(run, real_field, tmp_path, names):
    run(*map(real_field, names), "--seed-random", 20, "--max-steps", 50, "-o", "a.npz")
    points = np.load(tmp_path / "a.npz")["points"]
    assert len(points) >= 40 and np.isfinite(points).all()


def test_the_real_plot3d_text_is_the_same_field_as_the_binary(info, real_field):
    text, binary = (
        info(real_field(f"{FIN}{kind}.xyz"), real_field(f"{FIN}{kind}.q"))
        for kind in ["ascii", "bin"]
    )
    assert text["bounds"] == pytest.approx(binary["bounds"], abs=1e-5)
    assert text["ranges"]["Velocity"] == pytest.approx(binary["ranges"]["Velocity"], abs=1e-4)


def test_the_real_xdmf_that_vtk_cannot_read_is_refused(run, real_field):
    name = real_field("fracture_ogs_xdmf/2D_single_fracture_HT_2D_single_fracture.xdmf")
    error = run(name, status=2).stderr
    assert str(name) in error and "XDMF" in error
