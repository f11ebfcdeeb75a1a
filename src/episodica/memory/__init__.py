"""Episodic and semantic memory made of role vectors, and the retrieval times that it predicts."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
