"""The part of the report that recovers a word's roles from its vector, with a resonator network."""
