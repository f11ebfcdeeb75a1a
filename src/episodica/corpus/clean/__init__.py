"""Cleaning: from pages of text to who says what. `speech` is the entry point, and `lines` the stage."""
