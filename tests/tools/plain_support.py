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
