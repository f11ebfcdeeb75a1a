"""Runs torch on the device, in the precision and with the threads that the settings name."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor
from torch.nn import functional

from episodica.encoder.settings import Hardware, has_bfloat16
from episodica.errors import UnavailableError


def device_and_precision(hardware: Hardware) -> tuple[torch.device, torch.dtype]:
    """Return torch's device and dtype, or raise an UnavailableError if this machine lacks them."""
    hardware = hardware.resolved()
    if hardware.device == "cuda" and not torch.cuda.is_available():
        raise UnavailableError(
            "The device is cuda, but torch finds no GPU here. Install torch's CUDA build on a machine with "
            "a GPU, or set `device: cpu` under encoder and roleformer."
        )
    if hardware.device == "cpu" and hardware.precision == "bfloat16" and not has_bfloat16():
        raise UnavailableError(
            "The precision is bfloat16, which this processor lacks. "
            "Set `precision: float32` under encoder and roleformer."
        )
    return torch.device(hardware.device), getattr(torch, hardware.precision)


@contextmanager
def torch_threads(threads: int) -> Iterator[None]:
    """Have torch compute on this many threads, and then restore the caller's number."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def linear(x: Tensor, weight: Tensor, bias: Tensor | None, precision: torch.dtype) -> Tensor:
    """Compute x @ weight.T + bias with the fastest library at hand.

    Parameters
    ----------
    x : Tensor, shape (..., inputs)
        The rows to multiply.
    weight : Tensor, shape (outputs, inputs)
        The weights.
    bias : Tensor or None, shape (outputs,)
        The bias, if there is one.
    precision : torch.dtype
        The dtype in which to multiply.

    Returns
    -------
    Tensor, shape (..., outputs)
        The product, in the dtype of `x`.
    """
    if precision != torch.float32 or x.is_cuda:
        bias = None if bias is None else bias.to(precision)
        return functional.linear(x.to(precision), weight.to(precision), bias).to(x.dtype)
    # Torch sends float32 products to MKL, which on AMD processors has half of oneDNN's speed. The same
    # product as a 1 x 1 convolution goes to oneDNN, provided that it is dilated, which changes nothing.
    image = x.reshape(1, 1, -1, x.shape[-1]).permute(0, 3, 1, 2)
    product = functional.conv2d(image, weight[:, :, None, None], bias, dilation=2)
    return product.permute(0, 2, 3, 1).reshape(*x.shape[:-1], -1)
