"""The row for MPI ranks. It needs only NumPy, and also runs alone: ranks_row.py [PROGRAMS]"""

import json
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from harness import PROGRAMS, ROOT, Bench, RowSkipped, require_same_work

JOBS: dict[str, tuple[list[object], float]] = {
    # The flags, and the seconds for which one rank is to trace.
    "ends": (["--periodic", "xyz", "--max-length", 200, "--ends-only"], 6),
    "lines": (["--periodic", "xyz", "--max-length", 200], 1),
}


def cores() -> list[int]:
    """Those that we may use, with the second threads of any core last."""

    def is_second_thread(core: int) -> bool:
        siblings = Path(f"/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list")
        text = siblings.read_text() if siblings.exists() else str(core)
        return int(text.replace("-", ",").split(",")[0]) != core

    return sorted(sorted(os.sched_getaffinity(0)), key=is_second_thread)


def run_job(bench: Bench, tool: Path, ranks: int, flags: list[object]) -> dict[str, Any]:
    """The tool's report, with the seconds of the whole command. Each rank has one core."""
    command = [tool, "--example", "abc", *flags, "--json", "--quiet", "-o", "ranks.pvtp"]
    words: list[object] = []
    for core in cores()[:ranks]:
        words += [":", "-n", 1, "taskset", "-c", core, *command]
    start = time.perf_counter()
    printed = bench.run(ROOT / "tests" / "on-ranks", "--bind-to", "none", *words[1:])
    report: dict[str, Any] = json.loads(printed)
    report["seconds"]["whole"] = time.perf_counter() - start
    for written in bench.folder.glob("ranks*vtp"):
        written.unlink()
    return report


def measure(bench: Bench, tool: Path, name: str) -> dict[int, dict[str, float]]:
    """Prints one job's table, and returns the best seconds for each count of ranks."""
    flags, seconds = JOBS[name]
    trial = run_job(bench, tool, 1, [*flags, "--seed-random", 4000])
    seeds = bench.seeds(int(4000 * seconds / trial["seconds"]["trace"]))
    counts = [count for count in [1, 2, 4, 8, 16] if count <= len(cores())]
    turns = [
        [run_job(bench, tool, count, [*flags, "--seed-random", seeds]) for count in counts]
        for _ in range(1 if bench.quick else 2)
    ]
    work = {(report["points"], report["steps"]) for turn in turns for report in turn}
    require_same_work(len(work) == 1, f"the points and steps were {work}")
    points, steps = work.pop()
    print(f"{name}: {seeds} seeds, {steps} steps, {points} points")
    print("ranks  trace s  speed-up  write s  command s  speed-up")
    best = {}
    for count, reports in zip(counts, zip(*turns, strict=True), strict=True):
        own = best[count] = min((r["seconds"] for r in reports), key=lambda s: float(s["whole"]))
        trace, whole = (best[1][stage] / own[stage] for stage in ["trace", "whole"])
        print(
            f"{count:>5}{own['trace']:>9.3f}{trace:>10.2f}{own['write']:>9.3f}"
            f"{own['whole']:>11.3f}{whole:>10.2f}",
            flush=True,
        )
    return best


def against_one_rank(bench: Bench, programs: Path = PROGRAMS) -> None:
    """1 to 16 MPI ranks of one core each, on periodic ABC flow, keeping the ends or whole lines"""
    target = 1.7
    if not (programs / "../libexec/clabi/clabi-streamlines-mpi").exists():
        raise RowSkipped("clabi was built without MPI; Debian has it as libopenmpi-dev")
    if len(cores()) < 2 or not shutil.which(os.environ.get("MPIEXEC", "mpiexec")):
        raise RowSkipped("it needs two cores and mpiexec")
    ends = measure(bench, programs / "clabi-streamlines", "ends")
    measure(bench, programs / "clabi-streamlines", "lines")
    trace, whole = (ends[1][stage] / ends[2][stage] for stage in ["trace", "whole"])
    bench.judge(
        f"two one-core ranks: the whole command is {whole:.2f} times as fast as one, and tracing "
        f"{trace:.2f} times; target {target}",
        whole >= target,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        alone = Bench(Path(folder), fields=Path(), device="cpu", quick=False)
        against_one_rank(alone, Path(sys.argv[1]).resolve() if sys.argv[1:] else PROGRAMS)
