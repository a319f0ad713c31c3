"""The rows that trace in curved coordinates."""

import json

import numpy as np
import streamtracer
from abc_rows import SEEDS
from command_rows import TOOL
from harness import Array, Bench, RowFailed, timed

R = np.geomspace(1, 2.5, 51)
THETA = np.linspace(0, np.pi, 181)
PHI = np.linspace(0, 2 * np.pi, 361)
# The dipole is tilted by 20 degrees.
MOMENT = np.array([np.sin(np.radians(20)), 0, np.cos(np.radians(20))])
# In degrees on the star, which are cells too, for 95% of the footpoints.
GREATEST_ERROR = 0.02
# In cells.
PEER_STEPS = [4, 3, 2, 1.5, 1, 0.5, 0.25, 0.1]


def against_rectilinear(bench: Bench) -> None:
    """Longitude and latitude, and a spherical grid, against a rectilinear one"""
    for name, told in bench.workloads("curved", "--seeds", bench.seeds(SEEDS)).items():
        if told["remark"]:
            part, verdict = told["remark"].rsplit(": ", 1)
            bench.judge(f"{name.removeprefix('curved-')}: {part}", verdict == "met")


def _outward(theta: Array, phi: Array) -> Array:
    parts = np.sin(theta) * np.cos(phi), np.sin(theta) * np.sin(phi), np.cos(theta)
    return np.stack(np.broadcast_arrays(*parts), axis=-1)


def _dipole() -> list[Array]:
    """Gives the components along r, theta and phi, indexed by those."""
    r, theta, phi = np.meshgrid(R, THETA, PHI, indexing="ij", sparse=True)
    south, east = _outward(theta + np.pi / 2, phi), _outward(0 * theta + np.pi / 2, phi + np.pi / 2)
    axes = [2 * _outward(theta, phi), -south, -east]
    return [axis @ MOMENT / r**3 for axis in axes]


def _closed_lines(count: int) -> tuple[Array, Array]:
    """Gives seeds, and where their lines land. A dipole's lines keep r / cos(latitude)^2."""
    random = np.random.default_rng(0)
    top = random.uniform(1.2, 2.4, (count, 1))
    along = np.cross(MOMENT, random.normal(size=(count, 3)))
    along /= np.linalg.norm(along, axis=1, keepdims=True)
    last = np.arccos(top**-0.5)
    latitude = last * random.uniform(-0.9, 0.9, (count, 1))

    def point(at: Array) -> Array:
        return np.asarray(top * np.cos(at) ** 2 * (np.cos(at) * along + np.sin(at) * MOMENT))

    return point(latitude), np.stack([point(last), point(-last)], axis=1)


def _error_of(ends: Array, exact: Array) -> float:
    return float(np.degrees(np.percentile(np.linalg.norm(ends - exact, axis=-1), 95)))


class _Streamtracer:
    """It traces in the grid's indices, as sunkit-magex has it do."""

    def __init__(self, components: list[Array], seeds: Array) -> None:
        self.widths = np.array([np.log(R[1]), THETA[1], PHI[1]])
        r, sine = R[:, None, None], np.maximum(np.sin(THETA), 1e-3)[:, None]
        rates = np.stack([components[0], components[1], components[2] / sine], -1) / r[..., None]
        rates[:, :, -1] = rates[:, :, 0]
        self.grid = streamtracer.VectorGrid(
            rates / self.widths, [1.0, 1.0, 1.0], cyclic=[False, False, True]
        )
        radius = np.linalg.norm(seeds, axis=1)
        azimuth = np.arctan2(seeds[:, 1], seeds[:, 0]) % (2 * np.pi)
        polar = np.log(radius), np.arccos(seeds[:, 2] / radius), azimuth
        self.seeds = np.column_stack(polar) / self.widths

    def _landed(self, tip: Array) -> Array:
        """It stops a step short of the star, so a parabola carries its last points there."""
        r, theta, phi = tip.T
        angles = [np.polyfit(r, a, 2)[-1] for a in (theta, np.unwrap(phi, period=360))]
        return _outward(angles[0] * self.widths[1], angles[1] * self.widths[2])

    def trace(self, step: float, count: int) -> tuple[float, list[Array]]:
        tracer = streamtracer.StreamTracer(int(200 / step), step)
        return timed(lambda: tracer.trace(self.seeds[:count], self.grid)), tracer.xs

    def error(self, step: float, exact: Array) -> float:
        lines = self.trace(step, len(exact))[1]
        return _error_of(
            np.array([[self._landed(s[:3]), self._landed(s[-3:])] for s in lines]), exact
        )


def footpoints(bench: Bench) -> None:
    """Footpoints of a dipole on a spherical grid, against streamtracer"""
    target = 10
    components = _dipole()
    seeds, exact = _closed_lines(bench.seeds(4 * SEEDS))
    named = dict(zip(["Br", "Btheta", "Bphi"], components, strict=True))
    np.savez(bench.folder / "dipole.npz", allow_pickle=False, r=R, theta=THETA, phi=PHI, **named)
    np.save(bench.folder / "seeds.npy", seeds)
    flags = ["dipole.npz", "--seeds", "seeds.npy", "--ends-only"]
    lines = bench.our_lines(*flags)
    error = _error_of(np.stack([lines.firsts(), lines.lasts()], axis=1), exact)

    peer = _Streamtracer(components, seeds)
    errors = ((step, peer.error(step, exact[:500])) for step in PEER_STEPS)
    if (found := next((each for each in errors if each[1] <= GREATEST_ERROR), None)) is None:
        raise RowFailed(f"no step of streamtracer is within {GREATEST_ERROR} degrees")

    def ours() -> float:
        return float(json.loads(bench.run(TOOL, *flags, "--json"))["seconds"]["trace"])

    seconds = bench.in_turns({"clabi": ours, "peer": lambda: peer.trace(found[0], len(seeds))[0]})
    for name, took, off in [
        ("clabi", seconds["clabi"], error),
        (f"streamtracer, step {found[0]}", seconds["peer"], found[1]),
    ]:
        print(f"{name:<26}{len(seeds) / took:>10,.0f} lines/s  error {off:.2g} degrees")
    ratio = seconds["peer"] / seconds["clabi"]
    bench.judge(
        f"footpoints: {ratio:.1f} times streamtracer; target {target}",
        ratio >= target and error <= GREATEST_ERROR,
    )
