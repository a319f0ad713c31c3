import os

import pytest

os.environ["MPLBACKEND"] = "agg"
pytest.register_assert_rewrite("flows")


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error::clabi.ClabiWarning")
    config.addinivalue_line("filterwarnings", "error::RuntimeWarning:clabi")
