"""Draws docs/scene.png from the worked scene in factorize.md: python -m docs.make_scene"""

import re
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

MANUAL = Path(__file__).with_name("factorize.md")


def run_examples() -> dict[str, Any]:
    """Run the manual's examples up to the worked scene, and return their variables."""
    text, variables = MANUAL.read_text(encoding="utf-8").partition('<img src="scene.png"')[0], {}
    for example in re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        exec(example, variables)
    return variables


def main() -> None:
    scene = run_examples()
    figure = Figure(figsize=(8, 4.2), layout="constrained")
    given, found = figure.subplots(1, 2)
    redrawn = np.zeros_like(scene["image"])
    for shape_row, colour_row, y, x in scene["seen"].values:
        shape, colour = list(scene["outlines"])[int(shape_row)], list(scene["palette"])[int(colour_row)]
        redrawn += np.multiply.outer(scene["palette"][colour], scene["draw"](shape, y, x))
        place = (x + 6, y - 2) if colour == "red" else (x - 4, y - 6) if y < 16 else (x - 15, y + 3)
        found.text(*place, f"{colour} {shape}\ny {y:.2f}, x {x:.2f}", color="white", fontsize=9)
    for axes, image, title in (given, scene["image"], "The image"), (found, redrawn, "Found in its vector"):
        axes.imshow(np.moveaxis(image, 0, -1).clip(0, 1))
        axes.set(title=title, xlabel="x", ylabel="y")
    figure.savefig(MANUAL.with_name("scene.png"), dpi=120)


if __name__ == "__main__":
    main()
