"""Transcripts: from an archive's files to the narrator's own words.

`sheet` lists a study's transcripts. `read` turns a file into pages of text, and `clean` turns pages into the
narrator's lines. They are apart so that a change to cleaning repeats no OCR. `corpus_page` and `corpus_table`
report on the result, and `command` does so for one file.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
