"""Fields whose lines are known, as files that need no other package to write."""

from urllib.parse import quote

import numpy as np


def lattice(x, y, z):
    """The points of a grid, x fastest."""
    return np.stack(np.meshgrid(z, y, x, indexing="ij")[::-1], axis=-1).reshape(-1, 3).astype(float)


def turning(points):
    return np.column_stack([-points[:, 1], points[:, 0], 0 * points[:, 0]])


def words(numbers):
    return " ".join(map(repr, np.ravel(numbers).tolist()))


def write_legacy(path, shape, arrays, origin=(0, 0, 0), spacing=(1, 1, 1)):
    """`arrays` maps names, as text or bytes, to values at the points."""
    count = np.prod(shape)
    text = (
        "# vtk DataFile Version 3.0\nsmall\nASCII\nDATASET STRUCTURED_POINTS\n"
        f"DIMENSIONS {words(shape)}\nORIGIN {words(origin)}\nSPACING {words(spacing)}\n"
        f"POINT_DATA {count}\nFIELD FieldData {len(arrays)}\n"
    )
    for name, values in arrays.items():
        text += f"{quote(name)} {np.size(values) // count} {count} double\n{words(values)}\n"
    path.write_text(text)
    return path


def write_constant_field(path, vector, shape=(5, 5, 5)):
    vectors = np.tile([float(word) for word in vector.split()], (np.prod(shape), 1))
    return write_legacy(path, shape, {"v": vectors})


def write_rotation(path, arrays=None):
    """Circles about the z axis on 33 x 33 x 3 points. `arrays` maps names to functions of them."""
    points = lattice(range(-16, 17), range(-16, 17), range(-1, 2))
    more = {name: function(points) for name, function in (arrays or {}).items()}
    return write_legacy(path, (33, 33, 3), {"v": turning(points), **more}, origin=(-16, -16, -1))


def write_image(path, extent, vectors, direction=((1, 0, 0), (0, 1, 0), (0, 0, 1))):
    path.write_text(
        '<?xml version="1.0"?>\n<VTKFile type="ImageData" version="1.0">\n'
        f'<ImageData WholeExtent="{words(extent)}" Origin="0 0 0" Spacing="1 1 1" '
        f'Direction="{words(direction)}">\n<Piece Extent="{words(extent)}"><PointData>\n'
        '<DataArray type="Float64" Name="v" NumberOfComponents="3" format="ascii">\n'
        f"{words(vectors)}\n</DataArray></PointData></Piece></ImageData></VTKFile>\n"
    )
    return path
