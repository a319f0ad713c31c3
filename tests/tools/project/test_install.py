"""An install that has been moved, used through find_package and pkg-config, and the .deb."""

import shlex
import shutil
import subprocess

import numpy as np
import pytest
from cmake_support import (
    BUILD,
    EXAMPLE_APP,
    ROOT,
    configure,
    install_and_move,
    need,
    need_layout_reader,
    run,
    write_project,
)

OPTIONAL_PACKAGES = ["EXPAT", "ZLIB", "LibLZMA", "PkgConfig", "MPI", "VTK"]
WITHOUT_OPTIONAL = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in OPTIONAL_PACKAGES]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return install_and_move(tmp_path_factory.mktemp("install"))


@pytest.fixture
def find(prefix, tmp_path):
    def configure_with(text, *flags, install=prefix, **options):
        write_project(tmp_path, text)
        where = f"-DCMAKE_PREFIX_PATH={install}"
        return configure(tmp_path, tmp_path / "build", where, *flags, **options)

    return configure_with


def pkg_config(prefix, *arguments):
    need("pkg-config")
    folder = next(prefix.rglob("pkgconfig"))
    return shlex.split(run("pkg-config", *arguments, env={"PKG_CONFIG_PATH": str(folder)}))


def check_tools(bin_folder, scratch):
    np.save(scratch / "wind.npy", np.broadcast_to([1.0, 0, 0], (4, 4, 4, 3)))
    flags = ["--axis-order", "xyz", "--seed", "1,2,2", "-o", "line.csv"]
    run(bin_folder / "clabi-streamlines", "wind.npy", *flags, cwd=scratch)
    points = np.loadtxt(scratch / "line.csv", delimiter=",", skiprows=1, usecols=(1, 2, 3))
    np.testing.assert_allclose(points[[0, -1]], [[0, 2, 2], [3, 2, 2]], atol=1e-5)
    need_layout_reader()
    emitted = run(bin_folder / "clabi-layout-check", "--host", EXAMPLE_APP / "shear.h", "--emit")
    assert "float drift;" in emitted


def test_tools_run_from_a_moved_install(prefix, tmp_path):
    check_tools(prefix / "bin", tmp_path)


def test_nothing_installed_leads_back_to_the_checkout(prefix):
    assert list(prefix.rglob("*.cl")) == []
    for path in [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]:
        for folder in [ROOT, BUILD, prefix.parent]:
            assert f"{folder}/" not in path.read_text(), path
    for path in [*prefix.glob("bin/*"), *prefix.glob("libexec/*/*"), *prefix.rglob("*.so")]:
        assert str(BUILD) not in run("readelf", "--dynamic", path)


def test_example_app_needs_no_format_library(prefix, tmp_path):
    need_layout_reader()
    configure(EXAMPLE_APP, tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", *WITHOUT_OPTIONAL)
    run("cmake", "--build", tmp_path)
    assert "0 tests failed out of 2" in run("ctest", "--test-dir", tmp_path, "--output-on-failure")


def test_without_components_the_four_libraries_are_found_and_link(find, tmp_path):
    find(f"""
        find_package(clabi 0.1 REQUIRED)
        find_package(clabi REQUIRED COMPONENTS io tools)
        add_executable(circles "{ROOT}/docs/examples/circles.cpp")
        target_link_libraries(circles PRIVATE clabi::compute clabi::field clabi::trace clabi::io)
        add_test(NAME version COMMAND clabi::streamlines --version)
        add_test(NAME circles COMMAND circles)""")
    run("cmake", "--build", tmp_path / "build")
    assert "0 tests failed out of 2" in run("ctest", "--test-dir", tmp_path / "build")


def test_an_unknown_component_is_told_the_choices(find):
    message = find("find_package(clabi REQUIRED COMPONENTS trace tracing)", ok=False)
    assert "tracing: there is no such component; choose from compute, field, trace" in message


def test_a_missing_dependency_fails_only_the_parts_that_need_it(find):
    message = find(
        """find_package(clabi REQUIRED COMPONENTS field OPTIONAL_COMPONENTS trace)
           message("found ${clabi_FOUND}: ${clabi_field_FOUND} and ${clabi_trace_FOUND}")""",
        "-DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON",
    )
    assert "without trace: it needs Boost, which was not found" in message
    assert "found 1: 1 and 0" in message


@pytest.mark.parametrize("part", ["vtk", "mpi"])
def test_an_optional_part_is_found_or_explained(prefix, find, part):
    is_installed = any(prefix.rglob(f"libclabi_{part}.*"))
    cache = (BUILD / "CMakeCache.txt").read_text().splitlines()
    message = find(
        f"""find_package(clabi REQUIRED COMPONENTS {part})
            add_library(user INTERFACE)
            target_link_libraries(user INTERFACE clabi::{part})""",
        *[f"-D{entry}" for entry in cache if entry.startswith("VTK_DIR:")],
        ok=is_installed,
    )
    assert is_installed or f"{part}: it was left out of this build: " in message
    assert any((prefix / "include" / "clabi").glob(f"{part}*")) == is_installed


@pytest.mark.parametrize(
    ("compiler", "settings"),
    [
        ("g++", ["-DCL_HPP_TARGET_OPENCL_VERSION=200"]),
        ("clang++", ["-DCL_HPP_TARGET_OPENCL_VERSION=300", "-DCL_HPP_ENABLE_EXCEPTIONS"]),
    ],
)
def test_an_app_with_its_own_clhpp_through_pkg_config(prefix, tmp_path, compiler, settings):
    need(compiler)
    flags = pkg_config(prefix, "--cflags", "--libs", "clabi-trace", "OpenCL")
    assert not {"-lclabi_io", "-lexpat", "-lcairo"} & set(flags)
    libraries = next(prefix.rglob("pkgconfig")).parent
    source = ROOT / "tests" / "app" / "clhpp_app.cpp"
    app = tmp_path / "app"
    run(compiler, "-std=c++20", "-O0", *settings, source, *flags, "-o", app)
    assert "all held" in run(app, env={"LD_LIBRARY_PATH": str(libraries)})


def test_no_library_has_a_symbol_that_an_apps_clhpp_could_replace(prefix):
    symbols = run("nm", "--demangle", *prefix.rglob("libclabi_compute.*"))
    assert " clabi_cl::" in symbols
    assert " cl::" not in symbols


def test_pkg_config_links_the_file_formats(prefix, tmp_path):
    source = ROOT / "docs" / "examples" / "circles.cpp"
    flags = pkg_config(prefix, "--cflags", "--libs", "clabi")
    libraries = next(prefix.rglob("pkgconfig")).parent
    run("c++", "-std=c++20", source, *flags, f"-Wl,-rpath,{libraries}", "-o", tmp_path / "app")
    run(tmp_path / "app", cwd=tmp_path)
    assert (tmp_path / "circles.vtp").exists()


def test_debian_package(tmp_path):
    for program in ["dpkg-shlibdeps", "file"]:
        need(program)
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("clabi_*.deb")
    depends = run("dpkg-deb", "--field", package, "Depends")
    for name in ["pocl-opencl-icd | opencl-icd", "libopencl1", "libfmt", "libstdc++6"]:
        assert name in depends
    if shutil.which("pkg-config") and not subprocess.call(["pkg-config", "hdf5-serial"]):
        assert "libhdf5-" in depends
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    check_tools(tmp_path / "root" / "usr" / "bin", tmp_path)
    assert "libclang-common" in depends
