"""Spherical and cylindrical grids are read onto clabi's axes, in radians."""

import json

import numpy as np
import pytest
from small_fields import words

R = np.array([1, 1.5, 2.5, 3])
THETA = np.linspace(0.5, 2.5, 5)
PHI = np.arange(6) * np.pi / 3
Z = np.linspace(-1, 1, 3)


def components(*axes):
    """Three components that tell every point apart, indexed as the axes are listed."""
    a, b, c = np.meshgrid(*axes, indexing="ij")
    return [a + 2 * b + 3 * c, 10 + a * b - c, 20 + b * c + a]


BR, BT, BP = SPHERICAL = components(R, THETA, PHI)


def check(field, system, axes, expected):
    assert field.coordinates == system
    for found, axis in zip(field.axes, axes, strict=True):
        np.testing.assert_allclose(found, axis, atol=2e-6)
    np.testing.assert_allclose(field.vectors.T, expected, rtol=1e-5, atol=1e-5)


def check_spherical(field):
    check(field, "spherical", [R, THETA, PHI], SPHERICAL)


def basis(r, theta, phi):
    """The points of a spherical grid, and the unit vectors there. Components come first."""
    r, t, p = np.meshgrid(r, theta, phi, indexing="ij")
    out = np.array([np.sin(t) * np.cos(p), np.sin(t) * np.sin(p), np.cos(t)])
    south = np.array([np.cos(t) * np.cos(p), np.cos(t) * np.sin(p), -np.sin(t)])
    return r * out, np.array([out, south, [-np.sin(p), np.cos(p), 0 * p]])


def in_xyz(vectors, units):
    return np.einsum("a...,ac...->c...", vectors, units)


@pytest.fixture
def legacy(tmp_path):
    """Writes axes, or points with their components first. Arrays are indexed [i, j, k]."""

    def write(grid, arrays, title="small", geometry=None, on="POINT"):
        is_axes = isinstance(grid, list)
        text = f"# vtk DataFile Version 2.0\n{title}\nASCII\nDATASET "
        text += "RECTILINEAR_GRID\n" if is_axes else "STRUCTURED_GRID\n"
        if geometry is not None:
            text += f"FIELD FieldData 1\nGEOMETRY 1 1 int\n{geometry}\n"
        text += f"DIMENSIONS {words([len(a) for a in grid] if is_axes else grid.shape[1:])}\n"
        for letter, axis in zip("XYZ", grid if is_axes else [], strict=False):
            text += f"{letter}_COORDINATES {len(axis)} double\n{words(axis)}\n"
        if not is_axes:
            text += f"POINTS {grid[0].size} float\n{words(grid.T.astype('f4'))}\n"
        text += f"{on}_DATA {np.prod(next(iter(arrays.values())).shape[-3:])}\n"
        for name, values in arrays.items():
            text += f"{'VECTORS' if values.ndim == 4 else 'SCALARS'} {name} double\n"
            text += words(values.T) + "\n"
        (tmp_path / "f.vtk").write_text(text)
        return "f.vtk"

    return write


def numbered(vectors):
    return {f"VX{i + 1}": values for i, values in enumerate(vectors)}


@pytest.mark.parametrize("names", ["Br Bt Bp", "v_r v_theta v_phi", "VX1 VX2 VX3", "Ur Ut Up"])
def test_components_are_found_by_name(read_field, save, names):
    arrays = dict(reversed(list(zip(names.split(), SPHERICAL, strict=True))))
    field = read_field(save(phi=PHI, r=R, theta=THETA, rho=BR, **arrays))
    check_spherical(field)
    assert not field.warnings


def test_names_place_the_components_that_are_asked_for(read_field, save):
    path = save(r=R, theta=THETA, phi=PHI, Br=BR, Bt=BT, Bp=BP)
    check_spherical(read_field(path, "--vectors", "Bp,Br,Bt"))
    assert read_field(path, "--coordinates", "cartesian").coordinates == "cartesian"


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
def test_netcdf_in_any_order(read_field, tmp_path, order):
    with pytest.importorskip("netCDF4").Dataset(tmp_path / "f.nc", "w") as file:
        for name, axis in {"r": R, "theta": np.degrees(THETA), "phi": np.degrees(PHI)}.items():
            file.createDimension(name, len(axis))
            file.createVariable(name, "f8", name)[:] = axis
            file[name].units = "m" if name == "r" else "degrees"
        dimensions = [["r", "theta", "phi"][i] for i in order]
        for name, values in zip(["Br", "Btheta", "Bphi"], SPHERICAL, strict=True):
            file.createVariable(name, "f8", dimensions)[:] = values.transpose(order)
    field = read_field("f.nc")
    check_spherical(field)
    assert not field.warnings
    one = read_field("f.nc", "--select", "r=1")
    np.testing.assert_allclose(one.vectors.T, np.array(SPHERICAL)[:, 1:2], rtol=1e-6)


def test_dimensions_may_be_named_for_their_counts(read_field, tmp_path):
    with pytest.importorskip("netCDF4").Dataset(tmp_path / "f.nc", "w") as file:
        for name, axis in {"r": R, "theta": THETA, "phi": PHI}.items():
            file.createDimension("n" + name[0], len(axis))
            file.createVariable(name, "f8", "n" + name[0])[:] = axis
        for name, values in zip(["Br", "Bt", "Bp"], SPHERICAL, strict=True):
            file.createVariable(name, "f8", ["nr", "nt", "np"])[:] = values
    check_spherical(read_field("f.nc"))


@pytest.mark.parametrize("names", ["w v u", "vr vlat vlon"])
def test_radius_with_latitude_and_longitude(read_field, tmp_path, names):
    axes = {"radius": R, "lat": 90 - np.degrees(THETA), "lon": np.degrees(PHI)}
    with pytest.importorskip("netCDF4").Dataset(tmp_path / "f.nc", "w") as file:
        for name, axis in axes.items():
            file.createDimension(name, len(axis))
            file.createVariable(name, "f8", name)[:] = axis
        for name, values in zip(names.split(), [BR, -BT, BP], strict=True):
            file.createVariable(name, "f8", list(axes))[:] = values
    check_spherical(read_field("f.nc"))


@pytest.mark.parametrize("is_meshgrid", [False, True])
def test_plain_hdf5(read_field, tmp_path, is_meshgrid):
    axes = np.meshgrid(R, THETA, PHI, indexing="ij") if is_meshgrid else [R, THETA, PHI]
    with pytest.importorskip("h5py").File(tmp_path / "f.h5", "w") as file:
        file.update(zip(["r", "theta", "phi"], axes, strict=True))
        file.update({"B/r": BR, "B/theta": BT, "B/phi": BP, "rho": BT})
    check_spherical(read_field("f.h5"))


def test_tables_and_tecplot(read_field, tmp_path):
    r, phi, z = np.meshgrid(R, np.degrees(PHI), Z, indexing="ij")
    expected = components(R, PHI, Z)
    rows = np.array([z, phi, r, *expected[::-1]]).reshape(6, -1).T
    names = ["z [m]", "theta [deg]", "r [m]", "uz", "ut", "ur"]
    np.savetxt(tmp_path / "f.csv", rows, delimiter=",", header=",".join(names), comments="")
    header = f"VARIABLES = {' '.join(map(json.dumps, names))}\nZONE I=3, J=6, K=4, F=POINT"
    np.savetxt(tmp_path / "f.dat", rows, header=header, comments="")
    for path in ["f.csv", "f.dat"]:
        field = read_field(path)
        check(field, "cylindrical", [R, PHI, Z], expected)
        assert not field.warnings


def test_a_table_of_r_and_z_stays_in_its_plane_unless_asked(read_field, tmp_path):
    r, z = np.meshgrid(R, Z)
    rows = np.array([r, z, r, 1 + 0 * r, z]).reshape(5, -1).T
    np.savetxt(tmp_path / "f.csv", rows, delimiter=",", header="r,z,Br,Bphi,Bz", comments="")
    assert read_field("f.csv").coordinates == "cartesian"
    field = read_field("f.csv", "--coordinates", "cylindrical")
    assert field.axes[1][-1] == pytest.approx(2 * np.pi)
    np.testing.assert_array_equal(field.vectors[:, 7].T, [r.T, 1 + 0 * r.T, z.T])


def test_nrrd_labels(read_field, tmp_path):
    header = (
        'NRRD0004\ntype: double\ndimension: 4\nsizes: 3 3 2 6\nlabels: "" "z" "r" "phi"\n'
        'units: "" "m" "m" "deg"\nspacings: nan 1 1 60\naxis mins: nan -1 1 0\n'
        "centers: ??? node node node\nkinds: vector domain domain domain\nencoding: text\n\n"
    )
    vr, vphi, vz = expected = components([1, 2], PHI, Z)
    (tmp_path / "f.nrrd").write_text(header + words(np.array([vz, vr, vphi]).transpose(2, 1, 3, 0)))
    field = read_field("f.nrrd")
    check(field, "cylindrical", [[1, 2], PHI, Z], expected)
    assert "follow 'z', 'r' and 'phi'" in field.warnings


def test_ranges_show_degrees_and_swapped_angles(read_field, save):
    field = read_field(save(r=R, theta=np.degrees(PHI), phi=np.degrees(THETA), Br=BR, Bt=BP, Bp=BT))
    check_spherical(field)
    assert "taken to be degrees" in field.warnings
    assert "'theta' is taken for the azimuth" in field.warnings
    field = read_field(save(r=R, theta=np.pi / 2 - THETA, phi=PHI, Br=BR, Bt=-BT, Bp=BP))
    check_spherical(field)
    assert "taken for a latitude" in field.warnings


def test_a_plane_of_r_and_theta(read_field, save):
    plane = {"r": R, "theta": THETA, "vr": BR[..., 0], "vtheta": BT[..., 0]}
    guessed = read_field(save(**plane))
    assert guessed.coordinates == "spherical"
    assert "--coordinates cylindrical" in guessed.warnings
    assert read_field("f.npz", "--coordinates", "cylindrical").coordinates == "cylindrical"
    disk = read_field(save(r=R, theta=PHI, vr=BR[:, 0], vtheta=BT[:, 0]))
    assert (disk.coordinates, disk.warnings) == ("cylindrical", "")


def test_cartesian_components_on_a_polar_grid(read_field, save, legacy, refused):
    vx, vy, vz = in_xyz(SPHERICAL, basis(R, THETA, PHI)[1])
    check_spherical(read_field(save(r=R, theta=THETA, phi=PHI, vx=vx, vy=vy, vz=vz)))
    path = legacy([R, THETA, PHI], {"vx": vx, "vy": vy, "vz": vz})
    refused(path, "may point along x", flags=["--coordinates", "spherical"])
    refused(save(r=R, theta=THETA, phi=PHI, Br=BR, Bphi=BP, Bz=BT), "not along r, theta and phi")


def test_unnamed_axes_need_a_declaration_or_the_flag(read_field, legacy, refused):
    axes, named = [R, THETA, PHI], {"Br": BR, "Bt": BT, "Bp": BP}
    refused(legacy(axes, named), "--coordinates spherical")
    check_spherical(read_field("f.vtk", "--coordinates", "spherical"))
    check_spherical(read_field(legacy(axes, named, "In spherical coordinates")))
    check_spherical(read_field(legacy(axes, numbered(SPHERICAL), geometry=2)))


def test_cylindrical_has_two_meanings(read_field, legacy):
    first, second, _ = components(R, THETA, [0])
    grid, arrays = [R, THETA, [0]], numbered([first, second])
    idefix = read_field(legacy(grid, arrays, geometry=3))
    expected = np.array([first, 0 * first, second]).swapaxes(2, 3)
    check(idefix, "cylindrical", [R, [0], THETA], expected)
    athena = read_field(legacy(grid, arrays, "# Athena++ data"), "--coordinates", "cylindrical")
    check(athena, "cylindrical", grid, [first, second, 0 * first])
    unknown = read_field(legacy(grid, arrays), "--coordinates", "cylindrical")
    assert "may be the azimuth or z" in unknown.warnings


def test_numbers_follow_r_and_z(read_field, save):
    first, second, _ = (values[:, None, :, 0] for values in components(R, Z, [0]))
    field = read_field(save(r=R, z=Z, B1=first[:, 0], B2=second[:, 0]))
    check(field, "cylindrical", [R, [0], Z], [first, 0 * first, second])


def test_a_longitude_goes_with_a_colatitude(read_field, save):
    angles = {"colatitude": np.degrees(THETA), "longitude": np.degrees(PHI)}
    check_spherical(read_field(save(radius=R, **angles, Br=BR, Btheta=BT, Bphi=BP)))


def test_the_lattice_of_cartesian_points_is_recovered(read_field, legacy):
    axes = [R, np.linspace(0, np.pi, 5), np.linspace(0, 2 * np.pi, 7)]
    on_cells = components(*(axis[1:] for axis in axes))
    path = legacy(basis(*axes)[0], numbered(on_cells), "PLUTO 4.4 VTK Data", on="CELL")
    field = read_field(path)
    check(field, "spherical", axes, on_cells)
    assert field.axes[2][-1] == pytest.approx(2 * np.pi, abs=1e-12)
    assert not field.warnings
    assert read_field(path, "--coordinates", "cartesian").mesh

    turned = [values.transpose(2, 0, 1) for values in SPHERICAL]
    path = legacy(basis(R, THETA, PHI)[0].transpose(0, 3, 1, 2), numbered(turned))
    assert "--coordinates" in read_field(path).warnings
    check_spherical(read_field(path, "--coordinates", "spherical"))


def test_plutos_planes_are_told_apart(read_field, legacy):
    x, _, z = basis(R, THETA, [0])[0]
    first, second, _ = components(R, THETA, [0])
    for system, points in {"spherical": [x, z, 0 * x], "cylindrical": [z, x, 0 * x]}.items():
        path = legacy(np.array(points), numbered([first, second]), "PLUTO 4.4 VTK Data")
        check(read_field(path), system, [R, THETA, [0]], [first, second, 0 * first])
    # PLUTO turns its arrays of vectors into x, y and z itself.
    path = legacy(np.array(points), {"v": np.array([x, z, 0 * x])}, "PLUTO 4.4 VTK Data")
    assert read_field(path).coordinates == "cartesian"


def test_polar_components_are_turned_on_other_meshes(read_field, legacy):
    points, units = basis(R, THETA, PHI)
    points *= 1 + 0.1 * units[0, 2]
    field = read_field(legacy(points, {"Br": BR, "Bt": BT, "Bp": BP}))
    np.testing.assert_allclose(field.vectors.T, in_xyz(SPHERICAL, units), atol=1e-4)
    assert "about the z axis" in field.warnings


@pytest.fixture
def trace(streamlines, tmp_path):
    def run(path, seeds, *flags):
        (tmp_path / "seeds.csv").write_text(seeds)
        streamlines(path, "--seeds", "seeds.csv", "-o", "lines.npz", *flags)
        return np.load(tmp_path / "lines.npz")["points"]

    return run


def test_a_dipoles_line_lands_at_45_degrees(trace, save, streamlines):
    r, theta, phi = np.geomspace(0.9, 2.5, 65), np.linspace(0, np.pi, 97), PHI
    radius, angle, _ = np.meshgrid(r, theta, phi, indexing="ij")
    br, bt = 2 * np.cos(angle) / radius**3, np.sin(angle) / radius**3
    path = save(r=r, theta=theta, phi=phi, Br=br, Bt=bt, Bp=0 * br)
    flags = ["--stop-at", "sphere=0,0,0,1", "--direction", "both"]
    points = trace(path, "phi [deg],r,theta [deg]\n90,2,90\n", *flags)
    half = np.sqrt(0.5)
    np.testing.assert_allclose(points[[0, -1]], [[0, half, half], [0, half, -half]], atol=1e-3)
    info = json.loads(streamlines(path, "--info", "--json").stdout)
    assert info["coordinates"] == "spherical"
    np.testing.assert_allclose(info["bounds"], [-2.5, 2.5] * 3)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_torus_is_crossed_in_order(trace, save, sign):
    r, z = np.linspace(2, 4, 65), np.linspace(-1, 1, 65)
    radius, height = np.meshgrid(r, z)
    b = sign * np.array([-0.3 * height, radius, 0.3 * (radius - 3)])
    path = save(r=r, z=z, Br=b[0], Bphi=b[1], Bz=b[2])
    flags = ["--section", "phi=0", "--max-crossings", 5, "--direction", "forward"]
    points = trace(path, "r,phi,z\n3.5,1,0\n", *flags, "--axis-order", "zyx")
    phi = 2 * np.pi * (np.arange(1, 6) if sign > 0 else -np.arange(5))
    angle = 0.3 * (phi - 1)
    expected = np.c_[3 + 0.5 * np.cos(angle), 0 * angle, 0.5 * np.sin(angle)]
    np.testing.assert_allclose(points, expected, atol=2e-3)


def test_seeds_in_polar_coordinates_and_on_maps(trace, save, streamlines, tmp_path):
    box = np.linspace(-3, 3, 4)
    path = save(x=box, y=box, z=box, velocity=np.ones((4, 4, 4, 3)))
    flags = ["--direction", "forward"]
    np.testing.assert_allclose(
        trace(path, "r,theta,phi\n2,60,90\n", *flags)[0], [0, np.sqrt(3), 1], atol=1e-5
    )
    (tmp_path / "seeds.csv").write_text("r,theta,phi\n2,5,1\n")
    assert "colatitude" in streamlines(path, "--seeds", "seeds.csv", status=2).stderr
    path = save(lon=10 * box, lat=np.linspace(-40, 40, 5), u=np.ones((5, 4)), v=np.ones((5, 4)))
    np.testing.assert_allclose(trace(path, "lat,lon\n20,5\n", *flags)[0], [5, 20, 0], atol=1e-4)


@pytest.mark.parametrize("system", ["polar", "spherical"])
def test_real_disks_turn_on_circles(trace, real_field, system):
    path = real_field(f"disk_{system}_idefix.vtk")
    points = trace(path, "r,phi,z\n1.9,1,0\n", "--max-length", 12, "--direction", "forward")
    np.testing.assert_allclose(np.hypot(points[:, 0], points[:, 1]), 1.9, rtol=0.03)
    assert np.ptp(np.unwrap(np.arctan2(points[:, 1], points[:, 0]))) > 6
