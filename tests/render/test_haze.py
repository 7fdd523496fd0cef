import numpy as np
import pytest

from clansqt.model.arrays import as_rows
from clansqt.model.camera import Camera
from clansqt.render.detail import FULL, Detail
from clansqt.render.haze import _add_lines
from clansqt.render.painter import haze_image
from clansqt.scene.layers import Haze, Scene
from clansqt.scene.projection import Box, Projection
from clansqt.scene.shot import Viewpoint, compose
from tests.support.pictures import pixels

WIDTH, HEIGHT = 60, 40


def summed(ends, width=1.0, smooth=True):
    """With a fence of zeros on both sides, which a stray write would show in."""
    ends = np.array(ends, dtype=np.float32).reshape(-1, 2)
    first, count = as_rows(np.arange(0, len(ends), 2)), len(ends) // 2
    fenced = np.zeros(3 * WIDTH * HEIGHT, dtype=np.float32)
    before, sums, after = fenced.reshape(3, HEIGHT, WIDTH)
    _add_lines(sums, 0, ends, first, first + 1, np.ones(count, np.uint8), 0, count, 1, width, 1.0, smooth)
    assert not before.any() and not after.any()
    return sums


def covered(start, stop, width):
    """The share of each pixel that the line covers, by sampling."""
    fine = 16
    down, across = (np.mgrid[: HEIGHT * fine, : WIDTH * fine] + 0.5) / fine
    run = complex(*stop) - complex(*start)
    offsets = (across + 1j * down - complex(*start)) * abs(run) / run
    inside = (np.abs(offsets.imag) <= width / 2) & (offsets.real >= 0) & (offsets.real <= abs(run))
    return inside.reshape(HEIGHT, fine, WIDTH, fine).mean(axis=(1, 3))


@pytest.mark.parametrize("width", [0.7, 1.0, 3.0])
@pytest.mark.parametrize("ends", [((5, 7.3), (55, 30)), ((50, 36), (41.5, 3)), ((-100, -30), (200, 90))])
def test_a_line_puts_as_much_ink_in_the_same_place_as_exact_coverage(ends, width):
    ours, exact = summed(ends, width), covered(*ends, width)
    assert ours.sum() == pytest.approx(exact.sum(), rel=0.03)
    assert np.abs(ours - exact).max() < 0.6
    for places in np.mgrid[:HEIGHT, :WIDTH]:
        assert np.average(places, weights=ours) == pytest.approx(np.average(places, weights=exact), abs=0.35)


@pytest.mark.parametrize("width", [0.1, 1.0, 7.5, 300.0])
@pytest.mark.parametrize("smooth", [True, False])
def test_wild_ends_never_write_outside_the_picture(width, smooth):
    wild = [np.nan, np.inf, -np.inf, 3e38, -3e38, 1e9, -1e9, 0, -0.5, 0.5, WIDTH, HEIGHT, WIDTH - 0.5, HEIGHT + 0.5, 17]
    sums = summed(np.random.default_rng(0).choice(wild, (20_000, 4)), width, smooth)
    assert np.isfinite(sums).all() and sums.min() >= 0 and sums.any()


def bundle(count, detail=FULL):
    """The colour in the middle of so many coinciding weak lines."""
    ends, faint = np.array([[0, 20.5], [60, 20.5]]), np.full(count, 16, np.uint8)
    layer = Haze(ends, np.zeros(count, np.int32), np.ones(count, np.int32), faint, (40, 60, 120, 255))
    shot = compose(Scene(), Viewpoint(Camera(), WIDTH, HEIGHT), lambda text, font: 0)
    return pixels(haze_image(layer, Projection.of_pixels(Box(0, 0, WIDTH, HEIGHT)), shot, 1, detail))[20, 30]


def test_one_weak_line_is_seen_and_bundles_keep_darkening_in_the_same_hue():
    colours = np.array([bundle(count) for count in (1, 10, 100, 1000, 10_000)])
    assert colours[0, 3] >= 12
    assert np.diff(colours[:, 3]).min() > 15
    assert np.abs(colours[1:, :3] - (40, 60, 120)).max() <= 3


def test_a_thinned_bundle_looks_almost_like_the_whole():
    assert bundle(1000, Detail(0.1))[3] == pytest.approx(bundle(1000)[3], abs=8)
