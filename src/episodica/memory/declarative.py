"""A declarative memory in ACT-R's sense, whose activations come from the vectors of words and episodes."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import NonNegativeFloat, PositiveFloat

from episodica import artifacts
from episodica.errors import InputError
from episodica.memory.activation import (
    LATENCY_EXPONENT,
    LATENCY_FACTOR,
    Formula,
    activation_of,
    retrieval_time,
)
from episodica.settings import Settings
from episodica.vsa.common import unit_length

FORMAT = artifacts.Format("declarative memory", 2)
_PAPERS_ATTRIBUTES = ("pleasant", "unpleasant")
_LARGEST_COSINE = 0.999  # as in Holographic Declarative Memory: a chunk that equals its cue still takes time


class Parameters(Settings):
    """The ACT-R parameters of a declarative memory."""

    formula: Formula = "paper"
    """The activation of a cosine: the role-former paper's, or the signed one."""
    episodic_weight: NonNegativeFloat = 1.0
    """The weight of an activation's episodic part. Its semantic part has 1."""
    combine: Literal["activations", "vectors"] = "activations"
    """Whether that weight adds the two parts' activations, or moves a vector towards its episodic one."""
    latency_factor: PositiveFloat = LATENCY_FACTOR
    """F, in seconds: ACT-R's :lf."""
    latency_exponent: NonNegativeFloat = LATENCY_EXPONENT
    """f: ACT-R's :le."""
    noise: NonNegativeFloat = 0.0
    """The scale s of the logistic noise in an activation."""
    threshold: float | None = None
    """The least activation that is retrieved. Without one, the best chunk always is."""


class Retrieval(NamedTuple):
    """The result of a retrieval.

    Attributes
    ----------
    chunk : Any
        The chunk, or None if the retrieval failed.
    activation : float
        Its activation, with noise.
    latency : float
        The time taken, in seconds.
    """

    chunk: Any
    activation: float
    latency: float


class DeclarativeMemory:
    """A memory that retrieves the chunk nearest in meaning to a cue.

    An activation is the semantic part, plus `episodic_weight` times the episodic part, plus noise. Each part
    is `activation_of` a cosine: between the words' own vectors, and between their vectors in an episode.
    With `combine="vectors"`, as in a run's memory, there is one cosine instead, between vectors that have
    moved `episodic_weight` of the way from a word's own to its episodic one. Letter case is ignored.

    Parameters
    ----------
    semantic : Mapping[str, array_like]
        Each known word's own vector, (width,).
    episodic : Mapping[str, array_like], optional
        The vectors of some of those words in an episode. The other words keep their own.
    targets : Sequence[str], optional
        The IAT's two targets, the congruent one first.
    attributes : Sequence[str], default ('pleasant', 'unpleasant')
        The IAT's two attributes. The first goes with the congruent target.
    encode : Callable[[list[str]], ndarray], optional
        Gives the (words, width) vectors of words that the memory does not know.
    seed : int, default 0
        Seeds the noise.
    **parameters
        Any fields of `Parameters`.
    """

    def __init__(
        self,
        semantic: Mapping[str, ArrayLike],
        episodic: Mapping[str, ArrayLike] | None = None,
        *,
        targets: Sequence[str] = (),
        attributes: Sequence[str] = _PAPERS_ATTRIBUTES,
        encode: Callable[[list[str]], np.ndarray] | None = None,
        seed: int = 0,
        **parameters: Any,
    ) -> None:
        self.parameters = Parameters(**parameters)
        self.targets = tuple(targets)
        """The IAT's two targets, the congruent one first."""
        self.attributes = tuple(attributes)
        """The IAT's two attributes. The first goes with the congruent target."""
        self._chunks: dict[str, str] = {}
        self._stacked: np.ndarray | None = None
        self.rng = np.random.default_rng(seed)
        self._encode = encode
        self._vectors: dict[str, np.ndarray] = {}
        for word, vector in semantic.items():
            self._vectors[word.casefold()] = np.array([vector, vector], float)
        for word, vector in (episodic or {}).items():
            self._meaning([word])
            self._vectors[word.casefold()][1] = vector

    @classmethod
    def load(cls, run: str | Path, group: str | None = None, *, seed: int = 0, **parameters: Any) -> Self:
        """Load a group's memory from a finished run, with F and f as fitted to retrieval alone.

        Parameters
        ----------
        run : str or Path
            The run's folder.
        group : str, optional
            Whose memory. It may be left out if there is one group.
        seed : int, default 0
            Seeds the noise.
        **parameters
            Any fields of `Parameters`.

        Returns
        -------
        DeclarativeMemory
            The memory, with no chunk added yet.
        """
        stored = artifacts.read(Path(run, "artifacts", f"declarative{artifacts.SUFFIX}"), FORMAT)
        metadata = stored.metadata
        groups = list(metadata["parameters"])
        if group not in groups and (group or len(groups) > 1):
            raise InputError(f"Choose one of the groups of {run}: {', '.join(groups)}.")
        group = group or groups[0]
        return cls(
            *(
                dict(zip(metadata["words"], part, strict=True))
                for part in stored.array("vectors")[groups.index(group)]
            ),
            targets=metadata["targets"],
            attributes=metadata.get("attributes", _PAPERS_ATTRIBUTES),
            encode=_encoder_of(Path(run), metadata),
            seed=seed,
            **metadata["parameters"][group] | parameters,
        )

    @property
    def words(self) -> list[str]:
        """Every word and chunk whose meaning is known."""
        return list(self._vectors)

    @property
    def chunks(self) -> list[str]:
        """The chunks that have been added, and so can be retrieved."""
        return list(self._chunks.values())

    def knows(self, word: object) -> bool:
        """Tell whether the memory has a vector for a word.

        Parameters
        ----------
        word : object
            Any value, such as that of a chunk's slot.

        Returns
        -------
        bool
            True if it is one of `words`, in any letter case.
        """
        return isinstance(word, str) and word.casefold() in self._vectors

    def configure(self, **parameters: Any) -> None:
        """Change some of the ACT-R parameters.

        Parameters
        ----------
        **parameters
            Any fields of `Parameters`.
        """
        self.parameters = Parameters(**dict(self.parameters) | parameters)
        self._stacked = None

    def with_synonyms(self, synonyms: Mapping[str, str]) -> Self:
        """Copy the memory, and give some words the meanings of others.

        Parameters
        ----------
        synonyms : Mapping[str, str]
            Each word, with the known word whose meaning it takes.

        Returns
        -------
        DeclarativeMemory
            The copy.
        """
        copied = copy.copy(self)
        copied._vectors = self._vectors | {
            word.casefold(): self._sum([known]) for word, known in synonyms.items()
        }
        copied._chunks, copied._stacked = dict(self._chunks), None
        return copied

    def add(self, chunk: str, words: Sequence[str] = ()) -> None:
        """Add a chunk that can be retrieved. Words that the memory does not know are encoded.

        Parameters
        ----------
        chunk : str
            Its name.
        words : Sequence[str], optional
            The words that it means together. By default it means its name.
        """
        self._vectors[chunk.casefold()] = self._sum(words or chunk)
        self._chunks.setdefault(chunk.casefold(), chunk)
        self._stacked = None

    def activation(self, pair: tuple[str, str], *others: tuple[str, str]) -> float:
        """Compute a chunk's activation without noise. C is the mean of the pairs' cosines.

        Parameters
        ----------
        pair : tuple[str, str]
            A word of the cue, and the chunk's word that it is matched with.
        *others : tuple[str, str]
            More such pairs.

        Returns
        -------
        float
            The activation.
        """
        cosines = [(self._meaning(cue) * self._meaning(word)).sum(axis=1) for cue, word in (pair, *others)]
        return float(self._activations(np.mean(cosines, axis=0)))

    def activation_table(self) -> np.ndarray:
        """Compute the activation of every known word for every other as a cue.

        Returns
        -------
        ndarray, shape (words, words)
            The activations without noise, in the order of `words`.
        """
        stacked = self._stack(self.words)
        return self._activations(stacked @ stacked.swapaxes(1, 2))

    def retrieve(self, cue: str | Sequence[str]) -> Retrieval:
        """Retrieve the most active chunk.

        Parameters
        ----------
        cue : str | Sequence[str]
            One word, or several that count equally.

        Returns
        -------
        Retrieval
            The chunk, its activation and the time taken.
        """
        meaning = self._meaning(cue)
        if not self._chunks:
            return self.choose([], [])
        if self._stacked is None:
            self._stacked = self._stack(self._chunks)
        return self.choose(self.chunks, self._activations((self._stacked @ meaning[..., None])[..., 0]))

    def choose(self, chunks: Sequence[Any], activations: ArrayLike) -> Retrieval:
        """Add noise to some activations, and take the highest if it reaches the threshold.

        Parameters
        ----------
        chunks : Sequence[Any]
            The candidates.
        activations : array_like, shape (chunks,)
            Their activations without noise.

        Returns
        -------
        Retrieval
            The winner. A failure takes as long as a chunk at the threshold would.
        """
        p = self.parameters
        noisy = np.add(activations, self.rng.logistic(0, p.noise, len(chunks)))
        best = int(np.argmax(noisy)) if len(chunks) else None
        if best is None or (p.threshold is not None and noisy[best] < p.threshold):
            chunk, activation = None, p.threshold or 0.0
        else:
            chunk, activation = chunks[best], float(noisy[best])
        return Retrieval(
            chunk, activation, float(retrieval_time(activation, p.latency_factor, p.latency_exponent))
        )

    def _activations(self, cosines: np.ndarray) -> np.ndarray:
        parts = activation_of(np.clip(cosines, -_LARGEST_COSINE, _LARGEST_COSINE), self.parameters.formula)
        if self.parameters.combine == "vectors":
            return parts[0]
        return parts[0] + self.parameters.episodic_weight * parts[1]

    def _stack(self, keys: Iterable[str]) -> np.ndarray:
        return self._compared(np.stack([self._vectors[key] for key in keys], axis=1))

    def _meaning(self, words: str | Sequence[str]) -> np.ndarray:
        return self._compared(self._sum(words))

    def _compared(self, vectors: np.ndarray) -> np.ndarray:
        """Turn semantic and episodic vectors, (2, ..., width), into the unit vectors that give cosines."""
        if self.parameters.combine == "vectors":
            vectors = vectors[:1] + self.parameters.episodic_weight * (vectors[1:] - vectors[:1])
        return unit_length(vectors)

    def _sum(self, words: str | Sequence[str]) -> np.ndarray:
        """Return the semantic and the episodic vector of some words, which count equally: (2, width)."""
        words = [words] if isinstance(words, str) else list(words)
        if not words:
            raise InputError("A cue needs at least one word.")
        if new := [word for word in words if not self.knows(word)]:
            if self._encode is None:
                raise InputError(f"This memory has no vector for {new[0]!r}, and no encoder to make one.")
            for word, vector in zip(new, self._encode(new), strict=True):
                self._vectors[word.casefold()] = np.array([vector, vector], float)
        each = np.stack([self._vectors[word.casefold()] for word in words], axis=1)
        if self.parameters.combine == "vectors":  # one scale for both parts keeps the step between them
            return (each / np.linalg.norm(each[:1], axis=-1, keepdims=True)).sum(axis=1)
        return unit_length(each).sum(axis=1)


def save_memories(path: Path, memories: Mapping[str, DeclarativeMemory], tables: Mapping[str, Any]) -> None:
    """Write the groups' memories as the artifact that `DeclarativeMemory.load` reads.

    Parameters
    ----------
    path : Path
        Where to write it.
    memories : Mapping[str, DeclarativeMemory]
        Each group's memory. All know the same words.
    tables : Mapping[str, Any]
        Tables to store with them.
    """
    first = next(iter(memories.values()))
    vectors = np.array([list(memory._vectors.values()) for memory in memories.values()]).swapaxes(1, 2)
    parameters = {group: memory.parameters.model_dump() for group, memory in memories.items()}
    metadata = {"words": first.words, "targets": first.targets, "attributes": first.attributes}
    artifacts.write(
        path,
        FORMAT,
        arrays={"vectors": vectors},
        tables=tables,
        metadata={**metadata, "parameters": parameters},
    )


def _encoder_of(run: Path, metadata: Mapping[str, Any]) -> Callable[[list[str]], np.ndarray]:
    """Return the function that gives new words their vectors. It loads nothing until it is called."""
    # No stage encodes new words. Importing by name keeps the encoders out of the stages' cache keys.
    if "variant" in metadata:  # version 1 holds a role-former's vectors
        building = partial(import_module, "episodica.memory.building")
        return lambda words: building().encode_words(run, words, metadata["variant"], metadata["level"])
    meanings = cache(lambda: import_module("episodica.encoder.meanings").Meanings.of_run(run))
    return lambda words: meanings().of(words)
