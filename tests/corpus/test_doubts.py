"""A transcript that the rules misread raises a doubt. The other tests check that a sound one raises none."""

import re

import pytest

from episodica.corpus import CleaningSettings, Page, find_speech
from tests.corpus.interview import ASKER, SPEECH, TELLER, TURNS, as_text, words_of

TALK = as_text("{name}: {text}")
SPACED = as_text("{name}: {text}\n")
ANSWERS = [text for name, text in TURNS if name == TELLER]
QUOTED = "She sat by the fire, and her hands were never still.\n\n" + "".join(f'"{a}"\n\n' for a in ANSWERS)
MISREAD = {
    "rich in self words": TALK.replace(f"{TELLER}: I met", "Note: I met"),
    "The narrator asks": TALK.replace(f"\n{ASKER}: Wh", " Wh"),
    "times such as": TALK.replace(". I", ". 12:05 I"),
    "labels such as": TALK.replace(". I", ". Mr. Van de Berg: I"),
    "may be the same person": TALK.replace(f"{TELLER}: I miss", "Mr. Zed: I miss"),
    "Only one speaker": TALK.replace(f"{ASKER}: ", ""),
    "turns have no label": re.sub(
        rf"{TELLER}: (?=I grew|I went|I met|The river)|{ASKER}: (?=Tell)", "", SPACED
    ),
    "no labels": as_text("{text}\n"),
    "Other people are quoted": QUOTED.replace('stayed."', 'stayed," her son said.'),
}


@pytest.mark.parametrize("doubt", MISREAD)
def test_a_misread_transcript_raises_a_doubt(doubt):
    speech = find_speech([Page(MISREAD[doubt], "text")])
    assert words_of(speech) != SPEECH
    assert doubt in " ".join(speech.doubts)


def test_a_dialects_self_words_come_from_the_settings():
    pages = [
        Page("\n\n".join(["Ah went down to the river, and mah feet was cold as Ah stood there."] * 9), "text")
    ]
    assert "nobody is quoted" in find_speech(pages).problem
    assert len(words_of(find_speech(pages, settings=CleaningSettings(self_words=["Ah", "mah"])))) == 9 * 15
