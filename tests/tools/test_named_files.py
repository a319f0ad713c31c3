"""Files that a header names are never replaced, and are announced if they lie elsewhere."""

import os
import subprocess
from pathlib import Path

import pytest

ONES = "1 0 0\n" * 8
SECRET = "hunter2"
EXTENT = 'Extent="0 1 0 1 0 1"'


def piece(numbers=ONES):
    array = f'<DataArray Name="v" type="Float32" NumberOfComponents="3" format="ascii">{numbers}'
    return (
        f'<VTKFile type="ImageData"><ImageData Whole{EXTENT}><Piece {EXTENT}><PointData>'
        f"{array}</DataArray></PointData></Piece></ImageData></VTKFile>"
    )


def pvti(name):
    return (
        f'<VTKFile type="PImageData"><PImageData Whole{EXTENT}>'
        f'<Piece {EXTENT} Source="{name}"/></PImageData></VTKFile>'
    )


def nhdr(name, encoding="ascii"):
    return (
        "NRRD0005\ntype: uchar\ndimension: 4\nsizes: 3 2 2 2\nkinds: vector space space space\n"
        f"spacings: nan 1 1 1\nencoding: {encoding}\ndata file: {name}\n"
    )


HEADERS = {"pvti": (pvti, piece()), "nhdr": (nhdr, ONES)}


@pytest.mark.parametrize("kind", HEADERS)
@pytest.mark.parametrize(
    "output",
    ["-o data.vtk", "-o missing/../data.vtk", "-o soft.csv", "-o hard.vtp", "--picture soft.svg"],
)
def test_a_named_file_is_not_replaced(streamlines, tmp_path, kind, output):
    header, content = HEADERS[kind]
    data = tmp_path / "data.vtk"
    data.write_text(content)
    (tmp_path / "field").write_text(header(data.name))
    (tmp_path / "soft.csv").symlink_to(data)
    (tmp_path / "soft.svg").symlink_to(data)
    os.link(data, tmp_path / "hard.vtp")
    assert "replace the input" in streamlines("field", *output.split(), status=2).stderr
    assert data.read_text() == content


def test_seeds_are_not_replaced(streamlines, tmp_path):
    seeds = tmp_path / "lines-0123abcd_0.vtp"
    seeds.write_text("0,0,0\n")
    (tmp_path / "lines.pvtp").write_text(f'<Piece Source="{seeds.name}"/>\n')
    # Replacing an index removes its pieces.
    for output in [f"missing/../{seeds.name}", "lines.pvtp"]:
        refusal = streamlines("--example", "rotation", "--seeds", seeds, "-o", output, status=2)
        assert "replace the input" in refusal.stderr
    with seeds.open() as piped:
        flags = ["--example", "rotation", "--seeds", "-", "-o", seeds]
        assert "replace the input" in streamlines(*flags, stdin=piped, status=2).stderr
    assert seeds.read_text() == "0,0,0\n"


def test_json_is_not_appended_to_an_input(tmp_path):
    (tmp_path / "a.nhdr").write_text(nhdr("data"))
    (tmp_path / "data").write_text(ONES)
    program = Path(os.environ["CLABI_BIN"]) / "clabi-streamlines"
    with (tmp_path / "data").open("a") as data:
        run = subprocess.run([program, "a.nhdr", "--info", "--json"], cwd=tmp_path, stdout=data)
    assert run.returncode == 2
    assert (tmp_path / "data").read_text() == ONES


@pytest.mark.parametrize("kind", HEADERS)
def test_a_file_outside_the_folder_is_announced(read_field, tmp_path, kind):
    header, content = HEADERS[kind]
    (tmp_path / "case" / "parts").mkdir(parents=True)
    outside = tmp_path / "case-data"
    outside.write_text(content)
    (tmp_path / "case" / "parts" / "data").write_text(content)
    (tmp_path / "case" / "link").symlink_to(outside)
    (tmp_path / "alias").symlink_to("case")

    def warnings(name):
        (tmp_path / "case" / "field").write_text(header(name))
        field = read_field("alias/field")
        assert (field.vectors == [1, 0, 0]).all()
        return field.warnings

    for name in ["../case-data", outside, "link"]:
        assert f"{outside.resolve()}, which lies outside" in warnings(name)
    for name in ["parts/data", "../case/parts/data"]:
        assert warnings(name) == ""


@pytest.mark.parametrize(
    ("header", "content"),
    [
        (nhdr, f"{SECRET} " * 9),
        (nhdr, SECRET * 999),
        (lambda name: nhdr(name) + "line skip: 1\n", SECRET * 200_000),
        (pvti, f"<{SECRET}/>"),
        (pvti, f'<VTKFile type="{SECRET}"/>'),
        (pvti, f'<VTKFile type="ImageData" byte_order="{SECRET}"/>'),
        (pvti, piece(f"{SECRET} " * 24)),
    ],
    ids=["word", "long word", "long line", "root", "type", "attribute", "numbers"],
)
def test_no_error_quotes_a_file_outside_the_folder(streamlines, tmp_path, header, content):
    (tmp_path / "case").mkdir()
    (tmp_path / "private").write_text(content)
    (tmp_path / "case" / "field").write_text(header("../private"))
    refusal = streamlines("case/field", "--info", status=2).stderr
    assert "private, which lies outside" in refusal and SECRET not in refusal
    (tmp_path / "field").write_text(header("private"))
    assert SECRET in streamlines("field", "--info", status=2).stderr
