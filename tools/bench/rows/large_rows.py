"""Rows on large ABC fields. They need no peer, and also run alone: large_rows.py ROW [DEVICE]"""

import json
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from harness import PROGRAMS, ROOT, Array, Bench, require_same_work

PIP_PYTHON = ROOT / "build" / "peers" / "pip" / "bin" / "python"
COMPRESS = """
import h5py, numpy
v = numpy.load("abc.npy")
with h5py.File("abc.h5", "w") as file:
    file.create_dataset("v", data=v, chunks=(1, *v.shape[1:]), compression="gzip")
"""


def abc_vectors(size: int) -> Array:
    """Two periods along each axis, indexed by z, y and x."""
    angles = 4 * np.pi * np.arange(size) / (size - 1)
    z, y, x = np.meshgrid(angles, angles, angles, indexing="ij", sparse=True)
    vectors = np.empty((size, size, size, 3), np.float32)
    vectors[..., 0] = 3**0.5 * np.sin(z) + np.cos(y)
    vectors[..., 1] = 2**0.5 * np.sin(x) + 3**0.5 * np.cos(z)
    vectors[..., 2] = np.sin(y) + 2**0.5 * np.cos(x)
    return vectors


def report_of(bench: Bench, *flags: object) -> dict[str, Any]:
    report: dict[str, Any] = json.loads(bench.run(PROGRAMS / "clabi-streamlines", *flags, "--json"))
    return report


def whole_command(bench: Bench) -> None:
    """A command on 512^3 points and 100,000 seeds, against copying its input and its output"""
    np.save(bench.folder / "abc.npy", abc_vectors(128 if bench.quick else 512))
    tool = [PROGRAMS / "clabi-streamlines", "abc.npy", "--seed-random", bench.seeds(100_000)]

    def making(name: str, *command: object) -> float:
        (bench.folder / name).unlink(missing_ok=True)
        return bench.seconds_of(*command, name)

    runs: dict[str, Callable[[], float]] = {
        "clabi": partial(making, "lines.vtp", *tool, "--max-length", 250, "-o"),
        "cat": partial(bench.seconds_of, "sh", "-c", "cat abc.npy > /dev/null"),
        "cp": partial(making, "copy.vtp", "cp", "lines.vtp"),
        "clinfo -l": partial(bench.seconds_of, "clinfo", "-l"),
    }
    runs["clabi"]()
    seconds = bench.in_turns(runs, turns=5)
    print(", ".join(f"{name} {time:.2f} s" for name, time in seconds.items()))
    ratio = seconds["clabi"] / (sum(seconds.values()) - seconds["clabi"])
    text = f"the large command: {ratio:.2f} times the sum of the others"
    if bench.device == "cpu":
        print(text)
    else:
        bench.judge(f"{text}; target 1.5", ratio <= 1.5)


def evenly_in_a_volume(bench: Bench) -> None:
    """Evenly spaced lines in ABC flow on 512^3 points, 8 cells apart"""
    size = 128 if bench.quick else 512
    np.save(bench.folder / "abc.npy", abc_vectors(size))
    run = partial(report_of, bench, "abc.npy", "--evenly-spaced", 8)
    first = run()
    seconds = bench.in_turns({"trace": lambda: float(run()["seconds"]["trace"])})["trace"]
    print(f"{first['lines']} lines of {first['points']} points in {seconds:.2f} s")


def compressed_blocks(bench: Bench, python: Path = PIP_PYTHON) -> None:
    """HDF5 with a gzip chunk a level and a quarter resident, at 140^3 and 300^3 points"""
    sizes = (70, 150) if bench.quick else (140, 300)
    seconds = {}
    for size in sizes:
        vectors = abc_vectors(size)
        np.save(bench.folder / "abc.npy", vectors)
        bench.run(python, "-c", COMPRESS)
        whole = ["abc.h5", "--seed-random", 2000]
        limited = [*whole, "--memory-limit", vectors.nbytes // 4]
        points = {report_of(bench, *flags)["points"] for flags in (whole, limited)}
        require_same_work(len(points) == 1, f"the lines had {points} points")
        command = partial(bench.seconds_of, PROGRAMS / "clabi-streamlines")
        times = bench.in_turns(
            {"blocks": partial(command, *limited), "whole": partial(command, *whole)}
        )
        print(f"{size}^3: {times['blocks']:.2f} s by blocks, and {times['whole']:.2f} s in memory")
        seconds[size] = times["blocks"]
    data, time = (sizes[1] / sizes[0]) ** 3, seconds[sizes[1]] / seconds[sizes[0]]
    bench.judge(
        f"compressed HDF5 by blocks: {time:.1f} times the time for {data:.1f} times the data",
        time <= 1.2 * data,
    )


if __name__ == "__main__":
    rows: dict[str, Callable[[Bench], None]] = {
        "large-command": whole_command,
        "evenly-volume": evenly_in_a_volume,
        "hdf5-blocks": partial(compressed_blocks, python=Path(sys.executable)),
    }
    if len(sys.argv) not in (2, 3) or sys.argv[1] not in rows:
        sys.exit(f"usage: large_rows.py {'|'.join(rows)} [DEVICE]")
    with tempfile.TemporaryDirectory() as folder:
        device = sys.argv[2] if sys.argv[2:] else "cpu"
        rows[sys.argv[1]](Bench(Path(folder), fields=Path(), device=device, quick=False))
