"""The table of formats: what is refused by name, and the lists that come from it."""

import re
from pathlib import Path

import numpy as np
import pytest
from plain_support import flow

FOREIGN = {
    "AmiraMesh": b"# AmiraMesh BINARY-LITTLE-ENDIAN 2.1\ndefine Lattice 2 2 2\n@1\n" + bytes(96),
    "an AmiraMesh": b"# Avizo 3D ASCII 2.0\ndefine Lattice 2 2 2\n@1\n" + b"1 0 0\n" * 8,
    "GRIB": b"GRIB\0\0\0\2" + bytes(99),
    "HDF4": b"\x0e\x03\x13\x01" + bytes(99),
    "FITS": b"SIMPLE  =                    T".ljust(2880),
    "NIfTI": (348).to_bytes(4, "little").ljust(344, b"\0") + b"n+1\0",
    "MetaImage": b"ObjectType = Image\nNDims = 3\nElementDataFile = a.raw\n",
    "Parquet": b"PAR1\x15\x04" + bytes(99),
    "CGNS": b"\xc0\xa8\xa3\xa9ADF Database Version A02011>" + bytes(99),
    "OpenFOAM": b"FoamFile\n{\n class volVectorField;\n}\ndimensions [0 1 -1 0 0 0 0];\n",
    "EnSight": b"FORMAT\ntype: ensight gold\nGEOMETRY\nmodel: a.geo\n",
    "Exodus": b"CDF\2" + bytes(20) + b"num_el_blk",
    "XDMF": b'<?xml version="1.0"?>\n<Xdmf Version="3.0"/>',
    "PLOT3D": b"2 2\n0. 1. 0. 1.\n0. 0. 1. 1.\n",
    "Git LFS": b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n",
}


@pytest.mark.parametrize("name", FOREIGN)
def test_a_foreign_format_is_named(refused, tmp_path, name):
    (tmp_path / "data").write_bytes(FOREIGN[name])
    refused("data", name)


def test_the_empty_file_of_an_openfoam_case_is_named(refused, tmp_path):
    (tmp_path / "case.foam").touch()
    refused("case.foam", "an OpenFOAM case", "clabi-streamlines")


def test_a_table_may_begin_as_a_signature_does(read_field, tmp_path):
    rows = "".join(f"0,{x},{y},1,2\n" for y in range(2) for x in range(2))
    for name in ["GRIB_step", "PAR1", "CDF"]:
        (tmp_path / "a.csv").write_text(f"{name},x,y,u,v\n{rows}")
        assert (read_field("a.csv").vectors == [1, 2, 0]).all()


def test_an_unknown_file_is_told_the_formats(refused, tmp_path):
    (tmp_path / "a.nc").write_bytes(bytes(99))
    refused("a.nc", "named as NetCDF", "NRRD", "--shape")


def test_the_manual_has_every_format_of_the_help(streamlines):
    text = " ".join(streamlines("--help").stdout.split())
    names = re.split(", | or ", re.search("The field or its parts, as (.*? a table)", text)[1])
    assert {"NetCDF", "NRRD"} < set(names)
    manual = (Path(__file__).resolve().parents[3] / "docs" / "formats.md").read_text().lower()
    assert [name for name in names if f"\n| {name.lower()}" not in manual] == []


U, V, W = np.moveaxis(flow(range(6), range(5), range(4)), 3, 0)
AXES = {"x": np.arange(6.0), "y": np.arange(5.0), "z": np.arange(4.0)}


@pytest.mark.parametrize("others", [{}, AXES, {**AXES, "p": U}], ids=["alone", "axes", "scalar"])
@pytest.mark.parametrize("flags", [[], ["--vectors", "u,v"]])
def test_complex_vectors_are_named(refused, tmp_path, others, flags):
    np.savez(tmp_path / "a.npz", u=U + 1j, v=V + 1j, **others)
    refused("a.npz", "'u'", "complex", flags=flags)


def test_a_complex_component_is_not_dropped_silently(read_field, tmp_path):
    np.savez(tmp_path / "a.npz", u=U, v=V, w=W + 1j, label="run 7", **AXES)
    field = read_field("a.npz")
    assert "'w'" in field.warnings and "complex" in field.warnings
    assert "'label'" in field.notes


@pytest.mark.parametrize(
    ("names", "is_guess"),
    [
        (["velocity"], False),
        (["B"], False),
        (["B", "velocity"], False),
        (["B", "vorticity"], False),
        (["B", "E"], True),
        (["air_velocity", "water_velocity"], True),
        (["normals"], True),
    ],
)
def test_a_doubtful_choice_of_vectors_is_a_warning(read_field, tmp_path, names, is_guess):
    np.savez(tmp_path / "a.npz", **dict.fromkeys(names, np.stack([U, V, W], -1)), **AXES)
    field = read_field("a.npz")
    assert "the vectors are" in (field.warnings if is_guess else field.notes)
    assert bool(field.warnings) == is_guess
    assert not read_field("a.npz", "--vectors", names[0]).warnings


def test_seeds_in_a_format_of_fields_are_told_their_formats(streamlines, tmp_path):
    (tmp_path / "a.nrrd").write_text("NRRD0005\n")
    refusal = streamlines("--example", "rotation", "--seeds", "a.nrrd", status=2).stderr
    assert "it is NRRD" in refusal and "NumPy or a table" in refusal
