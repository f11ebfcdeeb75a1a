"""The part of the report that checks the measures against data that other people made."""
