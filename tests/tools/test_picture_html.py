"""The web page, as headless Chromium shows it and as a pointer works it."""

import html
import shutil

import numpy as np
import pytest
from browser import Browser
from small_fields import write_rotation

MARKUP = '</script><img src=x onerror="window.ran=1">'


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is not installed")
    browser = Browser(program, tmp_path_factory.mktemp("profile"), size=(560, 460))
    yield browser
    browser.close()


@pytest.fixture
def page(streamlines, tmp_path):
    """Draws a circle of radius 8 about the z axis, on which the array MARKUP is 500 + 10 x."""

    def write(*flags):
        field = write_rotation(tmp_path / "f.vtk", {MARKUP: lambda p: 500 + 10 * p[:, 0]})
        flags = ["--seed", "8,0,0", "--max-length", "26", "--attributes", MARKUP, *flags]
        streamlines(
            field, "--bounds", "-16,16,-16,16,0,0", *flags, "--title", MARKUP, "--picture", "p.html"
        )
        return tmp_path / "p.html"

    return write


def colored(pixels):
    """Says which pixels have a hue, left of the colour bar and above the buttons."""
    return np.ptp(pixels[:-45, :-95], axis=2) > 40


def box_of(pixels):
    """Gives the middle and the size of what is coloured."""
    y, x = np.nonzero(colored(pixels))
    return np.array([x.min() + x.max() + 1, y.min() + y.max() + 1]) / 2, np.ptp([x, y], axis=1)


def test_the_pointer_reads_zooms_and_recolours_and_names_stay_text(browser, page):
    browser.open(page())
    middle, size = box_of(browser.pixels())
    assert size[0] == pytest.approx(size[1], abs=2)
    spot = middle + (size / 2 - 0.5) * [0.6, -0.8]
    browser.mouse("Moved", spot)
    rows = browser.evaluate("document.querySelector('output').textContent").splitlines()
    values = {name: float(value) for name, value in (row.rsplit(": ", 1) for row in rows)}
    assert [values["x"], values["y"], values["speed"]] == pytest.approx([4.8, 6.4, 8], abs=0.15)
    assert values[MARKUP] == pytest.approx(500 + 10 * values["x"], abs=0.05)
    assert values["time"] == pytest.approx(np.arctan2(values["y"], values["x"]), abs=0.01)

    browser.evaluate("document.querySelector('select').focus()")
    browser.call(
        "Input.dispatchKeyEvent", type="rawKeyDown", key="ArrowDown", windowsVirtualKeyCode=40
    )
    browser.mouse("Wheel", middle, deltaX=0, deltaY=-500 * np.log(1.5))
    browser.settle()
    pixels = browser.pixels()
    assert box_of(pixels)[1] == pytest.approx(1.5 * size, abs=3)
    row = pixels[int(middle[1]), :-95][colored(pixels)[int(middle[1])]]
    assert row[0, 2] > row[0, 1] and row[-1, 1] > row[-1, 2], "from purple to yellow"
    shown = browser.evaluate("document.querySelector('main').innerText")
    assert shown.count(MARKUP) >= 2
    assert browser.evaluate("[document.title, window.ran, document.images.length]") == [
        MARKUP,
        None,
        0,
    ]
    assert len(browser.heard("Network.requestWillBeSent")) == 1
    assert not browser.errors()


def test_a_drag_turns_the_lines_in_a_notebooks_frame(browser, page, tmp_path):
    text = html.escape(page("--view", "-90,90").read_text())
    style = "position:fixed;inset:0;width:100%;height:100%;border:0"
    notebook = tmp_path / "notebook.html"
    notebook.write_text(
        f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{text}"></iframe>'
    )
    browser.open(notebook)
    middle, size = box_of(browser.pixels())
    # At 0.4 degrees a pixel, this lowers the eye to 30 degrees.
    browser.drag(middle, middle - [0, 150])
    assert box_of(browser.pixels())[1] == pytest.approx(size * [1, 0.5], abs=3)
    assert not browser.errors()


def test_particles_go_round_with_the_flow_over_a_background(browser, page):
    browser.open(page("--background", "speed", "--color-map", "gray_r", "--direction", "backward"))
    # The same script, with no drawing, is stepped by hand.
    turns = browser.evaluate("""(() => {
        const model = document.querySelector("script[type=module]").text.split("// Draws the")[0];
        return new Function(model + `
            const particles = new Particles();
            const angles = () => particles.all.map((particle) => {
                const [x, y] = placeAt(particle.index, particle.part);
                return [particle, Math.atan2(y, x)];
            });
            particles.advance(0);
            const before = new Map(angles());
            particles.advance(0.1);
            return angles().filter(([p]) => before.has(p)).map(([p, a]) => a - before.get(p));`)();
    })()""")
    # They move 0.3 of half the box's side in a second, on a circle of half that radius.
    assert len(turns) > 30
    assert np.mod(turns, 2 * np.pi) == pytest.approx(0.06, abs=0.002)
    still = browser.pixels()
    assert np.ptp(still[80:120, 100:160]) > 20
    browser.evaluate("document.querySelector('#play').click()")
    first = browser.pixels()[:-45]
    assert (first != still[:-45]).any() and (first != browser.pixels()[:-45]).any()
    assert not browser.errors()
