"""The default steps on a smooth field, against the peers at their longest step that is as exact."""

from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np
import peers
from harness import Array, Bench, require_same_work
from large_rows import abc_vectors
from reference import distance_to_path, size

POINTS = 256
SEEDS = 16384
LENGTH = 250
# Errors are those of this many lines, after this many cells.
PROBES = 1000
TRAVEL = 20
GREATEST_ERROR = 0.001
PEER_STEPS = (4.0, 2.5, 2.0, 1.25, 1.0, 0.5)
TARGET = 10

Trace = Callable[[Array], tuple[float, int, Array]]


def direction(vectors: Array, at: Array) -> Array:
    """That of the trilinear field. `vectors` is indexed by z, y and x."""
    low = np.clip(at.astype(np.intp), 0, POINTS - 2)
    velocity = np.zeros_like(at)
    for corner in product([0, 1], repeat=3):
        weight = np.where(corner, at - low, 1 - (at - low)).prod(axis=1)
        x, y, z = (low + corner).T
        velocity += weight[:, None] * vectors[z, y, x]
    unit: Array = velocity / size(velocity)[:, None]
    return unit


def true_paths(vectors: Array, seeds: Array, step: float = 0.025) -> Array:
    """Float64 RK4 to a little past the travel. The result is indexed by step and then by line."""
    path = [seeds]
    for _ in range(round((TRAVEL + 1) / step)):
        k1 = direction(vectors, path[-1])
        k2 = direction(vectors, path[-1] + step / 2 * k1)
        k3 = direction(vectors, path[-1] + step / 2 * k2)
        k4 = direction(vectors, path[-1] + step * k3)
        path.append(path[-1] + step / 6 * (k1 + 2 * k2 + 2 * k3 + k4))
    return np.array(path)


def error_of(ends: Array, paths: Array) -> float:
    misses = [distance_to_path(end, paths[:, i]) for i, end in enumerate(ends)]
    return float(np.percentile(misses, 95))


def against_peers(bench: Bench) -> None:
    """Default steps on the smooth ABC field, against Viskores and VTK within 0.001 cell"""
    vectors = abc_vectors(POINTS)
    probes = np.random.default_rng(1).uniform(TRAVEL, POINTS - 1 - TRAVEL, (PROBES, 3))
    np.save(bench.folder / "abc.npy", vectors)
    np.save(bench.folder / "probes.npy", probes)
    forward = ["abc.npy", "--direction", "forward", "--max-length"]
    ends = bench.our_lines(*forward, TRAVEL, "--seeds", "probes.npy").lasts()
    errors = {"clabi": error_of(ends, true_paths(vectors, probes))}
    lines = bench.our_lines(*forward, LENGTH, "--seed-random", bench.seeds(SEEDS))
    total = lines.length()

    def ours() -> float:
        told = bench.workloads("adaptive-new", "--seeds", len(lines))["adaptive-new"]
        require_same_work(abs(told["length"] / total - 1) < 0.01, "clabi-bench and the tool differ")
        return float(told["length"] / told["seconds"])

    fixed = peers.FixedSteps(bench, vectors, 1, 1)
    # The peers interpolate unit vectors, which is a slightly different field.
    their_paths = true_paths(fixed.directions, probes)

    def run(trace: Trace, step: float, length: float, seeds: Array) -> tuple[float, int, Array]:
        fixed.step, fixed.max_steps = step, round(length / step)
        return trace(seeds)

    def theirs(trace: Trace, step: float) -> float:
        seconds, steps, _ = run(trace, step, LENGTH, lines.firsts())
        part = steps * step / total
        require_same_work(abs(part - 1) < 0.05, f"a peer's lines have {part:.0%} of our length")
        return steps * step / seconds

    runs: dict[str, Callable[[], float]] = {"clabi": ours}
    for peer, trace in [("Viskores", fixed.viskores), (peers.VTK, fixed.vtk)]:
        for step in PEER_STEPS:
            error = error_of(run(trace, step, TRAVEL, probes)[2], their_paths)
            if error <= GREATEST_ERROR:
                break
        errors[f"{peer} at a step of {step:g}"] = error
        runs[f"{peer} at a step of {step:g}"] = partial(theirs, trace, step)
    rates = bench.in_turns(runs)
    for name, rate in rates.items():
        print(f"{name:<32}{rate / 1e6:>7.1f} M cells/s, error {errors[name]:.2g}")
    fastest = max(rates.keys() - {"clabi"}, key=lambda name: rates[name])
    ratio = rates["clabi"] / rates[fastest]
    bench.judge(
        f"default steps on ABC: {ratio:.1f} times {fastest}; target {TARGET}",
        ratio >= TARGET and errors["clabi"] <= GREATEST_ERROR,
    )
