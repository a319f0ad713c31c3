"""The rows that time whole programs."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import peers
from harness import PROGRAMS, Bench, Lines, require_same_work
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

TOOL = PROGRAMS / "clabi-streamlines"


def read_lines(path: Path) -> Lines:
    reader = vtkXMLPolyDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    return peers.lines_of(reader.GetOutput())


def times_pyvista(bench: Bench, flags: list[object], length: float) -> float:
    """How many times as fast the tool is. `flags` begin with the field; seeds.npy has its seeds."""
    script = [sys.executable, Path(__file__).with_name("pyvista_script.py"), flags[0], "seeds.npy"]
    runs: dict[str, Callable[[], float]] = {
        "clabi": lambda: bench.seconds_of(TOOL, *flags, "-o", "clabi.vtp"),
        "PyVista": lambda: bench.seconds_of(
            *script, length, "PyVista.vtp", VTK_SMP_BACKEND_IN_USE=peers.thread_backend()
        ),
    }
    for warm_up in runs.values():
        warm_up()
    seconds = bench.in_turns(runs, turns=5)
    lines = {name: read_lines(bench.folder / f"{name}.vtp") for name in runs}
    lengths = {name: lines[name].length() for name in runs}
    for name in runs:
        work = f"{len(lines[name].points)} points, a total length of {lengths[name]:.0f}"
        print(f"{name:<9}{seconds[name]:>7.3f} s  {work}")
    # VTK's lines fall short of their limit, but gain length as they bounce about in sinks.
    part = lengths["PyVista"] / lengths["clabi"]
    require_same_work(0.4 < part < 1.25, f"PyVista's lines have {part:.0%} of our total length")
    return seconds["PyVista"] / seconds["clabi"]


def against_pyvista(bench: Bench) -> None:
    """The whole command on carotid.vtk, 2,000 seeds both ways for 20, against a PyVista script"""
    length, target = 20, 10
    flags = [bench.real_field("carotid.vtk"), "--seed-random", 2000, "--max-length", length]
    np.save(bench.folder / "seeds.npy", bench.our_lines(*flags, "--direction", "forward").firsts())
    ratio = times_pyvista(bench, flags, length)
    bench.judge(f"the whole command: {ratio:.1f} times PyVista; target {target}", ratio >= target)


def start_up(bench: Bench) -> None:
    """A command with 10 seeds against `clinfo -l`, and the same with empty caches"""
    target = 0.15
    command = [TOOL, "--example", "tornado", "--seed-random", 10, "-o", "ten.vtp"]

    def cold(*mix: object) -> float:
        """Times the command with empty caches, or else with these options after it."""
        with tempfile.TemporaryDirectory() as empty:
            caches = {"CLABI_CACHE_DIR": f"{empty}/clabi", "POCL_CACHE_DIR": f"{empty}/pocl"}
            first = bench.seconds_of(*command, **caches)
            return bench.seconds_of(*command, *mix, **caches) if mix else first

    bench.run(*command)
    seconds = bench.in_turns(
        {
            "warm": lambda: bench.seconds_of(*command),
            "clinfo -l": lambda: bench.seconds_of("clinfo", "-l"),
        },
        turns=15,
    ) | bench.in_turns(
        {
            "cold": cold,
            "new mix": lambda: cold("--integrator", "rk2"),
            "attributes": lambda: cold("--attributes", "time,vorticity"),
        }
    )
    for name, time in seconds.items():
        print(f"{name:<10}{time:>7.3f} s")
    more = seconds["warm"] - seconds["clinfo -l"]
    bench.judge(
        f"a warm start: {more:.3f} s more than clinfo -l ({seconds['cold']:.1f} s cold); "
        f"target {target} s",
        more <= target,
    )
    for name, most in [("cold", 2.5), ("new mix", 1.5)]:
        bench.judge(f"{name}: {seconds[name]:.1f} s; target {most} s", seconds[name] <= most)


def launch(bench: Bench) -> None:
    """A kernel's launch through clabi, against the same calls through CLHPP"""
    print(bench.run(PROGRAMS / "clabi-bench-launch"), end="")
