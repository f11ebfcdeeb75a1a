"""The encoder: a frozen BERT-family transformer that gives each word of a line a vector, its encoding."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
