"""Writes small files in the solvers' formats, each with a flow that is linear in the position."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pytest


def shear(points: np.ndarray) -> np.ndarray:
    """Its lines are the parabolas y = y0 + (x^2 - x0^2) / 4."""
    x = points[..., 0]
    return np.stack([np.ones_like(x), x / 2, 0 * x], axis=-1)


def box(x: Sequence[float], y: Sequence[float], z: Sequence[float]) -> np.ndarray:
    """Points, indexed [z, y, x, component]."""
    return np.stack(np.meshgrid(z, y, x, indexing="ij")[::-1], axis=-1).astype(float)


def centres(points: np.ndarray) -> np.ndarray:
    return (points[1:, 1:, 1:] + points[:-1, :-1, :-1]).reshape(-1, 3) / 2


def faces_of(points: np.ndarray) -> list[tuple[list[int], int, int]]:
    """Each face's points, the cell that it points out of, and the other cell or -1."""
    ids = np.arange(points[..., 0].size).reshape(points.shape[:3]).T
    shape = np.array(ids.shape) - 1
    cells = np.pad(np.arange(shape.prod()).reshape(shape[::-1]).T, 1, constant_values=-1)
    faces = []
    for axis in range(3):
        a, b, c = np.roll(np.eye(3, dtype=int), -axis, axis=0)
        for at in product(*map(range, shape + a)):
            corners = [int(ids[tuple(at + step)]) for step in [0 * a, b, b + c, c]]
            low, high = int(cells[tuple(at - a + 1)]), int(cells[tuple(np.add(at, 1))])
            faces.append((corners, low, high) if low >= 0 else (corners[::-1], high, -1))
    return sorted(faces, key=lambda face: (face[2] < 0, face[1], face[2]))


def write_openfoam(folder: Path, points: np.ndarray, times: Sequence[int]) -> None:
    """The speed is in proportion to the time."""

    def write(name: str, kind: str, body: str) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        header = f"version 2.0; format ascii; class {kind}; object {Path(name).name};"
        (folder / name).write_text(f"FoamFile\n{{ {header} }}\n{body}\n")

    def listed(items: Sequence[object]) -> str:
        return f"{len(items)}\n(\n" + "\n".join(map(str, items)) + "\n)"

    def vectors(rows: np.ndarray) -> str:
        return listed(["({} {} {})".format(*row) for row in rows.reshape(-1, 3)])

    faces = faces_of(points)
    inner = [face[2] for face in faces if face[2] >= 0]
    mesh = "constant/polyMesh/"
    write(mesh + "points", "vectorField", vectors(points))
    write(mesh + "faces", "faceList", listed(["4({} {} {} {})".format(*f[0]) for f in faces]))
    write(mesh + "owner", "labelList", listed([face[1] for face in faces]))
    write(mesh + "neighbour", "labelList", listed(inner))
    walls = f"walls {{ type patch; nFaces {len(faces) - len(inner)}; startFace {len(inner)}; }}"
    write(mesh + "boundary", "polyBoundaryMesh", listed([walls]))
    for time in times:
        values = vectors(time * shear(centres(points)))
        body = f"dimensions [0 1 -1 0 0 0 0];\ninternalField nonuniform List<vector> {values};\n"
        write(f"{time}/U", "volVectorField", body + "boundaryField { walls { type slip; } }")


def write_fluent(case: Path, data: Path, points: np.ndarray) -> None:
    faces, nodes, flow = faces_of(points), points.reshape(-1, 3), shear(centres(points))
    lines = ['(0 "fluent")', "(2 3)", f"(10 (0 1 {len(nodes):x} 0 3))"]
    lines += [f"(12 (0 1 {len(flow):x} 0))", f"(13 (0 1 {len(faces):x} 0))"]
    lines += [f"(10 (1 1 {len(nodes):x} 1 3)(", *("{} {} {}".format(*p) for p in nodes), "))"]
    lines += [f"(12 (2 1 {len(flow):x} 1 4))", f"(13 (3 1 {len(faces):x} 2 4)("]
    lines += [" ".join(f"{i + 1:x}" for i in [*f[0][::-1], *f[1:]]) for f in faces] + ["))"]
    case.write_text("\n".join(lines) + "\n")
    lines = ['(0 "fluent")']
    for variable, values in zip([111, 112, 113], flow.T, strict=True):
        lines += [f"(300 ({variable} 2 1 0 0 1 {len(flow)})", "(", *map(str, values), "))"]
    data.write_text("\n".join(lines) + "\n")


def write_amrex(folder: Path) -> None:
    """8^3 cells from 0 to 2, and a second level from 0.5 to 1.5."""
    levels = [(0, 7, 0.0, 2.0), (4, 11, 0.5, 1.5)]
    header = ["HyperCLaw-V1.1", "3", "x_velocity", "y_velocity", "z_velocity", "3", "0", "1"]
    header += ["0 0 0", "2 2 2", "2", "((0,0,0) (7,7,7) (0,0,0)) ((0,0,0) (15,15,15) (0,0,0))"]
    header += ["0 0", "0.25 0.25 0.25", "0.125 0.125 0.125", "0", "0"]
    for level, (first, last, low, high) in enumerate(levels):
        header += [f"{level} 1 0", "0", *[f"{low} {high}"] * 3, f"Level_{level}/Cell"]
        cells = f"(({first},{first},{first}) ({last},{last},{last}) (0,0,0))"
        own = folder / f"Level_{level}"
        own.mkdir(parents=True)
        ranges = "\n1,3\n0,0,0,\n" * 2
        (own / "Cell_H").write_text(
            f"1\n0\n3\n0\n(1 0\n{cells}\n)\n1\nFabOnDisk: Cell_D_00000 0\n{ranges}"
        )
        fab = f"FAB ((8, (64 11 52 0 1 12 0 1023)),(8, (8 7 6 5 4 3 2 1))){cells} 3\n"
        flow = shear(centres(box(*[np.linspace(low, high, 9)] * 3)))
        (own / "Cell_D_00000").write_bytes(fab.encode() + flow.T.astype("<f8").tobytes())
    (folder / "Header").write_text("\n".join(header) + "\n")


def write_flash(path: Path) -> None:
    """A block of 4^3 cells from 0 to 2, and its eight children. Only those have true vectors."""
    corners = [(x, y, z) for z, y, x in product([0, 1], repeat=3)]
    bounds = np.array([[[0, 2]] * 3] + [[[a, a + 1] for a in at] for at in corners], float)
    flow = np.array([shear(centres(box(*np.linspace(*b.T, 5).T))) for b in bounds])
    flow[0] = [0, 0, 9]
    relatives = np.full((9, 15), -1, "i4")
    relatives[1:, 6], relatives[0, 7:] = 1, range(2, 10)
    sizes = [("nxb", 4), ("nyb", 4), ("nzb", 4), ("globalnumblocks", 9), ("nstep", 1)]
    with pytest.importorskip("h5py").File(path, "w") as file:
        file["sim info"] = np.array([(9,)], [("file format version", "i4")])
        file["integer scalars"] = np.array(sizes, [("name", "S80"), ("value", "i4")])
        file["real scalars"] = np.array([("time", 0.5)], [("name", "S80"), ("value", "f8")])
        file["gid"], file["bounding box"], file["coordinates"] = relatives, bounds, bounds.mean(2)
        file["refine level"] = np.array([1] + [2] * 8, "i4")
        file["node type"] = np.array([2] + [1] * 8, "i4")
        file["processor number"] = np.zeros(9, "i4")
        file["unknown names"] = np.array([["velx"], ["vely"], ["velz"]], "S4")
        for axis, name in enumerate(["velx", "vely", "velz"]):
            file[name] = flow[..., axis].reshape(9, 4, 4, 4)


@dataclass
class Plot3d:
    """A layout. `real` is a NumPy type, or empty for text."""

    real: str = "<f4"
    markers: bool = False
    counted: bool = True
    axes: int = 3
    iblank: bool = False
    overflow: bool = False

    def record(self, *parts: np.ndarray) -> bytes:
        if not self.real:
            return " ".join(str(number) for part in parts for number in part.flat).encode() + b"\n"
        integer = self.real[0] + "i4"
        data = b"".join(
            p.astype(self.real if p.dtype == float else integer).tobytes() for p in parts
        )
        marker = np.array(len(data), integer).tobytes() if self.markers else b""
        return marker + data + marker

    def write(self, grid: Path, solution: Path, blocks: Sequence[np.ndarray]) -> None:
        """The density varies, and IBLANK is 0 where x passes 1.6."""
        shapes = np.array([block.shape[2::-1][: self.axes] for block in blocks])
        header = self.record(np.array([len(blocks)])) if self.counted else b""
        xyz = header + self.record(shapes)
        q = header + self.record(shapes, np.array([6, 0] if self.overflow else [], int))
        for block in blocks:
            points = block.reshape(-1, 3)
            flags = [np.where(points[:, 0] > 1.6, 0, 1)] if self.iblank else []
            xyz += self.record(points.T[: self.axes], *flags)
            density = 2 + points[:, 1]
            variables = [density, density * shear(points).T[: self.axes], 9 * density]
            if self.overflow:
                q += self.record(np.ones(7), np.array([0]), np.ones(8))
                variables.append(0 * density + 1.4)
            else:
                q += self.record(np.ones(4))
            q += self.record(*variables)
        grid.write_bytes(xyz)
        solution.write_bytes(q)
