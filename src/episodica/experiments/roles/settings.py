"""The `decoder.roles` section of the config."""

from pydantic import PositiveInt

from episodica.settings import Settings


class ReadoutSettings(Settings):
    """How many words' roles are recovered, and how many typical words are listed."""

    words: PositiveInt = 1000
    """Words drawn from the corpus, whose roles are recovered from their vectors."""
    typical_words: PositiveInt = 6
    """Words listed for each role."""
