"""Vector-symbolic algebras, as functions on plain arrays: `bipolar`, `fhrr`, `hrr` and `block`.

This is the one place where binding is defined, tuned kernels aside. The last axis of an array holds a
vector's D components. All other axes are batch axes, and they broadcast.
"""
