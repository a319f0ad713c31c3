"""A run explains poor lines, shows its progress and can be cancelled."""

import json
import os
import pty
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from small_fields import lattice, write_constant_field, write_legacy

ENDLESS = "--example rotation --seed-random 100000 --max-length 1e7 --ends-only"


@pytest.mark.parametrize(
    ("vector", "flags", "phrases"),
    [
        ("1 0 0", "--seed 1,1,1 --seed 99,1,1", ["1 of 2 seeds", "x 0 to 19", "seed 1 is at 99,"]),
        ("1 0 0", "--seed 1,1,1 --bounds 2,3,0,1,0,1", ["--bounds, which spans x 2 to 3"]),
        ("0 0 0", "", ["no line left its seed", "zero everywhere"]),
        ("0 0 0", "--evenly-spaced 4", ["no lines", "zero everywhere"]),
        ("nan 0 0", "", ["every vector of the field is masked"]),
        ("3 4 0", "--min-speed 6", ["--min-speed is 6 and the fastest flow 5"]),
        ("1 0 0", "--max-length 0.01", ["short", "--max-length is in the file's units"]),
        ("1 0 0", "--time-step 1e-3 --max-steps 9", ["short", "--max-steps or --time-step"]),
        ("1 0 0", "--seed 18.9,1,1 --direction forward", ["short", "--direction"]),
    ],
)
def test_poor_lines_get_a_warning_even_when_quiet(streamlines, tmp_path, vector, flags, phrases):
    field = write_constant_field(tmp_path / "f.vtk", vector, (20, 20, 20))
    warning = streamlines(field, *flags.split(), "--quiet").stderr.splitlines()[-1]
    assert warning.startswith("warning: ")
    assert [phrase for phrase in phrases if phrase not in warning] == []


def test_good_lines_get_no_warning(streamlines):
    whole_turns = "--seed 10,0,0 --direction forward --max-length 62.83 --ends-only"
    for flags in ["", whole_turns]:
        assert streamlines("--example", "rotation", *flags.split(), "--quiet").stderr == ""


def test_seeds_that_do_not_move_are_counted(streamlines, tmp_path):
    y = lattice(range(20), range(9), range(2))[:, 1]
    speed = np.select([y < 3, y < 6], [np.nan, 0], 1)
    write_legacy(tmp_path / "f.vtk", (20, 9, 2), {"v": np.outer(speed, [1, 0, 0])})
    seeds = [word for y in [1, 1.5, 4, 7] for word in ["--seed", f"5,{y},0.5"]]
    masked, still = streamlines("f.vtk", *seeds, "--quiet").stderr.splitlines()
    assert re.match("warning: 2 of 4 seeds .* masked", masked)
    assert re.match("warning: 1 of 4 seeds .* stagnant", still)


def test_json_has_the_notes_and_warnings_as_data(streamlines):
    result = streamlines("--example", "rotation", "--ends-only", "--json", "--quiet")
    messages = {message["code"]: message for message in json.loads(result.stdout)["messages"]}
    assert messages["default_seeds"]["severity"] == "note"
    cut = messages["default_max_length"]
    assert cut["severity"] == "warning"
    assert cut["options"] == [{"name": "max_length", "key": "", "value": ""}]
    assert "--max-length" in cut["text"]
    assert result.stderr == f"warning: {cut['text']}\n"


def test_every_option_that_a_message_names_is_a_flag(streamlines):
    sources = (Path(__file__).parents[2] / "lib").rglob("*.[ch]pp")
    names = {name for path in sources for name in re.findall(r'Option\{"(\w+)"', path.read_text())}
    assert {"max_length", "vectors"} <= names
    flags = {flag.replace("-", "_") for flag in re.findall(r"--([\w-]+)", streamlines("-h").stdout)}
    renamed = {"arrays", "memory", "release_times"}
    always_given = {"field"}
    only_for_sampling = {"time"}
    assert names - renamed - always_given - only_for_sampling - flags == set()


def test_a_long_run_shows_a_bar_and_ctrl_c_leaves_the_old_file(tmp_path):
    (tmp_path / "l.vtp").write_text("old")
    screen, terminal = pty.openpty()
    program = Path(os.environ["CLABI_BIN"]) / "clabi-streamlines"
    process = subprocess.Popen(
        [program, *ENDLESS.split(), "-o", "l.vtp"],
        cwd=tmp_path,
        stderr=terminal,
        env={**os.environ, "TERM": "xterm"},
    )
    os.close(terminal)
    try:
        shown = b""
        while not re.search(rb"\rtracing \[[# ]+\] +\d+%", shown):
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        while b"cancelled" not in shown:
            shown += os.read(screen, 4096)
        assert process.wait(60) == -signal.SIGINT
    finally:
        process.kill()
        os.close(screen)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("l.vtp", "old")]


def test_a_wait_for_the_compiler_is_explained_in_a_pipe(streamlines, tmp_path):
    empty = {"CLABI_CACHE_DIR": str(tmp_path / "clabi"), "POCL_CACHE_DIR": str(tmp_path / "pocl")}
    command = ["--example", "tornado", "--seed-random", 3, "-o", "a.vtp", "--json"]
    # The second run finds the kernels that the first has built.
    for _ in range(2):
        result = streamlines(*command, env=empty)
        waited = json.loads(result.stdout)["seconds"]["build"]
        count = result.stderr.count("builds the kernels once")
        assert count in ([1] if waited > 2 else [0] if waited < 0.3 else [0, 1])
