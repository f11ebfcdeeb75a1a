"""Scenes of coloured letters on a torus, after Frady et al. (2020) and Renner et al. (2024)."""

import string
from itertools import product
from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from episodica.vsa import fhrr

SIDE = 56
COLOURS = np.array(list(product((0, 1), repeat=3))[1:], float)
_FONT = Path(matplotlib.get_data_path()) / "fonts" / "ttf" / "DejaVuSans.ttf"


class LetterScenes:
    """An image is the sum of each pixel's value times V^row * H^column * its channel's vector."""

    def __init__(self, dimension: int, seed: int) -> None:
        rng = np.random.default_rng(seed)
        frequencies = rng.integers(1 - SIDE // 2, SIDE // 2, (2, dimension))
        self.bases = np.exp(2j * np.pi / SIDE * frequencies)
        self._places, self._channels = -frequencies % SIDE, fhrr.random(3, dimension, rng=rng)
        self.glyphs = np.array([_glyph(letter) for letter in string.ascii_lowercase])
        self.letters, self.colours = self._encode_plane(self.glyphs), COLOURS @ self._channels

    def image(self, letter: int, colour: int, row: float, column: float) -> np.ndarray:
        """Draw a letter, (3, SIDE, SIDE). Between pixels, it is interpolated linearly."""
        glyph = self.glyphs[letter]
        for axis, shift in enumerate((row, column)):
            whole, part = divmod(shift, 1)
            glyph = (1 - part) * np.roll(glyph, int(whole), axis) + part * np.roll(
                glyph, int(whole) + 1, axis
            )
        return COLOURS[colour, :, None, None] * glyph

    def encode(self, images: np.ndarray) -> np.ndarray:
        return (self._encode_plane(images) * self._channels).sum(axis=-2)

    def _encode_plane(self, pixels: np.ndarray) -> np.ndarray:
        return np.fft.fft2(pixels)[..., self._places[0], self._places[1]]


def _glyph(letter: str) -> np.ndarray:
    picture = Image.new("L", (SIDE, SIDE))
    ImageDraw.Draw(picture).text((SIDE // 2, SIDE // 2), letter, 255, ImageFont.truetype(_FONT, 26), "mm")
    return np.roll(np.asarray(picture) / 255, (SIDE // 2, SIDE // 2), (0, 1))
