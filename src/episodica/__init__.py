"""Vector-symbolic memory from oral histories, and resonator networks that take bound vectors apart.

The package implements two papers. "The resonator paper" is arXiv:2403.13218, on attention-based resonator
networks, and "the role-former paper" is arXiv:2608.02807. docs/architecture.md is a map of the code, and
docs/glossary.md defines its terms.
"""
