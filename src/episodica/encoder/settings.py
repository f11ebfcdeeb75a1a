"""The `encoder` and `meanings` sections of the config, and the hardware that torch computes on.

The Snakefile imports this module, so it does not import torch.
"""

import ctypes
import runpy
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, Self

from pydantic import Field

from episodica.settings import Settings

Device = Literal["auto", "cpu", "cuda"]

PAPERS_ENCODER = "distilbert/distilbert-base-cased"
PAPERS_REVISION = "6ea81172465e8b0ad3fddeed32b986cdcdcffcf0"
MEANINGS_ENCODER = "sentence-transformers/paraphrase-MiniLM-L6-v2"
EVERYDAY_SPEECH = "data/everyday/sentences.txt"
REVISIONS = {PAPERS_ENCODER: PAPERS_REVISION, MEANINGS_ENCODER: "c9a2bfebc254878aee8c3aca9e6844d5bbb102d1"}


class Hardware(Settings):
    """Where and how precisely torch computes. Each setting can change a result, so cache keys hold them."""

    device: Device = "auto"
    """`auto` takes this machine's GPU if it has one. Name `cuda` to use a cluster's."""
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    """The precision of the large matrix products. `auto` takes bfloat16 where the device has it."""
    threads: int = Field(default=1, ge=1, le=1024)
    """Torch's threads in each job. They can change the last digits, so --cores does not set them."""

    def resolved(self) -> Self:
        """Replace each `auto` by what this machine offers.

        Returns
        -------
        Hardware
            A copy of these settings.
        """
        device = self.device if self.device != "auto" else "cuda" if has_gpu() else "cpu"
        best = "bfloat16" if device == "cuda" or has_bfloat16() else "float32"
        precision = best if self.precision == "auto" else self.precision
        return self.model_copy(update={"device": device, "precision": precision})

    @property
    def resources(self) -> dict[str, int]:
        """The resources that a job must ask a cluster's scheduler for."""
        return {"gpu": 1} if self.resolved().device == "cuda" else {}


@cache
def has_gpu() -> bool:
    """Return whether NVIDIA's driver finds a GPU, and torch was built to use one."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    torch = find_spec("torch")
    assert torch is not None
    built_for_cuda = runpy.run_path(str(Path(str(torch.origin)).with_name("version.py")))["cuda"]
    return bool(built_for_cuda) and driver.cuInit(0) == 0


@cache
def has_bfloat16() -> bool:
    """Return whether this processor has instructions for bfloat16."""
    return "avx512_bf16" in _processor()


@cache
def is_amd() -> bool:
    """Return whether this processor is AMD's."""
    return "AuthenticAMD" in _processor()


def _processor() -> str:
    features = Path("/proc/cpuinfo")
    return features.read_text() if features.exists() else ""


class EncoderSettings(Hardware):
    """Which transformer encodes the words, and on what hardware."""

    name: str = Field(default=PAPERS_ENCODER, min_length=1)
    """A BERT-family model with safetensors weights: its name on the Hugging Face hub, or its folder."""
    revision: str | None = None
    """A commit, tag or branch on the hub. Without one: the paper's commit of its model, else `main`."""


class MeaningSettings(Settings):
    """Which transformer gives words and sentences their meanings."""

    name: str = Field(default=MEANINGS_ENCODER, min_length=1)
    """A sentence encoder of the BERT family: its name on the Hugging Face hub, or its folder."""
    revision: str | None = None
    """A commit, tag or branch on the hub. Without one: the commit that was validated, else `main`."""

    def as_encoder(self) -> EncoderSettings:
        """Add the hardware. Meanings are always computed in one way, so that all machines agree on them.

        Returns
        -------
        EncoderSettings
            What `resolve_encoder` takes.
        """
        return EncoderSettings(name=self.name, revision=self.revision, device="cpu", precision="float32")
