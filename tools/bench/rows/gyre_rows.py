"""The rows that trace the unsteady double gyre."""

import json
import statistics
import sys
from pathlib import Path

import gyre
import numpy as np
from abc_rows import PEAK_KIB
from command_rows import TOOL
from harness import ROOT, Bench, RowSkipped

PEERS_PYTHON = ROOT / "build" / "peers" / "pip" / "bin" / "python"
# clabi-bench releases 8 particles for each of its seeds.
SEEDS = 16384
# NumbaCS takes as long for each particle however few there are, and is the slowest by far.
COLUMNS = {"Parcels": 512, "NumbaCS": 96}
TIME_STEPS = [0.2, 0.1, 0.05]
TARGETS = {"gyre-ends": 5, "gyre-fixed": 12}
ENDS = ["--pathlines", "--ends-only"]


def against_peers(bench: Bench) -> None:
    """End points of pathlines on the double gyre, against Parcels, NumbaCS and float64"""
    if not PEERS_PYTHON.exists():
        raise RowSkipped(f"{PEERS_PYTHON} is missing; tools/bench/run installs the peers")
    flow, seeds = gyre.snapshots(51), gyre.lattice(60)
    exact = gyre.exact_ends(flow, seeds)
    np.savez(bench.folder / "gyre.npz", allow_pickle=False, **flow)
    np.savez(bench.folder / "probes.npz", seeds=seeds, ends=exact)
    np.save(bench.folder / "seeds.npy", seeds)

    def our_error(*flags: object) -> float:
        lines = bench.our_lines("gyre.npz", "--seeds", "seeds.npy", *ENDS, *flags)
        return gyre.error_of(lines.lasts(), exact)

    errors = {"gyre-ends": our_error()}
    for step in TIME_STEPS:
        errors["gyre-fixed"] = our_error("--time-step", step)
        if errors["gyre-fixed"] <= gyre.GREATEST_ERROR:
            break
    count = SEEDS // 16 if bench.quick else SEEDS
    flags = [*TARGETS, "--seeds", count, "--time-step", step]

    # We run before, between and after the peers, so that a change of load meets all.
    ours, theirs = [bench.workloads(*flags)], {}
    for peer, columns in COLUMNS.items():
        sizes = (columns // 4, 1) if bench.quick else (columns, 3)
        told = bench.run(PEERS_PYTHON, "-B", Path(__file__).with_name("gyre_peer.py"), peer, *sizes)
        theirs[peer] = json.loads(told.splitlines()[-1])
        ours.append(bench.workloads(*flags))

    def show(name: str, rate: float, error: float) -> None:
        print(f"{name:<36}{rate:>10,.0f} particles/s  error {error:.2g} cell")

    for peer, result in theirs.items():
        show(f"{peer}, {result['setting']}", result["rate"], result["error"])
    names = {"gyre-ends": "default steps", "gyre-fixed": f"--time-step {step}"}
    rates = {w: statistics.median(o[w]["seeds"] / o[w]["seconds"] for o in ours) for w in names}
    for workload, name in names.items():
        show(f"clabi, {name}", rates[workload], errors[workload])
    fastest = max(theirs, key=lambda peer: theirs[peer]["rate"])
    for workload, name in names.items():
        ratio, error = rates[workload] / theirs[fastest]["rate"], errors[workload]
        bench.judge(
            f"pathlines at {name}: {ratio:.1f} times {fastest}, {error:.2g} cell off; "
            f"target {TARGETS[workload]} times, within {gyre.GREATEST_ERROR}",
            ratio >= TARGETS[workload] and error <= gyre.GREATEST_ERROR,
        )


def ftle(bench: Bench) -> None:
    """FTLE on the double gyre, from snapshots in host memory to the result there"""
    flags = ["--seeds", SEEDS // 16] if bench.quick else []
    told = bench.workloads("gyre-ftle", *flags)["gyre-ftle"]
    text = f"FTLE in {told['seconds']:.3f} s: {told['remark']}"
    if "target" in told["remark"]:
        bench.judge(text, told["remark"].endswith("met"))
    else:
        print(text)


def memory(bench: Bench) -> None:
    """The command's peak memory for pathlines through 51 snapshots, and through 510"""
    target = 1.1
    peaks = []
    np.save(bench.folder / "seeds.npy", gyre.lattice(128))
    for count in [51, 510]:
        flow = gyre.snapshots(count)
        files = [f"gyre_{i}.npz" for i in range(count)]
        for name, u, v in zip(files, flow["u"], flow["v"], strict=True):
            np.savez(bench.folder / name, x=flow["x"], y=flow["y"], u=u, v=v)
        series = [*files, "--series", "--times", f"0,{flow['t'][1]}"]
        command = [TOOL, *series, "--seeds", "seeds.npy", *ENDS, "-o", "ends.vtp"]
        # The first run may compile kernels.
        bench.run(*command)
        peaks.append(1024 * int(bench.run(sys.executable, "-c", PEAK_KIB, *command)))
    ratio = peaks[1] / peaks[0]
    bench.judge(
        f"ten times the snapshots: {ratio:.2f} times the peak memory, from {peaks[0] / 1e6:.0f} to "
        f"{peaks[1] / 1e6:.0f} MB; target {target}",
        ratio <= target,
    )
