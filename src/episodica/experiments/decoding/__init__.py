"""The part of the report that sets `factorize` beside the resonator paper's rules."""
