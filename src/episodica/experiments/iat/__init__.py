"""The part of the report that fits each memory to IAT times, and has an ACT-R model take the test."""
