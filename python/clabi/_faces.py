"""Fields whose components lie on the faces of a C-grid."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from . import _arguments as check
from . import _core
from ._errors import refusal
from ._layout import Layout, find_layout


def _components(vectors: Any) -> list[Any]:
    parts = [check.floats("a component", c) for c in vectors] if isinstance(vectors, tuple) else []
    if len(parts) not in (2, 3) or any(part.ndim != len(parts) for part in parts):
        text = "centering='faces' takes u and v with two indices each, or u, v and w with three"
        raise refusal("not_vectors", text, "centering")
    return parts


def find_corners(vectors: Any, options: Mapping[str, Any]) -> Layout:
    """Gives the layout of the cells' corners. A component has as many along its own axis."""
    parts = _components(vectors)
    corners = np.broadcast_to(np.float32(0), np.max([part.shape for part in parts], axis=0))
    return find_layout((corners,) * len(parts), {**options, "centering": "points"})[0]


def cells_of(corners: Layout) -> Layout:
    return replace(corners, shape=tuple(n - 1 for n in corners.shape), on_cells=True)


def staggered(vectors: Any, cells: Layout) -> _core.Field:
    flat = [np.empty(0, np.float32)] * 3
    for axis, part in zip(sorted(cells.order), _components(vectors), strict=True):
        shape = tuple(n + (own == axis) for n, own in zip(cells.shape, cells.order, strict=True))
        if part.shape != shape:
            text = f"the component along {'xyz'[axis]} has the shape {part.shape}, and the faces"
            raise refusal("shape_mismatch", f"{text} that it crosses have {shape}", "centering")
        flat[axis] = replace(cells, shape=shape).along_axes(part).astype(np.float32).ravel("F")
    return _core.staggered(cells.support, *flat)
