"""An elliptic helix. It is linear, so every grid holds it exactly, and no two axes are alike."""

import warnings

import clabi
import numpy as np

CUBE = np.linspace(-2, 2, 9)
SEED = (1, 0, 0)
FORWARD = {"direction": "forward", "max_length": 3}


def helix(x, y, z):
    return -2 * y, 0.5 * x, np.full_like(z, 0.25)


def flow_at(points):
    return np.column_stack(helix(*np.asarray(points).T))


def warped(rank):
    """Each coordinate of the square or the cube, with its inner points moved. x runs first."""
    mesh = np.meshgrid(*[CUBE] * rank, indexing="ij")
    return [mesh[a] + 0.02 * (4 - mesh[a] ** 2) * np.sin(mesh[a - 1]) for a in range(rank)]


def volume(x=CUBE, y=CUBE, z=CUBE, indexing="ij"):
    return helix(*np.meshgrid(x, y, z, indexing=indexing))


def plane(x=CUBE, y=CUBE, indexing="xy"):
    mesh = np.meshgrid(x, y, indexing=indexing)
    return helix(*mesh, mesh[0])[:2]


def assert_helix(line):
    """That it is the line which FORWARD gives from SEED, in a volume or in a plane."""
    time = np.unwrap(np.arctan2(2 * line[:, 1], line[:, 0]))
    exact = np.column_stack([np.cos(time), 0.5 * np.sin(time), 0.25 * time])
    np.testing.assert_allclose(line, exact[:, : line.shape[1]], atol=1e-3)
    assert abs(time[0]) < 1e-6 and (np.diff(time) >= 0).all()
    assert abs(np.linalg.norm(np.diff(line, axis=0), axis=1).sum() - 3) < 0.06


def codes_of(call, *arguments, **keywords):
    """The codes of the warnings that a call gives."""
    with warnings.catch_warnings(record=True, action="always") as told:
        call(*arguments, **keywords)
    return [each.message.code for each in told if each.category is clabi.ClabiWarning]
