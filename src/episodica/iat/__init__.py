"""Reads and scores the Implicit Association Test (IAT), and fits ACT-R's retrieval times to it.

A pairing says which target shares a key with which attribute. It is congruent or incongruent, and a combined
block is one in which both targets and both attributes are sorted.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
