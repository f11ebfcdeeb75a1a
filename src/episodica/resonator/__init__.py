"""Taking bound vectors apart: `factorize`, and the resonator networks of the resonator paper.

F is the number of factors, n the size of a codebook, D the dimension, and M the number of combinations of one
row from each codebook.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
