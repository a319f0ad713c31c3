import os
import sys

import pytest

os.environ["MPLBACKEND"] = "agg"
pytest.register_assert_rewrite("flows")


@pytest.fixture(autouse=True)
def no_figure_is_left_open():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error::clabi.ClabiWarning")
    config.addinivalue_line("filterwarnings", "error::RuntimeWarning:clabi")
