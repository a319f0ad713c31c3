"""clabi-streamlines as a user meets it."""

import csv
import json
import os
import re
import resource
import subprocess
from pathlib import Path

import numpy as np
import pytest
from small_fields import write_constant_field

CIRCLE = ["--example", "rotation", "--seed", "10,0,0", "--step", "0.5", "--max-length", "10"]


def test_a_file_alone_is_enough(streamlines, tmp_path):
    (tmp_path / "data").mkdir()
    result = streamlines(write_constant_field(tmp_path / "data" / "flow.vtk", "1 0 0"))
    assert (tmp_path / "flow.streamlines.vtp").exists()
    assert result.stdout == ""
    for choice in [
        "the vectors are 'v'",
        "1000 random",
        "2000 left_domain",
        "flow.streamlines.vtp",
    ]:
        assert choice in result.stderr


def test_csv_npz_and_json_describe_the_same_lines(streamlines, tmp_path):
    seeds = ["--seed", "99,0,0", "--seed", "-15,-15,0"]
    summary = json.loads(streamlines(*CIRCLE, *seeds, "-o", "l.npz", "--json").stdout)
    streamlines(*CIRCLE, *seeds, "-o", "l.csv")
    lines = np.load(tmp_path / "l.npz")
    points, offsets = lines["points"], lines["offsets"]
    angles = np.linspace(-1, 1, 41)
    circle = np.column_stack([10 * np.cos(angles), 10 * np.sin(angles), 0 * angles])
    assert offsets[:3].tolist() == [0, 41, 41]
    np.testing.assert_allclose(points[:41], circle, atol=1e-4)
    assert lines["reason_forward"].tolist() == lines["reason_backward"].tolist() == [4, 2, 1]

    with (tmp_path / "l.csv").open() as file:
        header, *rows = csv.reader(file)
    assert header == ["seed", "x", "y", "z", "reason"]
    assert [[float(x) for x in row[1:4]] for row in rows] == points.tolist()
    assert [int(row[0]) for row in rows] == np.repeat([0, 1, 2], np.diff(offsets)).tolist()
    assert {i: row[4] for i, row in enumerate(rows) if row[4]} == {
        0: "max_length",
        40: "max_length",
        41: "left_domain",
        len(rows) - 1: "left_domain",
    }

    assert (summary["seeds"], summary["lines"]) == (3, 2)
    assert (summary["points"], summary["steps"]) == (len(points), len(points) - 2)
    assert summary["reasons"] == {"left_domain": 2, "seed_outside": 1, "max_length": 2}
    assert list(summary["seconds"]) == ["read", "build", "upload", "trace", "write"]


@pytest.mark.parametrize(
    ("flags", "end", "reason"),
    [
        ("--direction backward", [0, 1, 1], 1),
        ("--direction forward --bounds -9,2.5,-inf,inf,0,4", [2.5, 1, 1], 1),
        ("--direction forward --step 0.5 --max-steps 3", [2.5, 1, 1], 5),
        ("--direction forward --time-step 0.1 --max-steps 5 --vector-scale 2", [3, 1, 1], 5),
        ("--direction forward --min-step 0.5 --max-step 0.5 --max-steps 2", [2, 1, 1], 5),
        ("--direction forward --tolerance 1e-6 --integrator rk4 --max-length 2", [3, 1, 1], 4),
        ("--direction forward --min-speed 2", [1, 1, 1], 6),
        ("--direction forward --origin -1,0,0 --spacing 3,1,1", [11, 1, 1], 1),
    ],
)
def test_flags_reach_the_tracer(streamlines, tmp_path, flags, end, reason):
    field = write_constant_field(tmp_path / "f.vtk", "2 0 0")
    assert streamlines(field, "--seed", "1,1,1", *flags.split(), "-o", "l.npz").stdout == ""
    lines = np.load(tmp_path / "l.npz")
    np.testing.assert_allclose(lines["points"][-1], end, atol=1e-5)
    assert sorted([lines["reason_forward"][0], lines["reason_backward"][0]]) == [0, reason]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "name a field file"),
        ("missing.vtk", "No such file"),
        ("--example nothing", "tornado"),
        ("--example abc f.vtk", "--example does not go with FIELD"),
        ("--example abc --vectors v", "--example does not go with --vectors"),
        ("--example abc --step 1 --tolerance 1e-3", "--step does not go with --tolerance"),
        ("--example abc --step 1 --time-step 1", "--step does not go with --time-step"),
        (
            "--example abc --min-step 2 --max-step 1",
            "--min-step is 2; it must be at most --max-step",
        ),
        ("--example abc --time-step 1e-30", "--time-step"),
        ("--example abc --bounds 1,0,0,1,0,1", "least x of --bounds"),
        ("--example abc --direction up", "--direction"),
        ("--example abc --periodic w", "--periodic"),
        ("--example abc --attributes time,,speed", "--attributes is"),
        ("--example abc --attributes vorticty", "velocity and vorticity"),
        ("--example abc --evenly-spaced 3 --explain 0", "--explain does not go with"),
        ("--example abc --colour red", "--colour"),
        ("--example abc --color-by time", "add --picture"),
        ("--example abc --picture p.svg --view 0,100", "--view is 0,100"),
        ("missing.vtk --picture p.jpg", ".png, .svg, .pdf or .html"),
        ("missing.vtk --picture nowhere/p.svg", "folder that exists"),
        ("missing.vtk -o lines.txt", ".vtp, .vtk, .csv, .npz or .nc"),
        ("missing.vtk -o nowhere/lines.vtp", "folder that exists"),
    ],
)
def test_bad_input_is_status_2_with_its_cause(streamlines, tmp_path, arguments, cause):
    assert cause in streamlines(*arguments.split(), status=2).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("value", ["-1", "nan"])
@pytest.mark.parametrize(
    "flag",
    [
        "--tolerance",
        "--min-step",
        "--max-step",
        "--step",
        "--time-step",
        "--max-length",
        "--max-steps",
        "--min-speed",
        "--evenly-spaced",
        "--seed-random",
        "--explain",
    ],
)
def test_a_negative_or_nan_parameter_is_refused_by_its_flag(streamlines, flag, value):
    refusal = streamlines("missing.vtk", flag, value, status=2).stderr
    assert re.match(f"clabi-streamlines: {flag} (is|has) '?{value}", refusal)


@pytest.mark.parametrize("flag", ["--origin", "--spacing", "--vector-scale"])
def test_a_bad_flag_is_not_blamed_on_the_file(streamlines, tmp_path, flag):
    field = write_constant_field(tmp_path / "f.vtk", "1 0 0")
    refusal = streamlines(field, flag, "inf" if "scale" in flag else "inf,1,1", status=2).stderr
    assert refusal.startswith(f"clabi-streamlines: {flag} is inf")


def test_the_input_is_never_overwritten(streamlines, tmp_path):
    before = write_constant_field(tmp_path / "f.vtk", "1 0 0").read_text()
    (tmp_path / "link.vtk").symlink_to("f.vtk")
    assert "replace the input" in streamlines("f.vtk", "-o", "link.vtk", status=2).stderr
    assert (tmp_path / "f.vtk").read_text() == before


@pytest.mark.parametrize("name", ["lines.vtp", "lines.vtk", "lines.csv", "lines.npz"])
def test_a_failed_write_leaves_the_old_file_whole(streamlines, tmp_path, name):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8 << 20, 8 << 20))

    (tmp_path / name).write_text("old")
    many = ["--example", "rotation", "--seed-random", "3000", "--step", "0.25", "-o", name]
    result = streamlines(*many, status=3, preexec_fn=limit_file_size)
    assert "File too large" in result.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


def test_an_output_that_is_a_link_stays_one(streamlines, tmp_path):
    (tmp_path / "real.csv").write_text("old")
    (tmp_path / "real.csv").chmod(0o640)
    (tmp_path / "link.csv").symlink_to("real.csv")
    streamlines(*CIRCLE, "-o", "link.csv")
    assert (tmp_path / "link.csv").is_symlink()
    assert (tmp_path / "real.csv").read_text().startswith("seed,")
    assert (tmp_path / "real.csv").stat().st_mode & 0o777 == 0o640


def test_without_a_driver_it_says_how_to_get_one(streamlines, tmp_path):
    nothing = {"OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": ""}
    for arguments in [CIRCLE, ["--list-devices"]]:
        assert "pocl-opencl-icd" in streamlines(*arguments, status=3, env=nothing).stderr


def test_pocl_without_a_cache_folder_is_not_taken_for_a_missing_driver(streamlines):
    homeless = {"POCL_CACHE_DIR": "/dev/null/pocl", "HOME": "/dev/null", "CLABI_DEVICE": "pocl"}
    message = streamlines(*CIRCLE, status=3, env=homeless).stderr
    assert "POCL_CACHE_DIR" in message
    assert "Install a driver" not in message


def test_a_platform_with_no_device_is_passed_over(streamlines):
    if not Path("/etc/OpenCL/vendors/rusticl.icd").exists():
        pytest.skip("Mesa's platforms, which have no device here, are not installed")
    listing = streamlines("--list-devices", "--json", env={"RUSTICL_ENABLE": ""}).stdout
    platforms = {device["platform"] for device in json.loads(listing)}
    assert platforms
    assert "rusticl" not in platforms


def test_the_device_flag_beats_the_variable(streamlines):
    absent = {"CLABI_DEVICE": "abacus"}
    assert "'abacus'" in streamlines(*CIRCLE, status=3, env=absent).stderr
    first = json.loads(streamlines("--list-devices", "--json").stdout)[0]
    used = json.loads(streamlines(*CIRCLE, "--device", "0", "--json", env=absent).stdout)["device"]
    assert first["name"] in used


def test_help_version_and_info(streamlines, tmp_path):
    assert "Examples:" in streamlines("--help").stdout
    assert streamlines("--version").stdout.startswith("clabi-streamlines ")
    info = streamlines(write_constant_field(tmp_path / "f.vtk", "3 0 4"), "--info").stdout
    assert "5 x 5 x 5" in info
    assert "v: 3 components on points, magnitudes 5 to 5" in info


def test_memory_follows_the_points_and_not_the_step_limit(tmp_path):
    def peak_megabytes(seeds):
        flags = f"--example rotation --seed-random {seeds} --step 0.25 --max-length 1.25 --quiet"
        program = Path(os.environ["CLABI_BIN"]) / "clabi-streamlines"
        process = subprocess.Popen(
            [program, *flags.split(), "--max-steps", "1000000"], cwd=tmp_path
        )
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss / 1024

    peak_megabytes(100_000)  # the compiler's memory is not the tracer's
    assert peak_megabytes(100_000) < peak_megabytes(10) + 200


def test_explain_prints_the_kernels_own_account_of_a_line(streamlines, tmp_path):
    flags = [
        "--example",
        "rotation",
        "--seed",
        "99,0,0",
        "--seed",
        "0.4,0.3,3",
        "--max-length",
        "2",
    ]
    story = streamlines(*flags, "--tolerance", "1e-6", "--explain", "1", "-o", "l.npz").stdout
    points = np.load(tmp_path / "l.npz")["points"]
    seed_place = np.linalg.norm(points - [0.4, 0.3, 3], axis=1).argmin()
    for direction, line in [("forward", points[seed_place:]), ("backward", points[seed_place::-1])]:
        records = [row for row in story.splitlines() if row.startswith(direction)]
        assert records[1].startswith(f"{direction} 1: rejected, step 0.25, error ")
        assert records[-1].startswith(f"{direction} {len(line) - 1}: position ")
        assert records[-1].endswith("ends: max_length")
        pattern = r"(\d+): position (\S+) (\S+) (\S+), speed (\S+), step (\S+), error (\S+)"
        steps = np.array(re.findall(pattern, "\n".join(records)), dtype=float)
        np.testing.assert_allclose(steps[:, 1:4], line[steps[:, 0].astype(int)], atol=1e-5)
        np.testing.assert_allclose(steps[:, 4], 0.5, atol=1e-4)
        chords = np.linalg.norm(np.diff(line, axis=0), axis=1)
        np.testing.assert_allclose(steps[:, 5], chords[: len(steps)], rtol=1e-2)
        assert len(steps) >= len(line) - 2
        assert steps[:, 6].max() <= 1e-6

    outside = json.loads(streamlines(*flags, "--explain", "0", "--json").stdout)["explanation"]
    assert outside == ["forward 0, ends: seed_outside", "backward 0, ends: seed_outside"]
    assert "0 to 1" in streamlines(*flags, "--explain", "2", status=2).stderr
