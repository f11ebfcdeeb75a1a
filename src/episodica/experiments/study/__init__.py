"""The part of the report that compares a study's groups of narrators. It needs no training."""
