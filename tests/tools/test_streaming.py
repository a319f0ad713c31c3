"""clabi-streamlines when the lines come in many batches."""

import json
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from small_fields import write_constant_field

CIRCLES = ["--example", "rotation", "--step", "0.25", "--direction", "forward"]


def program():
    return Path(os.environ["CLABI_BIN"]) / "clabi-streamlines"


def test_counts_and_warnings_cover_all_batches(streamlines, tmp_path):
    # Their 36 MB of points are several batches under the limit.
    angles = np.linspace(0, 6, 6000)
    seeds = np.column_stack([10 * np.cos(angles), 10 * np.sin(angles), 0 * angles])
    seeds[[5000, 5999], 0] = 99
    seeds[[7, 5500]] = 0
    np.save(tmp_path / "seeds.npy", seeds)
    flags = ["--seeds", "seeds.npy", "--max-steps", "500", "--memory-limit", "24M"]
    result = streamlines(*CIRCLES, *flags, "-o", "l.npz", "--json")
    run = json.loads(result.stdout)
    assert (run["seeds"], run["lines"], run["points"]) == (6000, 5998, 5996 * 501 + 2)
    assert run["reasons"] == {"seed_outside": 2, "max_steps": 5996, "stagnant": 2}
    assert "2 of 6000 seeds gave no line" in result.stderr
    assert "seed 5000 is at 99," in result.stderr
    assert "2 of 6000 seeds did not move" in result.stderr
    lines = np.load(tmp_path / "l.npz")
    inside = np.diff(lines["offsets"]) > 0
    firsts = lines["points"][lines["offsets"][:-1][inside]]
    np.testing.assert_allclose(firsts, seeds[inside], atol=1e-5)


def test_memory_does_not_follow_the_file(tmp_path):
    def peak_megabytes(seeds):
        flags = ["--seed-line", f"5,0,0,12,0,0,{seeds}", "--max-steps", "1000", "-q"]
        command = [program(), *CIRCLES, *flags, "--memory-limit", "32M", "-o", "l.vtp"]
        _, status, usage = os.wait4(subprocess.Popen(command, cwd=tmp_path).pid, 0)
        assert status == 0
        return usage.ru_maxrss / 1024

    peak_megabytes(10)  # the compiler's memory is not the tracer's
    assert peak_megabytes(10) + 100 > peak_megabytes(20_000)
    assert (tmp_path / "l.vtp").stat().st_size > 320e6
    (tmp_path / "l.vtp").unlink()


@pytest.mark.parametrize("name", ["l.vtp", "l.csv"])
def test_a_full_disk_leaves_the_old_file_whole(tmp_path, name):
    def on_small_disk(script):
        mount = "mount -t tmpfs -o size=2m tmpfs disk && cd disk && "
        command = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount + script]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    (tmp_path / "disk").mkdir()
    if on_small_disk("true").returncode != 0:
        pytest.skip("a small tmpfs cannot be mounted here")
    trace = shlex.join([str(program()), *CIRCLES, "--seed-random", "2000", "-o", name])
    result = on_small_disk(f"echo old > {name}; {trace}; echo $?; ls -A; cat {name}")
    assert result.stdout.split() == ["3", name, "old"]
    assert f"writing {name} failed: No space left on device; free some space" in result.stderr


def test_ctrl_c_while_it_writes_leaves_the_old_file_whole(tmp_path):
    def has_written(process):
        files = Path(f"/proc/{process.pid}/fd").iterdir()
        try:
            return any(tmp_path in f.readlink().parents and f.stat().st_size > 1e6 for f in files)
        except FileNotFoundError:
            return False

    (tmp_path / "l.vtp").write_text("old")
    flags = ["--seed-random", "1000000", "--max-steps", "1000", "-o", "l.vtp"]
    with subprocess.Popen([program(), *CIRCLES, *flags], cwd=tmp_path) as process:
        while process.poll() is None and not has_written(process):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("l.vtp", "old")]


def test_a_memory_limit_is_a_size(streamlines, tmp_path):
    field = write_constant_field(tmp_path / "f.vtk", "1 0 0")
    for size in ["2000000000", "2G", "2gb", "2GiB", "500M", "1.5G", "2e9", "64 MB"]:
        streamlines(field, "--info", "--memory-limit", size)
    for size in ["0", "-1G", "G", "2X", "2GG", "1,5G", "nan", "1e30", "0.2"]:
        message = streamlines(field, "--info", "--memory-limit", size, status=2).stderr
        assert f"--memory-limit is '{size}'; it takes a size" in message
