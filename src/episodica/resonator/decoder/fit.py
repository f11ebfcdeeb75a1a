"""The least-squares fit of each target as a weighted sum of the terms found in it so far."""

import numpy as np

from episodica.resonator.decoder.space import SearchSpace, as_real, dot, energy

_RIDGE = 1e-9  # keeps the fit defined where two terms are the same vector

ROUNDING_SHARE = 1e-6
"""The share of a vector's energy that rounding could leave, in half precision too."""


class BundleFit:
    """The terms found in a batch of targets, with their weights and what they leave unexplained.

    Every target has the same number of slots for terms.

    Parameters
    ----------
    space : SearchSpace
        The codebooks.
    targets : ndarray, shape (batch, width)
        The vectors to search in.

    Attributes
    ----------
    indices
        (batch, slots, F). Each term's codebook rows, which are -1 in an empty slot.
    terms
        (batch, slots, width). The terms' bindings.
    weights
        (batch, slots). The least-squares weights.
    residuals
        (batch, width). The targets less their weighted terms.
    """

    def __init__(self, space: SearchSpace, targets: np.ndarray) -> None:
        self.space = space
        self.targets = targets
        self.residuals = targets.copy()
        self.indices = np.empty((len(targets), 0, len(space.sizes)), np.intp)
        self.weights = np.empty((len(targets), 0))
        self.terms = np.empty((len(targets), 0, space.width), targets.dtype)
        self._gram = np.empty((len(targets), 0, 0))

    @property
    def filled(self) -> np.ndarray:
        """Which slots hold a term: (batch, slots)."""
        return self.indices[..., 0] >= 0

    def add_slot(self) -> int:
        """Give every target one more empty slot, and return its number."""
        slot = self.weights.shape[1]
        self.indices = _with_one_more_slot(self.indices, -1)
        self.weights, self.terms = _with_one_more_slot(self.weights, 0), _with_one_more_slot(self.terms, 0)
        self._gram = _with_one_more_slot(_with_one_more_slot(self._gram, 0).swapaxes(1, 2), 0)
        return slot

    def put(self, rows: np.ndarray, slots: int | np.ndarray, indices: np.ndarray) -> None:
        """Put a term in each of some targets, and fit all their weights again.

        Parameters
        ----------
        rows : ndarray, shape (targets,)
            Which of the fit's targets, in ascending order.
        slots : int or ndarray
            The slot to fill, for all of them or for each.
        indices : ndarray, shape (targets, F)
            The terms' codebook rows.
        """
        self.indices[rows, slots] = indices
        new = self.space.bind(indices)
        new[indices[:, 0] < 0] = 0
        self.terms[rows, slots] = new
        targets, terms = self.chosen(rows)
        self._gram[rows, slots] = self._gram[rows, :, slots] = dot(terms, new[:, None])
        weights = np.linalg.solve(self._regularised_gram(rows), dot(terms, targets[:, None])[..., None])[
            ..., 0
        ]
        self.weights[rows] = weights
        fitted = np.einsum("bk,bkd->bd", weights.astype(np.float32), as_real(terms))
        self.residuals[rows] = np.subtract(as_real(targets), fitted, out=fitted).view(targets.dtype)

    def drop(self, rows: np.ndarray, slots: int | np.ndarray) -> None:
        """Empty a slot of each of some targets, and fit their weights again."""
        self.put(rows, slots, np.full((len(rows), len(self.space.sizes)), -1))

    def without_other_terms(self, rows: np.ndarray, slot: int) -> np.ndarray:
        """Return some targets with all their terms subtracted but the one in `slot`."""
        return (
            self.residuals[rows] + self.weights[rows, slot, None].astype(np.float32) * self.terms[rows, slot]
        )

    def is_explained(self, rows: np.ndarray) -> np.ndarray:
        """Return whether each of some targets' residual is no more than rounding."""
        return energy(self._of(self.residuals, rows)) <= ROUNDING_SHARE * self.space.width

    def unique_shares(self, rows: np.ndarray) -> np.ndarray:
        """Return the share of each term's energy that the others cannot explain: (targets, slots)."""
        gram = self._regularised_gram(rows)
        return 1 / (np.linalg.inv(gram).diagonal(0, 1, 2) * gram.diagonal(0, 1, 2))

    def chosen(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return some of the targets and their terms, without a copy if all are chosen."""
        return self._of(self.targets, rows), self._of(self.terms, rows)

    def term_energies(self, rows: np.ndarray) -> np.ndarray:
        """Return the squared length of each term's binding: (targets, slots)."""
        return self._gram[rows].diagonal(0, 1, 2)

    def _regularised_gram(self, rows: np.ndarray) -> np.ndarray:
        gram = self._gram[rows]
        return gram + np.eye(gram.shape[1]) * _RIDGE * (gram + self.space.width)

    @staticmethod
    def _of(array: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return array if len(rows) == len(array) else array[rows]  # spares a copy, since rows ascend


def _with_one_more_slot(array: np.ndarray, fill: int) -> np.ndarray:
    return np.concatenate([array, np.full((len(array), 1, *array.shape[2:]), fill, array.dtype)], axis=1)
