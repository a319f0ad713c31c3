"""The released examples, built against today's library. Each checks its own result."""

import cmake_support
import pytest
from released import EXAMPLES, run

# With --mistake, these make an error that the library must catch.
WITH_A_MISTAKE = ["block_matching", "random_colors", "threshold_region", "work_item_ids"]


@pytest.mark.parametrize("name", ["circles", "inside_an_app", "springs", *WITH_A_MISTAKE])
def test_an_example_gets_the_right_result(name):
    assert "DISAGREE" not in run(EXAMPLES / name).stdout


@pytest.mark.parametrize("name", WITH_A_MISTAKE)
def test_its_mistake_is_still_caught(name):
    assert "kernel" in run(EXAMPLES / name, "--mistake", status=2).stderr


def test_the_project_builds_against_an_install(tmp_path):
    cmake_support.need_layout_reader()
    prefix, build = cmake_support.install_and_move(tmp_path), tmp_path / "app"
    cmake_support.configure(EXAMPLES / "app", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    cmake_support.run("cmake", "--build", build)
    told = cmake_support.run("ctest", "--test-dir", build, "--output-on-failure")
    assert "0 tests failed out of 2" in told
