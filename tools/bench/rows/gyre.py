"""The unsteady double gyre, and its pathlines in float64. It shares no code with clabi."""

import numpy as np
from harness import Array

CELL = 1 / 128
DURATION = 10
# In cells, for 95% of the particles.
GREATEST_ERROR = 0.01


def snapshots(count: int) -> dict[str, Array]:
    """u and v are indexed [t, y, x]."""
    t, y, x = np.linspace(0, DURATION, count), CELL * np.arange(129), CELL * np.arange(257)
    a = 0.25 * np.sin(2 * np.pi * t / 10)[:, None, None]
    f, slope = a * x**2 + (1 - 2 * a) * x, 2 * a * x + 1 - 2 * a
    u = -0.1 * np.pi * np.sin(np.pi * f) * np.cos(np.pi * y[:, None])
    v = 0.1 * np.pi * np.cos(np.pi * f) * slope * np.sin(np.pi * y[:, None])
    return {"t": t, "x": x, "y": y, "u": u.astype(np.float32), "v": v.astype(np.float32)}


def lattice(columns: int) -> Array:
    """The centres of the squares that fill the domain in this many columns."""
    x, y = np.meshgrid(np.arange(columns), np.arange(columns // 2))
    return (np.column_stack([x.ravel(), y.ravel()]) + 0.5) * 2 / columns


def exact_ends(flow: dict[str, Array], seeds: Array, steps: int = 16) -> Array:
    """RK4 with this many steps between snapshots, on the field that is linear in x, y and t."""
    # A point of the plane is one complex number.
    vectors = flow["u"].astype(float) + 1j * flow["v"].astype(float)

    def velocity(leg: int, part: float, at: Array) -> Array:
        x, y = at.real / CELL, at.imag / CELL
        i, j = np.clip(x.astype(int), 0, 255), np.clip(y.astype(int), 0, 127)
        rows = [
            (i + 1 - x) * vectors[leg : leg + 2, k, i] + (x - i) * vectors[leg : leg + 2, k, i + 1]
            for k in (j, j + 1)
        ]
        before, after = (j + 1 - y) * rows[0] + (y - j) * rows[1]
        return np.asarray((1 - part) * before + part * after)

    at = seeds[:, 0] + 1j * seeds[:, 1]
    for leg, length in enumerate(np.diff(flow["t"]) / steps):
        for step in range(steps):
            k1 = velocity(leg, step / steps, at)
            k2 = velocity(leg, (step + 0.5) / steps, at + length / 2 * k1)
            k3 = velocity(leg, (step + 0.5) / steps, at + length / 2 * k2)
            k4 = velocity(leg, (step + 1) / steps, at + length * k3)
            at = at + length / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
    return np.column_stack([at.real, at.imag])


def error_of(ends: Array, exact: Array) -> float:
    """In cells, for 95% of the particles."""
    return float(np.percentile(np.linalg.norm(ends[:, :2] - exact, axis=1), 95)) / CELL
