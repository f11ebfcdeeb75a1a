"""Runs torch on the device, in the precision and with the threads that the settings name."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from episodica.encoder.settings import Hardware, has_bfloat16, has_gpu, is_amd
from episodica.errors import UnavailableError

_CUBLAS = "CUBLAS_WORKSPACE_CONFIG"
_FEW_ROWS = 128  # with fewer, oneDNN takes longer to rearrange the weights than to multiply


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
def reproducibly(threads: int) -> Iterator[None]:
    """Have torch give the same result every time, on this many threads, and then restore the caller's state.

    On a GPU, `index_add_` and several gradients otherwise add their terms in whatever order they finish.
    """
    with ExitStack() as restore:
        restore.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(threads)
        if has_gpu() and not torch.are_deterministic_algorithms_enabled():
            restore.callback(torch.use_deterministic_algorithms, False)
            torch.use_deterministic_algorithms(True)
            if _CUBLAS not in os.environ:  # older versions of torch insist on it
                restore.callback(os.environ.pop, _CUBLAS)
                os.environ[_CUBLAS] = ":4096:8"
        yield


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
    if precision != torch.float32 or x.is_cuda or not is_amd() or x.numel() < _FEW_ROWS * x.shape[-1]:
        bias = None if bias is None else bias.to(precision)
        return functional.linear(x.to(precision), weight.to(precision), bias).to(x.dtype)
    # Torch sends float32 products to MKL, which on AMD processors has half of oneDNN's speed. The same
    # product as a 1 x 1 convolution goes to oneDNN, provided that it is dilated, which changes nothing.
    image = x.reshape(1, 1, -1, x.shape[-1]).permute(0, 3, 1, 2)
    product = functional.conv2d(image, weight[:, :, None, None], bias, dilation=2)
    return product.permute(0, 2, 3, 1).reshape(*x.shape[:-1], -1)


def torch_linear(x: np.ndarray, weight: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """Compute `linear` on float32 arrays. On AMD processors it takes half of NumPy's time."""
    return linear(
        torch.from_numpy(x), torch.from_numpy(weight), torch.from_numpy(bias), torch.float32
    ).numpy()
