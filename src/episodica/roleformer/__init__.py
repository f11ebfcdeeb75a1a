"""The role-former: an autoencoder whose code for a word is made of fixed role vectors, bound and bundled.

Level 1 is a word's mixture of roles from the first pool. Each block then chooses roles from a pool of its
own, and binds them in to make the next level. Equation numbers are those of the role-former paper.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
