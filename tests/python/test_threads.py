"""The GIL, hooks, Ctrl-C, forks and the end of the process."""

import os
import queue
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import clabi
import numpy as np
import pytest
from flows import CUBE, FORWARD, assert_helix, plane

# Circling for hours, in little memory.
ENDLESS = {"seeds": [(1, 0)] * 4096, "max_steps": 4e9, "ends_only": True}


@pytest.fixture
def tracer():
    return clabi.Tracer(plane(), x=CUBE, y=CUBE, indexing="xy")


def test_threads_share_a_tracer(tracer):
    seeds = [clabi.sphere_seeds(tracer.field, (0, 0), 1, 50 + key, key) for key in range(16)]
    alone = [tracer.trace(each).points for each in seeds]
    with ThreadPoolExecutor(4) as pool:
        for lines, points in zip(pool.map(tracer.trace, seeds), alone, strict=True):
            np.testing.assert_array_equal(lines.points, points)


def test_other_threads_run_and_ctrl_c_ends_a_trace(tracer):
    # The hook runs no Python code. So the second thread goes on only if the trace has let go of the
    # GIL, and only the trace itself can heed the signal.
    parts = queue.SimpleQueue()

    def interrupt():
        parts.get()
        os.kill(os.getpid(), signal.SIGINT)

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    thread = threading.Thread(target=interrupt)
    thread.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            tracer.trace(**ENDLESS, on_progress=parts.put)
    finally:
        parts.put(None)
        thread.join()
        signal.signal(signal.SIGINT, handler)
    assert_helix(tracer.trace((1, 0), **FORWARD)[0])


def test_hooks(tracer):
    parts = []
    tracer.trace((1, 0), on_progress=parts.append)
    assert parts == sorted(parts) and parts[-1] == 1
    with pytest.raises(clabi.Cancelled):
        tracer.trace(**ENDLESS, is_cancelled=lambda: True)
    with pytest.raises(ZeroDivisionError):
        tracer.trace(**ENDLESS, on_progress=lambda part: part / 0)
    with pytest.raises(clabi.InputError, match="a hook used the tracer"):
        tracer.trace((1, 0), on_progress=lambda _: tracer.set_vectors(*plane()))
    assert_helix(tracer.trace((1, 0), **FORWARD)[0])


def run(program):
    start = """
import os, sys, threading, clabi, flows
tracer = clabi.Tracer(flows.plane(), x=flows.CUBE, y=flows.CUBE, indexing="xy")
"""
    result = subprocess.run(
        [sys.executable, "-B", "-W", "ignore::DeprecationWarning", "-c", start + program],
        cwd=Path(__file__).parent,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_the_process_ends_quietly_while_a_daemon_traces():
    run("""
started = threading.Event()
options = dict(max_steps=4e9, ends_only=True, on_progress=lambda _: started.set())
threading.Thread(target=tracer.trace, args=[[(1, 0)] * 4096], kwargs=options, daemon=True).start()
started.wait()
""")


def test_a_forked_process_is_refused_and_nothing_optional_is_imported():
    assert "spawn" in run("""
assert not {"matplotlib", "pyvista", "vtkmodules"} & set(sys.modules)
if os.fork() == 0:
    try:
        tracer.trace((1, 0))
    except clabi.DeviceError as error:
        print(error, flush=True)
    os._exit(0)
os.wait()
""")
