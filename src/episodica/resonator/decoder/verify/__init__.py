"""Verification: whether a term is really in its target, and how sure each of its factors is.

A term is solved if it passes four tests.

    1. `chance`: its z-score is higher than the luckiest of all combinations would reach.
    2. `alternatives`: it is far likelier than the similar combinations that correlated codebooks have.
    3. `spurious`: it is not a product of other terms, which normalising a bundle creates.
    4. `search`: no heavier term can have been left out in its favour.
"""
