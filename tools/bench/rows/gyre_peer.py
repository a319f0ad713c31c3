"""Times Parcels or NumbaCS on gyre.npz, at its cheapest setting that is exact enough.

It runs in the peers' own environment, and prints its result as a last line of JSON.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from gyre import GREATEST_ERROR, error_of, lattice
from harness import Array


class Run(NamedTuple):
    ends: Array
    seconds: float


Settings = dict[str, Callable[[Array], Run]]


def parcels_settings(flow: Any) -> list[Settings]:
    import parcels

    fields = parcels.FieldSet.from_data(
        {"U": flow["u"], "V": flow["v"]},
        {"lon": flow["x"], "lat": flow["y"], "time": flow["t"]},
        mesh="flat",
        # Rounding takes the last step just past the last snapshot.
        allow_time_extrapolation=True,
    )

    def run(step: float, seeds: Array) -> Run:
        particles = parcels.ParticleSet(fields, parcels.JITParticle, *seeds.T, time=0)
        advance = partial(particles.execute, parcels.AdvectionRK4, dt=step, verbose_progress=False)
        # Each set of particles compiles its kernel on first use, so one step is off the clock.
        advance(runtime=step)
        rest = float(flow["t"][-1]) - step
        start = time.perf_counter()
        advance(runtime=rest)
        seconds = (time.perf_counter() - start) * (rest + step) / rest
        # lon and lat are a step behind these.
        return Run(np.column_stack([particles.lon_nextloop, particles.lat_nextloop]), seconds)

    return [{f"RK4, dt {step}": partial(run, step) for step in [0.4, 0.25, 0.2, 0.125, 0.1, 0.05]}]


def numbacs_settings(flow: Any) -> list[Settings]:
    from numbacs.flows import get_flow_linear_2D
    from numbacs.integration import flowmap

    grid = tuple((float(flow[a][0]), float(flow[a][-1]), len(flow[a])) for a in "txy")
    # The compiled function has only the addresses of these arrays, so `flow` keeps them alive.
    flow["uv"] = np.ascontiguousarray(np.transpose([flow["u"], flow["v"]], (0, 1, 3, 2)), float)
    slope = get_flow_linear_2D(grid, *flow["uv"])

    def run(method: str, tolerance: float, seeds: Array) -> Run:
        start = time.perf_counter()
        ends = flowmap(
            slope, 0.0, grid[0][1], seeds, np.ones(1), method, rtol=tolerance, atol=tolerance
        )
        return Run(ends, time.perf_counter() - start)

    tolerances = [1e-5, 3e-6, 1e-6, 3e-7, 1e-7, 3e-8, 1e-8, 3e-9, 1e-9]
    return [
        {f"{method}, tolerance {each:g}": partial(run, method, each) for each in tolerances}
        for method in ["dop853", "lsoda"]
    ]


def main(peer: str, columns: int, turns: int) -> None:
    flow, probes = dict(np.load("gyre.npz")), dict(np.load("probes.npz"))
    seeds = lattice(columns)
    results: list[dict[str, Any]] = []
    for settings in {"Parcels": parcels_settings, "NumbaCS": numbacs_settings}[peer](flow):
        for name, run in settings.items():
            if (error := error_of(run(probes["seeds"]).ends, probes["ends"])) <= GREATEST_ERROR:
                rate = len(seeds) / statistics.median(run(seeds).seconds for _ in range(turns))
                results.append({"setting": name, "error": error, "rate": rate})
                break
    if not results:
        sys.exit(f"no setting of {peer} is within {GREATEST_ERROR} cell")
    print(json.dumps(max(results, key=lambda result: result["rate"])))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
