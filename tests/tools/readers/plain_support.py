"""What the tests of tables and arrays share."""

import numpy as np
from small_fields import lattice


def flow(x, y, z=(0.0,)):
    """Vectors that differ at every point and in every component, indexed [z, y, x, component]."""
    z, y, x = np.meshgrid(z, y, x, indexing="ij")
    return np.stack([1 + x + 16 * y + z / 4, 2 - y + x * z + x / 8, 3 + z - x * y], axis=-1)


def in_plane(vectors):
    return vectors * [1, 1, 0]


def check(field, vectors, axes=None):
    np.testing.assert_allclose(field.vectors, vectors, rtol=2e-7, strict=True)
    for found, expected in zip(field.axes, axes or [], strict=False):
        np.testing.assert_allclose(found, expected, rtol=1e-12, atol=1e-12)


def rows_of(x, y, z=(0.0,)):
    """x, y, z, u, v and w of `flow`, x fastest."""
    return np.column_stack([lattice(x, y, z), flow(x, y, z).reshape(-1, 3)])


def table_text(rows, header, separator=",", digits="%r"):
    lines = [separator.join(digits % number for number in row) for row in rows.tolist()]
    return "".join(line + "\n" for line in ([header] if header else []) + lines)


def bent_points(shape):
    """A part of a thick helix, indexed [k, j, i, axis]. With two indices, it is a plane."""
    *k, j, i = np.indices(shape, float)
    radius, angle = 2 + j / 3, 0.3 * i
    z = k[0] + angle / 5 if k else 0 * i
    return np.stack([radius * np.cos(angle), radius * np.sin(angle), z], axis=-1)


def flow_at(points):
    """A linear flow, whose value at a cell's centre is the mean of those at its points."""
    return points @ np.array([[1, 2, 0], [-3, 0.5, 0], [0.25, 4, 1]]) + [9, 8, 0]


def check_mesh(field, points=None):
    """The vectors must be `flow_at` the places where the mesh has them."""
    places = field.points.reshape(-1, 3)
    if points is not None:
        np.testing.assert_allclose(places, np.reshape(points, (-1, 3)), rtol=1e-15)
    if field.on_cells:
        places = np.array([places[list(set(cell))].mean(axis=0) for cell in field.cells])
    np.testing.assert_allclose(field.vectors.reshape(-1, 3), flow_at(places), atol=1e-5)
