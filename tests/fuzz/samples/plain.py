"""Tables, arrays, NRRD and raw binary to start from."""

import gzip
import io
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

VECTORS = np.arange(36, dtype="f4").reshape(2, 2, 3, 3)
ROWS = [[x, y, x + 0.5, -y, x % 2] for y in range(3) for x in (0, 1, 3)]
BENT = "".join(f"{x + y * y / 8},{y + x / 3},1,{x}\n" for x, y, *_ in ROWS).encode()


def text(header: str, separator: str = ",") -> bytes:
    return (header + "".join(separator.join(map(str, row)) + "\n" for row in ROWS)).encode()


def saved(save: Callable[..., None], *array: Any, **arrays: Any) -> bytes:
    file = io.BytesIO()
    save(file, *array, **arrays)
    return file.getvalue()


def delimited() -> Iterator[bytes]:
    yield text("")
    yield text('A title\n"x [mm]";y [mm];u [m/s];v [m/s];mask\n', ";").replace(b".", b",")
    yield text("# x y u v flags\n", " ").decode().encode("utf-16")
    yield text("lon,lat,u,v,time\n") + b"0,0,nan,,2\n1.001,1,1,1,2\n"
    yield text('#DaVis 8 2D-vector 32 3 3 "position" "mm" "position" "mm" "velocity" "m/s"\n', "\t")
    yield b"x,y,u,v\n" + BENT
    yield b"i,j,x,y,u,v\n" + b"".join(
        b"%d,%d,%s" % (n % 3, n // 3, row) for n, row in enumerate(BENT.splitlines(True))
    )


def tecplot() -> Iterator[bytes]:
    yield text('"a" VARIABLES="X mm", "Y mm", "U m/s", "V m/s", "CHC" ZONE I=3, J=3, F=POINT\n')
    yield (
        b'"a"\nVARIABLES = X Y U V\nZONE I=3 J=2 DATAPACKING=BLOCK\n'
        b"VARLOCATION=([3-4]=CELLCENTERED) DT=(SINGLE)\n0 1 2 0 1 2\n3*0 3*1\n1 2\n3 4\n"
        b'TEXT X=1, T="b"\nZONE I=3 J=2 VARSHARELIST=([1,2]=1) PASSIVEVARLIST=[4]\n6*1.5\n'
    )
    head, nodes = b'"a"\nVARIABLES = X Y U V\n', b"0 1 1 0\n0 0 1 1.5\n"
    yield head + b"".join(b"ZONE I=3 J=3 F=POINT SOLUTIONTIME=%d\n%s" % (t, BENT) for t in (0, 1))
    yield head + (
        b"ZONE N=9 E=2 F=FEPOINT ET=QUADRILATERAL\n" + BENT + b"1 2 5 4\n2 3 6 6\n"
        b"ZONE N=9 E=1 ZONETYPE=FETRIANGLE VARSHARELIST=([1-4]=1)\n4 5 7\n"
        b"ZONE N=9 E=1 ZONETYPE=FETRIANGLE D=(1,2,FECONNECT) DATAPACKING=BLOCK\n18*1\n"
        b"ZONE N=9 E=1 ZONETYPE=FELINESEG D=(1,2,3,4)\n1 2\n"
    )
    yield head + (
        b"ZONE NODES=4 ELEMENTS=1 FACES=4 ZONETYPE=FEPOLYGON VARLOCATION=([3,4]=CELLCENTERED)\n"
        + nodes
        + b"1 2\n1 2 2 3 3 4 4 1\n4*1 4*0\n"
    )
    solid = b'"a"\nVARIABLES = X Y Z U V W\nZONE N=6 E=%s\n0 1 0 0 1 0 0 0 1 0 0 1 3*0 3*1 18*2\n%s'
    yield solid % (b"2 F=FEBLOCK ET=BRICK", b"1 2 3 3 4 5 6 6\n1 2 5 4 4*6\n")
    yield solid % (
        b"1 FACES=4 TOTALNUMFACENODES=12 ZONETYPE=FEPOLYHEDRON",
        b"4*3\n1 2 3 1 2 4 2 3 4 3 1 4\n4*1 4*0\n",
    )


def npy() -> Iterator[bytes]:
    records = np.array([tuple(row[:4]) for row in ROWS], [(name, "f4") for name in "xyuv"])
    for array in [VECTORS, VECTORS.T.astype(">i2"), VECTORS[0].astype("f2"), ROWS, records]:
        yield saved(np.save, array).removeprefix(b"\x93NUMPY")


def npz() -> Iterator[bytes]:
    x, y = np.meshgrid([0, 1, 3], [0.0, 1.0])
    for archive in [
        saved(np.savez, u=y, v=x, x=x, y=y),
        saved(np.savez, u=y, v=x, x=x + y, y=y + x / 8),
        saved(np.savez, u=np.ones((1, 1, 2)), v=np.ones((1, 1, 2)), x=x + y, y=y, z=[0, 1]),
        saved(np.savez, velocity=VECTORS, x=x[0], y=y[:, 0], t=[0, 1]),
        saved(np.savez_compressed, b=VECTORS, spacing=[1, 2, 3], name="b"),
        saved(np.savez, points=np.array(ROWS)[:, :2], velocity=np.array(ROWS)[:, 2:4]),
    ]:
        yield archive.removeprefix(b"PK\3\4")


def nrrd() -> Iterator[bytes]:
    head = b"5\ntype: float\ndimension: 4\nsizes: 3 3 2 2\nendian: little\n"
    space = (
        b"space: LPS\nspace directions: none (0,1,0) (2,0,0) (0,0,1)\nspace origin: (1,2,3)\n"
        b'measurement frame: (0,1,0) (1,0,0) (0,0,1)\nspace units: "mm" "mm" "mm"\n'
    )
    axes = (
        b"kinds: vector domain domain time\ncenters: ??? cell cell node\n"
        b"axis mins: nan 0 0 0\naxis maxs: nan 1 1 1\nspacings: nan 1 nan 1\n"
    )
    data = VECTORS.tobytes()
    yield head + space + b"encoding: raw\nbyte skip: -1\n\n" + data
    yield head + axes + b"encoding: gzip\nline skip: 1\n\n\n" + gzip.compress(data)
    yield head + b"encoding: ascii\n\n" + b"1.5 " * VECTORS.size
    yield head + b"encoding: hex\n\n" + data.hex().encode()


def raw() -> Iterator[bytes]:
    for dtype in [b"", b"float32", b">i4"]:
        yield bytes([3, 2, 2]) + dtype + b"\n" + VECTORS.tobytes()


def seeds() -> Iterator[bytes]:
    yield from [b"1 2 3\n4 5 6\n", b"id,y,x\n0,1.5,2\n", b",0,1\n0,1,2\n", b"(1, 2)\n"]
    yield saved(np.save, VECTORS[0, 0])
    yield saved(np.savez, x=[1, 2], y=[3, 4])


SAMPLES = {make.__name__: make for make in [delimited, tecplot, npy, npz, nrrd, raw, seeds]}
