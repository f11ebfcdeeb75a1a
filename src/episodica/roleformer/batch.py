"""Batches of lines of different lengths, held end to end so that no padding is computed on."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

_MOST_PAIRS = 400_000  # pairs of words in a padded batch, which bounds memory, whatever the lines' lengths


class Batch:
    """Some lines' words end to end, and every pair (i, j) of words that share a line.

    Parameters
    ----------
    lines : Sequence[ndarray]
        Each line's encodings, (words, width).
    device : torch.device
        Where to put them.
    """

    def __init__(self, lines: Sequence[np.ndarray], device: torch.device) -> None:
        self.vectors = torch.from_numpy(np.concatenate(lines)).to(device).float()
        lengths = torch.tensor([len(line) for line in lines], device=device)
        self._real = torch.arange(max(map(len, lines)), device=device) < lengths[:, None]
        self._places = self._real.flatten().nonzero()[:, 0]
        self._pair_places = (self._real[:, :, None] & self._real[:, None]).flatten().nonzero()[:, 0]
        self.line_length = lengths.repeat_interleave(lengths)[:, None]
        """(words, 1): the n of each word's line."""
        self.own = torch.repeat_interleave(self.line_length[:, 0])
        """(pairs,): the word i of each pair (i, j)."""

    @property
    def other(self) -> Tensor:
        """The word j of each pair (i, j): (pairs,)."""
        longest = self._real.shape[1]
        return self.own - self._pair_places // longest % longest + self._pair_places % longest

    def dots(self, queries: Tensor, keys: Tensor) -> Tensor:
        """Return q_i . k_j for each pair, (pairs,), from queries and keys of shape (words, size)."""
        return (self._padded(queries) @ self._padded(keys).mT).flatten().index_select(0, self._pair_places)

    def sum_over_j(self, pairs: Tensor) -> Tensor:
        """Sum values of shape (pairs, size) over each word's partners j: (words, size)."""
        return pairs.new_zeros(len(self.vectors), pairs.shape[1]).index_add_(0, self.own, pairs)

    def _padded(self, words: Tensor) -> Tensor:
        padded = words.new_zeros(self._real.numel(), words.shape[1]).index_copy_(0, self._places, words)
        return padded.unflatten(0, self._real.shape)


def batches(lines: Sequence[np.ndarray], device: torch.device, most_lines: int = 100) -> Iterator[Batch]:
    """Split lines into batches, in order. Long lines make smaller batches.

    Parameters
    ----------
    lines : Sequence[ndarray]
        Each line's encodings, (words, width).
    device : torch.device
        Where to put them.
    most_lines : int, default 100
        The most lines in a batch.

    Yields
    ------
    Batch
        The batches.
    """
    start, longest = 0, 0
    for end, line in enumerate(lines):
        longest = max(longest, len(line))
        if end > start and (end - start == most_lines or (end - start + 1) * longest**2 > _MOST_PAIRS):
            yield Batch(lines[start:end], device)
            start, longest = end, len(line)
    if lines:
        yield Batch(lines[start:], device)
