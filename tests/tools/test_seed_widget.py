"""The example app under a virtual X server, with a real drag of the mouse."""

import os
import shutil
import struct
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

APP = Path(os.environ["CLABI_BIN"]) / "clabi-seed-widget"


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def screen_in(folder):
    """Red, green and blue, from the XWD file that the server draws into."""
    dump = (folder / "Xvfb_screen0").read_bytes()
    width, height = struct.unpack_from(">2I", dump, 16)
    pixels = np.frombuffer(dump[-4 * width * height :], np.uint8).reshape(height, width, 4)
    return np.moveaxis(pixels[..., 2::-1].astype(int), -1, 0)


def widget_in(screen):
    red, green, blue = screen
    return (red > 150) & (green < 40) & (blue < 40)


def lines_in(screen):
    """Only they are coloured and neither red nor the pure green of a picked widget."""
    red, green, blue = screen
    return (np.ptp(screen, axis=0) > 100) & (green > 40) & (red + blue > 20)


def wait_for(folder, app, condition):
    for _ in range(3000):
        assert app.poll() is None
        if condition(screen := screen_in(folder)):
            return screen
        time.sleep(0.1)
    pytest.fail("the window never showed it")


def test_lines_follow_a_drag(tmp_path):
    if not APP.exists():
        pytest.skip("the app needs VTK with its rendering modules")
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("it needs Xvfb and xdotool")
    server = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-fbdir", tmp_path]
    with running(*server, "-nolisten", "tcp", "-nocursor") as xvfb:
        env = {**os.environ, "DISPLAY": ":" + xvfb.stdout.readline().strip()}

        def xdotool(*words):
            subprocess.run(["xdotool", *map(str, words)], env=env, check=True)

        with running(APP, env=env) as app:
            first_report = app.stdout.readline()
            assert first_report.startswith("80 lines")
            before = wait_for(tmp_path, app, lambda screen: widget_in(screen).sum() > 100)
            rows, columns = np.nonzero(widget_in(before))
            middle = np.argsort(columns)[len(columns) // 2]
            x, y = columns[middle], rows[middle]

            # The widget moves its handle under a hovering pointer, and one that jumps there misses.
            xdotool("mousemove", x, y - 2)
            wait_for(tmp_path, app, lambda screen: (screen != before).any())
            # VTK asks where the pointer is when it gets to a move, so the pointer rests until the
            # line has turned white under it.
            xdotool("mousemove", x, y)
            wait_for(tmp_path, app, lambda screen: not widget_in(screen).any())
            xdotool("mousedown", 1)
            reports = []
            for step in range(1, 4):
                xdotool("mousemove", x + 30 * step, y + 20 * step)
                reports.append(app.stdout.readline())
            assert len({first_report, *reports}) == 4, "each move of the held button traces again"

            xdotool("mouseup", 1, "mousemove", 5, 5)
            after = wait_for(
                tmp_path, app, lambda screen: widget_in(screen)[y + 50 : y + 70, x + 90].any()
            )
            changed = lines_in(before) ^ lines_in(after)
            assert changed.sum() > 0.3 * lines_in(before).sum() > 1000
            xdotool("key", "q")
            assert app.wait(60) == 0
