"""The decoders that `factorize` is timed against."""

import contextlib
import io
import json
import runpy
from functools import reduce
from pathlib import Path

import numpy as np
import torch

_THRESHOLD, _JITTER = 1.96, 0.2  # in standard deviations of a chance similarity
_CONVERGED = 0.6  # of D; a right answer with a tenth of its signs flipped scores 0.8


def thresholded(vectors: np.ndarray, codebooks: list[np.ndarray], cap: int) -> np.ndarray:
    """The rule of Langenegger et al. (2023) in dense batched torch: (batch, D) -> (batch, factors).

    Updates are sequential. Similarities get a little noise and are zeroed below a threshold. A trial
    leaves the batch as soon as it has converged.
    """
    generator, dimension = torch.Generator().manual_seed(0), vectors.shape[1]
    books = [torch.from_numpy(book).float() for book in codebooks]
    estimates = [_sign(book.sum(dim=0)).expand(len(vectors), -1) for book in books]
    unbound = torch.from_numpy(vectors) * torch.stack(estimates).prod(dim=0)
    found, waiting = torch.zeros(len(vectors), len(books), dtype=torch.long), torch.arange(len(vectors))
    for _ in range(cap):
        weakest = torch.full((len(waiting),), torch.inf)
        for factor, book in enumerate(books):
            scores = unbound.mul_(estimates[factor]) @ book.T
            best, found[waiting, factor] = scores.max(dim=1)
            weakest = torch.minimum(weakest, best)
            scores.add_(torch.randn(scores.shape, generator=generator), alpha=_JITTER * dimension**0.5)
            estimates[factor] = _sign(torch.threshold_(scores, _THRESHOLD * dimension**0.5, 0) @ book)
            unbound.mul_(estimates[factor])
        if not (going := weakest < _CONVERGED * dimension).all():
            waiting, unbound, *estimates = (x[going] for x in (waiting, unbound, *estimates))
            if not len(waiting):
                break
    return found.numpy()


def with_torchhd(vectors: np.ndarray, codebooks: list[np.ndarray], cap: int) -> np.ndarray:
    """torchhd's resonator step, which has no stopping rule, repeated `cap` times."""
    import torchhd

    books, bound = torch.from_numpy(np.stack(codebooks)).float(), torch.from_numpy(vectors)
    estimates = _sign(books.sum(dim=1)).expand(len(vectors), -1, -1)
    for _ in range(cap):
        estimates = torchhd.resonator(bound, estimates, books)
    return torch.einsum("bfd,fnd->bfn", estimates, books).abs().argmax(dim=2).numpy()


def with_ibm(vectors: np.ndarray, codebooks: list[np.ndarray], blocks: int, checkout: str) -> np.ndarray:
    """IBM's block-code factorizer, with the settings and the cap that its repository has for these sizes."""
    factors, (size, dimension) = len(codebooks), codebooks[0].shape
    name = f"experiments/200a_bcf/hyperparameters/hyperparams_D_{dimension}_F_{factors}_B_{blocks}.json"
    settings = json.loads(Path(checkout, name).read_text())[str(size)]
    model = runpy.run_path(str(Path(checkout, "models/blockcodefactorizer.py")))["blockcodefactorizer"]
    places = torch.from_numpy(np.reshape(codebooks, (factors, size, blocks, -1)).argmax(axis=3))
    with contextlib.redirect_stdout(io.StringIO()):
        network = model(
            dimension, factors, size, blocks, convergenceDetectionThreshold=0.9, IM=places, **settings
        )
    # A batch runs until its slowest problem is done, so on a CPU one at a time is faster.
    queries = torch.from_numpy(vectors).reshape(len(vectors), 1, blocks, -1)
    return np.concatenate([network.decode(query, size ** (factors - 1) // factors) for query in queries])


def plain_resonator(vector: np.ndarray, codebooks: list[np.ndarray]) -> list[int]:
    """The original rule as a user would write it, with sequential updates, for one vector."""
    estimates, scores = [np.sign(book.sum(axis=0) + 1e-3) for book in codebooks], [None] * len(codebooks)
    for _ in range(200):
        has_moved = False
        for factor, book in enumerate(codebooks):
            others = reduce(np.multiply, estimates[:factor] + estimates[factor + 1 :])
            scores[factor] = (book @ (others * vector.conj())).conj()
            new = np.sign(scores[factor] @ book)
            has_moved |= abs(np.vdot(new, estimates[factor])) < 0.999 * len(new)
            estimates[factor] = new
        if not has_moved:
            break
    return [np.abs(row).argmax() for row in scores]


def _sign(sums: torch.Tensor) -> torch.Tensor:
    return sums.add_(1e-3).sign_()
