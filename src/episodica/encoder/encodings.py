"""Encodings of words in context: the encoder that makes them, and their stored form."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from safetensors import safe_open
from torch.nn.functional import embedding_bag
lazy import transformers

from episodica import artifacts
from episodica.encoder.backend import device_and_precision, reproducibly
from episodica.encoder.checkpoint import hub_folder, resolve_encoder
from episodica.encoder.settings import EncoderSettings
from episodica.encoder.word_pieces import CLOSING, OPENING, Links, Windows, find_words, ranges, split_windows
from episodica.errors import UnavailableError
from episodica.runtime import progress

FORMAT = artifacts.Format("encodings", 1)

# The most pieces in a batch, and the padding that costs about as much as starting another, by device.
_BATCH_PIECES = {"cpu": 1024, "cuda": 65_536}
_BATCH_PADDING = {"cpu": 16, "cuda": 8192}


@dataclass(frozen=True, eq=False)
class Encodings:
    """The words of some lines, end to end, with a vector for each.

    A sequence is what the encoder read at once: a line, or a part of a very long one. [CLS] and [SEP] enclose
    each sequence. A punctuation mark is a word of its own, so "I'm" is three words.

    Attributes
    ----------
    words : ndarray, shape (words,)
        The words, in the text's own letter case.
    vectors : ndarray, shape (words, width)
        Their encodings, in float16.
    offsets : ndarray, shape (sequences + 1,)
        Sequence s holds the words from offsets[s] up to offsets[s + 1].
    line : ndarray, shape (words,)
        The row of `lines` that each word is from.
    lines : DataFrame
        The lines' `text`, and any other columns that came with it.
    """

    words: np.ndarray
    vectors: np.ndarray
    offsets: np.ndarray
    line: np.ndarray
    lines: pd.DataFrame

    @property
    def special(self) -> np.ndarray:
        """Which words are [CLS] or [SEP]: (words,)."""
        return (self.words == OPENING) | (self.words == CLOSING)

    def sequences(self) -> list[np.ndarray]:
        """Split the vectors by sequence, without copying them.

        Returns
        -------
        list[ndarray]
            A (words, width) array for each sequence.
        """
        return [self.vectors[start:end] for start, end in pairwise(self.offsets)]

    def only(self, lines: np.ndarray | pd.Series) -> Self:
        """Select some of the lines.

        Parameters
        ----------
        lines : ndarray or Series, shape (lines,)
            True for each line to keep.

        Returns
        -------
        Encodings
            The encodings of those lines.
        """
        chosen = np.asarray(lines, bool)
        kept = chosen[self.line]
        lengths = np.diff(self.offsets)[kept[self.offsets[:-1]]]
        return type(self)(
            self.words[kept],
            self.vectors[kept],
            np.r_[0, lengths.cumsum()],
            chosen.cumsum()[self.line[kept]] - 1,
            self.lines[chosen].reset_index(drop=True),
        )

    def save(self, path: Path) -> None:
        """Write the encodings as an artifact.

        Parameters
        ----------
        path : Path
            Where to write it.
        """
        words = pd.DataFrame({"word": pd.array(self.words, "string"), "line": self.line})
        arrays = {"vectors": self.vectors, "offsets": self.offsets}
        artifacts.write(path, FORMAT, arrays=arrays, tables={"words": words, "lines": self.lines})

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """Open stored encodings. The vectors stay on disk, and are read as they are used.

        Parameters
        ----------
        path : Path or str
            An artifact from `save` or from the stage `encodings`.

        Returns
        -------
        Encodings
            The encodings.
        """
        stored = artifacts.read(Path(path), FORMAT)
        with safe_open(path, "pt") as file:  # torch maps the file, where NumPy would copy it
            vectors = file.get_tensor("vectors").numpy()
        words = stored.table("words")
        return cls(
            words.word.to_numpy(object),
            vectors,
            stored.array("offsets"),
            words.line.to_numpy(),
            stored.table("lines"),
        )


def content_order(texts: Iterable[Encodings]) -> list[int]:
    """Order some texts by a hash of their words, so that no result depends on the sheet's order or names."""
    hashes = [hashlib.sha256(" ".join(text.words).encode()).digest() for text in texts]
    return sorted(range(len(hashes)), key=hashes.__getitem__)


class Encoder:
    """A frozen transformer that turns lines of text into a vector for each word.

    `Encoder.load` is the usual way to make one. The constructor never downloads.

    Parameters
    ----------
    settings : EncoderSettings
        Settings that `resolve_encoder` has pinned down.
    folder : Path, optional
        The model's folder, if it is not from the hub.

    Attributes
    ----------
    width
        The number of components of an encoding.
    """

    def __init__(self, settings: EncoderSettings, folder: Path | None = None) -> None:
        self.settings = settings
        self._device, precision = device_and_precision(settings)
        folder = folder or hub_folder(settings.name, settings.revision, download=False)
        tokenizer, model = _load_model(folder, precision)
        self._model = model.to(self._device)
        self.width: int = model.config.hidden_size
        self._padding = tokenizer.pad_token_id or 0
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a transcript is text
        # RoBERTa keeps two of its positions for padding.
        self._window_length = min(tokenizer.model_max_length, model.config.max_position_embeddings - 2)
        self._tokenizer.no_truncation()

    @classmethod
    def load(cls, name: str | Path | None = None, **settings: Any) -> Encoder:
        """Load an encoder, and download it if it is not on disk.

        Parameters
        ----------
        name : str or Path, optional
            A name on the Hugging Face hub, or a folder. The default is the role-former paper's DistilBERT.
        **settings
            Other fields of `EncoderSettings`, such as `device`.

        Returns
        -------
        Encoder
            The encoder.

        Raises
        ------
        UnavailableError
            If the model cannot be downloaded or loaded.
        """
        return cls(*resolve_encoder(EncoderSettings(**settings, **({"name": str(name)} if name else {}))))

    def encode(self, lines: str | Sequence[str] | pd.DataFrame) -> Encodings:
        """Encode lines of text. A word's vector is the mean of its pieces' last hidden states.

        Parameters
        ----------
        lines : str | Sequence[str] or DataFrame
            One line, several, or a table with a `text` column. A word's context is its own line.

        Returns
        -------
        Encodings
            The words and their vectors.
        """
        if not isinstance(lines, pd.DataFrame):
            lines = pd.DataFrame({"text": [lines] if isinstance(lines, str) else list(lines)})
        texts = lines.text.tolist()
        windows = split_windows(self._tokenizer, texts, self._window_length)
        words, offsets, links = find_words(windows, texts)
        vectors = self._word_means(windows, links, len(words), self.width).numpy()
        return Encodings(
            words, vectors, offsets, np.repeat(windows.line, np.diff(offsets)), lines.reset_index(drop=True)
        )

    def pooled(self, texts: Sequence[str]) -> np.ndarray:
        """Encode each of some texts as one vector.

        Parameters
        ----------
        texts : Sequence[str]
            Words, phrases or sentences.

        Returns
        -------
        ndarray, shape (texts, width)
            The mean of each one's words' encodings, [CLS] and [SEP] included.
        """
        encoded = self.encode(texts)
        starts = np.searchsorted(encoded.line, range(len(texts)))
        sums = np.add.reduceat(encoded.vectors, starts, dtype=np.float32)
        return sums / np.bincount(encoded.line)[:, None].astype(np.float32)

    def vocabulary(self) -> list[str]:
        """List the tokenizer's word pieces.

        Returns
        -------
        list[str]
            The text of each piece, in the order of their ids.
        """
        ids = [[piece] for piece in range(self._tokenizer.get_vocab_size())]
        return [text.strip() for text in self._tokenizer.decode_batch(ids, skip_special_tokens=False)]

    def _word_means(self, windows: Windows, links: Links, words: int, width: int) -> torch.Tensor:
        """Return the mean state of each word's pieces, which may lie in two batches: (words, width)."""
        sizes, first_links = np.diff(windows.offsets), np.searchsorted(links.piece, windows.offsets)
        shares = 1 / np.bincount(links.word).clip(1).astype(np.float32)
        on_device = partial(torch.as_tensor, device=self._device)
        means = torch.zeros(words, width, dtype=torch.float16, device=self._device)
        with reproducibly(self.settings.threads), torch.no_grad():
            for batch in progress(list(_batches(sizes, self._device.type)), "Encoding", unit="batch"):
                starts, counts = windows.offsets[batch], first_links[batch + 1] - first_links[batch]
                is_real = np.arange(sizes[batch[0]]) < sizes[batch, None]
                ids = np.full(is_real.shape, self._padding)
                ids[is_real] = windows.ids[ranges(starts, sizes[batch])]
                own = ranges(first_links[batch], counts)
                places = links.piece[own] + np.repeat(np.arange(len(batch)) * ids.shape[1] - starts, counts)
                by_word = np.argsort(links.word[own], kind="stable")
                word = links.word[own][by_word]
                firsts = np.flatnonzero(np.diff(word, prepend=-1))
                # Copying to a GPU waits for its work, so all is copied before this batch's work begins.
                given = map(on_device, (ids, is_real, places[by_word], firsts, shares[word], word[firsts]))
                pieces, mask, members, bags, weights, rows = given
                states = self._states(pieces, mask).flatten(0, 1).float()
                sums = embedding_bag(members, states, bags, mode="sum", per_sample_weights=weights)
                means[rows] = (sums + means[rows]).half()
        return means.cpu()

    def _states(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self._model(input_ids=ids, attention_mask=mask).last_hidden_state


def _load_model(folder: Path, precision: torch.dtype) -> tuple[Any, Any]:
    try:
        with _quiet(transformers.logging):
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            model, loaded = transformers.AutoModel.from_pretrained(
                folder,
                dtype=precision,
                use_safetensors=True,
                trust_remote_code=False,
                output_loading_info=True,
            )
    except Exception as error:  # a damaged file can raise any kind, and tokenizers raises the base class
        raise UnavailableError(f"The encoder in {folder} cannot be loaded: {error}") from error
    if tokenizer.cls_token is None or tokenizer.sep_token is None or model.config.is_encoder_decoder:
        raise UnavailableError(f"The model in {folder} is not of the BERT family. Change encoder.name.")
    if missing := sorted(name for name in loaded["missing_keys"] if not name.startswith("pooler.")):
        raise UnavailableError(f"The encoder in {folder} lacks weights, such as {missing[0]}. Copy it again.")
    return tokenizer, model


@contextmanager
def _quiet(logging: Any) -> Iterator[None]:
    """Keep transformers from listing the unused language-model head, and then restore its settings."""
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


def _batches(sizes: np.ndarray, device: str) -> Iterator[np.ndarray]:
    """Group windows of similar size, longest first, so that little of a batch is padding."""
    waiting = np.argsort(-sizes, kind="stable")
    while len(waiting):
        most = sizes[waiting[: max(1, _BATCH_PIECES[device] // sizes[waiting[0]])]]
        count = np.count_nonzero(np.cumsum(most[0] - most) <= _BATCH_PADDING[device])
        yield waiting[:count]
        waiting = waiting[count:]


_loaded = lru_cache(1)(Encoder)  # one job encodes many transcripts


def run(lines: Path, encoder: EncoderSettings, encoder_folder: Path | None, output: Path) -> None:
    """Run the stage `encodings`, which stores a vector for each word of one transcript.

    Parameters
    ----------
    lines : Path
        The transcript's artifact of lines.
    encoder, encoder_folder : EncoderSettings
        The encoder, as `resolve_encoder` gives it.
    output : Path
        Where to write the artifact.
    """
    _loaded(encoder, encoder_folder).encode(artifacts.read(lines, None).table("lines")).save(output)
