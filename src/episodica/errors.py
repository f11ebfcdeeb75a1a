"""Errors that a user can correct. Each message names the cause and the remedy, so no traceback is shown."""

from collections.abc import Iterator
from contextlib import contextmanager


class EpisodicaError(Exception):
    """The base class of every error that episodica raises on purpose.

    Attributes
    ----------
    exit_code
        The status with which the command line ends.
    """

    exit_code = 1


class ConfigError(EpisodicaError, ValueError):
    """A setting is unknown, out of range, or in conflict with another."""

    exit_code = 2


class InputError(EpisodicaError, ValueError):
    """A file or an array is missing, unreadable, ambiguous or past a limit."""

    exit_code = 3


class UnavailableError(EpisodicaError):
    """A program, model, download or device is not available."""

    exit_code = 4


class ArtifactError(EpisodicaError):
    """A stored result is damaged, stale, or from a newer episodica."""

    exit_code = 5


class DivergenceError(EpisodicaError):
    """Training or a resonator network produced values that grew without bound."""

    exit_code = 6


@contextmanager
def requiring(library: str) -> Iterator[None]:
    """Turn a failed import of an optional library into an error that says how to install it.

    Parameters
    ----------
    library : str
        Its name on PyPI.
    """
    try:
        yield
    except ImportError as error:
        raise UnavailableError(f"This needs {library}, which is optional: pip install {library}") from error
