"""Writes a sample file for each recipe into the current folder."""

from pathlib import Path

import numpy as np
import pyvista as pv
import xarray as xr


def write_obstacle() -> None:
    """Slow flow past a ball of radius 1, by Stokes's solution. Inside it the vectors are 0."""
    x, y, z = np.linspace(-5, 5, 101), np.linspace(-2.5, 2.5, 51), np.linspace(-2, 2, 41)
    Z, Y, X = np.meshgrid(z, y, x, indexing="ij")
    r = np.maximum(np.sqrt(X**2 + Y**2 + Z**2), 1)
    along, outward = 1 - 0.75 / r - 0.25 / r**3, 0.75 * X * (r**-5 - r**-3)
    grid = pv.RectilinearGrid(x, y, z)
    flow = np.stack([along + outward * X, outward * Y, outward * Z], axis=-1)
    grid.point_data.set_vectors(flow.reshape(-1, 3).astype(np.float32), "velocity")
    grid.save("obstacle.vtr")


def write_sea() -> None:
    """Two gyres that sway for four days, off a coast in the east."""
    hours, lon, lat = np.arange(0, 97, 3), np.linspace(-12, -9.6, 73), np.linspace(44, 45, 41)
    t, y, x = np.meshgrid(hours, lat - 44, lon + 12, indexing="ij")
    sway = 0.2 * np.sin(2 * np.pi * t / 48)
    phase, slope = np.pi * (sway * x**2 + (1 - 2 * sway) * x), 2 * sway * (x - 1) + 1
    speed = np.where(x > 2.1 + 0.06 * np.sin(9 * y), np.nan, 0.6)
    u = -speed * np.sin(phase) * np.cos(np.pi * y)
    v = speed * np.cos(phase) * np.sin(np.pi * y) * slope * 1.4
    axes, metres_a_second = ("time", "lat", "lon"), {"units": "m/s"}
    xr.Dataset(
        {"u": (axes, u, metres_a_second), "v": (axes, v, metres_a_second)},
        {
            "time": np.datetime64("2024-06-01", "ns") + hours * np.timedelta64(1, "h"),
            "lat": ("lat", lat, {"units": "degrees_north"}),
            "lon": ("lon", lon, {"units": "degrees_east"}),
        },
    ).to_netcdf("sea.nc")


def write_sunspots() -> None:
    """The potential field of four magnetic charges that lie under the plane z = 0."""
    x, y, z = np.linspace(-4, 4, 65), np.linspace(-4.5, 4.5, 73), np.linspace(0, 5, 41)
    Z, Y, X = np.meshgrid(z, y, x, indexing="ij")
    field = np.zeros((3, *X.shape))
    for charge, at_x, at_y in [(1, 2, 0.8), (-1, -2, 0.8), (0.6, -0.7, -1), (-0.6, 0.7, -1)]:
        away = np.array([X - at_x, Y - at_y, Z + 0.7])
        field += charge * away / np.linalg.norm(away, axis=0) ** 3
    np.savez("sunspots.npz", x=x, y=y, z=z, Bx=field[0], By=field[1], Bz=field[2])


def write_torus() -> None:
    """A tokamak of major radius 3. A helical ripple opens two islands where q is 2."""
    x, y, z = np.linspace(-4, 4, 129), np.linspace(-4, 4, 127), np.linspace(-1, 1, 33)
    Z, Y, X = np.meshgrid(z, y, x, indexing="ij")
    R, phi = np.maximum(np.hypot(X, Y), 1), np.arctan2(Y, X)
    minor = R - 3 + 1j * Z
    # This is the gradient of the poloidal flux in R and z, as a complex number.
    slope = minor * (0.7 - 0.8 * abs(minor) ** 2) + 0.02 * minor.conj() * np.exp(1j * phi)
    outward, upward, around = -slope.imag / R, slope.real / R, np.ones_like(R)
    Bx = outward * np.cos(phi) - around * np.sin(phi)
    By = outward * np.sin(phi) + around * np.cos(phi)
    np.savez("torus.npz", x=x, y=y, z=z, Bx=Bx, By=By, Bz=upward)


def write_piv() -> None:
    """A pair of vortices behind a rod, with noise. As in DaVis's files, missing vectors are 0."""
    x, y = np.meshgrid(np.linspace(0, 60, 61), np.linspace(-20, 20, 41))
    place = x - 12.5 + 1j * y
    flow = 1 - 25 / place**2
    for turn, center in [(1j, 12 + 4.5j), (-1j, 12 - 4.5j)]:
        away = place - center
        flow += 6 * turn * away.conj() / (abs(away) ** 2 + 4)
    flow += np.random.default_rng(0).normal(0, 0.02, (*x.shape, 2)) @ [1, 1j]
    flow[abs(place) < 5] = 0
    with Path("piv.csv").open("w") as file:
        file.write("x [mm],y [mm],u [m/s],v [m/s]\n")
        columns = np.column_stack([c.ravel() for c in (x, y, flow.real, -flow.imag)])
        np.savetxt(file, columns, "%.5g", ",")


if __name__ == "__main__":
    write_obstacle()
    write_sea()
    write_sunspots()
    write_torus()
    write_piv()
