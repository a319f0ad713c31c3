"""clabi-streamlines under mpiexec gives the plain run's lines, and fails as one."""

import json
import os
import shutil
import signal
import subprocess
import time
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

BIN = Path(os.environ["CLABI_BIN"])
TOOL = BIN / "clabi-streamlines"
RANKS_PROGRAM = BIN.parent / "libexec" / "clabi" / "clabi-streamlines-mpi"
ON_RANKS = Path(__file__).parents[1] / "on-ranks"
FIELD = ["--example", "rotation", "--max-length", 4]
# One seed is outside, and one on the axis gives a single point.
JOB = [*FIELD, "--seed", "99,0,0", "--seed", "0,0,0", "--seed-random", 3000]

needs_mpi = pytest.mark.skipif(
    not RANKS_PROGRAM.exists() or not shutil.which(os.environ.get("MPIEXEC", "mpiexec")),
    reason="clabi was built without MPI, or there is no mpiexec",
)


def launch_words(*commands):
    """One rank for each command."""
    words = [word for command in commands for word in [":", "-n", 1, *command]]
    return [ON_RANKS, *map(str, words[1:])]


@pytest.fixture
def launch(tool):
    return lambda *commands, **options: tool(*launch_words(*commands), **options)


@pytest.fixture
def on_ranks(launch):
    return lambda count, *flags, **options: launch(*[[TOOL, *flags]] * count, **options)


@pytest.fixture
def lines_in(read_poly_data):
    """All that VTK finds in a file: its arrays' types, and each seed's bytes."""

    def read(path):
        data = read_poly_data(path)
        arrays = {
            (kind, group.GetArrayName(i)): np.array(group.GetArray(i))
            for kind, group in [("point", data.GetPointData()), ("cell", data.GetCellData())]
            for i in range(group.GetNumberOfArrays())
        } | {("point", "Points"): np.array(data.GetPoints().GetData())}
        cells = [
            np.array(group.GetConnectivityArray())[begin:end]
            for group in [data.GetVerts(), data.GetLines()]
            for offsets in [np.array(group.GetOffsetsArray())]
            for begin, end in pairwise(offsets)
        ]
        lines = sorted(
            (
                arrays["cell", "SeedIds"][cell],
                [
                    arrays[key][ids if key[0] == "point" else cell].tobytes()
                    for key in sorted(arrays)
                ],
            )
            for cell, ids in enumerate(cells)
        )
        return {key: array.dtype for key, array in arrays.items()}, lines

    return read


def pieces_of(index):
    return [piece.get("Source") for piece in ElementTree.parse(index).iter("Piece")]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def warnings_in(report):
    return [message for message in report["messages"] if message["severity"] == "warning"]


def our_messages(result):
    return [line for line in result.stderr.splitlines() if line.startswith("clabi-streamlines")]


@needs_mpi
def test_3_2_and_1_ranks_give_the_plain_run(streamlines, on_ranks, lines_in, tmp_path):
    flags = [*JOB, "--attributes", "speed", "--json"]
    plain = streamlines(*flags, "-o", "plain.vtp")
    expected = lines_in(tmp_path / "plain.vtp")
    index = tmp_path / "rotation.streamlines.pvtp"
    for count in [3, 2, 1]:
        # Over TCP as between machines, though on this one.
        result = on_ranks(count, *flags, env={"OMPI_MCA_btl": "self,tcp"} if count == 2 else {})
        assert lines_in(index) == expected
        assert len(pieces_of(index)) == count
        assert set(contents(tmp_path)) == {"plain.vtp", index.name, *pieces_of(index)}
        report = json.loads(result.stdout)
        for key in ["seeds", "lines", "points", "steps", "reasons"]:
            assert report[key] == json.loads(plain.stdout)[key]
        assert warnings_in(report) == warnings_in(json.loads(plain.stdout)) != []
        shares = [rank["seeds"] for rank in report["ranks"]]
        assert (len(shares), sum(shares)) == (count, 3002)
        assert min(shares) > 0
        assert result.stderr.count("the grid has") == 1
        assert result.stderr.count("seed 0 is at 99, 0, 0") == 1


@needs_mpi
@pytest.mark.parametrize(
    ("kind", "output"),
    [
        (["--pathlines", "--seed-random", 500, "--release-every", 1], "paths.nc"),
        (["--streaklines", "--seed-random", 50], "streaks.csv"),
        (["--ftle", "40,20"], "ftle.npz"),
    ],
)
def test_ranks_follow_a_series_as_the_plain_run_does(streamlines, on_ranks, tmp_path, kind, output):
    flags = ["--example", "double-gyre", "--max-time", 2, *kind]
    streamlines(*flags, "-o", f"plain-{output}")
    on_ranks(2, *flags, "-o", output)
    assert (tmp_path / output).read_bytes() == (tmp_path / f"plain-{output}").read_bytes()


@needs_mpi
def test_pieces_agree_with_an_empty_one_and_on_precision(streamlines, on_ranks, lines_in, tmp_path):
    np.save(tmp_path / "up.npy", np.broadcast_to([0.0, 0.0, 1.0], (5, 6, 33, 3)))
    # Alone, the lines by the grid's origin would need doubles, and the far ones floats.
    np.save(tmp_path / "seeds.npy", [[64.5, 1, 1], [90, 1, 1]])
    flags = ["up.npy", "--axis-order", "zyx", "--origin", "64,0,0", "--seeds", "seeds.npy"]
    flags += ["--attributes", "speed"]
    streamlines(*flags, "-o", "plain.vtp")
    name = 'a <b> & "c\'s" é.pvtp'
    report = json.loads(on_ranks(3, *flags, "-o", name, "--json").stdout)
    assert 0 in [rank["seeds"] for rank in report["ranks"]]
    assert lines_in(tmp_path / name) == lines_in(tmp_path / "plain.vtp")
    heads = [(tmp_path / piece).read_bytes() for piece in pieces_of(tmp_path / name)]
    assert all(b'"Float32" Name="Points"' in head and b"ReasonBackward" in head for head in heads)


@needs_mpi
@pytest.mark.parametrize("output", ["lines.vtp", "lines.csv"])
def test_single_files_are_the_plain_runs(streamlines, on_ranks, tmp_path, output):
    flags = [*JOB, "--attributes", "speed", "-o", output]
    flags += ["--picture", "lines.svg"] if output == "lines.vtp" else ["--explain", 5]
    plain = streamlines(*flags)
    expected = contents(tmp_path)
    for name in expected:
        (tmp_path / name).unlink()
    assert on_ranks(3, *flags).stdout == plain.stdout
    assert contents(tmp_path) == expected


@needs_mpi
@pytest.mark.parametrize(
    "flags", [["--version"], [*FIELD, "--info"], [*FIELD, "--evenly-spaced", 8, "-o", "even.csv"]]
)
def test_rank_0_alone_does_what_cannot_be_shared(streamlines, on_ranks, tmp_path, flags):
    printed = on_ranks(2, *flags).stdout
    written = contents(tmp_path)
    assert (printed, written) == (streamlines(*flags).stdout, contents(tmp_path))


FULL_DISK = ["bash", "-c", 'ulimit -S -f 16; exec "$@"', "-"]


@needs_mpi
@pytest.mark.parametrize(
    ("second", "status", "cause"),
    [
        ([TOOL, "missing.vtk"], 2, "missing.vtk"),
        ([TOOL, *JOB, "--no-such-flag"], 2, "--no-such-flag"),
        ([TOOL, *JOB, "--max-steps", 2], 2, "same arguments"),
        ([TOOL, *JOB, "--device", "no such device"], 3, "no such device"),
        ([*FULL_DISK, TOOL, *JOB], 3, "File too large"),
    ],
    ids=["file", "flag", "command", "device", "disk"],
)
def test_one_ranks_failure_ends_the_job(streamlines, launch, tmp_path, second, status, cause):
    streamlines(*JOB, "-o", "rotation.streamlines.pvtp")
    before = contents(tmp_path)
    # Shared memory is a file too, and would pass the limit.
    over_tcp = {"OMPI_MCA_btl": "self,tcp", "PMIX_MCA_gds": "hash"}
    last = our_messages(launch([TOOL, *JOB], second, status=status, env=over_tcp))[-1]
    assert "rank 1 on " in last
    assert cause in last
    assert contents(tmp_path) == before


@needs_mpi
def test_a_killed_rank_ends_the_job(streamlines, tmp_path):
    streamlines(*JOB, "-o", "lines.pvtp")
    before = contents(tmp_path)
    endless = [
        TOOL,
        "--example",
        "rotation",
        "--ends-only",
        "--max-length",
        1e9,
        "-o",
        "lines.pvtp",
    ]
    second = ["bash", "-c", 'echo pid $$ >&2; exec "$@"', "-", *endless]
    words = launch_words(endless, second)
    with subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as job:
        try:
            pid = next(int(line.split()[1]) for line in job.stderr if line.startswith("pid"))
            files = Path(f"/proc/{pid}/fd")
            while not any(tmp_path in Path(os.path.realpath(f)).parents for f in files.iterdir()):
                time.sleep(0.05)
            os.kill(pid, signal.SIGKILL)
            assert job.wait(timeout=120) != 0
        finally:
            job.terminate()
    # A file system without unnamed files keeps the hidden draft of a process that was killed.
    assert {name: data for name, data in contents(tmp_path).items() if name[0] != "."} == before


@needs_mpi
def test_a_launcher_that_mpi_does_not_know_is_refused(streamlines, tmp_path):
    step = {"SLURM_STEP_NUM_TASKS": "4", "SLURM_PROCID": "1", "OMPI_MCA_btl": "self"}
    step |= {"OMPI_MCA_ess_singleton_isolated": "1"}
    assert "4 ranks were started" in streamlines(*JOB, env=step, status=2).stderr
    assert not contents(tmp_path)


def test_a_plain_run_writes_one_piece(streamlines, lines_in, tmp_path):
    streamlines(*JOB, "-o", "plain.vtp")
    streamlines(*JOB, "-o", "kept.pvtp")
    # Its piece is not that of the index that has this name now.
    shutil.copy(tmp_path / "kept.pvtp", tmp_path / "lines.pvtp")
    streamlines(*JOB, "-o", "lines.pvtp")
    for name in ["kept.pvtp", "lines.pvtp"]:
        assert len(pieces_of(tmp_path / name)) == 1
        assert lines_in(tmp_path / name) == lines_in(tmp_path / "plain.vtp")


@pytest.mark.parametrize(
    "variables",
    [
        {},
        {"SLURM_JOB_ID": "7", "SLURM_NTASKS": "8", "SLURM_PROCID": "0"},
        {"SLURM_STEP_NUM_TASKS": "1", "PMIX_RANK": "0"},
        {"OMPI_COMM_WORLD_RANK": "1", "OMPI_COMM_WORLD_SIZE": "2", "CLABI_MPI": "0"},
    ],
)
def test_a_plain_run_never_loads_mpi(streamlines, tmp_path, variables):
    loaded = streamlines(*FIELD, env={"LD_DEBUG": "files", **variables}).stderr
    assert "libc.so" in loaded
    assert "libmpi" not in loaded
    assert set(contents(tmp_path)) == {"rotation.streamlines.vtp"}


def test_without_mpi_several_ranks_are_refused(tool, tmp_path):
    (tmp_path / "bin").mkdir()
    alone = shutil.copy(TOOL, tmp_path / "bin")
    for variables in [{"PMI_RANK": "0", "PMI_SIZE": "2"}, {"PMIX_RANK": "0"}]:
        assert "built without MPI" in tool(alone, *FIELD, env=variables, status=2).stderr
    tool(alone, *FIELD, env={"OMPI_COMM_WORLD_RANK": "0", "OMPI_COMM_WORLD_SIZE": "1"})
    assert len(pieces_of(tmp_path / "rotation.streamlines.pvtp")) == 1
