"""The decoder behind `factorize`, which is this project's own and is in neither paper.

`api` is the entry point. `inputs` scales the problem, and `space` describes the codebooks. `search` has a
`cascade` of `solvers` propose one term at a time, `fit` weights the terms by least squares, and `verify`
decides which are solved. `records` finds all the terms at once where each key has one.

A target is an input vector in the decoder's own scale. A term is one binding in a bundle, and a slot is its
place among a target's terms. A z-score is a dot product in standard deviations of chance.
"""
