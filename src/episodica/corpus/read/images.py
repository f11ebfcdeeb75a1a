"""Reads TIFF, PNG and JPEG files into images for OCR."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from PIL import Image, ImageOps, ImageSequence

from episodica.errors import InputError

_LARGEST_SIDE = 4400


def count_pages(path: Path) -> int:
    """Count the file's pages. Only a TIFF can have more than one."""
    return sum(1 for _ in image_sizes(path))


def image_sizes(path: Path) -> Iterator[tuple[int, int]]:
    """Yield each page's width and height in pixels, without decoding it."""
    with _frames(path) as frames:
        yield from (frame.size for frame in frames)


def pages(path: Path) -> Iterator[Image.Image]:
    """Yield each page as an upright grey image."""
    with _frames(path) as frames:
        yield from map(_grey, frames)


@contextmanager
def _frames(path: Path) -> Iterator[Iterator[Image.Image]]:
    # Pillow's own limit is below an ordinary page at 1,200 dpi. The setting max_megapixels takes its place.
    limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
    try:
        with Image.open(path, formats=["TIFF", "PNG", "JPEG"]) as image:
            # A JPEG's further frames are a camera's previews.
            yield ImageSequence.Iterator(image) if image.format == "TIFF" else iter([image])
    except (OSError, SyntaxError, TypeError, ValueError) as error:
        raise InputError("it is damaged, or is not a TIFF, PNG or JPEG image. Get a new copy.") from error
    finally:
        Image.MAX_IMAGE_PIXELS = limit


def _grey(frame: Image.Image) -> Image.Image:
    if frame.mode.startswith(("I", "F")):  # a plain conversion would clip 16-bit greys to white
        frame = frame.convert("F")
        lightest = max(cast(float, frame.getextrema()[1]), 1)
        frame = frame.point(lambda level: level * (255 / lightest))
    elif frame.has_transparency_data:
        frame = Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame.convert("RGBA"))
    grey = frame.convert("L")
    across, down = frame.info.get("dpi", (1, 1))
    if 0 < 1.5 * down < across:  # a fax has twice as many dots across as down
        grey = grey.resize((grey.width, round(grey.height * float(across / down))))
    return ImageOps.exif_transpose(grey.reduce(-(-max(grey.size) // _LARGEST_SIDE)))
