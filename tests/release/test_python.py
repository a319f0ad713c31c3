"""The released names, signatures and keywords of the Python package still work."""

import inspect
import runpy
from operator import attrgetter
from pathlib import Path

import clabi
import numpy as np
import pytest
from released import EXAMPLES, shipped

PACKAGE = shipped("python")


def find(name):
    assert name.partition(".")[0] in clabi.__all__
    return attrgetter(name)(clabi)


@pytest.mark.parametrize("name", PACKAGE["functions"])
def test_a_signature_takes_the_released_calls(name):
    released = inspect.signature(eval(f"lambda {PACKAGE['functions'][name][1:-1]}: None"))
    today = inspect.signature(find(name)).parameters
    for place, old in enumerate(released.parameters.values()):
        new = today[old.name]
        assert new.kind == old.kind
        assert old.default is old.empty or new.default == old.default
        assert old.kind != old.POSITIONAL_OR_KEYWORD or list(today)[place] == old.name
    added = [new for new in today.values() if new.name not in released.parameters]
    assert [new.name for new in added if new.default is new.empty and "*" not in str(new)] == []


def test_the_classes():
    for name, bases in PACKAGE["bases"].items():
        assert set(bases) <= {base.__name__ for base in find(name).__mro__}
    for name in PACKAGE["properties"]:
        assert hasattr(find(name), "__get__")
    assert {name: clabi.Reason[name] for name in PACKAGE["reasons"]} == PACKAGE["reasons"]
    assert clabi.__version__.count(".") == 2


def flow():
    """Indexed [z, y, x]."""
    return tuple(np.load("flow.npz")[name] for name in "uvw")


AXES = {"x": np.arange(9), "y": np.arange(5), "z": np.arange(4)}
# For each group of keywords: a field, its keywords, and where the line from (1, 1, 1) ends in x.
CALLS = {
    "tracing": [
        ("flow.npz", {"direction": "backward", "ends_only": True, "attributes": "time"}, 0),
        ("flow.npz", {"integrator": "euler", "step": 0.5, "max_steps": 3}, 2.5),
        ("flow.npz", {"integrator": "rk2", "time_step": 0.25, "max_steps": 2}, 2),
        ("flow.npz", {"tolerance": 1e-4, "min_step": 0.25, "max_step": 0.25, "max_steps": 2}, 1.5),
        ("flow.npz", {"min_speed": 3}, 1),
        ("flow.npz", {"bounds": (0, 5, 0, 4, 0, 3), "stop_at_loops": True}, 5),
        ("flow.npz", {"periodic": {"x": "distinct"}, "max_length": 20}, 21),
        ("flow.npz", {"evenly_spaced": 2, "on_progress": float, "is_cancelled": bool}, 8),
    ],
    "arrays": [
        (flow, {**AXES, "arrays": {"p": np.ones((4, 5, 9))}, "attributes": "p"}, 8),
        (flow, {"axis_order": "zyx", "origin": (-1, 0, 0), "spacing": (0.5, 1, 1)}, 3),
        (lambda: [each.T for each in flow()], {"indexing": "ij", "centering": "cells"}, 9),
    ],
    "files": [
        ("flow.npz", {"vectors": ["u", "v", "w"], "vector_scale": -1, "memory_limit": 1e9}, 0),
        ("flow.npz", {"mask": "solid", "arrays": ["p"]}, 5),
        ("series.npy", {"select": {"time": 1}, "origin": (-1, 0, 0), "spacing": 1}, -1),
        ("flow.raw", {"shape": (9, 5, 4), "dtype": ">f8", "axis_order": "xyz"}, 8),
    ],
}


@pytest.mark.filterwarnings("ignore::clabi.ClabiWarning")
@pytest.mark.parametrize("group", PACKAGE["keywords"])
def test_each_keyword_does_what_it_did(group):
    tried = {keyword for _, keywords, _ in CALLS[group] for keyword in keywords}
    assert set(PACKAGE["keywords"][group]) - tried == set()
    for field, keywords, end in CALLS[group]:
        source = field() if callable(field) else field
        lines = clabi.trace(source, (1, 1, 1), **{"direction": "forward", **keywords})
        np.testing.assert_allclose(lines[0][-1], (end, 1, 1), atol=1e-4, err_msg=str(keywords))


def test_the_code_of_the_released_manual_runs(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    pytest.importorskip("pyvista")
    assert runpy.run_path(str(EXAMPLES / "python.py"))["tubes"].n_cells > 0
    assert Path("gyre.vtp").exists()
